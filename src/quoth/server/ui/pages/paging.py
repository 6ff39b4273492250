"""One page of a long list, with the addresses of its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from quoth.errors import NotFoundError
from quoth.records import Memory
from quoth.server.ui.visit import Visit

SIZE = 30
FURTHEST = 10**9
T = TypeVar("T")


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    previous: str | None = None
    next: str | None = None


def reach(visit: Visit) -> int:
    """How much of a list `by_offset` needs."""
    return min(visit.number("from"), FURTHEST) + SIZE + 1


def by_offset(visit: Visit, everything: Sequence[T]) -> Paged[T]:
    start = visit.number("from")
    return at_offset(visit, everything[start : start + SIZE + 1], SIZE)


def at_offset(visit: Visit, found: Sequence[T], size: int) -> Paged[T]:
    """`found` starts at the address's offset, and holds one item too many if there is a next page."""
    start = visit.number("from")
    previous = visit.again(**{"from": max(0, start - size)}) if start else None
    return Paged(found[:size], previous, visit.again(**{"from": start + size}) if len(found) > size else None)


def of_memories(visit: Visit, *, newest_first: bool, **filters: Any) -> Paged[Memory]:
    """By cursor, so that a late page costs no more than the first. The page before is the next one in reverse."""
    after, before = visit.param("after"), visit.param("before")
    fetch = partial(visit.space.memories, limit=SIZE + 1, audience=visit.audience, **filters)
    try:
        found = fetch(after=before or after, newest_first=newest_first != bool(before))
    except NotFoundError:  # the memory that marks the place has been forgotten
        found, after, before = fetch(newest_first=newest_first), None, None
    if not found:
        return Paged([], visit.again(after=None, before=None) if after or before else None)
    items, more = found[:SIZE][:: -1 if before else 1], len(found) > SIZE
    has_previous, has_next = (more, True) if before else (bool(after), more)
    return Paged(
        items,
        visit.again(after=None, before=items[0].id) if has_previous else None,
        visit.again(after=items[-1].id, before=None) if has_next else None,
    )
