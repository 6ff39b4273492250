"""Turns and memories as one view's audience hears them, worked out once for a revision of the space."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection

from quoth.language.sentences import sentence_spans
from quoth.language.terms import terms
from quoth.recall.attributes import attribute_of
from quoth.recall.field import Field
from quoth.recall.index import NONE, QUESTION_MARKS
from quoth.recall.request import Scope
from quoth.recall.row_cache import RowCache
from quoth.records import Memory, timeline
from quoth.records.clean import BLANK
from quoth.records.stored import Statement, StoredMessage

Span = tuple[int, int]

LONGEST_SENTENCE = 450
LONGEST_CHAIN = 50


class Piece(NamedTuple):
    """A sentence of a turn, or a statement made in it."""

    span: Span
    terms: frozenset[str]
    passage: int  # which of the turn's passages has its vector, or NONE
    asks: bool = False
    memory_id: str | None = None
    attribute: str = ""

    def overlaps(self, span: Span) -> bool:
        return self.span[0] < span[1] and span[0] < self.span[1]


@dataclass(frozen=True, slots=True)
class HeardTurn:
    """`sentences` is empty if only its statements are audible."""

    message: StoredMessage
    sentences: list[Piece]
    statements: list[Piece]
    superseded: list[Piece]

    def replaced_in(self, span: Span) -> str | None:
        """The id of a superseded memory that these words stated."""
        return next((piece.memory_id for piece in self.superseded if piece.overlaps(span)), None)


class Audible:
    """What it returns is shared between callers, so a memory is copied before it is handed out."""

    def __init__(self, row_cache: RowCache, scope: Scope, as_of: int | None) -> None:
        self.row_cache, self.space = row_cache, scope.space.name
        self._gate, self._as_of = scope.gate, as_of
        self._turns: dict[int, HeardTurn | None] = {}
        self._memories: dict[str, Memory | None] = {}

    def memory(self, conn: Connection, memory_id: str) -> Memory | None:
        if memory_id not in self._memories:
            stored = self.row_cache.stored(conn, memory_id)
            self._memories[memory_id] = (
                timeline.project(self._gate.veil(stored), self._gate, self.space, self._as_of) if stored else None
            )
        return self._memories[memory_id]

    def shown(self, conn: Connection, memory_id: str) -> Memory | None:
        """The memory, or the summary that has taken its place."""
        memory = self.memory(conn, memory_id)
        if memory is None or memory.status != "consolidated":
            return memory
        stored = self.row_cache.stored(conn, memory_id)
        summary = self.memory(conn, stored.summary_id) if stored and stored.summary_id else None
        return summary or replace(memory, status="active")

    def current(self, conn: Connection, memory_id: str) -> Memory | None:
        """The end of a chain of changes."""
        memory = self.memory(conn, memory_id)
        for _ in range(LONGEST_CHAIN):
            if memory is None or memory.status != "superseded":
                return memory
            memory = self.memory(conn, memory.superseded_by) if memory.superseded_by else None
        return None

    @property
    def is_warm(self) -> bool:
        return bool(self._turns)

    def has(self, no: int) -> bool:
        return no in self._turns

    def turn(self, no: int) -> HeardTurn | None:
        return self._turns[no]

    def fetch(self, conn: Connection, field: Field, slots: list[int]) -> None:
        """Hears these turns, with one round of queries for them all."""
        ids = {slot: field.memory_ids(slot) for slot in slots if field.nos[slot] not in self._turns}
        self.row_cache.stock(
            conn, [field.nos[slot] for slot in ids], [one for some in ids.values() for one in some if one]
        )
        for slot, memory_ids in ids.items():
            message = self.row_cache.message(conn, field.nos[slot])
            turn = self._hear(conn, message, memory_ids, field.passages_of(slot)) if message else None
            self._turns[field.nos[slot]] = turn

    def stating(self, conn: Connection, no: int, memory_id: str) -> HeardTurn | None:
        """A turn with nothing but its statements of one memory."""
        message = self.row_cache.message(conn, no)
        return self._hear(conn, message, [memory_id], []) if message else None

    def _hear(
        self, conn: Connection, message: StoredMessage, memory_ids: list[str | None], passages: list[tuple[bool, Span]]
    ) -> HeardTurn:
        # The index may be a moment ahead of this snapshot, so the gate is asked again of the rows themselves.
        whole = None in memory_ids and self._gate.admits(message.visibility, message.circle)
        statements = [
            _statement(said, passages)
            for memory_id in dict.fromkeys(filter(None, memory_ids))
            if (stored := self.row_cache.stored(conn, memory_id))
            for said in stored.statements
            if said.passage.message.no == message.no and self._gate.admits(said.visibility, said.circle)
        ]
        statements.sort(key=lambda piece: piece.span)
        superseded = [piece for piece in statements if self._is_superseded(conn, str(piece.memory_id))]
        return HeardTurn(message, _sentences(message.content, passages) if whole else [], statements, superseded)

    def _is_superseded(self, conn: Connection, memory_id: str) -> bool:
        memory = self.memory(conn, memory_id)
        return memory is not None and memory.status == "superseded"


def _statement(said: Statement, passages: list[tuple[bool, Span]]) -> Piece:
    span, claim = (said.passage.start, said.passage.end), said.claim
    passage = passages.index((True, span)) if (True, span) in passages else NONE
    found = frozenset(terms(f"{claim.content} {claim.quote}"))
    return Piece(span, found, passage, memory_id=said.memory_id, attribute=attribute_of(claim.key))


def _sentences(content: str, passages: list[tuple[bool, Span]]) -> list[Piece]:
    """The encoded sentences, and those of a long message that were left to their keywords."""
    spans = {span: at for at, (stated, span) in enumerate(passages) if not stated}
    if sum(end - start + 2 for start, end in spans) < len(content):
        encoded = list(spans)
        others = (piece for span in sentence_spans(content) for piece in _cut(content, *span))
        spans |= {(start, end): NONE for start, end in others if not any(a < end and start < b for a, b in encoded)}
    return [
        Piece(span, frozenset(terms(text)), passage, asks=text[-1] in QUESTION_MARKS)
        for span, passage in sorted(spans.items())
        if (text := content[slice(*span)]).strip(f"{BLANK} .")
    ]


def _cut(content: str, start: int, end: int) -> list[Span]:
    pieces = []
    while end - start > LONGEST_SENTENCE:
        space = content.rfind(" ", start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE)
        cut = space + 1 if space > 0 else start + LONGEST_SENTENCE
        pieces.append((start, cut))
        start = cut
    return [*pieces, (start, end)]
