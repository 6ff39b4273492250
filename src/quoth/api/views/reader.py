"""One snapshot of one space, as one audience may see it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from quoth.errors import EncoderError, NotFoundError
from quoth.records import Hit, Memory, SpaceConfig
from quoth.records.extraction import Vector
from quoth.records.gate import VISIBILITIES, Gate
from quoth.records.stored import StoredMemory
from quoth.records.timeline import project
from quoth.storage import appdata, spaces, stored_memories
from quoth.storage.spaces import SpaceRow

if TYPE_CHECKING:
    from quoth.models.encoder import Encoder
    from quoth.recall import Query, Scope


@dataclass(frozen=True)
class Reader:
    conn: Connection
    space: SpaceRow
    gate: Gate

    def memory(self, stored: StoredMemory, as_of: int | None = None) -> Memory | None:
        return project(self.gate.veil(stored), self.gate, self.space.name, as_of)

    def find(self, memory_id: str) -> Memory | None:
        stored = stored_memories.resolve(self.conn, self.space.id, memory_id)
        return self.memory(stored) if stored else None

    def require(self, memory_id: str) -> tuple[StoredMemory, Memory]:
        """A memory that the audience may not hear is as unknown as one that never was."""
        stored = stored_memories.resolve(self.conn, self.space.id, memory_id)
        if stored is None or (memory := self.memory(stored)) is None:
            raise NotFoundError("there is no memory with that id")
        return stored, memory

    def scopes(self, others: Sequence[str], audience: Collection[str] | None) -> list["Scope"]:
        """This space and others of its org, each behind its own gate."""
        from quoth.recall import Scope

        rows = (
            spaces.find(self.conn, self.space.org, name) for name in dict.fromkeys(others) if name != self.space.name
        )
        further = [Scope(row, spaces.gate_for(self.conn, row, audience)) for row in rows if row]
        return [Scope(self.space, self.gate), *further] if self.space.id else further

    def config(self, default_timezone: str) -> SpaceConfig:
        space = self.space
        return SpaceConfig(
            instructions=space.config.get("instructions", ""),
            categories=space.config.get("categories", []),
            timezone=space.config.get("timezone", default_timezone),
            trusted=space.trusted,
            default_visibility={speaker: VISIBILITIES[held[-1][1]] for speaker, held in space.defaults.items()},
        )

    def app_documents(self) -> dict[str, str]:
        from quoth import sync

        return sync.documents(self.conn, self.space, self.gate)

    def app_section(self, query: str, vector: Vector | None, now: datetime | None = None) -> str:
        from quoth import sync

        return sync.section(self.conn, self.space, self.gate, query, vector, now or datetime.now(UTC))

    def with_app_hits(self, hits: list[Hit], asked: "Query", encoder: "Encoder") -> list[Hit]:
        """An app's entries have no past, no metadata and no agent, so a query with such a filter gets none."""
        if asked.as_of or asked.where or asked.agent or not appdata.skills(self.conn, self.space.id):
            return hits
        from quoth.recall.question import shortened
        from quoth.sync import reading

        text, now = shortened(asked.text), asked.now or datetime.now(UTC)
        try:
            vector = encoder.encode([text])[0] if any(map(str.isalnum, text)) else None
        except EncoderError:
            vector = None
        found = reading.hits(self.conn, self.space, self.gate, text, vector, now)
        return sorted([*hits, *found], key=lambda hit: -hit.score)[: asked.k]
