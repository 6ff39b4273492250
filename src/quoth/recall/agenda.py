"""The open tasks, for a query that asks what is left to do. No task resembles such a query, so ranking cannot tell."""

from contextlib import suppress
from datetime import UTC, datetime

from sqlalchemy import Connection

from quoth.errors import EncoderError
from quoth.models.encoder import Encoder
from quoth.recall import tasks
from quoth.recall.context import Line, task_line
from quoth.recall.question import Question, shortened
from quoth.recall.request import Query, Scope
from quoth.recall.speakers import Speakers
from quoth.records import Task
from quoth.records.extraction import Vector

# A query is compared with these by meaning. The name of a speaker in it has become "you" by then.
OPEN = (
    "What are the open tasks?",
    "What is on my to-do list?",
    "What do you still need to do?",
    "Who has which action items?",
    "What are you working on?",
    "Which deadlines are coming up?",
)
OVERDUE = ("What is overdue?", "Which tasks are late and past their deadline?")
CLOSE_ENOUGH = 0.55
PLAINLY_CLOSER = 0.1  # short of this, the overdue tasks only come first


class Agenda:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._examples: Vector | None = None

    def lines(
        self, conn: Connection, scope: Scope, query: Query, question: Question, vector: Vector | None, background: float
    ) -> list[Line]:
        """The soonest due first. `background` is the cosine of unrelated sentences."""
        asks_open, asks_overdue = self._closeness(vector, background)
        if max(asks_open, asks_overdue) < CLOSE_ENOUGH:
            return []
        today = (query.as_of or query.now or datetime.now(UTC)).date()
        found = [task for _, task in tasks.listed(conn, scope, query.as_of_micros, "active")]
        found = _of_those_named(found, query, question)
        if asks_overdue > asks_open + PLAINLY_CLOSER:
            found = [task for task in found if task.deadline and task.deadline < today]
        return [task_line(task, scope.space.name, today) for task in found]

    def _closeness(self, vector: Vector | None, background: float) -> tuple[float, float]:
        if vector is not None and self._examples is None:
            with suppress(EncoderError):
                self._examples = self._encoder.encode([*OPEN, *OVERDUE])
        if vector is None or self._examples is None:
            return 0.0, 0.0
        cosines = (self._examples @ vector - background) / (1 - background)
        return float(cosines[: len(OPEN)].max()), float(cosines[len(OPEN) :].max())


def _of_those_named(found: list[Task], query: Query, question: Question) -> list[Task]:
    """All of them, if the query names no speaker and no owner."""
    owners = sorted({task.owner for task in found})
    namings = Speakers(list(enumerate(owners))).named_in(shortened(query.text))
    named = {owners[code] for naming in namings for code in naming.speakers}
    return [task for task in found if task.owner in named] if named or question.name_terms else found
