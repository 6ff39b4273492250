"""The entries that bear on a query: by their words, their meaning and their dates."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from quoth.language.dates import find_dates
from quoth.language.terms import terms
from quoth.records.extraction import Vector
from quoth.storage.appdata import ItemRow
from quoth.sync.entries import LABELS, Entry

FLOOR = 0.4
LISTED = 0.6
WORDS_WORTH = 0.3  # beside the cosine, for having all of the query's words
UNENCODED_WORTH = 0.8  # the same, where there is no cosine
IN_PERIOD, NAME_WORTH, KEY_WORTH = 0.25, 0.25, 0.6
SHARE_OF_BEST = 0.7
MOST_ALIKE = 3  # of a meeting that recurs, where the query names no days
# These only break ties.
SETTLED, NEAR = 0.05, 0.03
_KEY = re.compile(r"\b[a-z][a-z0-9]*-\d+|#\d+")
_LABEL_TERMS = frozenset(terms(" ".join(LABELS)))

Days = tuple[date, date]


class Match(NamedTuple):
    score: float
    item: ItemRow
    entry: Entry


@dataclass(frozen=True)
class Asked:
    terms: frozenset[str]  # without the words of its dates
    keys: frozenset[str]  # of issues
    periods: list[Days]
    is_question: bool
    vector: "Vector | None"
    now: datetime

    @classmethod
    def of(cls, query: str, vector: "Vector | None", now: datetime) -> "Asked":
        # With nothing to show which way "Friday" points, a calendar is asked about the coming one.
        dates = find_dates(query, now) + find_dates(query, now, "future")
        of_dates = {term for found in dates for term in terms(query[found.start : found.end])}
        return cls(
            terms=frozenset(terms(query)) - of_dates,
            keys=frozenset(_KEY.findall(query.lower())),
            periods=[(found.first, found.last) for found in dates],
            is_question=query.endswith("?"),
            vector=vector,
            now=now,
        )


class _Relevance(NamedTuple):
    score: float
    sure: bool = False  # it has all of the query's words, or falls on the day that is asked about


def matches(items: Sequence[ItemRow], asked: Asked) -> list[Match]:
    """Best first."""
    entries = [Entry.unpacked(item.text) for item in items]
    judged = [_relevance(item, entry, asked) for item, entry in zip(items, entries, strict=True)]
    floor = max(FLOOR, SHARE_OF_BEST * max((each.score for each in judged), default=0))
    passing = [
        Match(max(score, FLOOR) + _standing(entry, asked.now), item, entry)
        for item, entry, (score, sure) in zip(items, entries, judged, strict=True)
        if sure or score >= floor
    ]
    alike: Counter[str] = Counter()
    found = []
    for match in sorted(passing, key=lambda match: (-match.score, match.entry.start)):
        alike[match.entry.gist] += 1
        if alike[match.entry.gist] <= MOST_ALIKE or _is_within(match.entry, asked):
            found.append(match)
    return found


def _relevance(item: ItemRow, entry: Entry, asked: Asked) -> _Relevance:
    of_title = asked.terms.intersection(terms(entry.title))
    of_details = asked.terms.intersection(terms(entry.details))
    names = of_details - _LABEL_TERMS
    of_kind = asked.terms.intersection(terms(f"{entry.kinds(asked.now)} {item.skill}")) | (of_details - names)
    of_status = asked.terms.intersection(terms(entry.status))
    has_key, within = entry.key.lower() in asked.keys, _is_within(entry, asked)
    is_named = bool(of_title or names or has_key)
    # "My tasks" are not someone else's or done with, and "tomorrow's events" are not next week's.
    is_settled = entry.done and not within and not of_status
    if not is_named and (entry.theirs or (asked.periods and not within) or (is_settled and of_kind)):
        return _Relevance(0.0)
    shared = of_title | names | of_kind | of_status
    # A query of nothing but kinds, states and days asks for a list, and their dates put that in order.
    if not is_named and shared == asked.terms and (of_kind or (within and entry.kind != "email")):
        return _Relevance(LISTED, sure=True)
    share = len(shared) / max(len(asked.terms), 1)
    if asked.vector is None or item.vector is None or item.vector.shape != asked.vector.shape:
        score = UNENCODED_WORTH * share
    else:
        score = float(item.vector @ asked.vector) + WORDS_WORTH * share
    score += IN_PERIOD * within + NAME_WORTH * bool(names) + KEY_WORTH * has_key
    return _Relevance(score, (is_named and share == 1) or (within and asked.is_question and entry.kind == "event"))


def _is_within(entry: Entry, asked: Asked) -> bool:
    days = entry.days(asked.now.tzinfo) if asked.periods else None
    return days is not None and any(first <= days[1] and days[0] <= last for first, last in asked.periods)


def _standing(entry: Entry, now: datetime) -> float:
    """The next appointment comes before the last one, and an open task before a finished one."""
    days = entry.days(now.tzinfo)
    if days is None:
        return -SETTLED * entry.done
    is_past = entry.kind == "event" and not entry.repeats and days[1] < now.date()
    return NEAR / (1 + abs((days[0] - now.date()).days) / 7) - SETTLED * (entry.done or is_past)
