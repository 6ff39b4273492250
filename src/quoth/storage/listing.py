"""Narrowing a space's memories to those worth reading. This only saves work: the gate and the timeline decide."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, func, select, tuple_

from quoth.errors import NotFoundError
from quoth.records.gate import OWNER, Gate
from quoth.storage.schema.log import messages
from quoth.storage.schema.memory import memories, retirements, statements

FIRST_PAGE, LARGEST_PAGE = 64, 2048


@dataclass(frozen=True)
class Narrowing:
    gate: Gate = OWNER
    statuses: Collection[str] | None = None  # in the owner's view, now
    status_in_any_view: str | None = None
    category: str | None = None
    subject_nos: Collection[int] | None = None
    session_no: int | None = None
    contains: str | None = None
    said_by: int | None = None


def pages(
    conn: Connection, space_id: int, narrowing: Narrowing, after: str | None, newest_first: bool
) -> Iterator[list[str]]:
    """Ids, in the order in which the memories were first stated."""
    order = (memories.c.said_at, memories.c.place, memories.c.id)
    query = select(*order).where(memories.c.space_id == space_id)
    place = conn.execute(query.where(memories.c.id == after)).first() if after else None
    if after and place is None:
        raise NotFoundError("the memory that this page follows is gone; list again from the start")
    if narrowing.statuses is not None:
        query = query.where(memories.c.status.in_(narrowing.statuses))
    if narrowing.status_in_any_view not in (None, "active"):
        query = query.where(_may_be(space_id, str(narrowing.status_in_any_view), narrowing.said_by is not None))
    if narrowing.said_by is not None:
        query = query.where(memories.c.said_at <= narrowing.said_by)
    if conditions := _conditions(space_id, narrowing) + _words(conn, narrowing.contains or ""):
        part = memories.alias().c
        summaries = select(part.summary_id).where(part.space_id == space_id, part.summary_id.is_not(None))
        query = query.where(_stated(conn, space_id, conditions) | memories.c.id.in_(summaries))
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


def _may_be(space_id: int, status: str, in_the_past: bool) -> ColumnElement[bool]:
    """What a memory must have, for any audience or date to see it in this status."""
    if status == "consolidated":
        return memories.c.summary_id.is_not(None)
    if status == "archived":
        return (memories.c.set_status == status) | memories.c.upkept_at.is_not(None) | in_the_past
    ended = select(retirements.c.memory_id).where(retirements.c.space_id == space_id, retirements.c.status == status)
    return (memories.c.set_status == status) | memories.c.id.in_(ended)


def _stated(conn: Connection, space_id: int, conditions: list[ColumnElement[bool]]) -> ColumnElement[bool]:
    """A few matches are quickest listed. Many are quickest checked memory by memory, until the page is full."""
    said = statements.c
    stated = select(said.memory_id).where(said.space_id == space_id)
    few = conn.scalars(stated.where(*conditions).order_by(said.message_no).limit(LARGEST_PAGE)).all()  # in disk order
    if len(few) < LARGEST_PAGE:
        return memories.c.id.in_(few)
    # IS TRUE keeps the planner from walking a subject's whole index for each memory.
    return stated.where(said.memory_id == memories.c.id, and_(*conditions).is_(True)).exists()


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
    return conditions


def _words(conn: Connection, text: str) -> list[ColumnElement[bool]]:
    """SQL's own case folding can be trusted with ASCII letters only. On SQLite, Python's does the rest."""
    content, conditions = statements.c.content, []
    for word in text.split():
        if word.isascii() or word.upper() == word.lower():
            conditions.append(content.icontains(word, autoescape=True))
        elif conn.dialect.name == "sqlite":
            conditions.append(func.instr(func.casefold(content), word.casefold()) > 0)
    return conditions
