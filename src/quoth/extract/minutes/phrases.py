"""The stock phrases of meetings, compiled from grammar/phrases.txt."""

import re

from quoth.extract.minutes.grammar import patterns

_PHRASES = list(patterns("phrases.txt"))
_TAIL = r"(?: (?:then|too|here|though|now|for now|after all|with me|by me|for me|to me))*"
_PAUSE = r"(?: ?[,.!:;…—–]+| -|$| (?=but |and |let's|I |we ))"


def _any(section: str) -> str:
    return "(?:" + ("|".join(phrase for heading, phrase in _PHRASES if heading == section) or "(?!)") + ")"


def _opener(section: str) -> re.Pattern[str]:
    """A phrase that stands by itself at the start of a line."""
    return re.compile(rf"(?:{_any(section)}{_TAIL}{_PAUSE}|{_any(f'{section} bare')}(?![\w'?-])[,.!]*) *", re.I)


def _anywhere(section: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_any(section)}(?!\w)", re.I)


AGREE = _opener("agree")
YES = _opener("yes")
NOD = _opener("nod")
NO = _opener("no")
ASIDE = _opener("aside")
SECOND_THOUGHT = _opener("second_thought")
RECAP = _opener("recap")

CHANGE = _anywhere("change")
OBJECTION = _anywhere("objection")
RETRACTION = _anywhere("retraction")
PARKING = _anywhere("parking")
IGNORANCE = _anywhere("ignorance")
LESSON = _anywhere("lesson")
HOUSEKEEPING = _anywhere("housekeeping")
HEDGE = _anywhere("hedge")

POLL = re.compile(_any("poll") + r"(?: (?:with|to|on|for) (?:that|this|it|you|everyone))?(?: then)?\?+$", re.I)
