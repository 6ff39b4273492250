"""In a long meeting, a statement's worth also depends on where it stands in the whole."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, log
from typing import NamedTuple

from quoth.extract.wording import is_well_worded
from quoth.models.note_taker.labels import REPLIES
from quoth.models.note_taker.notes import Note, TurnNotes, likeliest_note
from quoth.models.note_taker.passages import TURNS_BACK
from quoth.models.salience import PARTS, salience_of
from quoth.records.extraction import Window

LONG_MEETING = 150  # turns. The shortest meetings that the salience network learned from are about this long.
SURELY_A_TASK = -2.0  # log-odds of salience, which only a line or two of a meeting reach


class Mix(NamedTuple):
    """What is added to a line's salience, in log-odds. These were set on the meetings that training keeps back."""

    worth: float
    soundness: float
    bias: float


MIXES = {"actions": Mix(0.2, 2.5, 3.3), "decisions": Mix(0.0, 1.5, 1.5)}


def is_long(window: Window) -> bool:
    return window.surface == "meeting" and len(window.turns) >= LONG_MEETING


def weighed(window: Window, read: Sequence[TurnNotes]) -> Sequence[TurnNotes]:
    if not is_long(window):
        return read
    saliences = [dict(zip(PARTS, row, strict=True)) for row in salience_of(window.turns).tolist()]
    found = []
    for index, (turn, salience) in enumerate(zip(read, saliences, strict=True)):
        notes = turn.notes
        if not notes and salience["actions"] >= SURELY_A_TASK:
            notes = _as_task(window, index)
        found.append(replace(turn, notes=[_in_context(note, salience) for note in notes]))
    return found


def _as_task(window: Window, index: int) -> list[Note]:
    """The note taker hears too little to tell that a task handed out in passing is worth a minute."""
    note = likeliest_note(window.turns[index], window.turns[max(0, index - TURNS_BACK) : index])
    return [replace(note, worth=0.5)] if note and note.kind == "task" and is_well_worded(note) else []


def _in_context(note: Note, salience: dict[str, float]) -> Note:
    if note.kind in REPLIES:
        return note
    part = "actions" if note.kind in ("task", "request") else "decisions"
    mix, worth = MIXES[part], min(note.worth, 0.9999)
    log_odds = salience[part] + mix.worth * log(worth / (1 - worth)) + mix.soundness * note.soundness + mix.bias
    return replace(note, worth=1 / (1 + exp(-log_odds)))
