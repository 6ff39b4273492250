"""Where a question's terms occur in a view, and how much each of them tells."""

import math
from collections.abc import Sequence

import numpy as np

from quoth.language.terms import term_id, terms
from quoth.recall.arrays import Array
from quoth.recall.index import NONE
from quoth.recall.view import View

MAX_TERMS = 24
SATURATION = 0.9  # BM25's k1
LENGTH_EFFECT = 0.4  # BM25's b
TURNS_ASSUMED = 20  # in a handful of messages, being in most of them does not make a word common
CAUTION = 2.0  # added to the question's total weight, so that one common word is not a full match
COMMON_SHARE = 0.15  # these words count as common however seldom this space has used them
_COMMON = frozenset(
    terms("take make go come give put use like want need try look see think good best new old time day way one")
)


class Keywords:
    """`counts` is how often each term is in each turn. `weights` are for ranking, and `shares` for the floor."""

    def __init__(self, view: View, terms: list[str], left_out: Sequence[int] = ()) -> None:
        self._view, self.terms, self._left_out = view, terms, left_out
        self._find()
        unheard = 0
        if len(terms) > MAX_TERMS:
            uses = np.bincount(self._which, minlength=len(terms)).tolist()
            self.terms = [term for used, term in sorted(zip(uses, terms, strict=True)) if used][:MAX_TERMS]
            unheard = min(uses.count(0), MAX_TERMS)
            self._find()
        cells = np.bincount(self._which * len(view) + self._positions, self._uses, len(self.terms) * len(view))
        self.counts = cells.reshape(-1, len(view))
        holders = [int(np.count_nonzero(row)) for row in self.counts]
        total = len(view) + TURNS_ASSUMED
        rarities = [
            _rarity(max(count, 1, COMMON_SHARE * total * (term in _COMMON)), total)
            for term, count in zip([*self.terms, *[""] * unheard], holders + [0] * unheard, strict=True)
        ]
        said = [rarity * (count > 0) for rarity, count in zip(rarities, holders, strict=False)]
        self.weights = np.array(said) / ((sum(said) + sum(rarities)) / 2 + CAUTION)
        # A word that was never said counts against every turn: by half in ranking, and in full at the floor.
        self.shares = np.array(said) / (sum(rarities) or 1)

    def _find(self) -> None:
        which, texts = self._view.postings.find([term_id(term) for term in self.terms])
        positions = self._view.position_of_text[texts]
        heard = positions != NONE
        for position in self._left_out:
            heard &= positions != position
        self._which, self._positions = which[heard], positions[heard]
        self._uses = self._view.weight_of_text[texts[heard]]

    def scores(self) -> Array:
        """BM25 for every turn of the view, at a cost that depends only on the number of matches."""
        view, counts = self._view, self.counts[self._which, self._positions]
        each = saturated(counts, damping_of(view.lengths[self._positions] / view.mean_length)) * self._uses / counts
        return np.bincount(self._positions, self.weights[self._which] * each, len(view))

    def sitting_scores(self) -> Array:
        """For every sitting, a match on the terms that set sittings apart."""
        sittings = self._view.sittings
        total = int(sittings[-1]) + 1
        cells = np.bincount(self._which * total + sittings[self._positions], self._uses, len(self.terms) * total)
        counts = cells.reshape(-1, total)
        rarities = [_rarity(holders, total) if (holders := int(np.count_nonzero(row))) else 0.0 for row in counts]
        return np.asarray(np.einsum("t,ts->s", rarities, counts / (counts + 1)) / (sum(rarities) + 1))


def damping_of(relative_lengths: Array) -> Array:
    return SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_lengths)


def saturated(counts: Array, damping: Array) -> Array:
    return np.asarray(counts * (SATURATION + 1) / (counts + damping))


def _rarity(holders: float, total: int) -> float:
    return math.log((total + 1) / (holders + 0.5))
