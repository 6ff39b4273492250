"""A sentence as phrases: runs of telling words, each with whom it is said of.

This is grammar and no more. "I work at Fenn" by Ana, "you work at Fenn" to Ana and "Ana works at Fenn" give one key.
"My brother works at Fenn" gives another, and so does "I work at Fenn" by Ben.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from quoth.language import lexicon
from quoth.language.terms import STOP_WORDS, terms
from quoth.language.words import ENGLISH, UNSPACED, WORD, plain

Span = tuple[int, int]
Key = tuple[str, tuple[str, ...]]  # whom it is said of, and the telling words in alphabetical order

LONGEST = 40  # telling words in a phrase
REPEATS = 4  # of words within it, which its key holds only once
LONGEST_OPEN = 8  # in one that stops before its clause does
NOBODY = ""  # for what holds whoever says it: "The test command is make check"
SOMEONE = "?"  # an "I" or a "you" that cannot be placed

FIRST_PERSON = frozenset({"i", "im", "ive", "my", "we", "our"})
SECOND_PERSON = frozenset({"you", "your", "youre", "u", "ur"})
_PERSONS = FIRST_PERSON | SECOND_PERSON | {"he", "she", "they", "his", "her", "their"}
_PREPOSITIONS = frozenset("about at by for from in into of on to with".split())
_CONJUNCTIONS = frozenset({"and", "but", "because"})
_TOKEN = re.compile(rf"\d{{1,3}}(?:,\d{{3}})+(?!\d)|[{UNSPACED}]|{WORD.pattern}")
_PAUSE = re.compile(r"[,;:()–—，、█\n]| - ")
_OPENS_QUOTATION = re.compile(r"""(?:^|\s)[>"“'‘«]\s*$""")


class Word(NamedTuple):
    start: int
    end: int
    plain: str
    term: str  # empty for a small word
    clause: int


class Voices(NamedTuple):
    """Whom "I" and "you" stand for."""

    speaker: str = SOMEONE
    addressee: str = SOMEONE


class Phrase(NamedTuple):
    key: Key
    span: Span
    ends_clause: bool


def by_id(speaker_id: str) -> str:
    return f"id:{speaker_id}"


def by_name(term: str) -> str:
    return f"name:{term}"


def words_in(text: str, span: Span | None = None) -> list[Word]:
    position, end = span or (0, len(text))
    words, clause = [], 0
    for token in _TOKEN.finditer(text, position, end):
        bare, term = _read(token[0])
        clause += bare in _CONJUNCTIONS or bool(_PAUSE.search(text, position, token.start()))
        words.append(Word(*token.span(), bare, term, clause))
        position = token.end()
    return words


@lru_cache(maxsize=50_000)
def _read(token: str) -> tuple[str, str]:
    bare = plain(token.replace(",", ""))
    term = "".join(terms(bare))
    is_small = bare in ENGLISH or term in STOP_WORDS or bare in lexicon.group("informal") or not terms(token)
    return bare, "" if is_small else term


def terms_in(text: str, span: Span | None = None) -> set[str]:
    return {word.term for word in words_in(text, span) if word.term}


def telling(words: Sequence[Word], chosen: Sequence[int]) -> tuple[str, ...]:
    """The terms of the words at these places. One term alone keeps its preposition: "from Oslo" is not "in Oslo"."""
    found = {words[at].term for at in chosen}
    if len(chosen) == 1:
        found.update(word.plain for word in _leading(words, chosen[0]) if word.plain in _PREPOSITIONS)
    return tuple(sorted(found))


def phrases_in(text: str, words: Sequence[Word], voices: Voices, most_terms: int) -> Iterator[Phrase]:
    """`words` are those of one sentence. `most_terms` is the length of the longest key that is looked for."""
    places = [at for at, word in enumerate(words) if word.term]
    for n, first in enumerate(places):
        for count in range(1, min(LONGEST, most_terms + REPEATS, len(places) - n) + 1):
            chosen = places[n : n + count]
            last = chosen[-1]
            following = words[places[n + count]] if n + count < len(places) else None
            ends_clause = following is None or following.clause != words[last].clause
            # "tea" does not stand in "tea towels".
            if not ends_clause and (following is words[last + 1] or count > LONGEST_OPEN):
                continue
            said = telling(words, chosen)
            yield Phrase((NOBODY, said), (words[first].start, words[last].end), ends_clause)
            subject = _subject(words, first, last, ends_clause)
            span = (min(words[first], subject or words[first]).start, max(words[last], subject or words[last]).end)
            for who in _meant_by(subject, text, words, voices):
                yield Phrase((who, said), span, ends_clause)


def _leading(words: Sequence[Word], at: int) -> Iterator[Word]:
    """The words before this one in its clause, nearest first, as far as a pronoun or a telling word."""
    for before in range(at - 1, -1, -1):
        word = words[before]
        if word.clause != words[at].clause:
            return
        yield word
        if word.term or word.plain in _PERSONS:
            return


def _subject(words: Sequence[Word], first: int, last: int, ends_clause: bool) -> Word | None:
    for word in _leading(words, first):
        if word.term or word.plain in _PERSONS:
            return word
    # It opens its clause, so the subject may follow: "Fenn is where I work".
    for at in range(first, len(words) if ends_clause else last):
        if words[at].clause > words[last].clause:
            break
        if words[at].plain in _PERSONS:
            return words[at]
    return None


def _meant_by(subject: Word | None, text: str, words: Sequence[Word], voices: Voices) -> list[str]:
    if subject is None:
        return [voices.speaker]  # "Love hiking!"
    if subject.term:
        return [by_name(subject.term)]
    if subject.plain in SECOND_PERSON:
        return [voices.addressee]
    if subject.plain not in FIRST_PERSON:
        return []
    if not _OPENS_QUOTATION.search(text[max(0, subject.start - 4) : subject.start]):
        return [voices.speaker]
    # In a quotation, "I" is whoever is quoted.
    before = [word for word in words if word.start < subject.start]
    quoted = [by_name(word.term) for word in before if word.term]
    quoted += [voices.addressee for word in before if word.plain in SECOND_PERSON]
    return quoted or [SOMEONE]


def widened(sentence: Span, words: Sequence[Word], span: Span) -> Span:
    """The span, reaching to each end of its sentence where only small words stand in between."""
    start, end = span
    if not any(word.term for word in words if word.end <= start):
        start = sentence[0]
    if not any(word.term for word in words if word.start >= end):
        end = sentence[1]
    return start, end
