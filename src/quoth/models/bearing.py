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
SHARPNESS = 16.0  # log odds for one unit of cosine


class Need(NamedTuple):
    """A passage bears on the prompt by `passage @ vector + offset`: in units of cosine, with even odds at 0."""

    vector: Vector
    offset: float
    small_talk: float  # the chance that the prompt is only a greeting, thanks or the like
    question: float  # the chance that it asks what was said, or is a few words to look up


def need_of(prompt: Vector) -> Need:
    weights = _weights()
    # `vecdot` keeps the BLAS threads asleep.
    hidden = np.maximum(np.vecdot(weights["hidden"], prompt) + weights["hidden_bias"], 0)
    out = np.vecdot(weights["out"], hidden) + weights["out_bias"]
    move, offset, logits = out[: len(prompt)], out[len(prompt)], out[len(prompt) + 1 :]
    odds = np.exp(logits - logits.max())
    small_talk, question, *_ = (odds / odds.sum()).tolist()
    return Need(prompt + move, float(offset), small_talk, question)


@cache
def _weights() -> dict[str, Vector]:
    with np.load(WEIGHTS_FILE) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}
