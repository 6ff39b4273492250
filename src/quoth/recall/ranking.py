"""One question put to one view: a score for each turn of its field, and which turns are relevant at all."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quoth.models.bearing import Need
from quoth.models.encoder.vectors import unit
from quoth.recall import floor, signals
from quoth.recall.arrays import Array
from quoth.recall.echoes import unanswered
from quoth.recall.field import Field
from quoth.recall.keywords import Keywords
from quoth.recall.question import Question
from quoth.recall.shortlist import shortlist
from quoth.recall.view import View

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
LARGEST_FIELD = 14_000  # turns and passages together; a larger view is ranked in two stages
HALF_TRUST = 40  # the number of turns at which surroundings and manner count half
COHERENT, LEAST_TRUST = 0.06, 0.2


@cache
def weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


class Meaning(NamedTuple):
    """A question as the encoder reads it."""

    vector: Array | None = None
    background: float = 0.0  # the cosine of unrelated sentences
    need: Need | None = None  # only with the default encoder

    @property
    def sought(self) -> Array | None:
        """Where to look in a large view."""
        if self.need is None or self.vector is None:
            return self.vector
        return unit(self.need.question * self.vector + (1 - self.need.question) * self.need.vector)


class Ranker:
    """Ranks within one view, and keeps its field if that is small enough to be scored whole."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._whole: tuple[Field, signals.Signals] | None = None

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds."""
        return 200 * len(self.view) + (4 * self.view.vectors[: self.view.passage_count].size if self._whole else 0)

    def rank(
        self, question: Question, meaning: Meaning, wanted: int, find_echoes: Callable[[Keywords], Array]
    ) -> "Ranking":
        view = self.view
        keywords = Keywords(view, question.terms)
        if len(echoes := find_echoes(keywords)):
            keywords = Keywords(view, question.terms, left_out=unanswered(view, echoes).tolist())
        if len(view) + view.passage_count > LARGEST_FIELD:
            field = Field(view, shortlist(view, question, keywords, meaning.sought, wanted))
            return Ranking(field, signals.manner_signals(field), question, keywords, meaning, echoes)
        if self._whole is None:
            field = Field(view, np.arange(len(view)))
            self._whole = field, signals.manner_signals(field)
        return Ranking(*self._whole, question, keywords, meaning, echoes)


class Ranking:
    def __init__(
        self,
        field: Field,
        manner: signals.Signals,
        question: Question,
        keywords: Keywords,
        meaning: Meaning,
        echoes: Array,
    ) -> None:
        self.field, self.question = field, question
        self.term_weights = dict(zip(keywords.terms, keywords.weights.tolist(), strict=True))
        counts = keywords.counts.take(field.positions, axis=1)
        coverage = keywords.shares @ (counts > 0)
        muted = field.marked(unanswered(field.view, echoes))
        likeness = field.likeness(meaning.vector, muted)
        self.cosines = None if likeness is None else (likeness.plain - meaning.background) / (1 - meaning.background)
        self.signals = {
            **manner,
            **signals.word_signals(field, keywords, counts),
            **signals.meaning_signals(field, likeness, coverage),
            **signals.request_signals(field, question),
        }
        self._trust = _conversational(field)
        best = None if self.cosines is None else field.best(self.cosines)
        self.support = floor.support(field, best, coverage, self.signals)
        self.relevant = floor.relevant(field, question, self.support, self.signals, self._trust)
        if meaning.need:
            self._heed(meaning.need, coverage, muted)
        self.relevant &= ~field.marked(echoes)
        self.scores = self.scores_by(weights())

    def _heed(self, need: Need, coverage: Array, muted: Array) -> None:
        """Lets what bears on the question count beside what is like it."""
        field = self.field
        bearing = self.support
        if self.cosines is not None:
            by_passage = field.bearing(need, muted)
            bearing = np.where(field.encoded, field.best(by_passage), self.support)
            self.cosines = need.question * self.cosines + (1 - need.question) * by_passage
        self.signals |= signals.bearing_signals(bearing, need)
        evidence = floor.Evidence(self.relevant, self.support, bearing, coverage)
        self.relevant = floor.needed(field, self.question, need, evidence, self.signals, self._trust)
        self.support = np.maximum(self.support, bearing * self.relevant)

    def scores_by(self, weights: Mapping[str, float]) -> Array:
        """As far as a turn's surroundings are not trusted, their weight goes to the turn's own words and meaning."""
        emphasis = {name: weights[name] * (self._trust if name in signals.MANNER else 1) for name in self.signals}
        for around, own in signals.SURROUNDINGS.items():
            emphasis[own] += weights[around] * (1 - self._trust)
            emphasis[around] *= self._trust
        return np.asarray(np.array(list(emphasis.values())) @ np.array(list(self.signals.values()), np.float64))

    def cosines_of(self, slot: int) -> list[float]:
        """How close each of a turn's passages is, or nothing."""
        first = self.field.first_passage
        return [] if self.cosines is None else list(self.cosines[first[slot] : first[slot + 1]].tolist())

    def order(self) -> list[int]:
        """The relevant slots, best first. Of two that score alike, the later one leads."""
        slots = np.flatnonzero(self.relevant)[::-1]
        return list(slots[np.argsort(-self.scores[slots].round(5), kind="stable")].tolist())


def _conversational(field: Field) -> float:
    """Near 1 for a long conversation that keeps to its topics, near 0 for a few lines or a list of unrelated notes."""
    turns = len(field.view)
    return turns / (turns + HALF_TRUST) * min(max(field.coherence / COHERENT, LEAST_TRUST), 1.0)
