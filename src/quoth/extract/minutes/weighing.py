"""In a long meeting, a statement's worth also depends on where it stands in the whole."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

from quoth.models.note_taker.labels import REPLIES
from quoth.models.note_taker.notes import Note, TurnNotes
from quoth.models.salience import PARTS, salience_of
from quoth.records.extraction import Window

LONG_MEETING = 150  # turns. The shortest meetings that the salience network learned from are about this long.


class Mix(NamedTuple):
    """What is added to a line's salience, in log-odds. These were set on the meetings that training keeps back."""

    worth: float
    soundness: float
    bias: float


MIXES = {"actions": Mix(0.3, 2.0, 3.2), "decisions": Mix(0.4, 1.5, 0.0)}


def is_long(window: Window) -> bool:
    return window.surface == "meeting" and len(window.turns) >= LONG_MEETING


def weighed(window: Window, read: Sequence[TurnNotes]) -> Sequence[TurnNotes]:
    if not is_long(window):
        return read
    saliences = [dict(zip(PARTS, row, strict=True)) for row in salience_of(window.turns).tolist()]
    return [
        replace(turn, notes=[_in_context(note, salience) for note in turn.notes])
        for turn, salience in zip(read, saliences, strict=True)
    ]


def _in_context(note: Note, salience: dict[str, float]) -> Note:
    if note.kind in REPLIES:
        return note
    part = "actions" if note.kind in ("task", "request") else "decisions"
    mix, worth = MIXES[part], min(note.worth, 0.9999)
    log_odds = salience[part] + mix.worth * log(worth / (1 - worth)) + mix.soundness * note.soundness + mix.bias
    return replace(note, worth=1 / (1 + exp(-log_odds)))
