"""Reading and writing the message log."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, insert, select, tuple_, update

from quoth.language.terms import term_ids
from quoth.records.stored import StoredMessage
from quoth.storage import index_copies
from quoth.storage.database import Transaction
from quoth.storage.queries import among, in_space, rows_for, run, run_for, run_many
from quoth.storage.schema.log import messages, sessions

SEARCHED_KINDS = ("speech", "note")
PAGE = 2000

_FIELDS = [field.name for field in fields(StoredMessage)]
_WRITTEN = [name for name in _FIELDS if name != "session"]
_ALL = (
    select(*(sessions.c.name if name == "session" else messages.c[name] for name in _FIELDS))
    .join_from(
        messages, sessions, (sessions.c.space_id == messages.c.space_id) & (sessions.c.no == messages.c.session_no)
    )
    .where(in_space(messages))
)
_ORDER = (messages.c.said_at, messages.c.no)
_IN_SESSION = _ALL.where(messages.c.session_no == bindparam("session"))
_SPEECH = _IN_SESSION.where(messages.c.kind == "speech").limit(bindparam("limit"))
_PLACE = tuple_(bindparam("at", type_=messages.c.said_at.type), bindparam("number", type_=messages.c.no.type))
_BEFORE = _SPEECH.where(tuple_(*_ORDER) < _PLACE).order_by(*(column.desc() for column in _ORDER))
_AFTER = _IN_SESSION.where(tuple_(*_ORDER) > _PLACE).order_by(*_ORDER).limit(bindparam("limit"))
_NUMBERED = _ALL.where(among(messages.c.no))
_WITH_IDS = _IN_SESSION.where(among(messages.c.id))
_ENCODED = select(messages.c.no, messages.c.spans, messages.c.vectors).where(
    in_space(messages), among(messages.c.no), messages.c.spans.is_not(None)
)
_INSERT = insert(messages)
_UPDATE = update(messages).where(in_space(messages), messages.c.no == bindparam("number"))
_UPDATE_ALL = update(messages).where(in_space(messages), among(messages.c.no))


def _run(conn: Connection, query: Select[Any], **values: Any) -> list[StoredMessage]:
    return [StoredMessage(*row) for row in run(conn, query, values)]


def load(conn: Connection, space_id: int, nos: Collection[int]) -> dict[int, StoredMessage]:
    return {row.no: StoredMessage(*row) for row in rows_for(conn, _NUMBERED, space_id, nos)}


def with_ids(conn: Connection, space_id: int, session_no: int, ids: Collection[str]) -> dict[str, StoredMessage]:
    return {row.id: StoredMessage(*row) for row in rows_for(conn, _WITH_IDS, space_id, ids, session=session_no)}


def in_session(conn: Connection, space_id: int, session_no: int) -> list[StoredMessage]:
    return _run(conn, _IN_SESSION.order_by(*_ORDER), space=space_id, session=session_no)


def before(conn: Connection, space_id: int, message: StoredMessage, limit: int) -> list[StoredMessage]:
    """The speech just before a message in its session, oldest first."""
    place = {"session": message.session_no, "at": message.said_at, "number": message.no}
    return _run(conn, _BEFORE, space=space_id, limit=limit, **place)[::-1]


def after(conn: Connection, space_id: int, message: StoredMessage, limit: int) -> list[StoredMessage]:
    """The messages of every kind that follow it."""
    place = {"session": message.session_no, "at": message.said_at, "number": message.no}
    return _run(conn, _AFTER, space=space_id, limit=limit, **place)


def scan(conn: Connection, space_id: int, *, said_before: int | None = None) -> Iterator[StoredMessage]:
    """Every message, in order of arrival, a page at a time."""
    query = _ALL.where(messages.c.no > bindparam("last")).order_by(messages.c.no).limit(PAGE)
    if said_before is not None:
        query = query.where(messages.c.said_at < said_before)
    last = 0
    while page := _run(conn, query, space=space_id, last=last):
        yield from page
        last = page[-1].no


def places(conn: Connection, space_id: int, session_no: int | None = None) -> Sequence[Any]:
    """Every message's number, session, speaker, time and visibility, without its text, oldest first."""
    names = ("no", "session_no", "kind", "speaker", "said_at", "dated", "visibility", "circle")
    query = select(*(messages.c[name] for name in names)).where(messages.c.space_id == space_id).order_by(*_ORDER)
    return conn.execute(query if session_no is None else query.where(messages.c.session_no == session_no)).all()


def encodings(conn: Connection, space_id: int, nos: Collection[int]) -> dict[int, tuple[bytes, bytes]]:
    """The packed spans and vectors of those that have been encoded."""
    return {no: (spans, vectors) for no, spans, vectors in rows_for(conn, _ENCODED, space_id, nos)}


def _values(tx: Transaction, message: StoredMessage, columns: Sequence[str]) -> dict[str, Any]:
    values = {name: getattr(message, name) for name in columns} | {"rev": tx.next_no()}
    if "content" in values:
        values["terms"] = term_ids(message.content) if message.kind in SEARCHED_KINDS else b""
    return values


def append(tx: Transaction, new: Sequence[StoredMessage]) -> None:
    run_many(tx.conn, _INSERT, [{"space_id": tx.space.id, **_values(tx, message, _WRITTEN)} for message in new])


def save(tx: Transaction, changed: Collection[StoredMessage], *columns: str) -> None:
    if changed and "content" in columns:
        index_copies.drop(tx.conn, tx.space.id)
    rows = [{"space": tx.space.id, "number": message.no, **_values(tx, message, columns)} for message in changed]
    run_many(tx.conn, _UPDATE, rows)


def save_encodings(tx: Transaction, packed: Mapping[int, tuple[bytes | None, bytes | None]]) -> None:
    rows = [
        {"space": tx.space.id, "number": no, "spans": spans, "vectors": vectors, "rev": tx.next_no()}
        for no, (spans, vectors) in packed.items()
    ]
    run_many(tx.conn, _UPDATE, rows)


def touch(tx: Transaction, nos: Collection[int], **values: Any) -> None:
    """Put messages on the change feed, setting `values` on all of them."""
    run_for(tx.conn, _UPDATE_ALL, tx.space.id, nos, rev=tx.next_no(), **values)


def remove(tx: Transaction, nos: Collection[int]) -> None:
    run_for(tx.conn, delete(messages).where(in_space(messages), among(messages.c.no)), tx.space.id, nos)
    tx.start_epoch()
