"""The first of two stages: the few hundred turns of a large view that are worth scoring in full."""

import numpy as np

from quoth.encoder.vectors import unit
from quoth.recall.arrays import Array
from quoth.recall.field import REACH
from quoth.recall.index import NONE, signs_of
from quoth.recall.keywords import Keywords
from quoth.recall.question import Question
from quoth.recall.signals import attribute_shares, closeness_in_time, occurring_in
from quoth.recall.view import View

SEEDS = 100
PASSAGES_FOR_A_SEED = 15
KEYWORD_WEIGHT, SPEAKER_WEIGHT, DATE_WEIGHT, ATTRIBUTE_WEIGHT = 0.7, 0.2, 0.3, 0.3  # beside the cosine's 1


def shortlist(view: View, question: Question, keywords: Keywords, vector: Array | None, wanted: int) -> Array:
    """The positions of the best turns by a rough score, and of their neighbours."""
    count = max(SEEDS, 2 * wanted)
    rough = KEYWORD_WEIGHT * keywords.scores()
    if question.periods:
        rough += DATE_WEIGHT * closeness_in_time(view.turns, question.periods)
        told = view.position_of_text[occurring_in(view.texts, question.periods)]
        rough[told[told != NONE]] += DATE_WEIGHT
    if question.attributes:
        shares = attribute_shares(view, view.texts, question) * (view.position_of_text != NONE)
        rough[view.position_of_text[shares > 0]] += ATTRIBUTE_WEIGHT * shares.max()
    for speakers in question.speakers[:1]:
        rough += SPEAKER_WEIGHT * np.isin(view.turns["speaker"], speakers)
    if vector is not None and view.passage_count and len(vector) == view.vectors.shape[1]:
        rough += _cosines(view, vector, count * PASSAGES_FOR_A_SEED, _highest(rough, 3 * count))
    around = _highest(rough, count)[:, None] + np.arange(-REACH + 1, REACH)
    return np.unique(np.clip(around, 0, len(view) - 1))


def _cosines(view: View, vector: Array, count: int, promising: Array) -> Array:
    """Each turn's best cosine, for the promising turns and those whose sign bits are nearest the question's."""
    differing = np.zeros(len(view.signs), np.uint16)
    for start in range(0, len(differing), 16_384):  # in blocks that stay in the processor's cache
        block = differing[start : start + 16_384]
        for column, bits in zip(view.signs[start : start + 16_384].T, signs_of(vector[None])[0], strict=True):
            block += np.bitwise_count(column ^ bits)
    heard = np.flatnonzero(view.position_of_passage != NONE)
    is_promising = np.zeros(len(view) + 1, np.bool_)
    is_promising[promising] = True
    chosen = is_promising[view.position_of_passage]
    chosen[heard[_highest(-differing[heard].astype(np.int16), count)]] = True
    rows = np.flatnonzero(chosen)
    best = np.zeros(len(view), np.float32)
    np.maximum.at(best, view.position_of_passage[rows], unit(view.vectors[rows].astype(np.float32)) @ vector)
    # A turn that is not yet encoded competes on its keywords, as if it were as close as the typical candidate.
    unencoded = promising[best[promising] == 0]
    best[unencoded] = np.median(best[view.position_of_passage[rows]])
    return best


def _highest(values: Array, count: int) -> Array:
    """Where the highest values are. Among equals, the later ones win."""
    if len(values) <= count:
        return np.arange(len(values))
    cut = np.partition(values, -count)[-count]
    above, level = np.flatnonzero(values > cut), np.flatnonzero(values == cut)
    return np.concatenate([above, level[len(level) - (count - len(above)) :]])
