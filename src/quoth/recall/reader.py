"""Reading a ranking's best turns from the store, as the caller may hear them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from quoth import timeline
from quoth.recall.floor import COMPANION
from quoth.recall.index import NONE
from quoth.recall.parts import Matcher, Part, best_part, excerpt
from quoth.recall.ranking import Ranking
from quoth.recall.request import Query, Scope
from quoth.recall.shelf import Shelf, Source, Span
from quoth.records import Memory, Status
from quoth.records.stored import Statement

READ_AHEAD = 24
LONGEST_CHAIN = 50
# In the units of the ranker's scores, where a tenth of a cosine is worth about 0.6.
IMPORTANCE = 0.25
OUTDATED = 0.3
ARCHIVED = 1.0


@dataclass(slots=True)
class Finding:
    """A turn on its way to being a hit. `sentences` is empty if only its statements are audible."""

    score: float
    reader: "Reader"
    source: Source
    best: Part
    sentences: list[Part]
    statements: list[Part]
    memory: Memory | None = None
    outdated: bool = False


class Reader:
    def __init__(self, conn: Connection, scope: Scope, query: Query, shelf: Shelf, ranking: Ranking) -> None:
        self.scope = scope
        self._conn, self._shelf, self._ranking, self._field = conn, shelf, ranking, ranking.field
        self._as_of = query.as_of_micros
        self._matcher = Matcher(ranking.term_weights, ranking.question.attributes)
        self._memories: dict[str, Memory | None] = {}
        self._nos, self._text_memories = self._field.turns["no"], self._field.texts["memory"]

    def findings(self, limit: int) -> list[Finding]:
        """About `limit` of them, best first, with no message or memory twice."""
        found: list[Finding] = []
        taken: set[int | str] = set()
        for slot in self._stocked(self._ranking.order()):
            score = float(self._ranking.scores[slot])
            if len(found) >= limit and score + IMPORTANCE / 2 < sorted(one.score for one in found)[-limit]:
                break
            if len(found) >= 2 * limit:
                break
            finding = None if int(self._nos[slot]) in taken else self._read(slot, score)
            for one in self._with_successor(finding) if finding else ():
                keys = {one.source.message.no, *([one.memory.id] if one.memory else [])}
                if taken.isdisjoint(keys):
                    taken |= keys
                    found.append(one)
        return sorted(found, key=lambda finding: -finding.score)

    def memory(self, memory_id: str) -> Memory | None:
        if memory_id not in self._memories:
            dossier = self._shelf.dossier(self._conn, memory_id)
            self._memories[memory_id] = dossier and timeline.project(
                dossier, self.scope.gate, self.scope.space.name, self._as_of
            )
        return self._memories[memory_id]

    def status(self, statement: Statement) -> Status | None:
        dossier = self._shelf.dossier(self._conn, statement.memory_id)
        stands = dossier and timeline.standing(dossier, self.scope.gate, self._as_of)
        return stands.status if stands else None

    def shown(self, statement: Statement) -> Memory | None:
        """The statement's memory, or the summary that has taken its place."""
        memory, dossier = self.memory(statement.memory_id), self._shelf.dossier(self._conn, statement.memory_id)
        if memory and memory.status == "consolidated" and dossier and dossier.summary_id:
            return self.memory(dossier.summary_id) or replace(memory, status="active")
        return memory

    def _stocked(self, slots: list[int]) -> Iterator[int]:
        """The slots, each with its rows on the shelf. A miss also fetches those that are likely to be next."""
        for at, slot in enumerate(slots):
            if int(self._nos[slot]) not in self._shelf.sources:
                ahead = slots[at : at + READ_AHEAD + at]
                ids = [memory_id for later in ahead for memory_id in self._memory_ids(later) if memory_id]
                self._shelf.stock(self._conn, self._nos[ahead].tolist(), ids)
            yield slot

    def _memory_ids(self, slot: int) -> list[str | None]:
        """For each audible text of the turn, its memory, or None for the message itself."""
        field = self._field
        codes = self._text_memories[field.first_text[slot] : field.first_text[slot + 1]].tolist()
        return [None if code == NONE else field.view.index.memories.values[code] for code in codes]

    def _read(self, slot: int, score: float) -> Finding | None:
        if (source := self._shelf.sources[int(self._nos[slot])]) is None:
            return None
        ids, cosines = self._memory_ids(slot), self._cosines(slot)
        of_sentences = {span: cosine for code, span, cosine in cosines if code == NONE}
        of_statements = {span: cosine for code, span, cosine in cosines if code != NONE}
        # The index may be a moment ahead of this snapshot, so the gate is asked again of the rows themselves.
        whole = None in ids and self.scope.gate.admits(source.message.visibility, source.message.circle)
        sentences = self._matcher.sentences(source, of_sentences) if whole else []
        statements = [
            self._matcher.statement(source, one, _cosine_at(one, of_statements, of_sentences))
            for memory_id in dict.fromkeys(ids)
            if memory_id
            for one in self._statements(memory_id, source.message.no)
        ]
        best = best_part(sentences, statements)
        return best and self._judged(Finding(score, self, source, best, sentences, statements))

    def _cosines(self, slot: int) -> list[tuple[int, Span, float]]:
        field = self._field
        rows = slice(field.first_passage[slot], field.first_passage[slot + 1])
        spans = [(start, end) for _, start, end, _ in field.passages[rows].tolist()]
        cosines = [0.0] * len(spans) if self._ranking.cosines is None else self._ranking.cosines[rows].tolist()
        return list(zip(field.memory_of_passage[rows].tolist(), spans, cosines, strict=True))

    def _statements(self, memory_id: str, message_no: int) -> list[Statement]:
        dossier = self._shelf.dossier(self._conn, memory_id)
        said = (one for one in (dossier.statements if dossier else ()) if one.passage.message.no == message_no)
        return [one for one in said if self.scope.gate.admits(one.visibility, one.circle)]

    def _judged(self, finding: Finding) -> Finding | None:
        """Adds the memory, and what its standing does to the score."""
        if statement := finding.best.statement:
            if (memory := self.shown(statement)) is None:
                return None
            archived = memory.status == "archived"
            finding.memory, finding.outdated = None if archived else memory, memory.status == "superseded"
            finding.score += -ARCHIVED if archived else IMPORTANCE * (memory.importance - 0.5)
        else:
            finding.outdated = bool(self._superseded_in(finding))
        return finding

    def _superseded_in(self, finding: Finding) -> list[Statement]:
        if finding.best.statement:
            return [finding.best.statement]
        span = excerpt(finding.source, finding.best.span) if finding.statements else (0, 0)
        said = (part.statement for part in finding.statements if part.statement and part.overlaps(span))
        return [statement for statement in said if self.status(statement) == "superseded"]

    def _with_successor(self, finding: Finding) -> list[Finding]:
        """What replaced an outdated finding comes with it, and leads unless the question is only about the old."""
        if not finding.outdated:
            return [finding]
        earned = finding.score
        finding.score -= OUTDATED
        current = self._current(self._superseded_in(finding)[0].memory_id)
        positions = self._field.view.positions_stating(current.id) if current else []
        if current is None or not len(positions):
            return [finding]
        slot, no = self._field.slot_of[positions[-1]], int(self._field.view.turns["no"][positions[-1]])
        source, statements = self._shelf.sources.get(no), self._statements(current.id, no)
        if source is None or not statements:
            return [finding]
        part = self._matcher.statement(source, statements[0], 0.0)
        leads = slot != NONE and self._ranking.support[slot] >= COMPANION
        successor = self._judged(Finding(earned, self, source, part, [], [part]))
        if successor is None:
            return [finding]
        successor.score = earned if leads or no == finding.source.message.no else finding.score - 0.01
        return [successor, finding]

    def _current(self, memory_id: str) -> Memory | None:
        memory = self.memory(memory_id)
        for _ in range(LONGEST_CHAIN):
            if memory is None or memory.status != "superseded":
                return memory
            memory = self.memory(memory.superseded_by) if memory.superseded_by else None
        return None


def _cosine_at(statement: Statement, of_statements: dict[Span, float], of_sentences: dict[Span, float]) -> float:
    """A statement with no vector of its own is as close as the sentence that it begins in."""
    start, end = statement.passage.start, statement.passage.end
    if (start, end) in of_statements:
        return of_statements[start, end]
    return next((cosine for (low, high), cosine in of_sentences.items() if low <= start < high), 0.0)
