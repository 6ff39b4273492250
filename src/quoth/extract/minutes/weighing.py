"""In a long meeting, a point's weight comes from its place in the whole, and from the other lines on its matter."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp
from typing import NamedTuple

import numpy as np

from quoth.extract.minutes.points import Point
from quoth.extract.wording import is_well_worded, stands_as_spoken
from quoth.models.note_taker.notes import Note, TurnNotes, likeliest_note
from quoth.models.note_taker.passages import TURNS_BACK
from quoth.models.salience import PARTS, salience_of
from quoth.records.extraction import Citation, Turn, Vector, Window

TASKS = ("task", "request")
SURELY_A_TASK = 0.12  # a salience that only a line or two of a meeting reach
SAME_TOPIC, NEAR_TOPIC = 0.4, 0.1  # cosines
PLAINLY_SAID = 0.85
MOST_MENTIONS = 2


class Bars(NamedTuple):
    """These were set on AMI."""

    weight: float  # the least that an item needs
    exchange: int  # turns on either side that belong to the same exchange, and need only be near its topic
    own_item: float  # a line this salient is no mere mention of another: tasks are often handed out in a row


BARS = {"actions": Bars(0.03, 2, 0.45), "decisions": Bars(0.1, 5, 0.25)}


class Weighing:
    def __init__(self, window: Window) -> None:
        self._turns = window.turns
        self._salience = dict(zip(PARTS, salience_of(window.turns).T, strict=True))
        self._topics = _topics(window.turns)

    def with_passing_tasks(self, read: Sequence[TurnNotes]) -> list[TurnNotes]:
        """The note taker hears too little to tell that a task handed out in passing is worth a minute."""
        found = list(read)
        for index in np.flatnonzero(self._salience["actions"] >= SURELY_A_TASK).tolist():
            notes = read[index].notes
            if not any(note.kind in TASKS for note in notes):
                notes = [*notes, *self._task_in(index)]
            # Work that the chair hands out is seldom answered, so there a request stands as a task.
            notes = [replace(note, kinds=_as_task(note.kinds)) if note.kind in TASKS else note for note in notes]
            found[index] = replace(read[index], notes=notes)
        return found

    def _task_in(self, index: int) -> list[Note]:
        note = likeliest_note(self._turns[index], self._turns[max(0, index - TURNS_BACK) : index])
        return [note] if note and note.kind in TASKS else []

    def weighty(self, points: Sequence[Point]) -> list[Point]:
        """The strongest point has the first claim on the lines that mention its matter."""
        unclaimed = {part: salience.copy() for part, salience in self._salience.items()}
        kept = []
        for point in sorted(filter(_is_readable, points), key=lambda point: -self._strength(point)):
            index, part = point.move.index, _part_of(point)
            left, bars = unclaimed[part], BARS[part]
            is_item = point.is_task or point.is_decision
            if is_item and not left[index] and not _is_plainly_said(point):
                continue  # it is a mention of a stronger point
            mentions = self._mentions(index, left, bars) if is_item else []
            point.weight = float(1 - np.prod(1 - left[[index, *mentions]])) * _for_wording(point)
            point.mentions = [self._citation(other, index) for other in mentions]
            left[mentions] = 0
            if point.weight >= bars.weight or _is_plainly_said(point):
                kept.append(point)
        return kept

    def _strength(self, point: Point) -> float:
        return float(self._salience[_part_of(point)][point.move.index]) * _for_wording(point)

    def _mentions(self, index: int, salience: Vector, bars: Bars) -> list[int]:
        """The most salient other lines of the same exchange or on the same topic, such as the closing recap."""
        likeness = (self._topics @ self._topics[index]).clip(0)
        apart = abs(np.arange(len(salience)) - index)
        belongs = (apart > 0) & (likeness > np.where(apart <= bars.exchange, NEAR_TOPIC, SAME_TOPIC))
        scores = salience * (1 + likeness) * belongs * (salience < bars.own_item)
        return [other for other in np.argsort(-scores, kind="stable")[:MOST_MENTIONS].tolist() if scores[other] > 0]

    def _citation(self, other: int, index: int) -> Citation:
        """Of the other turn, the sentence that is nearest to this one's topic."""
        turn = self._turns[other]
        best = max(turn.sentences, key=lambda sentence: float(sentence.vector @ self._topics[index]), default=None)
        return Citation(turn_index=other, quote=turn.content[best.start : best.end] if best else turn.content)


def _as_task(kinds: dict[str, float]) -> dict[str, float]:
    return kinds | {"task": kinds["task"] + kinds["request"], "request": 0.0}


def _is_readable(point: Point) -> bool:
    """Loose speech is seldom of use as a bare quote."""
    note = point.move.note
    return is_well_worded(note) or (point.is_task and stands_as_spoken(note, point.move.turn))


def _is_plainly_said(point: Point) -> bool:
    """Salience knows only one kind of meeting, so what the note taker is sure of stands without it."""
    note = point.move.note
    return note.kind in ("task", "decision") and note.worth * note.kinds[note.kind] * note.soundness >= PLAINLY_SAID


def _part_of(point: Point) -> str:
    return "actions" if point.is_task else "decisions"


def _for_wording(point: Point) -> float:
    return exp(point.move.note.soundness - 1)


def _topics(turns: Sequence[Turn]) -> Vector:
    """For each turn, a unit vector of what sets it apart from the rest of the meeting. Zeros if it has no sentence."""
    means = {n: np.mean([each.vector for each in turn.sentences], 0) for n, turn in enumerate(turns) if turn.sentences}
    if not means:
        return np.zeros((len(turns), 1), np.float32)
    vectors = np.array(list(means.values()))
    topics = np.zeros((len(turns), vectors.shape[1]), np.float32)
    topics[list(means)] = vectors - vectors.mean(0)
    return np.asarray(topics / np.linalg.norm(topics, axis=1, keepdims=True).clip(1e-6))
