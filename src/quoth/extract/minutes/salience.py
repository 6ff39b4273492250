"""Which lines of long, loose speech a person taking minutes would write down."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, get_args

import numpy as np

from quoth.encoder.vectors import unit
from quoth.extract.minutes.forms import Act
from quoth.extract.minutes.lines import Line
from quoth.extract.minutes.model import Features, Floats, Forest, LinearHead, Model, Network, sigmoid
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.speech import FILLER

TASK, DECISION = 0, 1  # the columns of a score
MIN_LINES = 100
MIN_LOOSE_SHARE = 0.3
MIN_WORDS = 4
REACHES = (1, 3, 8, 25)
ECHO_REACHES = (6, 30, 1000)
SAME_MATTER, FARTHEST = 0.4, 1500  # a cosine, and lines: a decision is often said again when the meeting is summed up


class Choosing(NamedTuple):
    """Set by cross-validation."""

    least: float  # the chance that a line and its support, between them, must have
    least_alone: float
    reach: int  # how many lines away support may lie, if it is not on the same matter
    own_item: float  # a line this likely is no other's support: tasks are often handed out in a row


CHOOSING = {TASK: Choosing(0.38, 0.08, 2, 0.45), DECISION: Choosing(0.27, 0.07, 15, 0.25)}


class Highlight(NamedTuple):
    move: Move
    support: list[Line]
    chance: float


def is_loose_speech(moves: Sequence[Move]) -> bool:
    """In such talk, most of "we could" and "yeah" is thinking aloud, and the form of a line says little."""
    loose = sum(not move.line.words or bool(FILLER.search(move.line.quote)) for move in moves)
    return len(moves) >= MIN_LINES and loose >= MIN_LOOSE_SHARE * len(moves)


def chances_of(moves: Sequence[Move], features: Features, model: Model) -> Floats:
    return judged(in_context(moves, features, model.salience), model.network, model.forest) * can_lead(moves)[:, None]


def judged(rows: Floats, network: Network, forest: Forest) -> Floats:
    """The two err in different places, so their mean is better than either."""
    return np.asarray((network.chances(rows) + forest.chances(rows)) / 2, dtype=np.float32)


def can_lead(moves: Sequence[Move]) -> Floats:
    return np.array(
        [bool(move.line.words) and len(move.line.text.split()) >= MIN_WORDS for move in moves],
        np.float32,
    )


def in_context(moves: Sequence[Move], features: Features, head: LinearHead) -> Floats:
    """Each line's own scores, beside those of the lines around it, its place in the meeting, its form and its topic."""
    count, leads, scores = len(moves), can_lead(moves), head.scores(features)
    chances = leads[:, None] * sigmoid(scores)
    assents = np.array([[move.assents, move.dissents] for move in moves], dtype=np.float32)
    signals = np.hstack([np.sqrt(chances), assents, leads[:, None]])
    around = [total / reach for reach in REACHES for total in _totals_around(signals, reach)]
    at = np.arange(count)
    place = [
        at / count,
        np.exp((at - count) / 30),
        np.exp((at - count) / 100),
        np.exp(-at / 50),
        at * 0 + np.log(count),
    ]
    ranks = np.log1p((-scores + 100 * (1 - leads[:, None])).argsort(axis=0, kind="stable").argsort(axis=0))
    echoes = _echoes(topics_of(moves, features) * leads[:, None], chances[:, DECISION, None])
    return np.hstack([scores, ranks, *around, np.array(place).T, _forms(moves), echoes]).astype(np.float32)


def _echoes(topics: Floats, weights: Floats) -> Floats:
    """How far the talk before a line and after it is on the line's topic: all of it, and what sounds decided."""
    columns = []
    for rows in (topics, topics * weights):
        for reach in ECHO_REACHES:
            before, after = map(unit, _totals_around(rows, reach))
            columns += [np.vecdot(before, topics), np.vecdot(after, topics), np.vecdot(before, after)]
    return np.array(columns).T


def _totals_around(rows: Floats, reach: int) -> tuple[Floats, Floats]:
    """For each row, the sum of those just before it and the sum of those just after."""
    running, at = np.vstack([np.zeros_like(rows[:1]), rows.cumsum(axis=0)]), np.arange(len(rows))
    after = running[np.minimum(at + reach + 1, len(rows))] - running[at + 1]
    return running[at] - running[np.maximum(at - reach, 0)], after


def _forms(moves: Sequence[Move]) -> Floats:
    spoken = Counter(move.speaker for move in moves)
    chairing = Counter(move.speaker for move in [*moves[:40], *moves[-60:]] if move.line.words)
    chaired = max(chairing.total(), 1)
    uses = Counter(word for move in moves for word in move.line.words)
    seen: set[str] = set()
    rows = []
    for move in moves:
        words = move.line.words
        sizes = [len(move.line.text.split()), len(words), len(words - seen), sum(uses[word] > 4 for word in words)]
        who = [spoken[move.speaker] / len(moves), chairing[move.speaker] / chaired]
        rows.append([*np.log1p(sizes), *who, move.asks, move.assents, *(move.act == act for act in get_args(Act))])
        seen |= words
    return np.array(rows, dtype=np.float32)


def highlights(moves: Sequence[Move], chances: Floats, topics: Floats, choosing: Choosing) -> list[Highlight]:
    """The likeliest lines, each with the two that are likeliest to be part of the same item."""
    left, turns = chances.copy(), np.array([move.line.turn for move in moves])
    found: list[Highlight] = []
    for at in np.argsort(-chances, kind="stable")[: len(moves) // 8]:
        line = moves[at].line
        if left[at] < choosing.least_alone or moves[at].act == "ask":
            continue
        if any(_repeats(line, earlier.move.line) for earlier in found[-40:]):
            continue
        around = np.arange(max(at - FARTHEST, 0), min(at + FARTHEST, len(moves)))
        free = around[(turns[around] != line.turn) & (left[around] > 0.01) & (left[around] < choosing.own_item)]
        likeness = (topics[free] @ topics[at]).clip(0)
        worth = left[free] * (1 + likeness) * ((abs(free - at) <= choosing.reach) | (likeness > SAME_MATTER))
        support = [free[best] for best in np.argsort(-worth, kind="stable")[:2] if worth[best]]
        chance = 1 - float(np.prod(1 - left[[at, *support]]))
        if chance >= choosing.least:
            found.append(Highlight(moves[at], [moves[other].line for other in support], chance))
            left[[at, *support]] = 0
    return found


def topics_of(moves: Sequence[Move], features: Features) -> Floats:
    """Unit vectors of what sets each line apart from the rest of its meeting."""
    leads = can_lead(moves)
    return unit(features.vectors - leads @ features.vectors / max(leads.sum(), 1))


def _repeats(line: Line, other: Line) -> bool:
    return len(line.words & other.words) >= 0.7 * max(len(line.words), len(other.words))
