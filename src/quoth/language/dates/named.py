"""Dates that name their place in the calendar: "9 March", "2026-03-09", "in May", "summer 2022", "Christmas"."""

from collections.abc import Callable
from datetime import date, timedelta
from re import Match

from quoth.language.dates import periods
from quoth.language.dates.periods import Period, day, weekday_from
from quoth.language.dates.scene import Rules, Scene, possible
from quoth.language.dates.words import (
    DAY,
    MONTH,
    NEAR,
    OF_YEAR,
    ORDINAL,
    SEASON,
    WEEKDAY,
    YEAR,
    month_number,
    number,
    weekday_number,
)

RULES = Rules()

_ON_WEEKDAY = rf"(?:(?:{NEAR} )?(?P<weekday>{WEEKDAY})\.?,? )?"
_TO = r" ?(?:-|–|to|through|until|till|and) ?"
_DAY_CUES = "on|by|until|till|since|from|before|after|due|for|of|is|was|to|between|deadline|dated?|starting"
_PERIOD_CUES = (
    "in|since|until|till|during|through(?:out)?|early|mid|late|(?:end|start|beginning|middle|half|weeks?|weekend"
    "|day) of"
)
_COUNTED = (
    r" ?(?:%|[ap]m\b|(?:people|times|days|weeks|months|years|hours|minutes|miles|km|users|rows|lines|bytes|words|steps"
    r"|pieces|items|tokens|ms|px|dollars|euros|pounds|cases|copies|seconds)\b)"
)


@RULES.add(
    "digits",
    rf"{_ON_WEEKDAY}(?P<year>{YEAR})(?P<mark>[-/.])(?P<month>[01]?\d|{MONTH})(?P=mark)(?P<day>[0-3]?\d)"
    rf"(?:t[\d:.]{{5,15}}(?:z|[+-][\d:]{{2,5}})?)?",
)
def _year_first(match: Match[str], scene: Scene) -> Period | None:
    month = int(match["month"]) if match["month"].isdigit() else month_number(match["month"])
    return (
        None if scene.follows(match, "version|v") else day(date(int(match["year"]), month, int(match["day"]))).fixed()
    )


@RULES.add("digits", rf"{_ON_WEEKDAY}(?P<a>[0-3]?\d)(?P<mark>[-/.])(?P<b>[0-3]?\d)(?:(?P=mark)(?P<year>{YEAR}|\d\d))?")
def _in_figures(match: Match[str], scene: Scene) -> Period | None:
    """With slashes or dashes the month comes first, unless it cannot. With dots the day does."""
    cued = match["weekday"] or scene.follows(match, "on|by|until|till|since|due|before|after|deadline(?: is)?")
    if not match["year"] and (match["mark"] != "/" or not cued or scene.precedes(match, rf" of\b| an? |{_COUNTED}")):
        return None
    if len(match["year"] or "") == 2 and match["mark"] != "/" and not (cued and len(match[0]) >= 8):
        return None  # a version number
    month, of_month = int(match["a"]), int(match["b"])
    if month > 12 or (match["mark"] == "." and of_month <= 12):
        month, of_month = of_month, month
    if match[0] == "24/7" or scene.follows(match, "version|v"):
        return None
    return scene.yearly(match, lambda year: day(date(year, month, of_month)))


@RULES.add(
    "month",
    rf"{_ON_WEEKDAY}(?P<month>{MONTH})(?:\.? ?|[-/])(?:the )?(?P<day>{DAY})(?:{_TO}(?P<until>{DAY}))?{OF_YEAR}?",
)
@RULES.add(
    "month",
    rf"{_ON_WEEKDAY}(?:the )?(?P<day>{DAY})(?:{_TO}(?:the )?(?P<until>{DAY}))?(?: day)?(?: of | ?|[-/.])"
    rf"(?:(?P<near>last|this|next) )?(?P<month>{MONTH})(?:\.?{OF_YEAR})?",
)
def _day_of_month(match: Match[str], scene: Scene) -> Period | None:
    sure = match["year"] or match["weekday"]
    if not sure and (scene.precedes(match, _COUNTED) or not _is_day_and_month(match, scene)):
        return None
    month, first = month_number(match["month"]), number(match["day"])
    last = max(first, number(match["until"] or match["day"]))
    return scene.yearly(match, lambda year: periods.between(date(year, month, first), date(year, month, last)))


def _is_day_and_month(match: Match[str], scene: Scene) -> bool:
    """Not "the second may fail", "we march 20 abreast" or "one June evening"."""
    cued = scene.follows(match, _DAY_CUES)
    if match["day"][0].isalpha() and " of " not in match[0]:
        month_first = match.start("month") < match.start("day")
        if not (month_first and scene.is_capitalised(match, "month")) and not (
            cued and not scene.precedes(match, r" \w")
        ):
            return False
    if match["month"] not in ("may", "march", "mar") or scene.is_capitalised(match, "month") or " of " in match[0]:
        return True
    return (cued or not match["day"].isdigit()) and not scene.precedes(match, r" (?:be|not|have|well|need|also)\b")


@RULES.add("month", rf"(?:(?P<near>{NEAR}) )?(?P<month>{MONTH})(?:\.?{OF_YEAR})?")
def _month(match: Match[str], scene: Scene) -> Period | None:
    name, capital = match["month"], scene.is_capitalised(match, "month")
    if not match["year"] and not match["year_step"]:
        also_a_word = name in ("may", "march", "mar", "august")
        also_a_name = name in ("jan", "april", "may", "june", "august")
        if scene.precedes(match, r"'s|-\w") or (
            scene.text[match.end() : match.end() + 3][1:].istitle()
            and also_a_name
            and not match["near"]
            and not scene.follows(match, "in")
        ):
            return None
        if match["near"]:
            known = capital or not also_a_word or not scene.precedes(match, r" (?!i\b|we\b|and\b|for\b|with\b|to\b)\w")
        elif scene.follows(match, _PERIOD_CUES):
            known = capital or not also_a_word or not scene.precedes(match, r" (?:be|not|have)\b")
        elif also_a_name:
            known = capital and scene.follows(match, "by|before|after|around|(?:planned|scheduled|booked|set) for")
        else:
            known = (capital or len(name) > 5) and scene.follows(match, "by|before|after|around|for|from|to|of|is|was")
        if not known:
            return None
    return scene.yearly(match, lambda year: periods.month(date(year, month_number(name), 1)))


@RULES.add("ordinal", rf"(?:(?:{NEAR} )?(?P<weekday>{WEEKDAY}),? (?:the )?|the )(?P<day>{ORDINAL})")
def _day_alone(match: Match[str], scene: Scene) -> Period | None:
    """In "on the 3rd", but not in "on the 3rd floor"."""
    ends = (
        r"\s*(?:$|[^\w\s-])| (?:at|and|or|but|so|to|for|in|if|i|we|with|when|then|as|because|after|from|of the month)\b"
    )
    cues = "on|by|until|till|since|due|before|after" + ("|from|for|is|it's" if match["day"][0].isdigit() else "")
    if not scene.precedes(match, ends) or not (match["weekday"] or scene.follows(match, cues)):
        return None
    if match["day"] in ("first", "second", "third") and not (
        match["weekday"] or scene.follows(match, "(?:due|is) on|by")
    ):
        return None
    start = scene.today.replace(day=1)
    options = list(
        possible(lambda n: day(periods.shifted(start, n, "month").replace(day=number(match["day"]))), range(-12, 13))
    )
    if match["weekday"]:
        options = [option for option in options if option.first.weekday() == weekday_number(match["weekday"])]
    return scene.choose(match, options)


@RULES.add("digits", rf"(?:the year )?(?P<year>{YEAR})")
def _year(match: Match[str], scene: Scene) -> Period | None:
    cued = scene.follows(match, rf"{_PERIOD_CUES}|by|before|after|around|from|class of|(?:rest|all|quarter|month) of")
    if not (cued or match[0][0] == "t") or scene.precedes(match, rf"{_COUNTED}|,\d|-\d") or int(match["year"]) < 1900:
        return None
    return periods.year(date(int(match["year"]), 1, 1)).fixed()


@RULES.add("season", rf"(?:(?P<near>{NEAR}) |the )?(?P<season>{SEASON}){OF_YEAR}?")
def _season(match: Match[str], scene: Scene) -> Period | None:
    if not (match["year"] or match["year_step"] or match["near"]):
        cued = match[0].startswith("the") and scene.follows(match, rf"{_PERIOD_CUES}|over|by")
        if not cued or scene.precedes(match, r" (?:of|boot|framework)\b") or not scene.direction(match):
            return None
    return scene.yearly(match, lambda year: periods.season(match["season"], year))


@RULES.add("quarter", rf"(?:q(?P<figure>[1-4])|(?:the )?(?P<nth>{ORDINAL}) quarter){OF_YEAR}?")
def _quarter(match: Match[str], scene: Scene) -> Period | None:
    if not (
        match["year"] or match["year_step"] or (match["figure"] and scene.follows(match, rf"{_PERIOD_CUES}|by|for"))
    ):
        return None
    return scene.yearly(match, lambda year: periods.quarter(date(year, number(match["figure"] or match["nth"]) * 3, 1)))


def _easter(year: int) -> date:
    """The Gregorian computus, in Lichtenberg's form."""
    century, cycle = year // 100, year % 19
    seed = (19 * cycle + 15 + (3 * century + 3) // 4 - (8 * century + 13) // 25) % 30
    full_moon = date(year, 3, 21) + timedelta(seed - (seed + cycle // 11) // 29)
    return weekday_from(full_moon, 6, 1)


_HOLIDAYS: dict[str, Callable[[int], date]] = {
    "christmas eve": lambda year: date(year, 12, 24),
    "christmas": lambda year: date(year, 12, 25),
    "xmas": lambda year: date(year, 12, 25),
    "boxing day": lambda year: date(year, 12, 26),
    "new years eve": lambda year: date(year, 12, 31),
    "new years": lambda year: date(year, 1, 1),
    "valentines": lambda year: date(year, 2, 14),
    "halloween": lambda year: date(year, 10, 31),
    "good friday": lambda year: _easter(year) - timedelta(2),
    "easter monday": lambda year: _easter(year) + timedelta(1),
    "easter": _easter,
    "thanksgiving": lambda year: weekday_from(date(year, 11, 21), 3, 1),  # in the United States
    "black friday": lambda year: weekday_from(date(year, 11, 22), 4, 1),
}
_HOLIDAY = "|".join(_HOLIDAYS).replace("years", "year'?s").replace("valentines", "valentine'?s")


@RULES.add("holiday", rf"(?:(?P<near>{NEAR}) )?(?P<name>{_HOLIDAY})(?: day| sunday)?{OF_YEAR}?")
def _holiday(match: Match[str], scene: Scene) -> Period | None:
    cued = scene.follows(match, "on|at|by|until|till|since|before|after|over|for|from")
    if not (cued or match["near"] or match["year"] or match["year_step"]) or scene.precedes(
        match, " (?:island|trees?)"
    ):
        return None
    return scene.yearly(match, lambda year: day(_HOLIDAYS[match["name"].replace("'", "")](year)))
