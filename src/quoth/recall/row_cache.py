"""Messages and memories as they stand at one revision of a space, so that a repeated hit costs no query."""

from collections.abc import Collection

from sqlalchemy import Connection

from quoth.records.stored import StoredMemory, StoredMessage
from quoth.storage import messages, stored_memories

CAPACITY = 40_000_000  # bytes; a fuller cache is replaced by an empty one
RECORD_BYTES, CHARACTER_BYTES = 3000, 12  # with what is later worked out from them


class RowCache:
    """It holds rows as they are before the gate. None marks one that is not there at this revision."""

    def __init__(self, space_id: int, revision: int) -> None:
        self.revision = revision
        self.size = 0
        self._space_id = space_id
        self._messages: dict[int, StoredMessage | None] = {}
        self._memories: dict[str, StoredMemory | None] = {}
        self._pinned: list[str] | None = None

    def stock(self, conn: Connection, nos: Collection[int], memory_ids: Collection[str]) -> None:
        if missing_ids := set(memory_ids).difference(self._memories):
            found = stored_memories.load(conn, self._space_id, missing_ids)
            for stored in found.values():
                self._keep([statement.passage.message for statement in stored.statements])
                self.size += RECORD_BYTES * (len(stored.statements) + len(stored.parts))
            self._memories.update({memory_id: found.get(memory_id) for memory_id in missing_ids})
        if missing := set(nos).difference(self._messages):
            self._keep(messages.load(conn, self._space_id, missing).values())
            self._messages.update({no: None for no in missing if no not in self._messages})

    def message(self, conn: Connection, no: int) -> StoredMessage | None:
        if no not in self._messages:
            self.stock(conn, [no], ())
        return self._messages[no]

    def stored(self, conn: Connection, memory_id: str) -> StoredMemory | None:
        if memory_id not in self._memories:
            self.stock(conn, (), [memory_id])
        return self._memories[memory_id]

    def pinned(self, conn: Connection) -> list[StoredMemory]:
        if self._pinned is None:
            self._pinned = stored_memories.pinned_ids(conn, self._space_id)
        self.stock(conn, (), self._pinned)
        return [stored for memory_id in self._pinned if (stored := self._memories[memory_id])]

    def _keep(self, found: Collection[StoredMessage]) -> None:
        for message in found:
            if message.no not in self._messages:
                self._messages[message.no] = message
                self.size += RECORD_BYTES + CHARACTER_BYTES * len(message.content)
