"""The message log, which is the source of truth."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, SmallInteger, Table, Text

from quoth.storage.schema.base import Json, Serial, key, metadata, required, space_key

store_facts = Table("store_facts", metadata, key("name", Text), required("value", Text))

spaces = Table(
    "spaces",
    metadata,
    Column("id", Serial, primary_key=True),
    required("org", Text),
    required("name", Text),
    required("secret", LargeBinary),  # keys the digests, so that they say nothing outside this space
    required("counter", BigInteger),  # hands out row numbers, and so is also the space's revision
    required("epoch", BigInteger),  # rises when rows are deleted: caches reload, and jobs in flight start again
    required("config", Json),
    required("trusted", Json),
    required("defaults", Json),  # each speaker's standing visibilities, as [since, rank] in order
    required("renamed", Json),  # the name that the owner has given each speaker id
    Index("spaces_by_name", "org", "name", unique=True),
)

sessions = Table(
    "sessions",
    metadata,
    space_key(),
    key("no"),
    required("name", Text),
    required("surface", Text),
    required("speakers", Json),
    required("circle", BigInteger),  # of those speakers
    required("ended", Boolean),
    required("received_at", BigInteger),
    required("last_said_at", BigInteger),
    required("minutes_due", Boolean),
    Column("confiding", Text),  # a speaker who has just asked for secrecy about what comes next
    Index("sessions_by_name", "space_id", "name", unique=True),
    Index("sessions_awaiting_minutes", "minutes_due", "received_at"),
)

circles = Table(
    "circles",
    metadata,
    space_key(),
    key("no"),
    Column("digest", LargeBinary),
    Index("circles_by_digest", "space_id", "digest"),
)

circle_members = Table(
    "circle_members",
    metadata,
    space_key(),
    key("member", Text),
    key("circle"),
    Index("members_by_circle", "space_id", "circle", "member"),
)

messages = Table(
    "messages",
    metadata,
    space_key(),
    key("no"),
    required("session_no", BigInteger),
    required("id", Text),
    required("role", Text),
    required("kind", Text),  # speech and note are searched; system, tool and notice are only kept
    required("speaker", Text),
    required("speaker_id", Text),
    required("said_at", BigInteger),
    required("utc_offset", Integer),
    required("dated", Boolean),  # False: said_at is only the time of arrival
    required("circle", BigInteger),
    required("visibility", SmallInteger),
    required("base_visibility", SmallInteger),  # of the words outside private_spans
    required("private_spans", Json),
    required("rev", BigInteger),  # the revision at which it, or one of its statements, last changed
    Column("job_id", BigInteger),  # the job that has yet to extract it
    required("metadata", Json),
    required("content", Text),
    required("terms", LargeBinary),  # uint32 term ids, in order
    Column("spans", LargeBinary),  # uint32 (start, end, own) for each encoded sentence; None until encoded
    Column("vectors", LargeBinary),  # their packed vectors
    Index("messages_by_id", "space_id", "session_no", "id", unique=True),
    Index("messages_in_order", "space_id", "session_no", "said_at", "no"),
    Index("messages_by_rev", "space_id", "rev"),
    Index("messages_by_visibility", "space_id", "visibility", "no", "circle", "base_visibility"),
)

# A keyed digest of every version of every message. It outlives forgetting, so that a redelivery changes nothing.
seen = Table(
    "seen",
    metadata,
    space_key(),
    key("thread", LargeBinary),
    key("position"),
    required("turn", LargeBinary),  # the speaker and the words
    required("digest", LargeBinary),  # those, with the id or the time
    Index("seen_by_digest", "space_id", "digest"),
    sqlite_with_rowid=False,
)

index_copies = Table(
    "index_copies",
    metadata,
    space_key(),
    required("layout", Integer),
    required("revision", BigInteger),
    required("data", LargeBinary),
)
