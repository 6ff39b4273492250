"""The sentence encoder: text in, unit vectors out."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

from quoth.records.extraction import Vector
from quoth.settings import DEFAULT_ENCODER, Settings


class Encoder(Protocol):
    name: str

    def load(self) -> None:
        """Get ready, or raise `EncoderError`."""

    def encode(self, texts: Sequence[str]) -> Vector:
        """One unit row for each text. A text's row never depends on the others."""


@cache
def onnx_encoder(name: str = DEFAULT_ENCODER) -> Encoder:
    """One copy of a model serves the whole process."""
    from quoth.models.encoder.onnx import OnnxEncoder

    return OnnxEncoder(name)


def encoder_for(settings: Settings) -> Encoder:
    if settings.encoder_url is None:
        return onnx_encoder(settings.encoder)
    from quoth.models.encoder.endpoint import EndpointEncoder

    return EndpointEncoder(settings.encoder, settings.encoder_url, settings.encoder_key, settings.timeout)
