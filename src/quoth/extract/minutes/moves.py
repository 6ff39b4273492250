"""What each statement of a meeting does, who made it, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from quoth.extract.wording import is_spoilt
from quoth.language.terms import terms
from quoth.models.note_taker.labels import POINTS, REPLIES
from quoth.models.note_taker.notes import Note, TurnNotes
from quoth.records import TEAM
from quoth.records.extraction import Citation, Turn, Window

MINUTED = frozenset({"decision", "task", *POINTS, *REPLIES})
LONG_MEETING = 150  # turns. The shortest meetings that the salience network learned from are about this long.


@dataclass(frozen=True, eq=False)
class Move:
    note: Note
    window: Window
    index: int

    @property
    def turn(self) -> Turn:
        return self.window.turns[self.index]

    @property
    def speaker(self) -> str:
        return self.turn.speaker

    @cached_property
    def kind(self) -> str:
        return self.note.kind

    @property
    def citation(self) -> Citation:
        return Citation(turn_index=self.index, quote=self.turn.content[self.note.start : self.note.end])

    @cached_property
    def _doer_and_work(self) -> tuple[str, str]:
        """The note taker words every task as "X will ..."."""
        doer, will, work = self.note.text.partition(" will ")
        return (doer, work) if will else ("", self.note.text)

    @property
    def matter(self) -> str:
        """The wording, less who will do it or who thinks it. With no wording, the words as said."""
        if not self.note.text:
            return self.citation.quote
        if self.kind in ("task", "request"):
            return self._doer_and_work[1]
        return self.note.text.removeprefix(f"{self.speaker} thinks ").removeprefix("that ")

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.matter))

    def doer(self, speakers: Sequence[str]) -> str | None:
        """Who is to do a task, by their name in the meeting if they have spoken. None if nobody is named."""
        opens_with = (name for name in speakers if self.note.text.casefold().startswith(f"{name.casefold()} "))
        doer = self._doer_and_work[0].lstrip("@") or next(opens_with, "")
        named = doer.casefold().removeprefix("the ")
        if named in ("", "someone"):
            return None
        if named in (TEAM, f"{self.speaker.casefold()}'s team"):
            return TEAM
        exact = [name for name in speakers if name.casefold() == named]
        by_first_name = [name for name in speakers if name.casefold().partition(" ")[0] == named]
        return next(iter(exact or by_first_name), doer[0].upper() + doer[1:])


def is_long(window: Window) -> bool:
    return window.surface == "meeting" and len(window.turns) >= LONG_MEETING


def moves_in(window: Window, read: Sequence[TurnNotes]) -> list[Move]:
    return [
        Move(note, window, index)
        for index, turn_notes in enumerate(read)
        for note in turn_notes.notes
        if note.kind in MINUTED and not is_spoilt(note, window.turns[index])
    ]


def overlap(one: Move, other: Move) -> float:
    """The share of the shorter one's terms that both have."""
    return len(one.terms & other.terms) / max(1, min(len(one.terms), len(other.terms)))
