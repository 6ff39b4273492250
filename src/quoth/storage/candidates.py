"""Finding the memories of one kind that may stand in a view. This only saves work: the gate and the timeline decide.

A search may have to read every memory, so each is remembered, and next time looks only at its matches
and at the memories that have changed since.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Connection, Engine, Select, Table, and_, bindparam, func, or_, select

from quoth.records.gate import PRIVATE, Gate
from quoth.storage import gating
from quoth.storage.queries import CHUNK, among, in_space, rows_for
from quoth.storage.schema.log import messages
from quoth.storage.schema.memory import memories, retirements, statements
from quoth.storage.spaces import SpaceRow

MOST_REMEMBERED = 512  # searches, for each store
MOST_CIRCLES = 2048
FEW_STATEMENTS = 2048

_held, _said, _ending = memories.c, statements.c, retirements.c
_BEYOND_FEW = select(_said.key).where(in_space(statements), among(_said.key)).limit(1).offset(bindparam("few"))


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
    cut_at: tuple[Any, ...] | None  # the last match taken, if older ones may have been left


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
    # Rare keys are quickest looked up. Common ones are soon met by walking back from the latest memory.
    if kind.keys and not rows_for(conn, _BEYOND_FEW, space.id, kind.keys, few=FEW_STATEMENTS):
        keyed = select(_said.memory_id).where(_said.space_id == space.id, _said.key.in_(kind.keys))
        is_stated: ColumnElement[bool] = _held.id.in_(keyed.where(_unindexed(*stated)))
    else:
        is_stated = _has(statements, *stated)
    conditions = [_held.category.in_(kind.categories), is_stated, _may_be_active(gate, as_of)]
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


def main_speaker(conn: Connection, space_id: int, gate: Gate, as_of: int | None, most: int) -> str | None:
    """The id of whoever spoke most often in the first messages from people that the audience may hear."""
    sent = messages.c
    first = select(sent.no, sent.kind, sent.speaker_id).where(sent.space_id == space_id, sent.role == "user")
    first = first.where(gating.admits(gate, sent.base_visibility, sent.circle))
    if as_of is not None:
        first = first.where(sent.said_at <= as_of)
    heard = first.order_by(sent.no).limit(most).subquery().c
    speakers = select(heard.speaker_id).where(heard.kind == "speech").group_by(heard.speaker_id)
    main: str | None = conn.scalar(speakers.order_by(func.count().desc(), func.min(heard.no)).limit(1))
    return main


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
    key = space.digest(space.id, space.epoch, gate.default, sorted(gate.cleared.items()), as_of, name, most)
    earlier = remembered.get(key)
    if earlier and earlier.revision == space.counter:
        return earlier.ids

    rows = _caught_up(conn, space, query, earlier) if earlier and earlier.revision < space.counter else None
    if rows is None:
        if most is not None:
            query = query.order_by(_held.said_at.desc(), _held.place.desc(), _held.id.desc()).limit(most)
        rows = list(conn.execute(query))
    rows = sorted(rows, key=tuple, reverse=True)[:most]
    if len(remembered) >= MOST_REMEMBERED:
        remembered.clear()
    ids = [row.id for row in rows]
    remembered[key] = _Search(space.counter, ids, cut_at=tuple(rows[-1]) if len(rows) == most else None)
    return ids


def _caught_up(
    conn: Connection, space: SpaceRow, query: Select[*tuple[Any, ...]], earlier: _Search
) -> list[Any] | None:
    """None if so much has changed that it is as quick to search again, or if older matches are now needed."""
    changed = select(_held.id).where(_held.space_id == space.id, _held.rev > earlier.revision).limit(CHUNK)
    ids = {*earlier.ids, *conn.scalars(changed)}
    if len(ids) >= CHUNK:
        return None
    rows = list(conn.execute(query.where(_held.id.in_(ids))))
    if earlier.cut_at is not None and sum(tuple(row) >= earlier.cut_at for row in rows) < len(earlier.ids):
        return None
    return rows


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
    return select(table.c.memory_id).where(*of_memory, _unindexed(*conditions)).exists()


def _unindexed(*conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    """IS TRUE keeps the planner from walking a subject's whole index."""
    return and_(*conditions).is_(True)


def _admitted(table: Table, gate: Gate) -> ColumnElement[bool]:
    """With so many circles that listing them would cost more than it saves, it lets everything through."""
    if len(gate.cleared) > MOST_CIRCLES:
        return table.c.visibility <= PRIVATE
    return gating.admits(gate, table.c.visibility, table.c.circle)


def _kept_back(table: Table, gate: Gate) -> ColumnElement[bool]:
    return table.c.visibility > gate.default if len(gate.cleared) > MOST_CIRCLES else ~_admitted(table, gate)
