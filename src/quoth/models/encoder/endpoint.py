"""An OpenAI-style embeddings endpoint as the encoder."""

import logging
from collections.abc import Sequence
from contextlib import suppress

import httpx2
import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from quoth.errors import EncoderError
from quoth.models.encoder.vectors import unit
from quoth.records.extraction import Vector

BATCH = 32  # the default limit of Text Embeddings Inference
MAX_CHARACTERS = 2000
HARMLESS = "Hello."
# Servers answer so to one bad text, or to too many. llama.cpp gives 500 for a long one, and OpenRouter 403.
_REJECTIONS = (400, 403, 413, 422, 500)
_ADVICE = "check QUOTH_ENCODER_URL, QUOTH_ENCODER and QUOTH_ENCODER_KEY"
log = logging.getLogger("quoth.encoder")

Row = list[float]


class _Rejected(EncoderError):
    """The fault may lie with the texts."""


class _Item(BaseModel):
    index: int | None = None  # Gemini leaves out a zero
    embedding: list[FiniteFloat] = Field(min_length=1)


class _Answer(BaseModel):
    data: list[_Item]


class EndpointEncoder:
    def __init__(self, model: str, url: str, key: str | None, timeout: float) -> None:
        self.name = f"{model} at an endpoint"
        self._model = model
        self._url = url.strip()
        self._headers = {"Authorization": f"Bearer {key.strip()}"} if key else {}
        self._client = httpx2.Client(timeout=timeout)

    def load(self) -> None:
        """There is nothing to load: a failure shows on the first call."""

    def encode(self, texts: Sequence[str]) -> Vector:
        texts = [text[:MAX_CHARACTERS] for text in texts]
        rows = [row for start in range(0, len(texts), BATCH) for row in self._rows(texts[start : start + BATCH])]
        if len(set(map(len, rows))) > 1:
            raise EncoderError(f"the embeddings endpoint gave vectors of several lengths: {_ADVICE}")
        return unit(np.array(rows, dtype=np.float32))

    def _rows(self, texts: Sequence[str]) -> list[Row]:
        """A rejected batch is halved until it is small enough, or the text at fault stands alone."""
        with suppress(_Rejected):
            return self._request(texts)
        if len(texts) == 1:
            return [self._row_of_rejected(texts[0])]
        middle = len(texts) // 2
        return self._rows(texts[:middle]) + self._rows(texts[middle:])

    def _row_of_rejected(self, text: str) -> Row:
        """The whole again, in case that was chance, then its start. Failing that, a row that is like no other."""
        for start in dict.fromkeys([text, text[:500], text[:120]]):
            with suppress(_Rejected):
                return self._request([start])[0]
        width = len(self._request([HARMLESS])[0])  # if this is rejected too, the fault is not the text's
        log.warning("the embeddings endpoint rejects one text, which only keywords will find")
        return [0.0] * width

    def _request(self, texts: Sequence[str]) -> list[Row]:
        try:
            base = httpx2.URL(self._url)
            url = base.copy_with(path=base.path.rstrip("/") + "/embeddings")
            response = self._client.post(url, json={"model": self._model, "input": texts}, headers=self._headers)
            if not response.is_success:
                kind = _Rejected if response.status_code in _REJECTIONS else EncoderError
                raise kind(f"the embeddings endpoint answered {response.status_code}: {_ADVICE}")
            items = _Answer.model_validate_json(response.content).data
            rows = _by_index(items)
            return [rows[index] for index in range(len(texts))]
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, KeyError) as error:
            raise EncoderError(f"the embeddings endpoint failed ({type(error).__name__}): {_ADVICE}") from None


def _by_index(items: Sequence[_Item]) -> dict[int, Row]:
    if any(item.index for item in items):
        return {item.index or 0: item.embedding for item in items}
    return {place: item.embedding for place, item in enumerate(items)}
