"""MemPalace on its default store, with one drawer for each message, filed a session at a time."""

from datetime import datetime
from pathlib import Path

from mempalace.palace import get_collection
from mempalace.searcher import search_memories

DISTRIBUTION = "mempalace"
ASKED = 10
OPTIONS = {"candidate_strategy": "union", "lang": "en"}


def text_of(message: dict) -> str:
    at = datetime.fromisoformat(message["at"])
    return f"{message['name']} ({at.day} {at:%B %Y}): {message['content']}"


class System:
    def __init__(self, folder: Path) -> None:
        self._palace = str(folder)

    def add(self, session: str, messages: list[dict]) -> None:
        # Its search folds hits that share a source file, so each message is given one of its own.
        place = {"wing": "chat", "room": session, "chunk_index": 0}
        get_collection(self._palace).upsert(
            ids=[m["id"] for m in messages],
            documents=[text_of(m) for m in messages],
            metadatas=[place | {"source_file": m["id"], "filed_at": m["at"]} for m in messages],
        )

    def search(self, question: str) -> list[str]:
        hits = search_memories(question, self._palace, n_results=ASKED, **OPTIONS)["results"]
        return [hit["source_file"] for hit in hits[:10]]

    def close(self) -> None:
        """It has nothing to close."""
