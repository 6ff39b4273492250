"""Cutting a window into parts that each fit one call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from quoth.records.extraction import Turn, Window

FIXED_PROMPT_TOKENS = 1200
MAX_OUTPUT_TOKENS = 8192
MIN_ROOM = 600
MIN_HALF = 200  # characters: below twice this, a turn is not halved again
MAX_EARLIER = 6
MAX_SPEAKER = 80
_TURN_OVERHEAD = 24
_BREAKS = ("\n", "。", ". ", "! ", "? ", "; ", "，", ", ", " ")


def estimate_tokens(text: str) -> int:
    """On the high side for prose in any script. Where it is low, the provider says so and the part is halved."""
    return len(text.encode("utf-8", "replace")) // 3 + 1


@dataclass(frozen=True)
class Budget:
    """How a model's context is shared out, in tokens."""

    output: int
    turns: int
    earlier: int
    known: int

    @classmethod
    def of(cls, context_tokens: int, instructions: str = "") -> Self:
        room = max(MIN_ROOM, context_tokens - FIXED_PROMPT_TOKENS - estimate_tokens(instructions))
        output = min(MAX_OUTPUT_TOKENS, room // 2)
        return cls(output=output, turns=output * 2 // 3, earlier=output // 6, known=output // 6)


@dataclass(frozen=True)
class Piece:
    """A turn, or a stretch of a long one. `index` is the turn's place in the window."""

    index: int
    turn: Turn
    text: str

    @property
    def speaker(self) -> str:
        return self.turn.speaker[:MAX_SPEAKER]

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.text) + estimate_tokens(self.speaker) + _TURN_OVERHEAD


@dataclass(frozen=True)
class Part:
    """What one call is shown. The model numbers `pieces` from 0, and counts back into `earlier` from -1."""

    pieces: Sequence[Piece]
    earlier: Sequence[Piece]

    def piece(self, number: int) -> Piece | None:
        if not -len(self.earlier) <= number < len(self.pieces):
            return None
        return self.earlier[number] if number < 0 else self.pieces[number]

    def halves(self, budget: Budget) -> list["Part"]:
        """Two smaller parts, or none if this is as small as a part gets."""
        pieces = list(self.pieces)
        if len(pieces) == 1:
            text = pieces[0].text
            if len(text) < 2 * MIN_HALF:
                return []
            cut = _break_before(text, 0, len(text) * 2 // 3)
            pieces = [replace(pieces[0], text=text[:cut]), replace(pieces[0], text=text[cut:])]
        first, second = pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]
        return [Part(first, self.earlier), Part(second, _latest([*self.earlier, *first], budget.earlier))]


def split(window: Window, budget: Budget, max_turns: int) -> list[Part]:
    context = [Piece(index, turn, turn.content) for index, turn in enumerate(window.context, -len(window.context))]
    earlier = _latest(context, budget.earlier)
    parts = []
    for group in _groups(_pieces(window.turns, budget.turns), budget.turns, max_turns):
        parts.append(Part(group, earlier))
        earlier = _latest([*earlier, *group], budget.earlier)
    return parts


def _pieces(turns: Sequence[Turn], tokens: int) -> Iterator[Piece]:
    for index, turn in enumerate(turns):
        text, start = turn.content, 0
        while start < len(text):
            fitting = text[start : start + 3 * tokens].encode("utf-8", "replace")[: 3 * tokens].decode(errors="ignore")
            end = start + len(fitting)
            end = end if end >= len(text) else _break_before(text, start, end)
            if text[start:end].strip():
                yield Piece(index, turn, text[start:end])
            start = end


def _break_before(text: str, start: int, limit: int) -> int:
    """The best place to cut in the second half of a stretch: a line's end, else a sentence's, else a word's."""
    for mark in _BREAKS:
        if (found := text.rfind(mark, (start + limit) // 2, limit)) >= 0:
            return found + len(mark)
    return limit


def _groups(pieces: Iterator[Piece], tokens: int, max_turns: int) -> Iterator[list[Piece]]:
    group: list[Piece] = []
    used = 0
    for piece in pieces:
        if group and (used + piece.tokens > tokens or len(group) == max_turns):
            yield group
            group, used = [], 0
        group.append(piece)
        used += piece.tokens
    if group:
        yield group


def _latest(pieces: list[Piece], tokens: int) -> list[Piece]:
    """The last few pieces that fit. Of one that does not, its end, where a question would stand."""
    kept: list[Piece] = []
    for piece in reversed(pieces[-MAX_EARLIER:]):
        if piece.tokens > tokens:
            if tokens > _TURN_OVERHEAD:
                kept.append(replace(piece, text=piece.text[-tokens:]))
            break
        kept.append(piece)
        tokens -= piece.tokens
    return kept[::-1]
