"""Running the pointer, which words one statement a step at a time."""

from typing import Any, NamedTuple

import numpy as np

from quoth.models.graphs import shipped_graph
from quoth.models.note_taker.cursor import Cursor
from quoth.models.note_taker.edits import Step
from quoth.models.note_taker.labels import END, FORMS, LINKS, ROLES

MOST_STEPS = 45
STATE = 256


class Wording(NamedTuple):
    """`sureness` is the probability of the whole sentence, and 0 if it came to no end."""

    steps: list[Step]
    sureness: float


def word_statement(states: Any, first: int, last: int) -> Wording:
    graph, cursor = shipped_graph("pointer"), Cursor(first, last)
    used = np.zeros((1, 1, states.shape[1]), np.float32)
    memory = np.zeros((1, 1, STATE), np.float32)
    steps: list[Step] = []
    sureness = 1.0
    for _ in range(MOST_STEPS):
        given = {
            "states": states,
            "position": np.array([[cursor.position()]], np.int64),
            "used": used,
            "memory": memory,
        }
        chosen, probability, memory = graph.run(None, given)
        choice, form, role = chosen.tolist()
        sureness *= float(probability)
        cursor.take(choice)
        if choice >= len(LINKS):
            used[0, 0, cursor.copied[-1]] = 1
            steps.append(Step(cursor.copied[-1], form=FORMS[form], role=ROLES[role]))
        elif LINKS[choice] == END:
            return Wording(steps, sureness)
        else:
            steps.append(Step(link=LINKS[choice], role=ROLES[role]))
    return Wording(steps, 0.0)
