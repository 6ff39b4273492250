"""What is derived from the log. Statements and retirements are the facts; `timeline` reads memories off them."""

from sqlalchemy import BigInteger, Boolean, Column, Float, Index, Integer, LargeBinary, SmallInteger, Table, Text

from quoth.storage.schema.base import Json, VectorColumn, key, metadata, required, space_key

memories = Table(
    "memories",
    metadata,
    space_key(),
    key("id", Text),
    required("pinned", Boolean),
    Column("set_status", Text),  # given through `update`; it holds until the memory is stated again
    Column("set_at", BigInteger),
    Column("upkept_at", BigInteger),  # the date up to which it has decayed
    Column("summary_id", Text),  # the memory that consolidates it
    Column("summary", Text),  # the text, if this memory is such a summary
    required("rev", BigInteger),
    # The owner's view, kept here only so that SQL can filter and sort by it.
    required("status", Text),
    required("category", Text),
    required("subject_no", BigInteger),
    required("said_at", BigInteger),
    required("place", BigInteger),  # orders those that were said at the same time
    Column("fades_at", BigInteger),  # upkeep at or after this date archives it
    required("content", Text),
    Index("memories_in_order", "space_id", "said_at", "place", "id"),
    Index("memories_by_rev", "space_id", "rev"),
    Index("memories_by_summary", "space_id", "summary_id"),
    Index("memories_pinned", "space_id", "pinned"),
)

statements = Table(
    "statements",
    metadata,
    space_key(),
    key("id", Text),
    required("memory_id", Text),
    required("message_no", BigInteger),
    required("start", Integer),
    required("end", Integer),
    required("origin", Text),  # turn, minutes or note
    required("vote", Boolean),  # False for an assistant's repetition
    required("locked", Boolean),  # a person has corrected or adjusted it, so extraction leaves it alone
    required("visibility", SmallInteger),
    required("circle", BigInteger),
    required("subject_no", BigInteger),
    required("subject", Text),
    required("content", Text),
    required("key", Text),
    required("value", Text),
    required("category", Text),
    required("labels", Json),
    required("durability", Text),
    required("confidence", Float),
    required("basis", Text),
    Column("occurred_at", BigInteger),
    Column("valid_from", BigInteger),
    Column("valid_until", BigInteger),
    Column("item", Json),
    Column("vector", VectorColumn),
    required("terms", LargeBinary),  # of the content and the quote
    Index("statements_by_key", "space_id", "key"),
    Index("statements_by_memory", "space_id", "memory_id"),
    Index("statements_by_message", "space_id", "message_no"),
    Index("statements_by_subject", "space_id", "subject_no"),
)

# Further turns that a statement leans on: the question before a short answer, the "agreed" after a proposal.
citations = Table(
    "citations",
    metadata,
    space_key(),
    key("statement_id", Text),
    key("position", Integer),
    required("message_no", BigInteger),
    required("start", Integer),
    required("end", Integer),
    Index("citations_by_message", "space_id", "message_no"),
)

# A statement ends what was said of a memory before it. The row outlives the statement's being forgotten.
retirements = Table(
    "retirements",
    metadata,
    space_key(),
    key("memory_id", Text),
    key("statement_id", Text),
    required("status", Text),  # superseded or completed
    required("said_at", BigInteger),
    required("message_no", BigInteger),
    required("start", Integer),
    required("visibility", SmallInteger),
    required("circle", BigInteger),
    Index("retirements_by_statement", "space_id", "statement_id"),
)

# Hashed look-up keys, by which a new statement finds the few memories that it could repeat or replace.
handles = Table(
    "handles",
    metadata,
    space_key(),
    key("handle"),
    key("memory_id", Text),
    required("said_at", BigInteger),
    Index("handles_by_memory", "space_id", "memory_id"),
    sqlite_with_rowid=False,
)

entities = Table(
    "entities",
    metadata,
    space_key(),
    key("no"),
    required("name", Text),
    required("kind", Text),
    required("named_by_owner", Boolean),
)

aliases = Table(
    "aliases",
    metadata,
    space_key(),
    key("lookup", Text),  # "name:" and the folded name, or "id:" and a speaker id
    key("entity_no"),
    Index("aliases_by_entity", "space_id", "entity_no", "lookup"),
)

mentions = Table(
    "mentions",
    metadata,
    space_key(),
    key("message_no"),
    key("entity_no"),
    key("name", Text),
    required("start", Integer),  # an empty span marks the message's speaker
    required("end", Integer),
    Index("mentions_by_entity", "space_id", "entity_no", "name", "message_no", "start", "end"),
    # SQLite would sooner scan a whole space in an index that has every column than look rows up by their key.
    Index("mentions_by_message", "space_id", "message_no", "entity_no", "name", "start", "end"),
)

word_uses = Table(
    "word_uses",
    metadata,
    space_key(),
    key("message_no"),
    key("word", Text),
    required("kind", Text),
    required("misheard_as", Json),
    required("start", Integer),
    required("end", Integer),
)
