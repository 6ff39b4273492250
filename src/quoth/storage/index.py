"""The change feed that keeps a search index current."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, LargeBinary, Text, bindparam, cast, select, type_coerce

from quoth.models.encoder.vectors import pack
from quoth.storage.schema.log import messages
from quoth.storage.schema.memory import statements

BATCH = 1000  # a small one's memory is used again for the next

Rows = Sequence[Sequence[Any]]

_m, _s = messages.c, statements.c
_CHANGED = (_m.space_id == bindparam("space"), _m.rev > bindparam("since"))
_MESSAGES = select(
    *(_m.no, _m.kind, _m.session_no, _m.said_at, _m.utc_offset, _m.dated, _m.role, _m.speaker, _m.speaker_id),
    *(_m.visibility, _m.circle, cast(_m.metadata, Text), _m.content, _m.terms, _m.spans, _m.vectors),
).where(*_CHANGED)
_STATEMENT_FIELDS = (
    *(_s.message_no, _s.memory_id, _s.start, _s.end, _s.visibility, _s.circle),
    *(_s.subject, _s.key, _s.value, _s.occurred_at, _s.terms),
)
_STATEMENTS = (
    select(*_STATEMENT_FIELDS, _s.vector)
    .where(_s.space_id == bindparam("space"), _s.message_no.in_(select(_m.no).where(*_CHANGED)))
    .order_by(_s.message_no)
)
_PACKED_STATEMENTS = _STATEMENTS.with_only_columns(*_STATEMENT_FIELDS, type_coerce(_s.vector, LargeBinary))


def changed_messages(conn: Connection, space_id: int, since: int) -> Iterator[Rows]:
    """Batches of the messages that changed after revision `since`, with their metadata as JSON text."""
    yield from _batches(conn, _MESSAGES, space_id, since)


def changed_statements(conn: Connection, space_id: int, since: int) -> Iterator[Rows]:
    """Batches of all the statements of those messages, each ending with its packed vector or None."""
    if conn.dialect.name == "sqlite":
        yield from _batches(conn, _PACKED_STATEMENTS, space_id, since)
        return
    for rows in _batches(conn, _STATEMENTS, space_id, since):
        yield [(*fields, None if vector is None else pack(vector)) for *fields, vector in rows]


def _batches(conn: Connection, query: Any, space_id: int, since: int) -> Iterator[Rows]:
    # Only a full load is worth a server-side cursor.
    options = {"stream_results": since < 0}
    with conn.execute(query, {"space": space_id, "since": since}, execution_options=options) as result:
        yield from result.partitions(BATCH)
