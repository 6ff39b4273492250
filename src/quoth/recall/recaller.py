"""The one way in to recall."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import Connection

from quoth.errors import EncoderError
from quoth.models.bearing import WIDTH, need_of
from quoth.models.encoder import Encoder
from quoth.models.encoder.signature import is_default
from quoth.recall.agenda import Agenda
from quoth.recall.audible import Audible
from quoth.recall.cache import SpaceCaches
from quoth.recall.context import SHORTEST_LINE, Line, block_lines, memory_line, text_of
from quoth.recall.echoes import echoes
from quoth.recall.floor import background_cosine
from quoth.recall.hits import hit_of, score_of
from quoth.recall.question import Question, read_question, shortened
from quoth.recall.ranking import Meaning, Ranking
from quoth.recall.reader import Finding, Reader
from quoth.recall.request import Query, Scope
from quoth.records import Explanation, Hit, Memory
from quoth.records.extraction import Vector
from quoth.records.timeline import has_expired

Section = Callable[[str, "Vector | None"], str]


class Recaller:
    """One serves a whole store, from any number of threads."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._spaces = SpaceCaches()
        self._calibration: tuple[float, bool] | None = None
        self._agenda = Agenda(encoder)

    def recall(self, conn: Connection, scopes: Sequence[Scope], query: Query) -> list[Hit]:
        return [hit_of(finding) for finding in self._findings(conn, scopes, query, _Vectors(self._encoder))]

    def context(
        self,
        conn: Connection,
        scopes: Sequence[Scope],
        query: Query,
        budget: int,
        extra: Section | None = None,
        profile: Sequence[Memory] = (),
    ) -> Explanation:
        """`extra` is given the query and its vector, and returns a titled section or ""."""
        query = replace(query, is_prompt=True)
        vectors, text = _Vectors(self._encoder), shortened(query.text)
        findings = self._findings(conn, scopes, replace(query, k=min(query.k, 1 + budget // SHORTEST_LINE)), vectors)
        pinned = [memory for scope in _distinct(scopes) for memory in self._pinned(conn, scope, query)]
        leading = [line for line in map(memory_line, profile) if self._passes_filters(conn, scopes[0], query, line)]
        leading += [memory_line(memory, "pinned") for memory in pinned]
        leading += [line for scope in _distinct(scopes) for line in self._tasks(conn, scope, query, vectors)]
        lines = block_lines(leading, findings, extra(text, vectors[text]) if extra else "", budget, text)
        return Explanation(text=text_of(lines), lines=lines)

    def drop(self, space_id: int) -> None:
        """Let go of all that is held of a space."""
        self._spaces.drop(space_id)

    def rankings(
        self, conn: Connection, scopes: Sequence[Scope], query: Query, vectors: "_Vectors | None" = None
    ) -> Iterator[tuple[Audible, Ranking]]:
        vectors = _Vectors(self._encoder) if vectors is None else vectors
        for scope in _distinct(scopes):
            ranker, audible = self._spaces.open(conn, scope, query)
            if len(ranker.view):
                question = read_question(query, ranker.view.speakers)
                meaning = self._meaning(question, vectors[question.text] if ranker.view.passage_count else None)
                find_echoes = partial(echoes, conn, audible.row_cache, ranker.view, query=query)
                yield audible, ranker.rank(question, meaning, query.k, find_echoes)

    def _findings(self, conn: Connection, scopes: Sequence[Scope], query: Query, vectors: "_Vectors") -> list[Finding]:
        if query.k < 1:
            return []
        found = [
            finding
            for audible, ranking in self.rankings(conn, scopes, query, vectors)
            for finding in Reader(conn, audible, ranking, _present(query)).findings(query.k)
            if score_of(finding) >= query.min_score
        ]
        return sorted(found, key=lambda finding: -finding.score)[: query.k]

    def _pinned(self, conn: Connection, scope: Scope, query: Query) -> Iterator[Memory]:
        ranker, audible = self._spaces.open(conn, scope, query)
        for stored in audible.row_cache.pinned(conn):
            memory = audible.memory(conn, stored.id)
            in_view = (len(ranker.view.positions_stating(part.id)) for part in stored.parts or [stored])
            if (
                memory
                and memory.status in ("active", "consolidated")
                and any(in_view)
                and not has_expired(memory, _present(query))
            ):
                yield memory

    def _tasks(self, conn: Connection, scope: Scope, query: Query, vectors: "_Vectors") -> list[Line]:
        view = self._spaces.open(conn, scope, query)[0].view
        if not view.passage_count or (vector := vectors[shortened(query.text)]) is None:
            return []
        lines = self._agenda.lines(conn, scope, query, vector, view.speakers, _present(query).date())
        return [line for line in lines if self._passes_filters(conn, scope, query, line)]

    def _passes_filters(self, conn: Connection, scope: Scope, query: Query, line: Line) -> bool:
        if not (query.where or query.agent):
            return True
        ranker, _ = self._spaces.open(conn, scope, query)
        return len(ranker.view.positions_stating(line.shows[1])) > 0

    def _meaning(self, question: Question, vector: "Vector | None") -> Meaning:
        if vector is None:
            return Meaning()
        if self._calibration is None:
            with suppress(EncoderError):
                self._calibration = background_cosine(self._encoder), is_default(self._encoder)
        background, default = self._calibration or (0.0, False)
        # The head was trained on the default encoder's vectors, and would misread any other's.
        if not default or len(vector) != WIDTH:
            return Meaning(vector, background)
        return Meaning(vector, background, need_of(vector, names_a_speaker=bool(question.speakers)))


class _Vectors(dict[str, "Vector | None"]):
    """The vectors of one call's texts. Without an encoder there are none, and keywords do the work."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def __missing__(self, text: str) -> "Vector | None":
        try:
            self[text] = self._encoder.encode([text])[0] if any(map(str.isalnum, text)) else None
        except EncoderError:
            self[text] = None
        return self[text]


def _present(query: Query) -> datetime:
    return query.as_of or query.now or datetime.now(UTC)


def _distinct(scopes: Sequence[Scope]) -> list[Scope]:
    return list({scope.space.id: scope for scope in scopes}.values())
