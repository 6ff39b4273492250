"""The open tasks, for a query that asks what is left to do. No task resembles such a query, so ranking cannot tell.

Two directions among the encoder's vectors tell instead: a linear fit to the queries in `agenda_examples.txt`. The
default encoder's fit is shipped, and any other's is made when it is first needed.
"""

import json
from contextlib import suppress
from datetime import date
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from quoth.errors import EncoderError
from quoth.models.encoder import Encoder
from quoth.recall import tasks
from quoth.recall.arrays import Array
from quoth.recall.context import Line, task_line
from quoth.recall.question import shortened
from quoth.recall.request import Query, Scope
from quoth.recall.speakers import Speakers
from quoth.records import TEAM, Task
from quoth.records.extraction import Vector
from quoth.settings import DEFAULT_ENCODER

EXAMPLES, SHIPPED_FIT = Path(__file__).with_name("agenda_examples.txt"), Path(__file__).with_name("agenda_fit.json")
RIDGE = 0.5
ASKS_FOR_TASKS = 0.5
ONLY_OVERDUE = 0.45  # short of this, the overdue tasks only come first


class Agenda:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._fit: Array | None = None

    def lines(
        self, conn: Connection, scope: Scope, query: Query, vector: Vector, speakers: Speakers, today: date
    ) -> list[Line]:
        """The soonest due first."""
        asks_for_tasks, asks_for_overdue = self.scores(vector)
        if asks_for_tasks < ASKS_FOR_TASKS:
            return []
        found = [task for _, task in tasks.listed(conn, scope, query.as_of_micros, "active")]
        found = _of_those_named(found, shortened(query.text), speakers)
        if asks_for_overdue >= ONLY_OVERDUE:
            found = [task for task in found if task.deadline and task.deadline < today]
        return [task_line(task, scope.space.name, today) for task in found]

    def scores(self, vector: Vector) -> list[float]:
        """About 1 for yes and 0 for no: whether the query asks for tasks, and whether for the overdue ones."""
        if self._fit is None:
            with suppress(EncoderError):
                is_default = self._encoder.name == DEFAULT_ENCODER
                self._fit = np.array(json.loads(SHIPPED_FIT.read_text("utf-8"))) if is_default else fit(self._encoder)
        return [0.0, 0.0] if self._fit is None else list(self._fit @ np.append(vector, 1))


def fit(encoder: Encoder) -> Array:
    """Ridge regression. Each of the two rows ends with its intercept."""
    lines = (line for line in EXAMPLES.read_text("utf-8").splitlines() if not line.startswith("#"))
    labels, queries = zip(*(line.split(": ", 1) for line in lines), strict=True)
    wanted = np.array([[label != "neither", label == "overdue"] for label in labels], np.float64)
    vectors = encoder.encode(queries).astype(np.float64)
    centred = vectors - vectors.mean(axis=0)
    alike = centred @ centred.T
    damping = RIDGE * alike.diagonal().mean() * np.eye(len(alike))  # some encoders' vectors all lie close together
    weights = centred.T @ np.linalg.solve(alike + damping, wanted - wanted.mean(axis=0))
    return np.vstack([weights, wanted.mean(axis=0) - vectors.mean(axis=0) @ weights]).T


def _of_those_named(found: list[Task], text: str, speakers: Speakers) -> list[Task]:
    """All of them, if the query names no speaker and no owner."""
    owners = sorted({task.owner for task in found} - {TEAM})
    namings = Speakers(list(enumerate(owners))).named_in(text)
    named = {owners[code] for naming in namings for code in naming.speakers}
    return [task for task in found if task.owner in named] if named or any(speakers.named_in(text)) else found
