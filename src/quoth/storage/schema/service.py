"""What only the HTTP service needs."""

from sqlalchemy import BigInteger, Column, Index, LargeBinary, Table, Text

from quoth.storage.schema.base import Json, key, metadata, required, space_key

tokens = Table(
    "tokens",
    metadata,
    key("id", Text),
    required("digest", LargeBinary),  # SHA-256 of the whole secret
    required("org", Text),
    Column("name", Text),
    required("scopes", Json),
    Column("spaces", Json),  # None is every space of the org
    Column("listener", Text),
    required("created_at", BigInteger),
    Column("revoked_at", BigInteger),
)

# The statements that have been given a delivery job. Their text is read only when the job runs.
outbox = Table(
    "outbox",
    metadata,
    space_key(),
    key("no"),
    required("statement_id", Text),
    Index("outbox_by_statement", "space_id", "statement_id", unique=True),
)
