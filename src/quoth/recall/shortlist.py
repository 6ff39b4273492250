"""The first of two stages: the few hundred turns of a large view that are worth scoring in full."""

import numpy as np

from quoth.recall.arrays import Array
from quoth.recall.field import REACH
from quoth.recall.index import NONE, signs_of
from quoth.recall.keywords import Keywords
from quoth.recall.question import Question
from quoth.recall.signals import attribute_shares, closeness_in_time, occurring_in
from quoth.recall.view import View

SEEDS = 100
PASSAGES_FOR_A_SEED = 15
BLOCK = 32_768  # passages; so many stay in the processor's cache
SAMPLE_STEP = 11
FAR = 30_000  # more than any encoder has dimensions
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
        rough += SPEAKER_WEIGHT * np.any([view.turns["speaker"] == code for code in speakers], axis=0)
    if vector is not None and view.passage_count and len(vector) == view.vectors.shape[1]:
        rough += _cosines(view, vector, count * PASSAGES_FOR_A_SEED, _highest(rough, 3 * count))
    around = _highest(rough, count)[:, None] + np.arange(-REACH + 1, REACH)
    return np.flatnonzero(np.bincount(np.clip(around, 0, len(view) - 1).ravel()))


def _cosines(view: View, vector: Array, count: int, promising: Array) -> Array:
    """Each turn's best cosine, for the promising turns and those whose sign bits are nearest the question's."""
    is_promising = np.zeros(len(view) + 1, np.bool_)
    is_promising[promising] = True
    chosen = is_promising.take(view.position_of_passage)
    chosen[_nearest(view, vector, count)] = True
    rows = np.flatnonzero(chosen)
    positions, best = view.position_of_passage[rows], np.zeros(len(view), np.float32)
    vectors = view.vectors.take(rows, axis=0).astype(np.float32)
    np.maximum.at(best, positions, np.vecdot(vectors, vector) / np.sqrt(np.vecdot(vectors, vectors) + 1))
    # A turn that is not yet encoded competes on its keywords, as if it were as close as the typical candidate.
    best[promising[best[promising] == 0]] = np.sort(best[positions])[len(positions) // 2]
    return best


def _nearest(view: View, vector: Array, count: int) -> Array:
    """The audible passages that differ from the vector in the fewest signs."""
    differing = np.where(view.position_of_passage == NONE, np.uint16(FAR), np.uint16(0))
    wanted = signs_of(vector[None])[0]
    for start in range(0, len(differing), BLOCK):
        block = differing[start : start + BLOCK]
        for column, signs in zip(view.signs[start : start + BLOCK].T, wanted, strict=True):
            block += np.bitwise_count(column ^ signs)
    cut = np.cumsum(np.bincount(differing)).searchsorted(min(count, view.passage_count))
    rows = np.flatnonzero(differing <= cut)
    return rows.take(np.lexsort((-view.position_of_passage[rows], differing[rows]))[:count])


def _highest(values: Array, count: int) -> Array:
    """Where the highest values are. Among equals the later ones win."""
    sample = np.sort(values[::SAMPLE_STEP])
    # A sample's cut is never above the true one, and finding it is much cheaper.
    cut = sample[-count] if len(sample) >= count else values.min()
    above = np.flatnonzero(values > cut)
    rows = np.concatenate([np.flatnonzero(values == cut)[-count:], above])
    return rows.take(np.argsort(values[rows], kind="stable")[-count:])
