"""Which words of a turn answer the question: one of its statements, or a sentence that no memory holds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from quoth.recall.attributes import attribute_of
from quoth.recall.floor import ATTRIBUTE_WORTH
from quoth.recall.shelf import Source, Span
from quoth.records.stored import Statement
from quoth.text.clean import BLANK

WORDS_WORTH = 0.6  # beside a cosine
ASKING = 0.1  # a question rarely holds the answer
MEMORY_FIRST = 0.08  # a sentence must beat the turn's best memory by this much
LONGEST_SENTENCE = 450
LONGEST_EXCERPT = 600


class Part(NamedTuple):
    score: float
    span: Span
    matched: frozenset[str]  # the question's terms that it holds
    statement: Statement | None = None

    def overlaps(self, span: Span) -> bool:
        return self.span[0] < span[1] and span[0] < self.span[1]


class Matcher:
    def __init__(self, term_weights: Mapping[str, float], attributes: Mapping[str, float]) -> None:
        self._weights, self._attributes = term_weights, attributes
        self._terms = frozenset(term_weights)

    def sentences(self, source: Source, cosines: Mapping[Span, float]) -> list[Part]:
        """The encoded sentences, and of a long message also the others that have a word of the question."""
        content = source.message.content
        parts = [self._sentence(source, span, cosine) for span, cosine in cosines.items()]
        if sum(end - start + 2 for start, end in cosines) < len(content):
            typical = sum(cosines.values()) / max(len(cosines), 1)
            others = (self._sentence(source, span, typical) for span in _unencoded(source, list(cosines)))
            parts += [part for part in others if part.matched or not cosines]
        return sorted((part for part in parts if content[slice(*part.span)].strip(f"{BLANK} .")), key=lambda p: p.span)

    def statement(self, source: Source, statement: Statement, cosine: float) -> Part:
        span = (statement.passage.start, statement.passage.end)
        matched = self._terms & (source.terms_at(span) | source.terms_of(statement.claim.content))
        asked_for = ATTRIBUTE_WORTH * self._attributes.get(attribute_of(statement.claim.key), 0)
        return Part(cosine + self._worth(matched) + asked_for, span, matched, statement)

    def _sentence(self, source: Source, span: Span, cosine: float) -> Part:
        matched = self._terms & source.terms_at(span)
        asks = source.message.content[span[1] - 1 : span[1]] == "?"
        return Part(cosine + self._worth(matched) - ASKING * asks, span, matched)

    def _worth(self, matched: frozenset[str]) -> float:
        return WORDS_WORTH * sum(self._weights[term] for term in sorted(matched))


def best_part(sentences: Sequence[Part], statements: Sequence[Part]) -> Part | None:
    """A memory stands for its message, unless that would keep back the words that match best."""
    sentence = max(sentences, key=_score, default=None)
    statement = max(statements, key=_score, default=None)
    if sentence is None or statement is None:
        return statement or sentence
    if statement.score + MEMORY_FIRST >= sentence.score and (statement.matched or not sentence.matched):
        return statement
    within = max((part for part in statements if part.overlaps(sentence.span)), key=_score, default=None)
    held = frozenset[str]().union(*(part.matched for part in statements if part.overlaps(sentence.span)))
    return within if within and sentence.matched <= held else sentence


def excerpt(source: Source, span: Span) -> Span:
    """The whole of a short message. Of a long one, the best sentence and as much after it as fits."""
    if len(source.message.content) <= LONGEST_EXCERPT:
        return 0, len(source.message.content)
    ends = (end for _, end in source.sentences if span[1] < end <= span[0] + LONGEST_EXCERPT)
    return span[0], max(ends, default=span[1])


def _unencoded(source: Source, encoded: list[Span]) -> list[Span]:
    starts = {start for start, _ in encoded}
    pieces = (piece for span in source.sentences for piece in _pieces(source.message.content, *span))
    return [piece for piece in pieces if piece[0] not in starts]


def _pieces(content: str, start: int, end: int) -> list[Span]:
    pieces = []
    while end - start > LONGEST_SENTENCE:
        space = content.rfind(" ", start + LONGEST_SENTENCE // 2, start + LONGEST_SENTENCE)
        cut = space + 1 if space > 0 else start + LONGEST_SENTENCE
        pieces.append((start, cut))
        start = cut
    return [*pieces, (start, end)]


def _score(part: Part) -> float:
    return part.score
