"""A model is known by the start of its vector for one sentence, so a copy under another name counts as the same."""

from collections.abc import Sequence

import numpy as np

from quoth.models.encoder import Encoder
from quoth.models.encoder.vectors import unit
from quoth.settings import DEFAULT_ENCODER

PROBE = "Memory keeps the words that were said."
DEFAULT_SIGNATURE = [
    48, 43, -43, 94, -9, 118, 57, -27, 37, -24, -2, 126, 69, -35, -50, 62, -34, 37, -53, -106, 89, 92, 64, 61,
]  # fmt: skip


def signature_of(encoder: Encoder) -> list[int]:
    return [round(float(x) * 1000) for x in encoder.encode([PROBE])[0][: len(DEFAULT_SIGNATURE)]]


def alike(one: Sequence[int], other: Sequence[int]) -> bool:
    return (
        len(one) == len(other) and float(np.prod(unit(np.array([one, other], dtype=np.float32)), axis=0).sum()) > 0.95
    )


def is_default(encoder: Encoder) -> bool:
    return encoder.name == DEFAULT_ENCODER or alike(signature_of(encoder), DEFAULT_SIGNATURE)
