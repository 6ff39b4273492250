"""The job ledger and the traces of model calls. Neither holds any text of a user's."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table, Text

from quoth.storage.schema.base import Json, Serial, metadata, required

jobs = Table(
    "jobs",
    metadata,
    Column("id", Serial, primary_key=True),
    required("space_id", BigInteger),
    required("lane", BigInteger),  # a session's number, or 0 for syncs; a lane's jobs run in order
    required("kind", Text),  # extract, minutes or sync
    required("targets", Json),  # the numbers of its messages, or of its payload
    required("state", Text),  # queued, running, ok, skipped or dead
    Column("reason", Text),
    required("attempts", Integer),
    required("alone", Boolean),  # its last attempt ran with nothing beside it
    required("due_at", BigInteger),
    required("created_at", BigInteger),
    required("updated_at", BigInteger),
    Column("counts", Json),
    Index("jobs_by_state", "state", "space_id", "lane", "id"),
    sqlite_autoincrement=True,
)

traces = Table(
    "traces",
    metadata,
    Column("id", Serial, primary_key=True),
    required("space_id", BigInteger),
    Column("job_id", BigInteger),
    required("at", BigInteger),
    required("model", Text),
    required("outcome", Text),
    required("input_tokens", Integer),
    required("output_tokens", Integer),
    required("latency_ms", Integer),
    required("kept", Integer),
    required("dropped", Integer),
)
