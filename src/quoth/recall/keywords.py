"""Where a question's terms occur in a view, and how much each of them tells."""

import numpy as np

from quoth.recall.arrays import Array
from quoth.recall.index import NONE
from quoth.recall.view import View
from quoth.text.terms import term_id

MAX_TERMS = 24
SATURATION = 0.9  # BM25's k1
LENGTH_EFFECT = 0.4  # BM25's b
# In a handful of messages, being in most of them does not make a word common.
TURNS_ASSUMED = 20
CAUTION = 2.0  # added to the question's total weight, so that one common word is not a full match


class Keywords:
    """`term`, `position` and `count` list the matches, one for each term in each turn that has it."""

    def __init__(self, view: View, terms: list[str]) -> None:
        self._view = view
        which, texts = view.postings.find([term_id(term) for term in terms])
        positions = view.position_of_text[texts]
        heard = positions != NONE
        cells, inverse = np.unique(which[heard] * len(view) + positions[heard], return_inverse=True)
        self.term, self.position = np.divmod(cells, len(view))
        self.count = np.bincount(inverse, view.weight_of_text[texts[heard]])
        holders = np.bincount(self.term, minlength=len(terms))
        rarity = rarity_of(holders, len(view) + TURNS_ASSUMED)
        kept = np.flatnonzero(holders)
        if len(kept) > MAX_TERMS:
            kept = np.sort(kept[np.argsort(-rarity[kept], kind="stable")[:MAX_TERMS]])
        self._keep(kept, len(terms))
        self.terms = [terms[at] for at in kept.tolist()]
        self.weights = rarity[kept] / (rarity[kept].sum() + CAUTION)
        # A word that was never said counts against every turn, when it comes to whether anything is relevant.
        self.shares = rarity[kept] / max(np.minimum(rarity, rarity_of(1, len(view) + TURNS_ASSUMED)).sum(), 1e-9)

    def _keep(self, kept: Array, total: int) -> None:
        renumbered = np.full(total, NONE)
        renumbered[kept] = np.arange(len(kept))
        term = renumbered[self.term]
        wanted = term != NONE
        self.term, self.position, self.count = term[wanted], self.position[wanted], self.count[wanted]

    def scores(self) -> Array:
        """BM25 for every turn of the view."""
        view = self._view
        matches = saturated(self.count, view.lengths[self.position] / view.mean_length)
        return np.bincount(self.position, self.weights[self.term] * matches, len(view))

    def sitting_scores(self) -> Array:
        """For every sitting, a match on the terms that set sittings apart."""
        sittings = self._view.sittings
        total = int(sittings[-1]) + 1
        cells = self.term * total + sittings[self.position]
        counts = np.bincount(cells, self.count, len(self.terms) * total).reshape(-1, total)
        rarity = rarity_of((counts > 0).sum(axis=1), total)
        return np.asarray(rarity @ (counts / (counts + 1)) / (rarity.sum() + 1))


def rarity_of(holders: Array | int, total: int) -> Array:
    return np.asarray(np.log((total + 1) / (holders + 0.5)))


def saturated(counts: Array, relative_lengths: Array) -> Array:
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_lengths)
    return np.asarray(counts * (SATURATION + 1) / (counts + damping))
