"""The sentence encoder: text in, unit vectors out."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Protocol

from quoth.records.extraction import Vector
from quoth.settings import DEFAULT_ENCODER, Settings

_E5 = re.compile(r"\be5[-_](small|base|large)(?![-_]instruct)", re.IGNORECASE)


class Encoder(Protocol):
    name: str  # it is DEFAULT_ENCODER only for that model, run here in the default way

    def load(self) -> None:
        """Get ready, or raise `EncoderError`."""

    def encode(self, texts: Sequence[str]) -> Vector:
        """One unit row for each text. A text's row never depends on the others."""


def onnx_encoder(name: str = DEFAULT_ENCODER, pooling: str | None = None) -> Encoder:
    """One copy of a model serves the whole process."""
    return _shared(name, pooling)  # a cache would tell a default argument from the same one given


@cache
def _shared(name: str, pooling: str | None) -> Encoder:
    from quoth.models.encoder.onnx import OnnxEncoder

    return OnnxEncoder(name, pooling)


def encoder_for(settings: Settings) -> Encoder:
    encoder = _model(settings)
    prefix = settings.encoder_prefix
    if prefix is None and _E5.search(settings.encoder):
        # Each vector serves both for search and for likeness, and for such use E5's makers advise this on both sides.
        prefix = "query: "
    return _Prefixed(encoder, prefix) if prefix else encoder


def _model(settings: Settings) -> Encoder:
    if settings.encoder_url is None:
        return onnx_encoder(settings.encoder, settings.encoder_pooling)
    from quoth.models.encoder.endpoint import EndpointEncoder

    return EndpointEncoder(settings.encoder, settings.encoder_url, settings.encoder_key, settings.timeout)


class _Prefixed:
    def __init__(self, encoder: Encoder, prefix: str) -> None:
        self.name = f"{encoder.name} with the prefix {prefix!r}"
        self._encoder = encoder
        self._prefix = prefix

    def load(self) -> None:
        self._encoder.load()

    def encode(self, texts: Sequence[str]) -> Vector:
        return self._encoder.encode([self._prefix + text for text in texts])
