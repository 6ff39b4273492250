import random

import numpy as np
import pytest

from quoth.models.encoder import onnx_encoder
from quoth.models.encoder.vectors import unit
from quoth.recall.arrays import Postings
from quoth.recall.floor import background_cosine
from quoth.recall.tokens import clipped, estimate_tokens


class Leaning:
    """The default encoder with every vector drawn one way, as those of some models are."""

    name = "leaning"

    def __init__(self, pull):
        self.pull = pull

    def encode(self, texts):
        return unit(onnx_encoder().encode(texts) + np.float32(self.pull / 384**0.5))


def test_the_floor_allows_for_an_encoder_that_finds_everything_alike():
    assert background_cosine(Leaning(0)) == 0
    assert background_cosine(Leaning(2)) == pytest.approx(0.75, abs=0.05)


def test_postings_find_every_occurrence_across_their_runs():
    chance, postings, texts = np.random.default_rng(0), Postings(), []
    for size in (9000, 900, 1, 1, 3000, 20):
        batch = chance.integers(2**32 - 500, 2**32, (size, 30)).astype("<u4")
        rows = np.arange(len(texts), len(texts) + size)
        postings = postings.plus(rows, [row.tobytes() for row in batch], np.full(size, 30))
        texts += batch.tolist()
        wanted = [2**32 - 1, 7, 2**32 - 250]
        expected = [(wanted.index(term), row) for row, text in enumerate(texts) for term in text if term in wanted]
        assert sorted(zip(*postings.find(wanted), strict=True)) == sorted(expected)


def test_clipped_text_fits_and_begins_as_the_original_does():
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(chance.choices(["word ", "12345", "京都", "🙂", "привет ", "x_Y."], k=chance.randint(1, 40)))
        short = clipped(text, tokens := chance.randint(0, 60))
        assert estimate_tokens(short) <= tokens and text.startswith(short.removesuffix("…"))
        assert short or tokens < 6
