"""Which words of a turn answer the question: one of its statements, or a sentence that no memory holds."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from quoth.recall.audible import HeardTurn, Piece, Span
from quoth.recall.floor import ATTRIBUTE_WORTH
from quoth.recall.index import NONE

# Beside a cosine.
WORDS_WORTH = 0.6
ASKING = 0.1  # a question rarely holds the answer
MEMORY_FIRST = 0.08  # a sentence must beat the turn's best memory by this much

LONGEST_EXCERPT = 600
_SCORE = itemgetter(0)


class Match(NamedTuple):
    score: float
    piece: Piece
    terms: frozenset[str]  # those of the question that the piece has


class Matcher:
    def __init__(self, term_weights: Mapping[str, float], attributes: Mapping[str, float]) -> None:
        self._weights, self._attributes = term_weights, attributes
        self._terms = frozenset(term_weights)

    def matches(self, pieces: Sequence[Piece], cosines: Sequence[float]) -> list[Match]:
        """A piece with no vector is taken to be no closer than the turn's furthest."""
        least, found = min(cosines, default=0.0), []
        for piece in pieces:
            score = cosines[piece.passage] if cosines and piece.passage != NONE else least
            if shared := self._terms & piece.terms:
                score += WORDS_WORTH * sum([self._weights[term] for term in sorted(shared)])
            score += ATTRIBUTE_WORTH * self._attributes.get(piece.attribute, 0) - ASKING * piece.asks
            found.append(Match(score, piece, shared))
        return found


def best_match(sentences: Sequence[Match], statements: Sequence[Match]) -> Match | None:
    """A memory stands for its message, unless that would keep back the words that match best."""
    sentence, statement = max(sentences, key=_SCORE, default=None), max(statements, key=_SCORE, default=None)
    if sentence is None or statement is None:
        return statement or sentence
    if statement.score + MEMORY_FIRST >= sentence.score and (statement.terms or not sentence.terms):
        return statement
    within = [match for match in statements if match.piece.overlaps(sentence.piece.span)]
    return max(within, key=_SCORE) if is_covered(sentence, within) else sentence


def is_covered(sentence: Match, statements: Iterable[Match]) -> bool:
    """Whether memories were made of the sentence, and have all that it has of the question."""
    within = [match.terms for match in statements if match.piece.overlaps(sentence.piece.span)]
    return bool(within) and not sentence.terms.difference(*within)


def excerpt(turn: HeardTurn, span: Span) -> Span:
    """The whole of a short message. Of a long one, the best sentence and as much after it as fits."""
    if turn.sentences and len(turn.message.content) <= LONGEST_EXCERPT:
        return 0, len(turn.message.content)
    ends = (piece.span[1] for piece in turn.sentences if span[1] < piece.span[1] <= span[0] + LONGEST_EXCERPT)
    return span[0], max(ends, default=span[1])
