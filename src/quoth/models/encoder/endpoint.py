"""An OpenAI-style embeddings endpoint as the encoder."""

from collections.abc import Sequence

import httpx2
import numpy as np

from quoth.errors import EncoderError
from quoth.models.encoder.vectors import unit
from quoth.records.extraction import Vector

BATCH = 64
MAX_CHARACTERS = 2000


class EndpointEncoder:
    def __init__(self, name: str, url: str, key: str | None, timeout: float) -> None:
        self.name = name
        self._url = url.rstrip("/") + "/embeddings"
        self._client = httpx2.Client(headers={"Authorization": f"Bearer {key}"} if key else None, timeout=timeout)

    def load(self) -> None:
        """There is nothing to load: a failure shows on the first call."""

    def encode(self, texts: Sequence[str]) -> Vector:
        rows = [row for start in range(0, len(texts), BATCH) for row in self._request(texts[start : start + BATCH])]
        return unit(np.array(rows, dtype=np.float32))

    def _request(self, texts: Sequence[str]) -> list[list[float]]:
        body = {"model": self.name, "input": [text[:MAX_CHARACTERS] for text in texts]}
        try:
            response = self._client.post(self._url, json=body)
            if response.is_error:
                raise EncoderError(f"the embeddings endpoint answered {response.status_code}: check QUOTH_ENCODER_URL")
            rows = {row["index"]: row["embedding"] for row in response.json()["data"]}
            return [rows[index] for index in range(len(texts))]
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, KeyError, TypeError) as error:
            cause = type(error).__name__
            raise EncoderError(f"the embeddings endpoint failed ({cause}): check QUOTH_ENCODER_URL") from None
