"""mem0 without an LLM (`infer=False`), on its default store, with hybrid search."""

import warnings
from datetime import datetime
from pathlib import Path

from fastembed import SparseTextEmbedding, TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory
from mem0.utils.lemmatization import lemmatize_for_bm25
from spacy.lang.en import STOP_WORDS

DISTRIBUTION = "mem0ai"
ENCODER = "Xenova/all-MiniLM-L6-v2"
ASKED = 50  # its keyword scores only reorder what the vectors found, so asking for more improves the first ten
USER = {"user_id": "chat"}

warnings.filterwarnings("ignore", "Payload indexes have no effect")
TextEmbedding.add_custom_model(
    ENCODER, PoolingType.MEAN, True, ModelSource(hf=ENCODER), dim=384, model_file="onnx/model_quantized.onnx"
)


def text_of(message: dict) -> str:
    at = datetime.fromisoformat(message["at"])
    return f"{message['name']}: {message['content']} ({at.day} {at:%B %Y})"


class System:
    def __init__(self, folder: Path) -> None:
        store = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": 384}
        self._memory = Memory.from_config(
            {
                "embedder": {"provider": "fastembed", "config": {"model": ENCODER}},
                "vector_store": {"provider": "qdrant", "config": store},
                "llm": {"provider": "openai", "config": {"api_key": "never used"}},
                "history_db_path": str(folder / "history.db"),
            }
        )
        # All that this model would download is lists of stop words, and mem0 has already removed spaCy's by then.
        self._memory.vector_store._bm25_encoder = SparseTextEmbedding(
            "Qdrant/bm25", specific_model_path=str(folder), stopwords=STOP_WORDS
        )

    def add(self, session: str, messages: list[dict]) -> None:
        for message in messages:
            metadata = {"message": message["id"], "session": session}
            self._memory.add([{"role": "user", "content": text_of(message)}], infer=False, metadata=metadata, **USER)

    def search(self, question: str) -> list[str]:
        hits = self._memory.search(question, top_k=ASKED, filters=USER)["results"]
        return [hit["metadata"]["message"] for hit in hits[:10]]

    def close(self) -> None:
        self._check_keyword_search()
        self._memory.vector_store.client.close()
        self._memory.close()

    def _check_keyword_search(self) -> None:
        """When a part is missing, mem0 goes on with vectors alone, which would flatter Quoth."""
        (stored,) = self._memory.get_all(filters=USER, top_k=1)["results"]
        best = self._memory.search(stored["memory"], filters=USER, explain=True)["results"][0]
        if lemmatize_for_bm25("the geese flew") != "geese fly" or not best["score_details"]["bm25_score"]:
            raise SystemExit("mem0's keyword search is not active")
