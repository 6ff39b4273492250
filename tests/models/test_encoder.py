"""The real encoder, on several threads."""

import numpy as np
import pytest

from quoth.models.encoder import onnx_encoder

TEXTS = [f"Crate {n} holds {'very ' * (n * 7 % 11)}old {thing}." for n, thing in enumerate(["maps", "nets", "jam"] * 9)]


def test_a_texts_vector_does_not_depend_on_what_it_is_encoded_with():
    encoder = onnx_encoder()
    alone = np.concatenate([encoder.encode([text]) for text in TEXTS])
    assert len(np.unique(alone, axis=0)) == len(TEXTS)
    assert np.array_equal(encoder.encode(TEXTS), alone)
    assert np.array_equal(encoder.encode(TEXTS[::-1]), alone[::-1])


@pytest.mark.parametrize("length", [1, 40, 400])
def test_a_failure_on_any_thread_reaches_the_caller(length):
    with pytest.raises(TypeError):
        onnx_encoder().encode([*TEXTS, b"x" * length])
