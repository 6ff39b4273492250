"""Whether a conversation bears out what a statement says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from quoth.language import negation, numbers, words
from quoth.records.extraction import Span, Window
from quoth.verify import names, times
from quoth.verify.quotes import REACH, Source

MIN_SHARE = 0.25  # of a statement's words of substance, the share that the window must have

_HAS_DIGIT = re.compile(r"\d").search
_NUMERALS = re.compile(r"\d++(?:[.,]\d++)*+(?: ?(?:k|m|bn|thousand|million|billion)\b)?", re.IGNORECASE).findall


class Conversation:
    """A window's turns by index, with the context at negative indexes."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.sources = dict(enumerate(map(Source, [*window.context, *window.turns]), -len(window.context)))

    @cached_property
    def speakers(self) -> set[str]:
        return {source.turn.speaker for source in self.sources.values()}

    @cached_property
    def speaker_words(self) -> set[str]:
        return set(words.split(" ".join(self.speakers)))

    @cached_property
    def speaker_stems(self) -> set[str]:
        return words.stems(list(self.speaker_words))

    @cached_property
    def speaker_pattern(self) -> re.Pattern[str]:
        longest_first = sorted(filter(None, self.speakers), key=len, reverse=True)
        either = "|".join(map(re.escape, longest_first)) or "(?!)"
        return re.compile(rf"(?<![a-zA-Z])({either})(?![a-zA-Z0-9])(['’]s\b)?")

    def without_speakers(self, text: str) -> str:
        """Pronouns for speakers' names, whose digits ("Speaker 2") and words ("No One") claim nothing."""
        return self.speaker_pattern.sub(lambda name: "her" if name[2] else "me", text)

    @cached_property
    def vocabulary(self) -> set[str]:
        return self.speaker_words.union(*(source.words for source in self.sources.values()))

    @cached_property
    def stems(self) -> set[str]:
        return set().union(*(source.stems for source in self.sources.values()))

    @cached_property
    def numbers(self) -> set[float]:
        return set().union(*(numbers.stated(source.text) for source in self.sources.values()))


@dataclass
class Grounds:
    """A quote in its place: its sentence, what it leans on, and the conversation around it."""

    conversation: Conversation
    span: Span
    support: Sequence[Span]

    def __post_init__(self) -> None:
        self.source = self.conversation.sources[self.span.turn_index]
        self._first, self._last = self.source.sentence(self.span.start, self.span.end)
        self.sentence = self.source.text[self._first : self._last]
        self._words = words.split(self.sentence)

    def bear_out(self, statement: str) -> bool:
        statement = self.conversation.without_speakers(statement)
        written = words.split(statement)
        return (
            (self._is_related(statement, written) or self._is_related_without_dates(statement))
            and self.give_details(statement, written)
            and not (_may_count(statement, written) and numbers.miscounts(written, self._words))
            and not negation.contradicts(statement, self.sentence, self._leaned_on)
        )

    def give_details(self, text: str, written: list[str]) -> bool:
        """Whether each name and number in a text was said, or is part of a date that follows from what was said."""
        if set(written).difference(self._words) <= words.SMALL and not _HAS_DIGIT(text):
            return True
        if self._give_names(text) and self._give_numbers(text, written):
            return True
        rest = self._undated(text)
        return rest != text and self._give_names(rest) and self._give_numbers(rest, words.split(rest))

    def _undated(self, text: str) -> str:
        texts = [(self._nearby[: times.MAX_TEXT], self.source.turn.at)]
        texts += [(self._text(span), self.conversation.sources[span.turn_index].turn.at) for span in self.support]
        return times.without_resolved_dates(text, texts)

    def _is_related_without_dates(self, statement: str) -> bool:
        """A date that was resolved from "tomorrow" is three words that nobody said."""
        rest = self._undated(statement)
        return rest != statement and self._is_related(rest, words.split(rest))

    @cached_property
    def _leaned_on(self) -> str:
        """The cited support, else the question that the turn answers."""
        if self.support:
            return "\n".join(map(self._text, self.support))
        before = self.conversation.sources.get(self.span.turn_index - 1)
        if before is None or self.span.start > REACH:
            return ""
        mark = max(before.text.rfind("?"), before.text.rfind("？"))
        return before.text[before.sentence(mark, mark + 1)[0] : mark + 1] if mark >= 0 else ""

    @cached_property
    def _nearby(self) -> str:
        return f"{self._leaned_on}\n{self.source.text[max(0, self._first - REACH) : self._last + REACH]}"

    def _text(self, span: Span) -> str:
        return self.conversation.sources[span.turn_index].text[span.start : span.end]

    def _is_related(self, statement: str, written: list[str]) -> bool:
        wanted = words.stems(written) - self.conversation.speaker_stems
        wanted = wanted - words.FRAMING or wanted
        shared = wanted.intersection(map(words.stem, self._words))
        if 2 * len(shared) >= len(wanted):
            return True
        if shared or self._is_restated(statement, wanted):
            return len(wanted & self.conversation.stems) >= MIN_SHARE * min(len(wanted), 12) or len(wanted) <= 4
        # A translation shares no words. Its names, numbers and negation are still checked.
        return words.leaning(statement) > 0 > words.leaning(self.sentence)

    def _is_restated(self, statement: str, wanted: set[str]) -> bool:
        """With no word of the quote, a statement may rest on a question, on "it", on a number or on a date."""
        if wanted & words.stems(words.split(self._leaned_on)):
            return True
        if not words.is_english(self.sentence) and any(words.share_root(a, b) for a in wanted for b in self._words):
            return True
        if not words.stems(self._words) - words.FRAMING:
            return bool(wanted & self.conversation.stems)
        given = numbers.stated(self.sentence) - {1}
        known = set(self._words)
        return any(ways & given for ways in numbers.claimed(statement)) or any(
            names.is_variant(name, statement, known) and words.stem(words.plain(name)) in wanted
            for name in names.strangers(statement, known)
        )

    def _give_names(self, text: str) -> bool:
        if not names.strangers(text, self.conversation.speaker_words.union(self._words)):
            return True
        known = self.conversation.vocabulary
        return all(names.is_variant(name, text, known) for name in names.strangers(text, known))

    def _give_numbers(self, text: str, written: list[str]) -> bool:
        in_words = numbers.COUNTING_WORDS.intersection(written)
        if not in_words and set(_NUMERALS(text)).issubset(_NUMERALS(self.sentence)):
            return True
        claimed = numbers.claimed(text)
        here = numbers.stated(self.sentence)
        if all(ways & here for ways in claimed):
            return True
        # A number from further off may be added to the quote's own, but may not take the place of one.
        keeps_own = all(any(own & ways for ways in claimed) for own in numbers.claimed(self._text(self.span)))
        given = self.conversation.numbers if keeps_own else here | numbers.stated(self._leaned_on)
        return all(ways & given for ways in claimed)


def _may_count(text: str, written: list[str]) -> bool:
    return bool(_HAS_DIGIT(text)) or not numbers.COUNTING_WORDS.isdisjoint(written)
