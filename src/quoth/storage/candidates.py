"""Finding the memories of one kind that may stand in a view. This only saves work: the gate and the timeline decide.

No index serves these searches, so one that has seen every match is remembered, and next time looks only at those
matches and at the memories that have changed since.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Connection, Engine, Select, Table, and_, false, or_, select

from quoth.records.gate import PRIVATE, TRUSTED, Gate
from quoth.storage.queries import CHUNK
from quoth.storage.schema.log import messages
from quoth.storage.schema.memory import memories, retirements, statements
from quoth.storage.spaces import SpaceRow

MOST_REMEMBERED = 512  # searches, for each store
MOST_CIRCLES = 2048

_held, _said, _ending = memories.c, statements.c, retirements.c


@dataclass(frozen=True)
class Kind:
    """Each field that is given must hold."""

    categories: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    but_keys: tuple[str, ...] = ()
    durabilities: tuple[str, ...] = ()


@dataclass(frozen=True)
class About:
    """These entities, and whatever a memory calls theirs, as in "Ana's sister"."""

    nos: tuple[int, ...]
    names: tuple[str, ...]


class _Search(NamedTuple):
    revision: int
    ids: list[str]


# It holds ids under keyed digests, so there is nothing in it to forget.
_searches: WeakKeyDictionary[Engine, dict[bytes, _Search]] = WeakKeyDictionary()


def of_kind(
    conn: Connection, space: SpaceRow, gate: Gate, as_of: int | None, kind: Kind, about: About | None, most: int
) -> list[str]:
    """The latest that may be active."""
    stated = [_admitted(statements, gate)]
    if kind.keys:
        stated.append(_said.key.in_(kind.keys))
    if kind.but_keys:
        stated.append(_said.key.not_in(kind.but_keys))
    if kind.durabilities:
        stated.append(_said.durability.in_(kind.durabilities))
    if about:
        theirs = [_said.content.startswith(f"{name}'s ", autoescape=True) for name in about.names]
        stated.append(or_(_said.subject_no.in_(about.nos), *theirs))
    conditions = [_held.category.in_(kind.categories), _has(statements, *stated), _may_be_active(gate, as_of)]
    return _search(conn, space, gate, as_of, (kind, about), conditions, most)


def tasks(conn: Connection, space: SpaceRow, gate: Gate, as_of: int | None, *, only_open: bool) -> list[str]:
    """A task that was replaced by news of it, and not by another task, may still be open."""
    conditions = [_held.category == "task"]
    if only_open:
        is_news = select(_said.id).where(
            _said.space_id == _ending.space_id, _said.id == _ending.statement_id, _said.category != "task"
        )
        amended = (_held.status == "superseded") & _has(retirements, is_news.exists())
        conditions.append(_may_be_active(gate, as_of) | amended)
    return _search(conn, space, gate, as_of, ("tasks", only_open), conditions, None)


def first_speakers(conn: Connection, space_id: int, gate: Gate, as_of: int | None, most: int) -> list[Any]:
    """The `kind` and `speaker_id` of the first messages from people that the audience may hear."""
    heard = _within(messages.c.base_visibility, messages.c.circle, gate)
    query = select(messages.c.kind, messages.c.speaker_id, messages.c.base_visibility, messages.c.circle)
    query = query.where(messages.c.space_id == space_id, messages.c.role == "user", heard)
    if as_of is not None:
        query = query.where(messages.c.said_at <= as_of)
    rows = conn.execute(query.order_by(messages.c.no).limit(most))
    return [row for row in rows if gate.admits(row.base_visibility, row.circle)]


def _search(
    conn: Connection,
    space: SpaceRow,
    gate: Gate,
    as_of: int | None,
    name: object,
    conditions: list[ColumnElement[bool]],
    most: int | None,
) -> list[str]:
    """`name` tells these conditions from all others."""
    query = select(_held.said_at, _held.place, _held.id).where(_held.space_id == space.id, *conditions)
    if as_of is not None:
        query = query.where(_held.said_at <= as_of)
    remembered = _searches.setdefault(conn.engine, {})
    key = space.digest(space.id, space.epoch, gate.default, sorted(gate.cleared.items()), as_of, name)
    earlier = remembered.get(key)
    if earlier and earlier.revision == space.counter:
        return earlier.ids[:most]

    rows = _caught_up(conn, space, query, earlier) if earlier and earlier.revision < space.counter else None
    is_whole = True
    if rows is None:
        if most is not None:
            query = query.order_by(_held.said_at.desc(), _held.place.desc(), _held.id.desc()).limit(most)
        rows = list(conn.execute(query))
        is_whole = most is None or len(rows) < most
    ids = [row.id for row in sorted(rows, key=tuple, reverse=True)]
    if is_whole:
        if len(remembered) >= MOST_REMEMBERED:
            remembered.clear()
        remembered[key] = _Search(space.counter, ids)
    return ids[:most]


def _caught_up(
    conn: Connection, space: SpaceRow, query: Select[*tuple[Any, ...]], earlier: _Search
) -> list[Any] | None:
    """None if so much has changed that it is as quick to search again."""
    changed = select(_held.id).where(_held.space_id == space.id, _held.rev > earlier.revision).limit(CHUNK)
    ids = {*earlier.ids, *conn.scalars(changed)}
    return list(conn.execute(query.where(_held.id.in_(ids)))) if len(ids) < CHUNK else None


def _may_be_active(gate: Gate, as_of: int | None) -> ColumnElement[bool]:
    """It is active for the owner now, or this view lacks something that the owner's rests on."""
    ways: list[ColumnElement[bool]] = [_held.status.in_(("active", "consolidated"))]
    if not gate.is_owner:
        ways += [_has(table, _kept_back(table, gate)) for table in (statements, retirements)]
    if as_of is not None:
        ways += [_has(retirements, _ending.said_at > as_of), _held.set_at > as_of, _held.status == "archived"]
    return or_(*ways)


def _has(table: Table, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    of_memory = (table.c.space_id == _held.space_id, table.c.memory_id == _held.id)
    # IS TRUE keeps the planner from walking a subject's whole index for each memory.
    return select(table.c.memory_id).where(*of_memory, and_(*conditions).is_(True)).exists()


def _admitted(table: Table, gate: Gate) -> ColumnElement[bool]:
    return _within(table.c.visibility, table.c.circle, gate)


def _kept_back(table: Table, gate: Gate) -> ColumnElement[bool]:
    return table.c.visibility > gate.default if len(gate.cleared) > MOST_CIRCLES else ~_admitted(table, gate)


def _within(visibility: ColumnElement[Any], circle: ColumnElement[Any], gate: Gate) -> ColumnElement[bool]:
    """`Gate.admits` in SQL. With too many circles to list, it lets everything through."""
    if len(gate.cleared) > MOST_CIRCLES:
        return visibility <= PRIVATE
    cleared = (_in_circles(circle, gate, rank) & (visibility <= rank) for rank in (TRUSTED, PRIVATE))
    return or_(visibility <= gate.default, *cleared)


def _in_circles(circle: ColumnElement[Any], gate: Gate, rank: int) -> ColumnElement[bool]:
    nos: Collection[int] = [no for no, limit in gate.cleared.items() if limit == rank]
    return circle.in_(nos) if nos else false()
