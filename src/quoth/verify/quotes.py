"""Finding a quote in its turn."""

import re
import unicodedata
from array import array
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from quoth.language import words
from quoth.records.clean import BLANK
from quoth.records.extraction import Turn

MAX_OCCURRENCES = 64
REACH = 240  # how far from a quote its sentence is looked for

_MARKS = frozenset("'\"`´‘’‚‛“”„‟«»‹›「」『』\u200b\u200c\u200d\u00ad")
_DASHES = frozenset("‐‑‒–—−")
_SPACED_LETTER = re.compile(f"[^\\W_{words.UNSPACED}]").match
_SENTENCE_END = re.compile(r"[.!?]+[\"'”’)]*\s|[\n。！？]")
_CLAUSE_MARKS = ".,;:!?\n-—–()。，、！？"


class Source:
    """A turn, with what the checks derive from it worked out once and only on demand."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.text = turn.content

    @cached_property
    def words(self) -> list[str]:
        return words.split(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return words.stems(self.words)

    @cached_property
    def _folded(self) -> tuple[str, "array[int]"]:
        pieces = [_fold(character) for character in self.text]
        return "".join(pieces), array("I", (index for index, piece in enumerate(pieces) for _ in piece))

    @cached_property
    def _borrowed(self) -> list[tuple[int, int]]:
        return [(sentence.start, sentence.end) for sentence in self.turn.sentences if not sentence.own]

    def find(self, quote: str) -> tuple[int, int] | None:
        """Where these words stand, whole, allowing for case, spacing and quote marks. The speaker's own come first."""
        quote = quote.strip()
        if not quote or BLANK in quote:
            return None
        return self._best(self._exact(quote)) or self._best(self._loose(quote))

    def is_borrowed(self, start: int, end: int) -> bool:
        """Whether most of a span is code, or pasted or quoted text."""
        return 2 * sum(max(0, min(end, to) - max(start, since)) for since, to in self._borrowed) > end - start

    def is_trivial(self, start: int, end: int) -> bool:
        """A quote of small words alone shows nothing, unless it is a whole answer, as "No" can be."""
        found = words.split(self.text[start:end])
        if not found:
            return True
        if len(found) > 2 or any(len(stem) > 1 or not stem.isascii() for stem in words.stems(found)):
            return False
        before, after = self.text[max(0, start - 4) : start].rstrip(" "), self.text[end - 1 : end + 4].replace(" ", "")
        return before[-1:] not in _CLAUSE_MARKS or not (after[0] in _CLAUSE_MARKS or after[1:2] in _CLAUSE_MARKS)

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        """A span widened to whole sentences."""
        first = max(0, start - REACH)
        for stop in _SENTENCE_END.finditer(self.text, first, start):
            first = stop.end()
        last = _SENTENCE_END.search(self.text, end - 1, end + REACH)
        return first, max(end, last.end()) if last else min(len(self.text), end + REACH)

    def _best(self, spans: Iterator[tuple[int, int]]) -> tuple[int, int] | None:
        fallback = None
        for start, end in islice(spans, MAX_OCCURRENCES):
            if self._cuts_word(start) or self._cuts_word(end):
                continue
            if not self.is_borrowed(start, end):
                return start, end
            fallback = fallback or (start, end)
        return fallback

    def _cuts_word(self, offset: int) -> bool:
        return offset > 0 and bool(_SPACED_LETTER(self.text, offset - 1) and _SPACED_LETTER(self.text, offset))

    def _exact(self, quote: str) -> Iterator[tuple[int, int]]:
        return ((start, start + len(quote)) for start in _occurrences(self.text, quote))

    def _loose(self, quote: str) -> Iterator[tuple[int, int]]:
        text, offsets = self._folded
        whole = "".join(map(_fold, quote))
        for wanted in dict.fromkeys((whole, whole.strip(".,;:!。！，"))):  # models like to end a quote with a stop
            for start in _occurrences(text, wanted) if wanted else ():
                yield offsets[start], offsets[start + len(wanted) - 1] + 1


def _occurrences(text: str, part: str) -> Iterator[int]:
    start = text.find(part)
    while start >= 0:
        yield start
        start = text.find(part, start + len(part))


def _fold(character: str) -> str:
    if character.isspace() or character in _MARKS:
        return ""
    return "-" if character in _DASHES else unicodedata.normalize("NFKD", character).casefold()
