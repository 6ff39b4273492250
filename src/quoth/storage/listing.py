"""Narrowing a space's memories to those worth reading. This only saves work: the gate and the timeline decide."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, select, tuple_

from quoth.errors import NotFoundError
from quoth.gate import OWNER, Gate
from quoth.storage.schema.log import messages
from quoth.storage.schema.memory import memories, statements

FIRST_PAGE, LARGEST_PAGE = 64, 2048


@dataclass(frozen=True)
class Narrowing:
    gate: Gate = OWNER
    statuses: Collection[str] | None = None  # in the owner's view, now
    category: str | None = None
    subject_nos: Collection[int] | None = None
    session_no: int | None = None
    contains: str | None = None


def pages(
    conn: Connection, space_id: int, narrowing: Narrowing, after: str | None, newest_first: bool
) -> Iterator[list[str]]:
    """Ids, in the order in which the memories were first stated."""
    order = (memories.c.said_at, memories.c.id)
    query = select(*order).where(memories.c.space_id == space_id)
    place = conn.execute(query.where(memories.c.id == after)).first() if after else None
    if after and place is None:
        raise NotFoundError("the memory that this page follows is gone; list again from the start")
    if narrowing.statuses is not None:
        query = query.where(memories.c.status.in_(narrowing.statuses))
    if conditions := _conditions(space_id, narrowing):
        stated = select(statements.c.memory_id).where(statements.c.space_id == space_id, *conditions)
        query = query.where(memories.c.id.in_(stated) | memories.c.summary.is_not(None))
    query, size = query.order_by(*(column.desc() if newest_first else column for column in order)), FIRST_PAGE
    while True:
        beyond = (
            [] if place is None else [tuple_(*order) < tuple(place) if newest_first else tuple_(*order) > tuple(place)]
        )
        page = conn.execute(query.where(*beyond).limit(size)).all()
        yield [row.id for row in page]
        if len(page) < size:
            return
        place, size = page[-1], min(4 * size, LARGEST_PAGE)


def _conditions(space_id: int, narrowing: Narrowing) -> list[ColumnElement[bool]]:
    said, gate = statements.c, narrowing.gate
    conditions: list[ColumnElement[bool]] = []
    if not gate.is_owner and len(gate.cleared) <= LARGEST_PAGE:
        conditions.append((said.visibility <= gate.default) | said.circle.in_(list(gate.cleared)))
    if narrowing.category is not None:
        conditions.append(said.category == narrowing.category)
    if narrowing.subject_nos is not None:
        conditions.append(said.subject_no.in_(narrowing.subject_nos))
    if narrowing.session_no is not None:
        there = select(messages.c.no).where(
            messages.c.space_id == space_id, messages.c.session_no == narrowing.session_no
        )
        conditions.append(said.message_no.in_(there))
    # SQLite folds the case of ASCII letters only.
    words = (word for word in (narrowing.contains or "").split() if word.isascii() or word.upper() == word.lower())
    return conditions + [said.content.icontains(word, autoescape=True) for word in words]
