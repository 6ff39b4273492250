"""What a job reads from the store, and the window on it that an extractor is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from sqlalchemy import Connection

from quoth.jobs.encoding import Packed, StoreEncoder, encode_messages, turn_of
from quoth.models.encoder.vectors import unit
from quoth.records import TEAM
from quoth.records.extraction import KnownMemory, Turn, Window
from quoth.records.stored import StoredMessage
from quoth.records.timeline import project
from quoth.storage import entities, memories, messages, sessions, spaces, stored_memories
from quoth.storage.database import Database
from quoth.storage.sessions import SessionRow
from quoth.storage.spaces import SpaceRow

CONTEXT_TURNS = 8
KNOWN_MEMORIES = 12


@dataclass
class Material:
    """What one job reads: `spoken` in order, of which those from `first` on are the job's own."""

    space: SpaceRow
    session: SessionRow
    spoken: list[StoredMessage]
    first: int
    packed: dict[int, Packed]
    encoded_now: dict[int, Packed] = field(default_factory=dict)

    @cached_property
    def turns(self) -> list[Turn]:
        return [turn_of(message, self.packed.get(message.no)) for message in self.spoken]

    def encode(self, encoder: StoreEncoder, start: int) -> None:
        """Make the vectors that the messages from `start` on still lack."""
        new = encode_messages(encoder, [message for message in self.spoken[start:] if message.no not in self.packed])
        if new:
            self.packed |= new
            self.encoded_now |= new
            vars(self).pop("turns", None)


def with_earlier(
    conn: Connection, space: SpaceRow, session: SessionRow, own: Sequence[StoredMessage], count: int = CONTEXT_TURNS
) -> Material | None:
    """What was spoken among a job's `own` messages, after the `count` turns before it."""
    speech = sorted((message for message in own if message.kind == "speech"), key=StoredMessage.place)
    if not speech:
        return None
    earlier = messages.before(conn, space.id, speech[0], count)
    spoken = [*earlier, *speech]
    packed = messages.encodings(conn, space.id, [message.no for message in spoken])
    return Material(space, session, spoken, len(earlier), packed)


def whole_session(conn: Connection, space: SpaceRow, lane: int) -> Material | None:
    session = sessions.get(conn, space.id, lane)
    spoken = [message for message in messages.in_session(conn, space.id, lane) if message.kind == "speech"]
    if session is None or not spoken:
        return None
    return Material(space, session, spoken, 0, messages.encodings(conn, space.id, [message.no for message in spoken]))


def window_of(material: Material, start: int) -> Window:
    return Window(
        turns=material.turns[start:],
        context=material.turns[max(0, start - CONTEXT_TURNS) : start],
        surface=material.session.surface,
        instructions=material.space.config.get("instructions", ""),
        categories=material.space.config.get("categories", ()),
    )


def known_memories(db: Database, material: Material, start: int) -> list[KnownMemory]:
    """The speakers' active memories that lie closest to these turns.

    Only what all the participants may hear is shown, so that a model cannot work a secret into a new memory.
    """
    space, own = material.space, material.spoken[start:]
    rows = [sentence.vector for turn in material.turns[start:] for sentence in turn.sentences if sentence.own]
    if not rows:
        return []
    with db.read() as conn:
        lookups = {entities.ID_PREFIX + message.speaker_id for message in own} | {entities.name_lookup(TEAM)}
        subjects = [no for _, no in entities.called(conn, space.id, lookups)]
        ids = memories.nearest(conn, space.id, subjects, unit(np.sum(rows, axis=0)), 4 * KNOWN_MEMORIES)
        found = stored_memories.load(conn, space.id, ids)
        people = {message.speaker_id for message in material.spoken if message.role == "user"}
        gate = spaces.gate_for(conn, space, people or material.session.speakers)
    shown = (project(found[memory_id], gate, space.name) for memory_id in ids)
    current = [memory for memory in shown if memory and memory.status in ("active", "consolidated")]
    return [KnownMemory(id=m.id, subject=m.subject, key=m.key, content=m.content) for m in current[:KNOWN_MEMORIES]]
