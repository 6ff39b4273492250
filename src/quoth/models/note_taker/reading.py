"""Running the reader over a passage: its statements, its names, and whether it is private."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from quoth.models.graphs import run_on_base
from quoth.models.note_taker import labels
from quoth.models.note_taker.passages import Passage
from quoth.models.note_taker.wording import NO_WORDING, Wording, wordings

OUTPUTS = "worth opens kind durability key changes name secret health ends states".split()
IS_CHANGE = 0.5  # the probability from which a statement counts as one
MAY_OPEN = 0.005  # the probability from which a word is tried as a statement's first


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    kind: str


class Reading:
    """The reader's output for one passage. Each array has a row for each word."""

    def __init__(self, passage: Passage) -> None:
        outputs = run_on_base("reader", passage.ids, OUTPUTS, traits=passage.traits, places=passage.places)
        self.passage = passage
        self.marks: dict[str, Any] = {name: output[0] for name, output in zip(OUTPUTS, outputs, strict=True)}

    def statements(self, least_worth: float) -> list["Marked"]:
        """In the order said. Of two that overlap, the one with the likelier first word is taken."""
        opens = _sigmoid(self.marks["opens"][:, 0])
        opens[: self.passage.first] = 0
        found: list[Marked] = []
        for first in np.argsort(-opens, kind="stable").tolist():
            if opens[first] < MAY_OPEN:
                break
            marked = Marked(self, first, int(self.marks["ends"][first].argmax()))
            if marked.worth >= least_worth and not any(marked.overlaps(other) for other in found):
                found.append(marked)
        return sorted(found, key=lambda marked: marked.first)

    def likeliest(self) -> "Marked":
        first = self.passage.first + int(self.marks["opens"][self.passage.first :, 0].argmax())
        return Marked(self, first, int(self.marks["ends"][first].argmax()))

    def whole(self) -> "Marked":
        """The passage's own words as one statement, whatever their worth."""
        return Marked(self, self.passage.first, len(self.passage.words) - 1)

    @cached_property
    def names(self) -> list[Name]:
        kinds = self.marks["name"].argmax(1).tolist()
        own = list(zip(kinds, self.passage.words, strict=True))[self.passage.first :]
        found = []
        for kind, run in groupby(own, lambda pair: pair[0]):
            words = [word for _, word in run]
            if labels.NAMES[kind] != "none":
                found.append(Name(words[0].start, words[-1].end, labels.NAMES[kind]))
        return found

    def probability(self, mark: str) -> float:
        """That the passage is a `secret`, or about `health`."""
        return float(_sigmoid(self.marks[mark][self.passage.first :].mean()))


@dataclass(frozen=True)
class Marked:
    """A statement: the words of a reading from `first` to `last`."""

    reading: Reading
    first: int
    last: int

    def overlaps(self, other: "Marked") -> bool:
        return self.first <= other.last and other.first <= self.last

    @cached_property
    def worth(self) -> float:
        return float(_sigmoid(self._marks("worth")).mean())

    @cached_property
    def kinds(self) -> dict[str, float]:
        """The probability of each kind."""
        scores = self._marks("kind").mean(0)
        odds = np.exp(scores - scores.max())
        return dict(zip(labels.KINDS, (odds / odds.sum()).tolist(), strict=True))

    @property
    def durability(self) -> str:
        return labels.DURABILITIES[int(self._marks("durability").mean(0).argmax())]

    @property
    def key(self) -> str:
        return labels.KEYS[int(self._marks("key").mean(0).argmax())]

    @property
    def changes(self) -> float:
        """The probability that it changes, corrects or ends something."""
        return float(_sigmoid(self._marks("changes").mean()))

    def wordings(self) -> Iterator[Wording]:
        return wordings(self.reading.marks["states"][None], self.first, self.last)

    @cached_property
    def wording(self) -> Wording:
        return next(self.wordings(), NO_WORDING)

    def _marks(self, name: str) -> Any:
        return self.reading.marks[name][self.first : self.last + 1]


def _sigmoid(scores: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(scores / 2)
