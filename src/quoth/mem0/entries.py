"""A memory as mem0 shows it. There an update keeps the id; in Quoth it is a correction, with an id of its own."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from quoth.api.space import Space
from quoth.api.store import Store
from quoth.errors import NotFoundError
from quoth.mem0.filters import Test
from quoth.mem0.owners import ID_NAMES
from quoth.reconcile.corrections import corrected_id
from quoth.records import Evidence, Memory
from quoth.records.timeline import has_expired

PAGE = 500
_BESIDE_METADATA = (*ID_NAMES, "actor_id", "role", "expiration_date")


@dataclass(frozen=True)
class Entry:
    """`latest` has the wording. `first` is the version that was added, and has the id and the metadata."""

    space: Space
    first: Memory
    latest: Memory

    @classmethod
    def of(cls, space: Space, latest: Memory) -> Self:
        first, seen = latest, {latest.id}
        with suppress(NotFoundError):
            while (earlier := corrected_id(_sayings(first)[0].message_id)) and earlier not in seen:
                first = space.get(earlier)
                seen.add(earlier)
        return cls(space, first, latest)

    @classmethod
    def find(cls, store: Store, id: str) -> Self | None:
        own_id, _, space_name = id.partition(":")
        if not (own_id.strip() and space_name.strip()):
            return None
        space = store.space(space_name)
        try:
            first = space.get(own_id)
            updates = _updates(space, first)
        except NotFoundError:
            return None
        return cls(space, first, updates[-1][1] if updates else first)

    @property
    def id(self) -> str:
        """It names the space, because mem0's calls find a memory by its id alone."""
        return f"{self.first.id}:{self.space.name}"

    def versions(self) -> list[Memory]:
        return [self.first, *(memory for _, memory in _updates(self.space, self.first))]

    def sayings(self) -> list[Evidence]:
        """Oldest first. One memory may have been said to several agents, each time with other metadata."""
        sayings = _sayings(self.first)
        return [said for said in sayings if not corrected_id(said.message_id)] or sayings

    def fields(self, said: Evidence) -> dict[str, Any]:
        """What filters see. Whatever else was written to a user's space is that user's too."""
        fields = dict(said.metadata)
        fields.pop("corrected_at", None)
        if not any(name in fields for name in ID_NAMES):
            fields["user_id"] = self.space.name
        fields.setdefault("created_at", said.at.isoformat() if said.at else None)
        corrected_at = max(str(each.metadata.get("corrected_at", "")) for each in self.latest.evidence)
        return fields | {"updated_at": corrected_at or fields.get("updated_at") or fields["created_at"]}

    def shown(self, said: Evidence | None = None) -> dict[str, Any]:
        fields, text = self.fields(said or self.sayings()[0]), self.latest.content
        return {
            "id": self.id,
            "memory": text,
            "hash": hashlib.md5(text.encode(), usedforsecurity=False).hexdigest(),
            "created_at": fields.pop("created_at"),
            "updated_at": fields.pop("updated_at"),
            **{name: fields.pop(name) for name in _BESIDE_METADATA if name in fields},
            "metadata": fields or None,
        }

    def history(self) -> list[dict[str, Any]]:
        fields = self.fields(self.sayings()[0])
        events: list[dict[str, Any]] = []
        added_at = fields["created_at"] if "role" in fields else None  # mem0 leaves it out for what it inferred
        for at, version in [(added_at, self.first), *_updates(self.space, self.first)]:
            events.append(
                {
                    "id": f"{self.first.id}-{len(events)}",
                    "memory_id": self.id,
                    "old_memory": events[-1]["new_memory"] if events else None,
                    "new_memory": version.content,
                    "event": "UPDATE" if events else "ADD",
                    "created_at": fields["created_at"],
                    "updated_at": at,
                    "is_deleted": False,
                    "actor_id": fields.get("actor_id"),
                    "role": fields.get("role"),
                }
            )
        return events


def every_memory(space: Space) -> Iterator[Memory]:
    """Of any status, oldest first. A summary is left out, as its parts have the ids that a program holds."""
    after = None
    while page := space.memories(status=None, limit=PAGE, after=after):
        yield from (memory for memory in page if memory.key != "summary")
        if len(page) < PAGE:
            return
        after = page[-1].id


def current(space: Space, passes: Test, with_expired: bool) -> Iterator[tuple[Entry, Evidence]]:
    """The memories that hold now, each with the first of its sayings that passes the filters."""
    now = datetime.now(UTC)
    for memory in every_memory(space):
        is_over = has_expired(memory, now)
        if not (with_expired if is_over else memory.status in ("active", "consolidated")):
            continue
        entry = Entry.of(space, memory)
        for said in entry.sayings():
            fields = entry.fields(said)
            if passes(fields) and (with_expired or not _is_past(fields.get("expiration_date"), now)):
                yield entry, said
                break


def _is_past(last_day: object, now: datetime) -> bool:
    return isinstance(last_day, str) and last_day < now.date().isoformat()


def _sayings(memory: Memory) -> list[Evidence]:
    return sorted(memory.evidence, key=lambda said: said.at.timestamp() if said.at else 0)


def _updates(space: Space, first: Memory) -> list[tuple[str, Memory]]:
    """When each correction was made, and the memory that it gave, in order."""
    corrections = [
        (str(said.metadata.get("corrected_at")), target, memory)
        for memory in space.history(first.id)
        for said in memory.evidence
        if (target := corrected_id(said.message_id))
    ]
    updates, ids = [], {first.id}
    for at, target, memory in sorted(corrections, key=lambda correction: correction[0]):
        if target in ids:
            updates.append((at, memory))
            ids.add(memory.id)
    return updates
