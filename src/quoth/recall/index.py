"""One space's messages and statements as arrays, kept current through the store's change feed.

A turn is a message. It has texts: its own content, and each statement made in it. A text is what the gate admits
or refuses, and what has terms. It has passages, which have vectors: a message's sentences, or a statement whole.
A changed message is appended anew and its old turn is marked dead, so nothing moves under a running search.
"""

import json
from collections.abc import Sequence
from typing import IO

import numpy as np
from sqlalchemy import Connection

from quoth.recall.arrays import Array, Codes, Postings, Table
from quoth.recall.attributes import attribute_of
from quoth.recall.metadata import MetadataCodes
from quoth.recall.traits import OPENING, traits_of
from quoth.records.times import DAY, SECOND
from quoth.storage.index import Rows, changed_messages, changed_statements
from quoth.storage.messages import SEARCHED_KINDS
from quoth.storage.spaces import SpaceRow

LAYOUT = 1  # of a packed index: raise it when the columns change, or the way that any of them is worked out
NONE = -1
UNREAD = 255
SPAN_BYTES = 12
QUESTION_MARKS = frozenset("?？؟")
DEAD_TURNS_TOLERATED = 1000
BYTES_BESIDE_A_TURN = 1000

_TURN = [
    *((name, np.int64) for name in ("no", "session", "said_at")),
    *((name, np.int32) for name in ("day", "utc_offset", "speaker", "speaker_id", "metadata")),
    *((name, np.bool_) for name in ("dated", "assistant", "live")),
    ("traits", np.uint8),
]
_TEXT = [
    ("circle", np.int64),
    *(
        (name, np.int32)
        for name in ("turn", "visibility", "memory", "subject", "attribute", "alias", "length", "start", "end")
    ),
    ("occurred_on", np.float32),  # days since 1970, or NaN
]
_PASSAGE = [("text", np.int32), ("start", np.int32), ("end", np.int32), ("asks", np.bool_)]
_NO_STATEMENT = {"memory": NONE, "subject": NONE, "attribute": NONE, "alias": NONE, "occurred_on": np.nan}


class SpaceIndex:
    def __init__(self, space: SpaceRow) -> None:
        self._origin = (space.secret, space.epoch)
        self._turn_of: dict[int, int] = {}
        self._openings: list[str] = []
        self.revision = NONE
        self.turns, self.texts, self.passages = Table(_TURN), Table(_TEXT), Table(_PASSAGE)
        self.vectors = Table(np.int8)
        self.signs = Table(np.uint64, order="F")  # they are scanned by column
        self.postings = Postings()
        self.names, self.memories, self.attributes = Codes(), Codes(), Codes()
        self.metadata = MetadataCodes()
        self.dimensions = 0

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds."""
        return self.vectors.rows.nbytes + BYTES_BESIDE_A_TURN * len(self.turns)

    def serves(self, space: SpaceRow) -> bool:
        """False once rows were deleted, or once most of the index is dead weight."""
        live = len(self._turn_of)
        return self._origin == (space.secret, space.epoch) and len(self.turns) <= 2 * live + DEAD_TURNS_TOLERATED

    def catch_up(self, conn: Connection, space: SpaceRow) -> None:
        for rows in changed_messages(conn, space.id, self.revision):
            self._add_messages(rows)
        for rows in changed_statements(conn, space.id, self.revision):
            self._add_statements(rows)
        self.revision = space.counter

    def packed(self) -> bytes:
        """A line of JSON, and then the arrays. It holds no message's words, so every turn's traits are read first."""
        self.traits(np.arange(len(self.turns)))
        arrays = [*(table.rows for table in self._tables()), self.postings.whole()]
        head = [self.revision, self.dimensions, [rows.shape for rows in arrays], [c.values for c in self._codes()]]
        return b"".join([json.dumps(head).encode(), b"\n", *(rows.tobytes() for rows in arrays)])

    @classmethod
    def unpacked(cls, space: SpaceRow, file: IO[bytes]) -> "SpaceIndex":
        index = cls(space)
        index.revision, index.dimensions, shapes, values = json.loads(file.readline())
        postings = Table(np.uint64)
        for table, shape in zip([*index._tables(), postings], shapes, strict=True):
            table.read(file, *shape)
        for codes, known in zip(index._codes(), values, strict=True):
            codes.encode(known)
        index.postings, index._openings = Postings((postings.rows,)), [""] * len(index.turns)
        live = np.flatnonzero(index.turns.rows["live"])
        index._turn_of = dict(zip(index.turns.rows["no"][live].tolist(), live.tolist(), strict=True))
        return index

    def _tables(self) -> list[Table]:
        return [self.turns, self.texts, self.passages, self.vectors, self.signs]

    def _codes(self) -> list[Codes]:
        return [self.names, self.memories, self.attributes, self.metadata]

    def traits(self, turns: Array) -> Array:
        """Read from the words when a turn first becomes a candidate, which keeps a cold load short."""
        column = self.turns.rows["traits"]
        found: Array = column[turns]
        unread = found == UNREAD
        found[unread] = column[turns[unread]] = [traits_of(self._openings[turn]) for turn in turns[unread].tolist()]
        return found

    def _add_messages(self, rows: Rows) -> None:
        replaced = [self._turn_of.pop(row[0]) for row in rows if row[0] in self._turn_of]
        self.turns.rows["live"][replaced] = False
        if not (rows := [row for row in rows if row[1] in SEARCHED_KINDS]):
            return
        nos, _, sessions, said_at, offsets, dated, roles, speakers, speaker_ids, *rest = zip(*rows, strict=True)
        visibility, circles, metadata, contents, terms, spans, vectors = rest
        turns = self.turns.append(
            len(rows),
            no=nos,
            session=sessions,
            said_at=said_at,
            day=(np.array(said_at) + np.array(offsets) * SECOND) // DAY,
            utc_offset=offsets,
            dated=dated,
            assistant=[role == "assistant" for role in roles],
            speaker=self.names.encode(speakers),
            speaker_id=self.names.encode(speaker_ids),
            metadata=self.metadata.encode(metadata),
            live=True,
            traits=UNREAD,
        )
        self._turn_of.update(zip(nos, turns.tolist(), strict=True))
        self._openings += [content[:OPENING] for content in contents]
        texts = self._add_texts(terms, turn=turns, visibility=visibility, circle=circles, **_NO_STATEMENT)
        self._add_sentences(texts, contents, spans, vectors)

    def _add_sentences(
        self, texts: Array, contents: Sequence[str], spans: Sequence[bytes | None], vectors: Sequence[bytes]
    ) -> None:
        kept = [at for at, blob in enumerate(spans) if blob and self._fits(vectors[at], len(blob) // SPAN_BYTES)]
        blobs = [spans[at] or b"" for at in kept]
        owners = np.repeat(np.array(kept, np.intp), np.array(list(map(len, blobs)), np.intp) // SPAN_BYTES)
        starts, ends, _ = np.frombuffer(b"".join(blobs), "<u4").reshape(-1, 3).T
        pairs = zip(owners.tolist(), ends.tolist(), strict=True)
        asks = [contents[at][end - 1 : end] in QUESTION_MARKS for at, end in pairs]
        self.passages.append(len(owners), text=texts[owners], start=starts, end=ends, asks=asks)
        self._add_vectors([vectors[at] for at in kept])

    def _add_statements(self, rows: Rows) -> None:
        if not (rows := [row for row in rows if row[0] in self._turn_of]):
            return
        nos, memories, starts, ends, visibility, circles, *claimed = zip(*rows, strict=True)
        subjects, keys, values, occurred_at, terms, vectors = claimed
        turns = [self._turn_of[no] for no in nos]
        texts = self._add_texts(
            terms,
            turn=turns,
            occurred_on=np.floor(
                (np.array(occurred_at, np.float64) / SECOND + self.turns.rows["utc_offset"][turns]) * SECOND / DAY
            ),
            visibility=visibility,
            circle=circles,
            memory=self.memories.encode(memories),
            subject=self.names.encode(subjects),
            attribute=self.attributes.encode([attribute_of(key) for key in keys]),
            alias=[
                self.names.encode([value])[0] if key == "name" else NONE
                for key, value in zip(keys, values, strict=True)
            ],
            start=starts,
            end=ends,
        )
        kept = [at for at, vector in enumerate(vectors) if self._fits(vector, 1)]
        self.passages.append(len(kept), text=texts[kept], start=np.take(starts, kept), end=np.take(ends, kept))
        self._add_vectors([vectors[at] for at in kept])

    def _add_texts(self, terms: Sequence[bytes], **columns: object) -> Array:
        lengths = np.array(list(map(len, terms))) // 4
        texts = self.texts.append(len(terms), length=lengths, **columns)
        self.postings = self.postings.plus(texts, terms, lengths)
        return texts

    def _fits(self, packed: bytes | None, count: int) -> bool:
        """The first vectors set the width. Any of another encoder's width leave their text to its keywords."""
        if not packed:
            return False
        self.dimensions = self.dimensions or len(packed) // count
        return len(packed) == count * self.dimensions

    def _add_vectors(self, packed: list[bytes]) -> None:
        if packed:
            rows = np.frombuffer(b"".join(packed), np.int8).reshape(-1, self.dimensions)
            self.vectors.extend(rows)
            self.signs.extend(signs_of(rows))


def signs_of(vectors: Array) -> Array:
    """A bit for each dimension. Vectors that point the same way differ in few of them."""
    bits = np.packbits(vectors > 0, axis=1)
    spare = -bits.shape[1] % 8
    return (np.pad(bits, ((0, 0), (0, spare))) if spare else bits).view(np.uint64)
