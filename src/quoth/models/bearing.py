"""What a prompt calls for: a small head on the default encoder's vector of it.

"Suggest a restaurant" is not like "I'm allergic to nuts", but the one bears on the other. The head moves the prompt's
vector towards what bears on it, so the stored vectors serve as they are. `training/train_bearing.py` makes it.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quoth.records.extraction import Vector

WEIGHTS_FILE = Path(__file__).with_name("weights") / "bearing.npz"
KINDS = ("small talk", "question", "request", "remark")
WIDTH = 384
EVEN = 0.45
NAMING = 20.0  # so much likelier is a question if it names a speaker, which the vector does not show
DOUBT = (0.1, 0.5)  # a question that is taken for a request loses more than the reverse, so doubt favours the question


class Need(NamedTuple):
    """A passage bears on the prompt by `passage @ vector + offset`: in units of cosine, with even odds at `EVEN`."""

    vector: Vector
    offset: float
    small_talk: float  # the chance that the prompt is only a greeting, thanks or the like
    question: float  # from 0 to 1: how far to treat it as asking what was said, or as a few words to look up


def need_of(prompt: Vector, *, names_a_speaker: bool) -> Need:
    weights = _weights()
    # `vecdot` keeps the BLAS threads asleep.
    hidden = np.maximum(np.vecdot(weights["hidden"], prompt) + weights["hidden_bias"], 0)
    out = np.vecdot(weights["out"], hidden) + weights["out_bias"]
    move, offset, logits = out[: len(prompt)], out[len(prompt)], out[len(prompt) + 1 :]
    odds = np.exp(logits - logits.max())
    odds[KINDS.index("question")] *= NAMING if names_a_speaker else 1
    small_talk, question, *_ = (odds / odds.sum()).tolist()
    return Need(prompt + move, float(offset) + EVEN, small_talk, float(np.interp(question, DOUBT, (0, 1))))


@cache
def _weights() -> dict[str, Vector]:
    with np.load(WEIGHTS_FILE) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}
