"""The profile: the lasting memories of a person or a project, section by section, until the budget is spent."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain

from sqlalchemy import Connection

from quoth.recall.context import SHORTEST_LINE, Block, memory_line
from quoth.recall.request import Scope
from quoth.records import Memory
from quoth.records.stored import StoredMemory
from quoth.records.timeline import has_expired, project
from quoth.storage import candidates, stored_memories
from quoth.storage.candidates import About, Kind

FEWEST_READ = 40  # of each kind, only the latest are read: this many, or as many as the budget could hold twice

_LASTING = ("permanent", "long_term")
_STATES = ("identity", "fact", "preference", "constraint", "decision", "observation")
_WHO = ("name", "home", "origin", "employer", "occupation", "school", "age", "birthday", "language")
_PEOPLE = ("partner", "family", "pet", "manager", "friend")
_PERSONAL = (*_WHO, *_PEOPLE, "health", "allergy", "diet")
# "Moved to Turin" and "adopted a cat" are events, but ones that say who someone is.
_STATES_AND_CHANGES = (*_STATES, "event")

Section = tuple[Kind, ...]

OF_PERSON: tuple[Section, ...] = (
    (Kind(_STATES_AND_CHANGES, keys=("allergy",)),),
    (
        Kind(("constraint",), but_keys=("project",), durabilities=(*_LASTING, "short_term")),
        Kind(_STATES, keys=("style", "diet"), durabilities=_LASTING),
    ),
    (Kind(_STATES_AND_CHANGES, keys=_WHO, durabilities=_LASTING), Kind(("identity",), durabilities=_LASTING)),
    (Kind(_STATES_AND_CHANGES, keys=(*_PEOPLE, "health"), durabilities=_LASTING),),
    (Kind(("preference",), but_keys=("project",), durabilities=_LASTING),),
    (Kind((*_STATES, "goal", "learning"), durabilities=_LASTING),),
)
OF_PROJECT: tuple[Section, ...] = (
    (
        Kind(("constraint",), but_keys=_PERSONAL, durabilities=(*_LASTING, "short_term")),
        Kind(_STATES, keys=("style",), durabilities=_LASTING),
    ),
    (Kind(("decision",), but_keys=_PERSONAL, durabilities=_LASTING),),
    (Kind((*_STATES, "goal", "learning"), but_keys=_PERSONAL, durabilities=_LASTING),),
)


class Profiler:
    """With no `about`, it takes memories of any subject."""

    def __init__(self, conn: Connection, scope: Scope, about: About | None, as_of: int | None, now: datetime) -> None:
        self._conn, self._scope, self._about, self._as_of, self._now = conn, scope, about, as_of, now
        self._seen: set[str] = set()

    def chosen(self, sections: Iterable[Section], budget: int, *, every_pin: bool) -> list[Memory]:
        """A section is listed in the order said, so that saying a thing again does not move its line."""
        block, most = Block(budget), max(FEWEST_READ, 2 * budget // SHORTEST_LINE)
        chosen: list[Memory] = []
        for found in chain([self._pinned(every_pin)], (self._of_kinds(section, most) for section in sections)):
            chosen += sorted((memory for memory in _by_worth(found) if _fits(block, memory)), key=_order)
            if block.room < SHORTEST_LINE:
                break
        return chosen

    def _pinned(self, every_pin: bool) -> list[Memory]:
        ids = stored_memories.pinned_ids(self._conn, self._scope.space.id)
        return [memory for stored, memory in self._current(ids) if every_pin or self._is_about(stored, memory)]

    def _is_about(self, stored: StoredMemory, memory: Memory) -> bool:
        if self._about is None or (stored.parts or [stored])[0].statements[0].subject_no in self._about.nos:
            return True
        return memory.content.startswith(tuple(f"{name}'s " for name in self._about.names))

    def _of_kinds(self, kinds: Section, most: int) -> list[Memory]:
        space, gate = self._scope.space, self._scope.gate
        found = (candidates.of_kind(self._conn, space, gate, self._as_of, kind, self._about, most) for kind in kinds)
        return [memory for _, memory in self._current(chain.from_iterable(found))]

    def _current(self, ids: Iterable[str]) -> Iterator[tuple[StoredMemory, Memory]]:
        """Each memory comes once, in the first section that asks for it."""
        space, gate = self._scope.space, self._scope.gate
        for stored in stored_memories.load(self._conn, space.id, set(ids) - self._seen).values():
            self._seen |= {stored.id, *(part.id for part in stored.parts if self._as_of is None)}
            memory = project(gate.veil(stored), gate, space.name, self._as_of)
            if memory and memory.status in ("active", "consolidated") and not has_expired(memory, self._now):
                yield stored, memory


def _by_worth(found: list[Memory]) -> list[Memory]:
    """The best of each key comes before the second best of any, so that ten hobbies do not crowd out the job."""
    best_first = sorted(found, key=lambda memory: (memory.importance, _order(memory)), reverse=True)
    taken: Counter[str] = Counter()
    places = {}
    for memory in best_first:
        places[memory.id] = taken[memory.key]
        taken[memory.key] += 1
    return sorted(best_first, key=lambda memory: places[memory.id])


def _fits(block: Block, memory: Memory) -> bool:
    lines = len(block.lines)
    return block.room >= SHORTEST_LINE and block.add(memory_line(memory).text) and len(block.lines) > lines


def _order(memory: Memory) -> tuple[float, str]:
    at = memory.evidence[0].at
    return at.timestamp() if at else 0.0, memory.content
