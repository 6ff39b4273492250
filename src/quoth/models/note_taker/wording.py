"""Running the pointer, which words one statement a step at a time.

The likeliest unfinished sentence is always taken further first. A plain statement goes straight through, and one whose
first choice leads nowhere gets another start.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from quoth.models.graphs import shipped_graph
from quoth.models.note_taker.cursor import Cursor
from quoth.models.note_taker.edits import Step
from quoth.models.note_taker.labels import END, FORMS, LINKS, ROLES

STATE = 256
MOST_TRIES = 90
HOPELESS = 0.04  # a sentence less likely than this is given up


class Wording(NamedTuple):
    """`sureness` is the probability of the whole sentence."""

    steps: list[Step]
    sureness: float


NO_WORDING = Wording([], 0.0)


@dataclass(frozen=True)
class _Draft:
    sureness: float
    steps: list[Step]
    cursor: Cursor
    memory: Any

    def __lt__(self, other: "_Draft") -> bool:
        return self.sureness > other.sureness


def wordings(states: Any, first: int, last: int) -> Iterator[Wording]:
    """The likeliest first."""
    drafts = [_Draft(1.0, [], Cursor(first, last), np.zeros((1, 1, STATE), np.float32))]
    for _ in range(MOST_TRIES):
        if not drafts:
            break
        draft = heapq.heappop(drafts)
        if draft.steps and draft.steps[-1].link == END:
            yield Wording(draft.steps[:-1], draft.sureness)
        else:
            for longer in _continuations(draft, states):
                heapq.heappush(drafts, longer)


def _continuations(draft: _Draft, states: Any) -> Iterator[_Draft]:
    used = np.zeros((1, 1, states.shape[1]), np.float32)
    used[0, 0, draft.cursor.copied] = 1
    position = np.array([[draft.cursor.position()]], np.int64)
    given = {"states": states, "position": position, "used": used, "memory": draft.memory}
    chosen, probabilities, memory = shipped_graph("pointer").run(None, given)
    for (choice, form, role), probability in zip(chosen.tolist(), probabilities.tolist(), strict=True):
        if draft.sureness * probability < HOPELESS:
            continue
        if choice < len(LINKS):
            step = Step(link=LINKS[choice], role=ROLES[role])
        else:
            step = Step(choice - len(LINKS), form=FORMS[form], role=ROLES[role])
        yield _Draft(draft.sureness * probability, [*draft.steps, step], draft.cursor.after(choice), memory)
