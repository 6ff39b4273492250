"""Words ahead of a date that pick a part of it, or count from it: "the first week of", "late", "two days before"."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from re import Match, Pattern

from quoth.language.dates import periods
from quoth.language.dates.periods import Period, day, weekday_from
from quoth.language.dates.relative import LENGTH, closing_day, moved
from quoth.language.dates.words import ORDINAL, WEEKDAY, number, weekday_number
from quoth.language.scanning import lazy

_LAST_WORDS = frozenset("of in before after from early mid late".split())
_REACH = 60


def _third(match: Match[str], whole: Period) -> Period | None:
    if whole.grain == "day":
        return None
    word = match["word"]
    index = 0 if word in ("early", "start", "beginning") else 1 if word.startswith("mid") else 2
    if word == "end" and (match["due"] or whole.grain == "week"):
        return day(closing_day(whole))
    days = (whole.last - whole.first).days + 1
    first, last = (whole.first + timedelta(days * third // 3) for third in (index, index + 1))
    name = whole.name if whole.grain == "week" else ("early ", "mid-", "late ")[index] + whole.name
    grain = "month" if whole.grain == "year" else whole.grain
    return Period(first, max(first, last - timedelta(1)), grain, name)


def _nth(match: Match[str], whole: Period) -> Period | None:
    if whole.grain in ("day", "week"):
        return None
    unit, from_end = match["unit"] or "day", match["nth"] in ("last", "final")
    count = 1 if from_end else number(match["nth"])
    name = f"the {match['nth']} {unit} of {whole.name}"
    if unit == "half":
        middle = whole.first + (whole.last - whole.first) / 2
        first, last = (middle + timedelta(1), whole.last) if from_end or count > 1 else (whole.first, middle)
        return Period(first, last, "month", name)
    if unit in ("day", "week"):
        days = 1 if unit == "day" else 7
        first = whole.last - timedelta(days - 1) if from_end else whole.first + timedelta(days * (count - 1))
        part = day(first) if unit == "day" else Period(first, min(first + timedelta(6), whole.last), "week", name)
    else:
        weekday = 5 if unit == "weekend" else weekday_number(unit)
        edge, direction = (whole.last, -1) if from_end else (whole.first, 1)
        first = weekday_from(edge - timedelta(direction), weekday, direction) + timedelta(7 * (count - 1))
        part = periods.weekend(first) if unit == "weekend" else day(first)
    return part if part.first <= whole.last else None


def _counted(match: Match[str], origin: Period) -> Period | None:
    if origin.grain != "day" or (match["side"] == "from" and not match["length"]):
        return None
    direction = -1 if match["side"] == "before" else 1
    if match["weekday"]:
        return day(weekday_from(origin.first, weekday_number(match["weekday"]), direction))
    if match["unit"] == "weekend":
        return periods.weekend(weekday_from(origin.first, 6 if direction < 0 else 5, direction))
    if match["unit"] == "week":
        return periods.between(*sorted(origin.first + timedelta(direction * days) for days in (1, 7)))
    return day(moved(origin.first, match["length"] or "1 day", direction)[0])


def _week_of(match: Match[str], origin: Period) -> Period | None:
    return periods.holding(origin.first, match["unit"]) if origin.grain == "day" else None


_MODIFIERS: list[tuple[Callable[[], Pattern[str]], Callable[[Match[str], Period], Period | None]]] = [
    (
        lazy(
            r"\b(?P<due>(?:by|before|until|till|due) )?(?P<own>(?:the )?"
            r"(?P<word>early|mid|late|(?:start|beginning|middle|end)(?= of))(?: of| in)?[ -])$"
        ),
        _third,
    ),
    (
        lazy(
            rf"\b(?P<own>(?:the )?(?P<nth>{ORDINAL}|last|final)(?: (?P<unit>day|weekend|week|half|{WEEKDAY}) "
            r"(?:of|in)| of) )$"
        ),
        _nth,
    ),
    (
        lazy(
            rf"\b(?P<own>(?:(?P<length>{LENGTH})|the (?:(?P<weekday>{WEEKDAY})|(?P<unit>day|night|weekend|week)))"
            r" (?P<side>before|after|from) )$"
        ),
        _counted,
    ),
    (lazy(r"\b(?P<own>(?:the )?(?P<unit>weekend|week) of )$"), _week_of),
]


def modified(folded: str, start: int, period: Period) -> tuple[int, Period]:
    """The date's start and period, once the words ahead of it are taken in."""
    earliest = max(0, start - _REACH)
    if folded[earliest:start].rstrip(" -").rpartition(" ")[2] not in _LAST_WORDS:
        return start, period
    for pattern, apply in _MODIFIERS:
        if (match := pattern().search(folded, earliest, start)) and (part := apply(match, period)):
            return modified(folded, match.start("own"), replace(part, relative=period.relative))
    return start, period
