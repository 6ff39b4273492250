"""Messages and dossiers as they stand at one revision of a space, so that a repeated hit costs no query."""

from collections.abc import Collection

from sqlalchemy import Connection

from quoth.records.stored import Dossier, StoredMessage
from quoth.storage import dossiers, messages

CAPACITY = 40_000_000  # bytes; a fuller shelf is replaced by an empty one
RECORD_BYTES, CHARACTER_BYTES = 3000, 12  # with what is later worked out from them


class Shelf:
    """It holds rows as they are before the gate. None marks one that is not there at this revision."""

    def __init__(self, space_id: int, revision: int) -> None:
        self.revision = revision
        self.size = 0
        self._space_id = space_id
        self._messages: dict[int, StoredMessage | None] = {}
        self._dossiers: dict[str, Dossier | None] = {}
        self._pinned: list[str] | None = None

    def stock(self, conn: Connection, nos: Collection[int], memory_ids: Collection[str]) -> None:
        if missing_ids := set(memory_ids).difference(self._dossiers):
            found = dossiers.load(conn, self._space_id, missing_ids)
            for dossier in found.values():
                self._keep([statement.passage.message for statement in dossier.statements])
                self.size += RECORD_BYTES * (len(dossier.statements) + len(dossier.parts))
            self._dossiers.update({memory_id: found.get(memory_id) for memory_id in missing_ids})
        if missing := set(nos).difference(self._messages):
            self._keep(messages.load(conn, self._space_id, missing).values())
            self._messages.update({no: None for no in missing if no not in self._messages})

    def message(self, conn: Connection, no: int) -> StoredMessage | None:
        if no not in self._messages:
            self.stock(conn, [no], ())
        return self._messages[no]

    def dossier(self, conn: Connection, memory_id: str) -> Dossier | None:
        if memory_id not in self._dossiers:
            self.stock(conn, (), [memory_id])
        return self._dossiers[memory_id]

    def pinned(self, conn: Connection) -> list[Dossier]:
        if self._pinned is None:
            self._pinned = dossiers.pinned_ids(conn, self._space_id)
        self.stock(conn, (), self._pinned)
        return [dossier for memory_id in self._pinned if (dossier := self._dossiers[memory_id])]

    def _keep(self, found: Collection[StoredMessage]) -> None:
        for message in found:
            if message.no not in self._messages:
                self._messages[message.no] = message
                self.size += RECORD_BYTES + CHARACTER_BYTES * len(message.content)
