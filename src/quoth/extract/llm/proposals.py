"""Turning a model's answer into candidates, with the window's turn numbers in place of the call's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from quoth.extract.llm.contract import (
    BatchExtractionResult,
    EventItem,
    MemoryItem,
    MinutesItem,
    MinutesResult,
    Support,
    TurnResult,
)
from quoth.extract.llm.parts import Part, Piece
from quoth.extract.llm.prompt import copies_example
from quoth.records import TEAM, Durability, Label
from quoth.records.extraction import (
    BriefItem,
    BriefPart,
    Candidate,
    Citation,
    Extraction,
    KnownMemory,
    Mention,
    Window,
    WordUse,
)
from quoth.verify import borne_out, is_quoted, times, verify

MAX_PER_TURN = 10
MAX_SUPPORT = 4

_MINUTED: dict[BriefPart, tuple[str, Label, Durability]] = {
    "decision": ("decision", "factual", "long_term"),
    "action": ("task", "procedural", "short_term"),
    "position": ("position", "preference", "long_term"),
    "question": ("open_question", "factual", "short_term"),
}
_MINUTED_CATEGORIES = frozenset(category for category, _, _ in _MINUTED.values())


@dataclass
class Proposals:
    """One call's items. Each is verified here too, so that the call's trace can say how many held."""

    window: Window
    part: Part
    known: Mapping[str, KnownMemory]
    memories: list[Candidate] = field(default_factory=list)
    entities: list[Mention] = field(default_factory=list)
    words: list[WordUse] = field(default_factory=list)
    offered: int = 0

    def read(self, result: BatchExtractionResult | MinutesResult) -> Extraction:
        if isinstance(result, BatchExtractionResult):
            for turn in result.turns:
                self._read_turn(turn)
        else:
            for item in result.items:
                self._read_minute(item)
        return self._held()

    def _piece(self, number: int) -> Piece | None:
        return self.part.piece(number) if number >= 0 else None

    def _read_turn(self, turn: TurnResult) -> None:
        is_chat = self.window.surface == "chat"
        memories = [item for item in turn.memories if is_chat or item.category.lower() not in _MINUTED_CATEGORIES]
        self.offered += len(memories) + len(turn.events) + len(turn.entities) + len(turn.vocabulary)
        if (piece := self._piece(turn.turn_index)) is None:
            return
        self.memories += [self._memory(item, piece) for item in memories]
        self.memories += [_event(item, piece) for item in turn.events]
        self.entities += [
            Mention(turn_index=piece.index, name=item.name, kind=item.kind, relation=item.relation or None)
            for item in turn.entities
            if is_quoted(item.quote, piece.turn)
        ]
        self.words += [
            WordUse(turn_index=piece.index, word=item.word, kind=item.kind, misheard_as=tuple(item.misheard_as))
            for item in turn.vocabulary
            if is_quoted(item.quote, piece.turn)
        ]

    def _memory(self, item: MemoryItem, piece: Piece) -> Candidate:
        own_categories = {name.lower(): name for name in self.window.categories}
        replaced = self.known.get(item.replaces)
        return Candidate(
            turn_index=piece.index,
            quote=item.quote,
            content=item.content,
            subject=item.subject or None,
            key=item.key,
            value=item.value,
            category=own_categories.get(item.category.lower(), item.category.lower()),
            labels=tuple(dict.fromkeys(item.labels))[:3] or ("factual",),
            durability=item.durability,
            confidence=item.confidence,
            basis=item.basis,
            private=item.private,
            valid_from=_bound(item.valid_from, item.quote, piece, is_end=False),
            valid_until=_bound(item.valid_until, item.quote, piece, is_end=True),
            replaces=replaced.id if replaced else None,
            support=self._citations(item.support),
        )

    def _read_minute(self, item: MinutesItem) -> None:
        self.offered += 1
        if (piece := self._piece(item.turn_index)) is None:
            return
        category, label, durability = _MINUTED[item.part]
        owner = item.owner if item.part in ("action", "position") else ""
        candidate = Candidate(
            turn_index=piece.index,
            quote=item.quote,
            content=item.text,
            subject=owner or (None if item.part == "position" else TEAM),
            category=category,
            labels=(label,),
            durability=durability,
            confidence=item.confidence,
            when=item.when or None,
            support=self._citations(item.support),
            item=BriefItem(part=item.part, text=item.text, topic=item.topic if item.part == "position" else ""),
        )
        self.memories.append(candidate)

    def _citations(self, support: Sequence[Support]) -> tuple[Citation, ...]:
        cited = ((self.part.piece(item.turn_index), item.quote) for item in support[:MAX_SUPPORT])
        return tuple(Citation(turn_index=piece.index, quote=quote) for piece, quote in cited if piece)

    def _held(self) -> Extraction:
        memories = [item for item in self.memories if not copies_example(item.content, self.part)]
        named = Extraction(entities=list(dict.fromkeys(self.entities)), words=list(dict.fromkeys(self.words)))
        verified = verify(named, self.window)
        seen: set[tuple[int, str]] = set()
        per_turn: Counter[int] = Counter()
        kept = []
        for candidate in borne_out(memories, self.window):
            identity = (candidate.turn_index, candidate.content.casefold())
            if identity not in seen and per_turn[candidate.turn_index] < MAX_PER_TURN:
                seen.add(identity)
                per_turn[candidate.turn_index] += 1
                kept.append(candidate)
        return Extraction(
            memories=kept,
            entities=[mention for mention, _ in verified.entities],
            words=[use for use, _ in verified.words],
            dropped=self.offered - len(kept) - len(verified.entities) - len(verified.words),
        )


def _event(item: EventItem, piece: Piece) -> Candidate:
    return Candidate(
        turn_index=piece.index,
        quote=item.quote,
        content=item.content,
        subject=item.subject or None,
        category="event",
        labels=("episodic",),
        private=item.private,
        when=item.when or None,
    )


def _bound(words: str, quote: str, piece: Piece, *, is_end: bool) -> datetime | None:
    """A statement holds from the start of the first day named, and until the end of the last."""
    named = times.named_in(piece.turn, words, quote, is_due=is_end) if words else None
    if named is None:
        return None
    start = times.start_of(named.last if is_end else named.first, piece.turn)
    return start + timedelta(days=1, seconds=-1) if is_end else start
