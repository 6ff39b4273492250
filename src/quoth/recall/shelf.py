"""Messages and dossiers as they stand at one revision of a space, so that a repeated hit costs no query."""

from collections.abc import Collection
from functools import cached_property

from sqlalchemy import Connection

from quoth.records.stored import Dossier, StoredMessage
from quoth.storage import dossiers, messages
from quoth.text.sentences import sentence_spans
from quoth.text.terms import terms

CAPACITY = 8_000_000  # characters; a fuller shelf is replaced by an empty one
RECORD_SIZE = 600  # what a record costs beside its text, in the same unit

Span = tuple[int, int]


class Source:
    """A stored message, with the terms of its parts once they have been asked for."""

    def __init__(self, message: StoredMessage) -> None:
        self.message = message
        self._terms: dict[Span | str, frozenset[str]] = {}

    @cached_property
    def sentences(self) -> list[Span]:
        return sentence_spans(self.message.content)

    def terms_at(self, span: Span) -> frozenset[str]:
        if span not in self._terms:
            self._terms[span] = frozenset(terms(self.message.content[span[0] : span[1]]))
        return self._terms[span]

    def terms_of(self, wording: str) -> frozenset[str]:
        if wording not in self._terms:
            self._terms[wording] = frozenset(terms(wording))
        return self._terms[wording]


class Shelf:
    """It holds rows as they are before the gate. None marks one that is not there at this revision."""

    def __init__(self, space_id: int, revision: int) -> None:
        self.revision = revision
        self.size = 0
        self.sources: dict[int, Source | None] = {}
        self.dossiers: dict[str, Dossier | None] = {}
        self._space_id = space_id
        self._pinned: list[str] | None = None

    def stock(self, conn: Connection, nos: Collection[int], memory_ids: Collection[str]) -> None:
        if missing_ids := [memory_id for memory_id in memory_ids if memory_id not in self.dossiers]:
            found = dossiers.load(conn, self._space_id, set(missing_ids))
            for dossier in found.values():
                self._keep([statement.passage.message for statement in dossier.statements])
                self.size += 2 * RECORD_SIZE * (len(dossier.statements) + len(dossier.parts))
            self.dossiers.update({memory_id: found.get(memory_id) for memory_id in missing_ids})
        if missing := [no for no in nos if no not in self.sources]:
            self._keep(messages.load(conn, self._space_id, missing).values())
            self.sources.update({no: None for no in missing if no not in self.sources})

    def dossier(self, conn: Connection, memory_id: str) -> Dossier | None:
        if memory_id not in self.dossiers:
            self.stock(conn, (), [memory_id])
        return self.dossiers[memory_id]

    def pinned(self, conn: Connection) -> list[Dossier]:
        if self._pinned is None:
            self._pinned = dossiers.pinned_ids(conn, self._space_id)
        self.stock(conn, (), self._pinned)
        return [dossier for memory_id in self._pinned if (dossier := self.dossiers[memory_id])]

    def _keep(self, found: Collection[StoredMessage]) -> None:
        for message in found:
            if message.no not in self.sources:
                self.sources[message.no] = Source(message)
                self.size += RECORD_SIZE + len(message.content)
