"""What the note taker reads in one pass: a stretch of one turn, after the last words that came before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from quoth.models.note_taker.words import Word, words_of
from quoth.models.pieces import BREAK, OPENING, pieces_of

# These count pieces.
STRETCH = 120
CONTEXT = 40
SHORT_TURN, CONTEXT_OF_A_LONGER = 20, 28  # a longer turn leans less on what came before it
LEAD_IN = 14  # a turn's opening often says what the rest is: "Translate this:"

TURNS_BACK = 4
LONGEST_WORD = 80  # characters of it that are read

TRAITS = "chat meeting same_speaker other_person assistant gap line_break context context_rest own own_rest".split()
_TRAIT = {name: number for number, name in enumerate(TRAITS)}


class Spoken(Protocol):
    @property
    def speaker(self) -> str: ...
    @property
    def role(self) -> str: ...
    @property
    def content(self) -> str: ...


class Voice(NamedTuple):
    """What the note taker is told of a turn."""

    speaker: str
    role: str
    content: str


@dataclass
class Passage:
    """`words` from `first` on are the stretch. `places` has each word's first piece, as an index into `ids`."""

    words: list[Word] = field(default_factory=list)
    first: int = 0
    ids: list[int] = field(default_factory=list)
    traits: list[int] = field(default_factory=list)
    places: list[int] = field(default_factory=list)

    def mark(self, trait: str, piece: int = BREAK) -> None:
        self.ids.append(piece)
        self.traits.append(_TRAIT[trait])

    def add(self, words: Sequence[Word], trait: str) -> None:
        for word in words:
            self.words.append(word)
            self.places.append(len(self.ids))
            if word.text[0] == "\n":
                self.mark("line_break")
                continue
            for index, piece in enumerate(_pieces(word)):
                self.mark(f"{trait}_rest" if index else trait, piece)


def passages_of(turn: Spoken, earlier: Sequence[Spoken], *, meeting: bool) -> Iterator[Passage]:
    """The whole turn, a stretch at a time. `earlier` has the latest turn last."""
    words = words_of(turn.content)
    room = CONTEXT if _size(words[: SHORT_TURN + 1]) <= SHORT_TURN else CONTEXT_OF_A_LONGER
    for start, end in _stretches(words):
        passage = Passage()
        passage.mark("meeting" if meeting else "chat", OPENING)
        before = _last(words[max(0, start - CONTEXT) : start], CONTEXT)
        if len(before) == start:
            for other, heard in _context(earlier, room - _size(before)):
                passage.mark(_voice(other, turn))
                passage.add(heard, "context")
        passage.mark(_voice(turn, turn))
        if len(before) < start:
            passage.add(_first(words[: min(LEAD_IN, start - len(before))], LEAD_IN), "context")
            passage.mark("gap")
        passage.add(before, "context")
        passage.first = len(passage.words)
        passage.add(words[start:end], "own")
        passage.mark("gap")
        yield passage


def _voice(said: Spoken, reading: Spoken) -> str:
    if said.role == "assistant":
        return "assistant"
    return "same_speaker" if said.speaker == reading.speaker else "other_person"


def _context(earlier: Sequence[Spoken], room: int) -> list[tuple[Spoken, list[Word]]]:
    found = []
    for back, turn in enumerate(reversed(earlier[-TURNS_BACK:]), 1):
        tail = words_of(turn.content, back, max(0, len(turn.content) - 12 * CONTEXT))
        if heard := _last(tail, room):
            found.append((turn, heard))
        room -= _size(heard) + 1
        if len(heard) < len(tail):
            break
    return found[::-1]


def _stretches(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Each ends with a sentence where it can, else with a clause."""
    start = 0
    while start < len(words):
        end = start + len(_first(words[start : start + STRETCH], STRETCH))
        if end < len(words):
            later_part = range(end - 1, start + (end - start) // 4, -1)
            stops = (n + 1 for marks in (".!?\n", ",;:") for n in later_part if words[n].text[0] in marks)
            end = next(stops, end)
        yield start, end
        start = end


def _pieces(word: Word) -> tuple[int, ...]:
    return pieces_of(word.text[:LONGEST_WORD], word.spaced)


def _size(words: Sequence[Word]) -> int:
    return sum(len(_pieces(word)) for word in words)


def _first(words: Sequence[Word], room: int) -> list[Word]:
    taken = []
    for word in words:
        room -= len(_pieces(word))
        if room < 0:
            break
        taken.append(word)
    return taken


def _last(words: Sequence[Word], room: int) -> list[Word]:
    return _first(words[::-1], room)[::-1]
