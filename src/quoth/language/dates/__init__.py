"""Finding dates in English text, and resolving them against the time at which it was said."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Literal

from quoth.language.dates import named, relative
from quoth.language.dates.modifiers import modified
from quoth.language.dates.periods import Grain, Period
from quoth.language.dates.scene import Scene
from quoth.language.dates.words import MONTH, SEASON, UNIT, WEEKDAY
from quoth.language.scanning import fold, lazy

__all__ = ["DateMention", "find_dates", "mentions_time"]

_RULES = (*named.RULES, *relative.RULES)
_SIGNS = lazy(
    rf"(?<![a-z])(?:(?P<month>{MONTH})|(?P<weekday>{WEEKDAY})|(?P<season>{SEASON})|(?P<quarter>q[1-4]|quarter)"
    rf"|(?P<nearby>yesterday|today|toni(?:ght|te)|tomm?orr?ow|tmrw?|morning|afternoon|evening|night)"
    rf"|(?P<unit>{UNIT}s?|eo[dwmqy]|cob|close of)|(?P<digits>\d{{4}}|\d[/.-]\d)"
    r"|(?P<holiday>christmas|xmas|boxing|new(?= year)|valentine'?s|halloween|easter|thanksgiving"
    r"|(?:good|black)(?= fri))"
    r"|(?P<ordinal>\d ?(?:st|nd|rd|th)|the(?= (?:twenty.|thirty.)?(?:first|second|third|[a-z]{3,8}th)\b)))"
    r"(?:(?![a-z])|(?<=\d))"
)
_ALSO = {"quarter": "unit", "nearby": "unit"}  # "next quarter", "the other night"
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)
_RANGE = lazy(r" ?(?:-|–|to|and|until|till|through) ?")
_HABIT = lazy(r"\b(?:every|each)(?: other| single)?(?: [a-z]{3,9}(?:,| and| or))* $")
_TIME = lazy(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|lately|the other day|weekend"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|january|february|april|june|july|august|september|october|november|december|(?:19|20)\d\d|eo[dwm]"
    rf"|(?:last|next|this|past|coming|end of(?: the)?) (?:{UNIT}|{SEASON}|morning|afternoon|evening|night|{WEEKDAY})"
    rf"|(?:in|since|last|next|of|until|\d(?:st|nd|rd|th)?) {MONTH}|{MONTH} \d\d?(?:st|nd|rd|th)?"
    r"|the \d\d?(?:st|nd|rd|th)"
    rf"|(?:in|for) (?:\w+ ){{1,3}}{UNIT}s?|\d\d?/\d\d?/\d\d)\b"
)


@dataclass(frozen=True)
class DateMention:
    """A date in a text. `first` and `last` are both included, and `phrase` says the same in words that stand alone.

    `start:end` leaves out a preposition ahead of the date; `name` is `phrase` without its own.
    """

    start: int
    end: int
    first: date
    last: date
    grain: Grain
    relative: bool
    phrase: str
    name: str


def find_dates(text: str, at: datetime | None, prefer: Literal["past", "future"] | None = None) -> list[DateMention]:
    """The dates in a text, in order. Without `at`, only those that need no clock.

    `prefer` says which way "Friday" or "in May" points. Without it, the tense of the sentence does.
    """
    scene = Scene(text, fold(text), at.date() if at else None, prefer)
    mentions: list[DateMention] = []
    # From the end, since a date can take in the one before it: "the Friday before 15 July".
    for start, end, period in reversed(_longest(list(_candidates(scene)))):
        if mentions and end > mentions[-1].start:
            continue
        with suppress(ValueError, OverflowError):
            start, period = modified(scene.folded, start, period)
        if mentions and period.relative and _RANGE().fullmatch(scene.folded, end, mentions[-1].start):
            period = _leading_up_to(mentions[-1], scene.text[start:end]) or period
        if not _HABIT().search(scene.folded, max(0, start - 50), start):
            phrase = f"{period.preposition} {period.name}"
            mentions.append(
                DateMention(start, end, period.first, period.last, period.grain, period.relative, phrase, period.name)
            )
    return mentions[::-1]


def mentions_time(text: str) -> bool:
    """Whether the text seems to say when: true wherever `find_dates` finds one, and for "recently" too."""
    return bool(_TIME().search(fold(text)) or find_dates(text, _ANY_DAY))


def _candidates(scene: Scene) -> Iterator[tuple[int, int, Period | None]]:
    """Each rule's matches. One that is a date in form but cannot be resolved ("30 February 2026") has no period."""
    signs = {sign.lastgroup or "" for sign in _SIGNS().finditer(scene.folded)}
    signs |= {_ALSO[sign] for sign in signs if sign in _ALSO}
    for rule in _RULES:
        for match in rule.pattern().finditer(scene.folded) if rule.needs in signs else ():
            try:
                if period := rule.resolve(match, scene):
                    yield *match.span(), period
            except (ValueError, OverflowError):
                yield match.start(), match.end(), None


def _longest(candidates: list[tuple[int, int, Period | None]]) -> list[tuple[int, int, Period]]:
    """Of candidates that overlap, the longest."""
    kept: list[tuple[int, int, Period | None]] = []
    for start, end, period in sorted(candidates, key=lambda candidate: candidate[:2]):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end, period))
        elif end - start > kept[-1][1] - kept[-1][0]:
            kept[-1] = (start, end, period)
    return [(start, end, period) for start, end, period in kept if period]


def _leading_up_to(close: DateMention, opening: str) -> Period | None:
    """In "from March to June 2024", the close of the range says which March."""
    if close.relative:
        return None
    text = f"since {opening}"
    found = _longest(list(_candidates(Scene(text, fold(text), close.first, "past"))))
    return found[0][2].fixed() if found and re.search(MONTH, fold(opening)) else None
