"""Loading a memory that has been said very often, without all its repetitions.

An outline is a stored with only the statements and retirements that decide where the memory stands for the owner,
and with some of each visibility. It serves to place a new statement. It must never be shown to anyone.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Select, Table, bindparam, func, literal_column, select, tuple_

from quoth.records.stored import Order, Retirement, StoredMemory
from quoth.storage import stored_memories
from quoth.storage.queries import among, in_space, rows_for, run
from quoth.storage.schema.log import messages
from quoth.storage.schema.memory import retirements, statements

LONG = 32  # statements, or retirements
LATEST = 20  # statements of each kind: enough votes to bring any confidence to 1

_said = statements.c
_SAID_ORDER = (messages.c.said_at, _said.message_no, _said.start)
_ENDING_ORDER = (retirements.c.said_at, retirements.c.message_no, retirements.c.start)
_PLACE = tuple_(*(bindparam(name, type_=messages.c.no.type) for name in ("at", "number", "offset")))
_KIND = (_said.visibility, _said.vote, _said.basis)
_OF_MEMORY = (
    select(_said.id)
    .join_from(statements, messages, (messages.c.space_id == _said.space_id) & (messages.c.no == _said.message_no))
    .where(in_space(statements), _said.memory_id == bindparam("memory"))
)


def _long_ones(table: Table) -> Select[Any]:
    counted = select(table.c.memory_id).where(in_space(table), among(table.c.memory_id)).group_by(table.c.memory_id)
    return counted.having(func.count() > literal_column(str(LONG)))


def _first_of_each_kind(query: Select[Any], *, with_latest: bool) -> Select[Any]:
    place = func.row_number().over(partition_by=_KIND, order_by=_SAID_ORDER)
    ranked = query.add_columns(place.label("place"), func.count().over(partition_by=_KIND).label("total")).subquery()
    is_first = ranked.c.place == literal_column("1")
    is_latest = ranked.c.place > ranked.c.total - literal_column(str(LATEST))
    return select(ranked.c.id).where(is_first | is_latest if with_latest else is_first)


_LONG_ONES = [_long_ones(table) for table in (statements, retirements)]
_ENDS = _first_of_each_kind(_OF_MEMORY, with_latest=True)
_FIRST_SINCE = _first_of_each_kind(_OF_MEMORY.where(tuple_(*_SAID_ORDER) > _PLACE), with_latest=False)
_ENDINGS = stored_memories.RETIREMENTS.where(retirements.c.memory_id == bindparam("memory")).limit(1)
_ENDING_BEFORE = _ENDINGS.where(tuple_(*_ENDING_ORDER) < _PLACE).order_by(*(c.desc() for c in _ENDING_ORDER))
_ENDING_AFTER = _ENDINGS.where(tuple_(*_ENDING_ORDER) >= _PLACE).order_by(*_ENDING_ORDER)


def long_among(conn: Connection, space_id: int, ids: Collection[str]) -> set[str]:
    return {row.memory_id for query in _LONG_ONES for row in rows_for(conn, query, space_id, ids)}


def load(conn: Connection, space_id: int, ids: Collection[str]) -> dict[str, StoredMemory]:
    found = stored_memories.load_bare(conn, space_id, ids)
    for stored in found.values():
        fill(conn, space_id, stored)
    return found


def fill(conn: Connection, space_id: int, stored: StoredMemory) -> None:
    """Give it the statements and retirements of its outline, in place of those that it has."""

    def rows(query: Select[Any], place: Order) -> list[Any]:
        bound = {"at": place.said_at, "number": place.message_no, "offset": place.start}
        return list(run(conn, query, {"space": space_id, "memory": stored.id, **bound}))

    def endings(query: Select[Any], place: Order) -> list[Retirement]:
        return [stored_memories.retirement(row) for row in rows(query, place)]

    ids = {row.id for row in run(conn, _ENDS, {"space": space_id, "memory": stored.id})}
    stored.statements = stored_memories.statements_with_ids(conn, space_id, ids)
    last = max(stored.statements, key=lambda said: (said.vote, said.claim.basis == "firsthand", said.order))
    if not last.vote:
        last = min(stored.statements, key=lambda said: said.order)
    past = endings(_ENDING_BEFORE, last.order)
    later = endings(_ENDING_AFTER, last.order)
    if stored.set_at is not None:
        later += endings(_ENDING_AFTER, Order(stored.set_at + 1, 0, 0))
    stored.retirements = list(dict.fromkeys([*past, *later]))
    for ending in past:  # the first statement since then words the memory
        since = {row.id for row in rows(_FIRST_SINCE, ending.order)}
        stored.statements += stored_memories.statements_with_ids(conn, space_id, since - ids)
