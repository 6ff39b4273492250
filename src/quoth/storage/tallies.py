"""Messages and mentions, counted in SQL, so that a list need not read them one by one.

A row that has a `visibility` and a `circle` is for the caller to put to the gate. The tallies of names have neither,
since a row for each name in each circle would be too many: they count only the messages that the gate admits.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, TypeGuard

from sqlalchemy import Connection, Integer, case, func, literal_column, or_, select

from quoth.records.clean import BLANK
from quoth.records.gate import PRIVATE, Gate
from quoth.storage import gating
from quoth.storage.queries import CHUNK
from quoth.storage.schema.log import messages, sessions
from quoth.storage.schema.memory import mentions

SHORTEST_OPENING = 20  # characters: more than a greeting

_said, _named = messages.c, mentions.c
_HEARING = (_said.visibility, _said.circle)
# The owner hears everything, so their counts can come from an index, without reading a message.
_ANY_HEARING = (literal_column("0", Integer).label("visibility"), literal_column("0", Integer).label("circle"))
_ITS_MESSAGE = (_said.space_id == _named.space_id) & (_said.no == _named.message_no)
_IS_PARTLY_PRIVATE = (_said.visibility == PRIVATE) & (_said.base_visibility < PRIVATE)


def last_said(conn: Connection, space_id: int, gate: Gate, prefixes: Sequence[str]) -> Sequence[Any]:
    """When each session last had a message. With `prefixes`, only those whose name starts with one."""
    query = select(_said.session_no, func.max(_said.said_at).label("said_at")).where(_said.space_id == space_id)
    if prefixes:
        starts = (func.substr(sessions.c.name, 1, len(prefix)) == prefix for prefix in prefixes)  # LIKE may ignore case
        named = select(sessions.c.no).where(sessions.c.space_id == space_id, or_(*starts))
        query = query.where(_said.session_no.in_(named))
    if gate.is_owner:
        return conn.execute(query.add_columns(*_ANY_HEARING).group_by(_said.session_no)).all()
    return conn.execute(query.add_columns(*_HEARING).group_by(_said.session_no, *_HEARING)).all()


def turns(conn: Connection, space_id: int, session_nos: Sequence[int]) -> list[Any]:
    """What each speaker said in these sessions. `opening_no` is the first message that could serve as a title."""
    alike = (_said.session_no, _said.speaker, _said.role, _said.kind, *_HEARING)
    could_open = (func.length(_said.content) >= SHORTEST_OPENING) & ~_said.content.contains(BLANK)
    query = select(
        *alike,
        func.count().label("messages"),
        func.min(_said.no).label("first_no"),
        func.min(case((could_open, _said.no))).label("opening_no"),
        func.min(_said.said_at).label("first_at"),
        func.max(_said.said_at).label("last_at"),
        func.max(case((_said.dated, _said.said_at))).label("last_dated_at"),
    )
    query = query.where(_said.space_id == space_id).group_by(*alike)
    chunks = (session_nos[start : start + CHUNK] for start in range(0, len(session_nos), CHUNK))
    return [row for chunk in chunks for row in conn.execute(query.where(_said.session_no.in_(chunk)))]


def names(conn: Connection, space_id: int, gate: Gate, nos: Collection[int] | None) -> Iterable[Any]:
    """How often each entity went by each name. `spoke` says whether it was ever the speaker."""
    query = select(
        _named.entity_no,
        _named.name,
        func.count().label("messages"),
        func.min(_named.message_no).label("first_no"),
        func.max(case((_named.start == _named.end, 1), else_=0)).label("spoke"),
    )
    return _tallied(conn, space_id, gate, nos, query.group_by(_named.entity_no, _named.name))


def mentioning(conn: Connection, space_id: int, gate: Gate, nos: Collection[int]) -> Iterable[Any]:
    """How many messages mention each entity, under whatever name."""
    query = select(_named.entity_no, func.count(_named.message_no.distinct()).label("messages"))
    return _tallied(conn, space_id, gate, nos, query.group_by(_named.entity_no)) if nos else []


def untallied_mentions(conn: Connection, space_id: int, gate: Gate, nos: Collection[int] | None) -> Sequence[Any]:
    """In a message that is only partly private, a listener hears a name or not by where it stands."""
    if gate.is_owner:
        return []
    heard = select(mentions, *_HEARING, _said.base_visibility, _said.private_spans)
    partly_private = select(_said.no).where(_said.space_id == space_id, _IS_PARTLY_PRIVATE).correlate(None)
    query = heard.join_from(mentions, messages, _ITS_MESSAGE).where(_named.message_no.in_(partly_private))
    return conn.execute(_of_entities(query, space_id, nos)).all()


def _tallied(conn: Connection, space_id: int, gate: Gate, nos: Collection[int] | None, query: Any) -> Iterable[Any]:
    query = _of_entities(query, space_id, nos)
    if gate.is_owner:
        return conn.execute(query)
    heard = select(_said.no).where(gating.admits(gate, *_HEARING), ~_IS_PARTLY_PRIVATE)
    # A few entities' messages are quickest looked up. All that can be heard are quickest listed, from an index.
    if _are_few(nos):
        return conn.execute(query.where(heard.where(_ITS_MESSAGE).exists()))
    return conn.execute(query.where(_named.message_no.in_(heard.where(_said.space_id == space_id))))


def _of_entities(query: Any, space_id: int, nos: Collection[int] | None) -> Any:
    query = query.where(_named.space_id == space_id)
    return query.where(_named.entity_no.in_(nos)) if _are_few(nos) else query


def _are_few(nos: Collection[int] | None) -> TypeGuard[Collection[int]]:
    """A longer list would pass the limit on bound values, and the caller can leave out what it did not ask for."""
    return nos is not None and len(nos) <= CHUNK
