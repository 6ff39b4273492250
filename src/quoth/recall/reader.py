"""Going down a ranking to find its best turns, each with the memory or the words that stand for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from quoth.recall.audible import Audible, HeardTurn, Span
from quoth.recall.floor import COMPANION
from quoth.recall.index import NONE
from quoth.recall.matching import Match, Matcher, best_match
from quoth.recall.ranking import Ranking
from quoth.records import Memory
from quoth.records.timeline import has_expired

SPARE = 6  # findings beyond those asked for, since standing can change the order
READ_AHEAD = 3  # batches
# In the units of the ranker's scores, where a tenth of a cosine is worth about 0.5.
IMPORTANCE = 0.25
OUTDATED = 0.3
ARCHIVED = 1.0
JUST_BELOW = 0.01


@dataclass(slots=True)
class Finding:
    """A turn on its way to being a hit."""

    score: float
    reader: "Reader"
    turn: HeardTurn
    best: Match
    sentences: list[Match]
    statements: list[Match]
    memory: Memory | None = None
    replaced: str | None = None  # the id of the superseded memory that its best match states
    is_successor: bool = False  # it is here because it replaced another finding


class Reader:
    def __init__(self, conn: Connection, audible: Audible, ranking: Ranking, now: datetime) -> None:
        self.space, self._now = audible.space, now
        self._conn, self._audible, self._ranking, self._field = conn, audible, ranking, ranking.field
        self._matcher = Matcher(ranking.term_weights, ranking.question.attributes)

    def findings(self, limit: int) -> list[Finding]:
        """At least the `limit` best, where there are so many, with no message or memory twice."""
        found: list[Finding] = []
        taken: set[int | str] = set()
        for slot, score in self._stocked(limit + SPARE):
            if len(found) >= limit and score + IMPORTANCE / 3 <= sorted([one.score for one in found])[-limit]:
                break
            finding = None if self._field.nos[slot] in taken else self._read(slot, score)
            for one in self._with_successor(finding) if finding else ():
                keys = (one.turn.message.no, one.memory.id) if one.memory else (one.turn.message.no,)
                if taken.isdisjoint(keys):
                    taken.update(keys)
                    found.append(one)
            if len(found) >= limit + SPARE:
                break
        return found

    def shown(self, memory_id: str) -> Memory | None:
        return self._audible.shown(self._conn, memory_id)

    def has_expired(self, turn: HeardTurn, span: Span, memory_id: str | None = None) -> bool:
        """Whether this memory, or else one that these words stated, was to hold only until a date that has passed."""
        ids = [memory_id] if memory_id else [str(said.memory_id) for said in turn.statements if said.overlaps(span)]
        stated = (self._audible.memory(self._conn, each) for each in ids)
        return any(memory and has_expired(memory, self._now) for memory in stated)

    def _stocked(self, batch: int) -> Iterator[tuple[int, float]]:
        """The slots with their scores. One that is not yet heard is fetched with those likely to be next."""
        field, slots = self._field, self._ranking.order()
        # Several questions of a small space with no write between them are a sign of more to come.
        ahead = READ_AHEAD * batch if self._audible.is_warm and len(field) == len(field.view) else 0
        for at, slot in enumerate(slots):
            if not self._audible.has(field.nos[slot]):
                self._audible.fetch(self._conn, field, slots[at : 2 * at + max(batch, ahead)])
            yield slot, self._ranking.scores.item(slot)

    def _read(self, slot: int, score: float) -> Finding | None:
        if (turn := self._audible.turn(self._field.nos[slot])) is None:
            return None
        cosines = self._ranking.cosines_of(slot)
        sentences = self._matcher.matches(turn.sentences, cosines)
        statements = self._matcher.matches(turn.statements, cosines)
        best = best_match(sentences, statements)
        return best and self._judged(Finding(score, self, turn, best, sentences, statements))

    def _judged(self, finding: Finding) -> Finding | None:
        """Adds the memory, and what its standing does to the score."""
        piece = finding.best.piece
        if piece.memory_id is None:
            finding.replaced = finding.turn.replaced_in(piece.span)
        elif (memory := self.shown(piece.memory_id)) is None:
            return None
        elif memory.status == "archived":
            finding.score -= ARCHIVED
        else:
            finding.memory, finding.replaced = memory, memory.id if memory.status == "superseded" else None
            finding.score += IMPORTANCE * (memory.importance - 0.5)
        return finding

    def _with_successor(self, finding: Finding) -> list[Finding]:
        """What replaced an outdated finding comes with it, and leads unless the question is only about the old."""
        if finding.replaced is None:
            return [finding]
        earned = finding.score
        finding.score -= OUTDATED
        current = self._audible.current(self._conn, finding.replaced)
        positions = self._field.view.positions_stating(current.id).tolist() if current else []
        if not current or not positions or (successor := self._statement_of(current.id, positions[-1])) is None:
            return [finding]
        slot = self._field.slot_of[positions[-1]]
        leads = successor.turn.message.no == finding.turn.message.no or (
            slot != NONE and self._ranking.support[slot] >= COMPANION
        )
        successor.is_successor = True
        successor.score = earned if leads else finding.score - JUST_BELOW
        return [successor, finding]

    def _statement_of(self, memory_id: str, position: int) -> Finding | None:
        turn = self._audible.stating(self._conn, self._field.view.turns["no"].item(position), memory_id)
        said = self._matcher.matches(turn.statements[:1], []) if turn else []
        return self._judged(Finding(0.0, self, turn, said[0], [], said)) if turn and said else None
