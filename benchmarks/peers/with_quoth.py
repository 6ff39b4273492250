"""Quoth with its defaults. Its ingest includes extracting memories, which the peers do not do without an LLM."""

from pathlib import Path

import quoth

DISTRIBUTION = "quoth"


class System:
    def __init__(self, folder: Path) -> None:
        self._store = quoth.open(folder / "quoth.db")
        self._space = self._store.space("chat")

    def add(self, session: str, messages: list[dict]) -> None:
        self._space.add(messages, session=session)
        self._space.end(session)

    def search(self, question: str) -> list[str]:
        return [hit.evidence[0].message_id for hit in self._space.recall(question, k=10)]

    def close(self) -> None:
        failed = self._store.failures()
        self._store.close()
        if failed:
            raise SystemExit("Quoth's extraction failed, so its ingest did less work than it should")
