"""Encoding messages, with the encoder that the store's other vectors came from."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from quoth.errors import EncoderError
from quoth.language.sentences import passages
from quoth.models.encoder import Encoder
from quoth.models.encoder.signature import DEFAULT_SIGNATURE, alike, signature_of
from quoth.models.encoder.vectors import pack, unpack
from quoth.reconcile.changes import MemoryChanges
from quoth.records.extraction import Sentence, Turn, Vector
from quoth.records.stored import StoredMessage
from quoth.settings import DEFAULT_ENCODER
from quoth.storage import facts, messages, stored_memories
from quoth.storage.database import Database, Transaction
from quoth.storage.jobs import JobResult, JobRow
from quoth.storage.spaces import SpaceRow

Packed = tuple[bytes, bytes]


class StoreEncoder:
    """The configured encoder, held to the one that the store has on record."""

    def __init__(self, encoder: Encoder, db: Database) -> None:
        self.name, self._encoder, self._db = encoder.name, encoder, db
        self._signature: list[int] | None = None

    def load(self) -> None:
        if self._signature is not None:
            return
        signature = DEFAULT_SIGNATURE if self.name == DEFAULT_ENCODER else signature_of(self._encoder)
        self._encoder.load()
        with self._db.read() as conn:
            recorded = facts.get(conn, facts.ENCODER)
        if recorded is None and not self._db.read_only:
            with self._db.begin() as conn:
                facts.put(conn, facts.ENCODER, json.dumps([self.name, signature]))
        elif recorded and not alike(signature, (made_by := json.loads(recorded))[1]):
            raise EncoderError(
                f"this store's vectors were made by {made_by[0]}: set QUOTH_ENCODER to that, or run `quoth reencode`"
            )
        self._signature = signature

    def encode(self, texts: Sequence[str]) -> Vector:
        self.load()
        return self._encoder.encode(texts)

    def check_reachable(self) -> None:
        """Whatever the store has on record."""
        signature_of(self._encoder)

    def adopt(self) -> None:
        """Put this encoder on record in place of another."""
        self._signature = signature_of(self._encoder)
        with self._db.begin() as conn:
            facts.put(conn, facts.ENCODER, json.dumps([self.name, self._signature]))


def same_encoder(one: str, other: str) -> bool:
    """Each is a store's record of its encoder."""
    return alike(json.loads(one)[1], json.loads(other)[1])


def encode_texts(encoder: Encoder, texts: Sequence[tuple[str, str]]) -> list[Packed]:
    """For each (content, role), the packed spans and vectors of its sentences."""
    spans = [passages(content, role) for content, role in texts]
    sentences = [
        content[start:end] for (content, _), found in zip(texts, spans, strict=True) for start, end, _ in found
    ]
    rows = {text: row for row, text in enumerate(dict.fromkeys(sentences))}
    vectors = encoder.encode(list(rows))[[rows[text] for text in sentences]] if rows else np.empty(0, np.float32)
    ends = np.cumsum([len(found) for found in spans])
    return [
        (np.array(found, dtype="<u4").tobytes(), pack(vectors[end - len(found) : end]))
        for found, end in zip(spans, ends, strict=True)
    ]


def encode_messages(encoder: Encoder, pending: Sequence[StoredMessage]) -> dict[int, Packed]:
    packed = encode_texts(encoder, [(message.content, message.role) for message in pending])
    return {message.no: each for message, each in zip(pending, packed, strict=True)}


def sentences_of(packed: Packed | None) -> list[Sentence]:
    if not packed or not packed[0]:
        return []
    spans = np.frombuffer(packed[0], dtype="<u4").reshape(-1, 3).tolist()
    vectors = unpack(packed[1], len(spans))
    return [Sentence(start, end, bool(own), vector) for (start, end, own), vector in zip(spans, vectors, strict=True)]


def turn_of(message: StoredMessage, packed: Packed | None) -> Turn:
    return Turn(
        role=message.role,
        speaker=message.speaker,
        content=message.content,
        at=message.at,
        sentences=sentences_of(packed),
    )


def save_unchanged(
    tx: Transaction, read: Sequence[StoredMessage], packed: Mapping[int, Packed]
) -> dict[int, StoredMessage]:
    """Save the new vectors of the messages whose text is still as it was read, and return those as they are now."""
    now = messages.load(tx.conn, tx.space.id, [message.no for message in read])
    same = {old.no: now[old.no] for old in read if old.no in now and now[old.no].content == old.content}
    messages.save_encodings(tx, {no: each for no, each in packed.items() if no in same})
    return same


def prepare_encoding(
    encoder: Encoder, db: Database, space: SpaceRow, job: JobRow
) -> Callable[[Transaction], JobResult]:
    """The job that gives messages, and the statements in them, their vectors without extracting anything."""
    with db.read() as conn:
        pending = list(messages.load(conn, space.id, job.targets).values())
        cited = stored_memories.load(conn, space.id, stored_memories.ids_citing(conn, space.id, job.targets)).values()
    packed = encode_messages(encoder, [message for message in pending if message.kind in messages.SEARCHED_KINDS])
    contents = [s.claim.content for stored in cited for s in stored.statements if s.passage.message.no in packed]
    vectors = dict(zip(contents, encoder.encode(contents), strict=True)) if contents else {}

    def commit(tx: Transaction) -> JobResult:
        changes = MemoryChanges(tx)
        changes.rewrite(
            replace(said, claim=replace(said.claim, vector=vectors[said.claim.content]))
            for said in changes.citing(save_unchanged(tx, pending, packed).keys())
            if said.claim.content in vectors
        )
        changes.flush()
        return JobResult("ok")

    return commit
