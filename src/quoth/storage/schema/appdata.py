"""App syncs and the working memory made from them."""

from sqlalchemy import BigInteger, Column, Integer, SmallInteger, Table, Text

from quoth.storage.schema.base import Json, VectorColumn, key, metadata, required, space_key

# The last few cleaned payloads of each skill.
sync_payloads = Table(
    "sync_payloads",
    metadata,
    space_key(),
    key("no"),
    required("skill", Text),
    required("received_at", BigInteger),
    required("scalars", Json),  # [path, value, own] for each, and then an object for each entry
)

# A skill that has documents, and the payload that they were made from.
sync_skills = Table(
    "sync_skills",
    metadata,
    space_key(),
    key("skill", Text),
    required("payload_no", BigInteger),
    required("synced_at", BigInteger),
)

# The lines of the documents. A document is put together on reading, from the items that pass the gate.
# In the bucket `entries`, the text is an event, a task, an issue or an e-mail as JSON.
sync_items = Table(
    "sync_items",
    metadata,
    space_key(),
    key("skill", Text),
    key("bucket", Text),
    key("position", Integer),
    required("text", Text),
    required("path", Text),
    required("mentions", Integer),
    required("visibility", SmallInteger),
    Column("vector", VectorColumn),
)
