"""A sentence-transformer run by onnxruntime."""

import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from quoth.errors import EncoderError
from quoth.models.encoder.files import ADVICE, model_files, pooling_in
from quoth.models.encoder.vectors import unit
from quoth.models.graphs import THREADS, load_graph, on_threads
from quoth.models.pieces import load_tokenizer
from quoth.records.extraction import Vector

MAX_CHARACTERS = 2000  # the tokenizer truncates long before this; it only spares it the reading
STOCK_PHRASE = 24  # characters: "Thanks!" and "Sounds good." come again and again, so their vectors are kept
SECONDS_BETWEEN_TRIES = 30


class OnnxEncoder:
    def __init__(self, model: str, pooling: str | None = None) -> None:
        self.name = f"{model} with {pooling} pooling" if pooling else model
        self._model = model
        self._pooling = pooling
        self._lock = threading.Lock()
        self._session: Any = None
        self._run_stock = lru_cache(maxsize=4096)(self._run)
        self._failure: tuple[float, str] | None = None

    def load(self) -> None:
        with self._lock:
            if self._session is not None:
                return
            if self._failure and time.monotonic() - self._failure[0] < SECONDS_BETWEEN_TRIES:
                raise EncoderError(self._failure[1])
            try:
                self._load()
            except EncoderError as error:
                self._failure = (time.monotonic(), str(error))
                raise

    def _load(self) -> None:
        tokenizer_file, graph_file = model_files(self._model)
        try:
            self._pooling = self._pooling or pooling_in(tokenizer_file.parent)
            self._tokenizer = load_tokenizer(tokenizer_file)
            session = load_graph(graph_file)
        except Exception as error:  # noqa: BLE001  (both libraries raise plain Exception subclasses for bad files)
            raise EncoderError(f"cannot load the encoder {self.name} ({type(error).__name__}): {ADVICE}") from None
        self._inputs = [given.name for given in session.get_inputs()]
        self._session = session

    def encode(self, texts: Sequence[str]) -> Vector:
        self.load()
        rows = list(map(self._pooled, texts)) if len(texts) < 2 * THREADS else on_threads(self._pooled, texts)
        return unit(np.array(rows, dtype=np.float32))

    def _pooled(self, text: str) -> Any:
        return self._run_stock(text) if len(text) <= STOCK_PHRASE else self._run(text)

    def _run(self, text: str) -> Any:
        ids = np.array([self._tokenizer.encode(text[:MAX_CHARACTERS]).ids[:512]], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        if output.ndim == 1:  # the graph has pooled it
            return output
        return output[0] if self._pooling == "cls" else output.mean(axis=0)
