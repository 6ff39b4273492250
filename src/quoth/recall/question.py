"""Reading a query: whom it names, which days it is about, what kind of answer it wants, and what is left to match."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import NamedTuple

from quoth.language.dates import find_dates, mentions_time
from quoth.language.sentences import sentence_spans
from quoth.language.terms import terms
from quoth.recall import traits
from quoth.recall.attributes import attributes_asked
from quoth.recall.request import Query
from quoth.recall.speakers import Speakers
from quoth.records.clean import clean
from quoth.records.times import EPOCH

MAX_CHARACTERS = 4000  # of a longer query, the two ends are read: that is where people put what they ask
GIST = 250  # characters from each end that are encoded
LONGEST_TOPIC = 3  # words
MAX_PERIODS = 3

# Words of asking, which say nothing of what is asked about.
_FRAME = frozenset(
    terms(
        """tell say mention talk discuss chat happen know remember recall remind please kind type sort many thing
        anything something everything likely going get stuff"""
    )
)
_WANTS = {
    traits.TIME: re.compile(
        r"(?:^|[.,?] )\W{0,3}when\b|\bhow long\b|\bsince when\b|\b(?:what|which) (?:year|month|week|day|date|time)\b",
        re.I,
    ),
    traits.NUMBER: re.compile(r"\bhow (?:many|much|long|old|often|far)\b", re.I),
    traits.NAME: re.compile(r"^\W{0,3}(?:\w{1,5} )?(?:which|where|who)\b|\b(?:names?|called)\b", re.I),
}
_PERSONAL = re.compile(r"\b(?:my|your?|we|our|they|their)\b|(?<!how do )(?<!how can )\bi\b", re.I)
_OF_ASKER = re.compile(r"\b(?:i|me|my)\b", re.I)
_OF_ASSISTANT = re.compile(r"\b(?:did|have|had) you\b|(?<!can )(?<!ould )(?<!do )(?<!ill )\byour?\b", re.I)
_THIRD_PERSON = re.compile(r"\b(?:(her|his)|she|he|him)\b", re.I)
_YEAR = re.compile(r"\d{4}")


class Period(NamedTuple):
    """Days since 1970, inclusive. One given without a year, as "in June" is, comes round every year."""

    first: int
    last: int
    yearly: bool


@dataclass(frozen=True)
class Question:
    text: str  # what is encoded
    terms: list[str]
    attributes: dict[str, float]
    has_topic: bool  # beside names and dates
    speakers: list[list[int]]  # for each name in turn, the speakers who bear it
    name_terms: list[str]
    periods: list[Period]
    wants: int  # the traits that an answer would have
    general: bool  # a whole question that is about nobody, as those of general knowledge are
    of_asker: bool
    of_assistant: bool
    today: int
    is_prompt: bool


def read_question(query: Query, speakers: Speakers) -> Question:
    asked = shortened(query.text)
    now = query.now or query.as_of or datetime.now(UTC)
    namings = list(speakers.named_in(asked))
    # People speak of themselves without their names, so the query is put to them directly.
    text = _replaced(asked, [(one.start, one.end, "your" if one.possessive else "you") for one in namings])
    text = _THIRD_PERSON.sub(lambda word: "your" if word[1] else "you", text)
    dates = find_dates(text, now)[:MAX_PERIODS] if mentions_time(text) else []
    spoken = [text[found.start : found.end] for found in dates]
    undated = _replaced(text, [(found.start, found.end, "") for found in dates])
    topic = _telling(undated)
    return Question(
        text=_gist(undated if topic else text),
        terms=topic or _telling(text),
        attributes=attributes_asked(topic),
        has_topic=bool(topic),
        speakers=[naming.speakers for naming in namings] or speakers.nearly_named_in(asked),
        name_terms=terms(" ".join(asked[naming.start : naming.end] for naming in namings)),
        periods=[
            Period(_day(found.first), _day(found.last), _is_yearly(words))
            for found, words in zip(dates, spoken, strict=True)
        ],
        wants=sum(trait for trait, cue in _WANTS.items() if cue.search(asked)),
        general=len(text.split()) > LONGEST_TOPIC and not _PERSONAL.search(text),
        of_asker=bool(_OF_ASKER.search(asked)),
        of_assistant=bool(_OF_ASSISTANT.search(asked)),
        today=_day(now.date()),
        is_prompt=query.is_prompt,
    )


def shortened(text: str) -> str:
    half = MAX_CHARACTERS // 2
    return clean(text if len(text) <= MAX_CHARACTERS else f"{text[:half]} {text[-half:]}").strip()


def _gist(text: str) -> str:
    """The encoder reads only so far, so of a long query it gets the first and the last sentences."""
    if len(text) <= 2 * GIST:
        return text
    spans = sentence_spans(text) or [(0, 0)]
    head = max((end for _, end in spans[:2] if end <= GIST), default=0)
    tail = min((start for start, _ in spans[-2:] if start >= len(text) - GIST), default=len(text))
    return f"{text[:head]} {text[tail:]}".strip() or f"{text[:GIST]} {text[-GIST:]}"


def _telling(text: str) -> list[str]:
    return [term for term in dict.fromkeys(terms(text)) if term not in _FRAME]


def _replaced(text: str, edits: list[tuple[int, int, str]]) -> str:
    for start, end, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement + text[end:]
    return text


def _is_yearly(words: str) -> bool:
    said = set(re.findall("[a-z]+", words.lower()))
    return not _YEAR.search(words) and not said.isdisjoint(traits.MONTHS) and said.isdisjoint(("last", "next", "this"))


def _day(day: date) -> int:
    return (day - EPOCH.date()).days
