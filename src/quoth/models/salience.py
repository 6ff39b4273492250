"""Which lines of a long meeting a person taking minutes would write down.

The note taker hears a few turns at a time, and in loose talk every idea that is floated sounds like a decision. This
small network reads the whole meeting: each line's words, its neighbours, its place, and who does the talking.
"""

from collections import Counter
from collections.abc import Sequence
from math import exp, log
from typing import Any

import numpy as np

from quoth.models.graphs import on_threads, shipped_graph
from quoth.models.judge import pieces_in
from quoth.models.note_taker.passages import Spoken
from quoth.models.pieces import BREAK, OPENING

PARTS = ("actions", "decisions")
WORDS_WIDTH = 768
FEWEST_WORDS = 3  # a shorter line is known only by its length
CHAIRED = 50  # whoever speaks in the first and last lines is likely to be in the chair


def salience_of(turns: Sequence[Spoken]) -> Any:
    """For each turn, the chance that the minutes cite it for each of `PARTS`."""
    (scores,) = shipped_graph("salience").run(None, {"lines": lines_of(turns)[None]})
    return 1 / (1 + np.exp(-scores[0, :, : len(PARTS)]))


def lines_of(turns: Sequence[Spoken]) -> Any:
    words = on_threads(_words_vector, [turn.content for turn in turns])
    return np.hstack([words, _circumstances(turns)]).astype(np.float32)


def _words_vector(text: str) -> Any:
    if len(text.split(maxsplit=FEWEST_WORDS)) < FEWEST_WORDS:
        return np.zeros(WORDS_WIDTH, np.float32)
    ids = np.array([[OPENING, *pieces_in(text), BREAK]], np.int64)
    (states,) = shipped_graph("base").run(None, {"ids": ids})
    return np.concatenate([states[0].mean(0), states[0].max(0)])


def _circumstances(turns: Sequence[Spoken]) -> list[list[float]]:
    count = len(turns)
    spoken = Counter(turn.speaker for turn in turns)
    chaired = Counter(turn.speaker for turn in (*turns[:CHAIRED], *turns[-CHAIRED:]))
    rows = []
    for index, turn in enumerate(turns):
        place = [index / count, exp(-index / 50), exp((index - count) / 30), exp((index - count) / 100)]
        speaker = [spoken[turn.speaker] / count, chaired[turn.speaker] / chaired.total()]
        goes_on = index > 0 and turns[index - 1].speaker == turn.speaker
        sizes = [log(min(count, 2000)) - 6, log(1 + min(len(turn.content), 400)) - 3]
        rows.append([*place, *speaker, goes_on, *sizes])
    return rows
