"""Dates counted from the day of the message: "yesterday", "on Friday", "last week", "two months ago", "EOD"."""

import re
from dataclasses import replace
from datetime import date, timedelta
from re import Match

from quoth.language.dates import periods
from quoth.language.dates.periods import Period, day, holding, shifted, weekday_from
from quoth.language.dates.scene import Rules, Scene
from quoth.language.dates.words import COUNT, NEAR, UNIT, WEEKDAY, number, step, unit_name, weekday_number

RULES = Rules()

LENGTH = rf"(?:half a year|{COUNT}(?: and a half)? ?{UNIT}s?(?: and a half)?(?:,? (?:and )?{COUNT} {UNIT}s?){{0,2}})"
_ROUGHLY = r"(?:(?:about|around|almost|nearly|roughly|just over|over|exactly) )?"
_PART_OF_DAY = "(?:morning|afternoon|evening|night)"
_NEARBY = {
    "day before yesterday": -2,
    "night before last": -2,
    "yesterday": -1,
    "last night": -1,
    "last evening": -1,
    "earlier today": 0,
    "later today": 0,
    "today": 0,
    "tonight": 0,
    "tonite": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tomorrow": 1,
    "tommorow": 1,
    "tomorow": 1,
    "tmrw": 1,
    "tmr": 1,
    "day after tomorrow": 2,
}


def moved(on: date, length: str, direction: int) -> tuple[date, str]:
    """The date that lies a `LENGTH` away, and the finest unit in that length."""
    unit = "day"
    for count, name in re.findall(rf"\b({COUNT})(?: and a half)? ?({UNIT})", length.replace("half a year", "6 month")):
        unit = unit_name(name)
        on = shifted(on, direction * number(count), unit)
    if "and a half" in length:
        count, unit = {"year": (6, "month"), "month": (2, "week"), "week": (3, "day")}.get(unit, (0, unit))
        on = shifted(on, direction * count, unit)
    return on, unit


@RULES.add("nearby", rf"(?:the (?=day|night))?(?P<word>{'|'.join(_NEARBY)})(?: {_PART_OF_DAY})?")
def _nearby(match: Match[str], scene: Scene) -> Period | None:
    if match["word"].startswith("last") and scene.follows(match, "the|our|my|his|her|their"):
        return None
    return day(scene.today + timedelta(_NEARBY[match["word"]]))


@RULES.add("unit", r"the other (?:day|night)")
def _the_other_day(match: Match[str], scene: Scene) -> Period:
    return _about(scene.today - timedelta(3))


def _about(on: date) -> Period:
    return Period(on - timedelta(2), on + timedelta(2), "week", periods.spelled(on), "around")


@RULES.add(
    "weekday",
    rf"(?:(?P<week_before>last|this|next) week,? (?:on )?|(?P<near>{NEAR}) )?(?P<weekday>{WEEKDAY})(?: {_PART_OF_DAY})?"
    r"(?:,? (?:of )?(?P<week>last|this|next) week| (?P<beyond>after next|before last))?",
)
def _weekday(match: Match[str], scene: Scene) -> Period | None:
    if not _is_one_weekday(match, scene):
        return None
    today, weekday, near = scene.today, weekday_number(match["weekday"]), match["near"]
    in_this_week = today + timedelta(weekday - today.weekday())
    if week := match["week"] or match["week_before"]:
        return day(in_this_week + timedelta(7 * step(week)))
    if match["beyond"]:
        direction = 1 if match["beyond"] == "after next" else -1
        return day(weekday_from(today, weekday, direction) + timedelta(7 * direction))
    if near in ("next", "following"):
        return day(in_this_week + timedelta(7))
    if near in ("this", "current") and in_this_week == today:
        return day(today)
    return day(weekday_from(today, weekday, step(near or "this") or scene.direction(match) or 1))


def _is_one_weekday(match: Match[str], scene: Scene) -> bool:
    """Not a habit, a name, or the "sat" of "sat down"."""
    if scene.follows(match, "a|an|one|any|that|black|cyber|good|palm|usually on|always on") and not match["near"]:
        return False
    if scene.precedes(match, r"\.com| (?:school|roast|league|times)\b") or (
        match["near"] and scene.follows(match, "the|my|our")
    ):
        return False
    if _ends_a_name(match, scene):
        return False
    if match["weekday"].endswith("day") or match["week"]:
        return True
    cued = match["near"] or match["week_before"] or scene.follows(match, "on|by|until|till|before|since|due|for|eod")
    timed = not match[0].endswith(match["weekday"]) or scene.precedes(match, r"\.? (?:at |@ ?)?\d\d?(?::\d\d| ?[ap]m)")
    if match["weekday"] in ("sat", "sun", "wed", "mon"):
        alone = scene.is_capitalised(match, "weekday") or not scene.precedes(match, r"[ -]\w")
        return bool(cued and (timed or (alone and not scene.follows(match, "for"))))
    return bool(cued or timed or match["weekday"] in ("tues", "thurs", "fri"))


def _ends_a_name(match: Match[str], scene: Scene) -> bool:
    """A capital inside a sentence, then the day, and no tense to say that it is one: "supports Sheffield Wednesday"."""
    before = scene.text[max(0, match.start("weekday") - 40) : match.start("weekday")]
    is_joined = scene.is_capitalised(match, "weekday") and re.search(r"[a-z] [A-Z][a-z]+ $", before)
    return bool(is_joined) and not match["near"] and scene.direction(match) == 0


@RULES.add(
    "unit", rf"(?:the )?(?P<near>{NEAR}) (?P<unit>{UNIT})|the (?P<far_unit>{UNIT}) (?P<far>before last|after next)"
)
def _adjacent(match: Match[str], scene: Scene) -> Period | None:
    today = scene.today
    if match["far"]:
        unit = unit_name(match["far_unit"])
        return holding(shifted(today, 2 if match["far"] == "after next" else -2, unit), unit)
    unit, direction = unit_name(match["unit"]), step(match["near"])
    if unit in ("day", "decade") or scene.follows(match, "my|our|his|her|their|your|its"):
        return None
    if match[0].startswith("the "):
        if scene.precedes(match, r" (?:of|in)\b") or match["near"] in ("following", "previous"):
            return None  # counted from something else
        if direction and unit != "weekend":
            return periods.between(*sorted((today, shifted(today, direction, unit))))
    if unit == "weekend" and match["near"] != "next" and direction >= 0:
        direction = -(today.weekday() < 5 and direction == 0 and scene.direction(match) < 0)
    return holding(shifted(today, direction, unit), unit)


@RULES.add("unit", r"the weekend")
def _the_weekend(match: Match[str], scene: Scene) -> Period | None:
    if not scene.follows(match, "over|at|on|during|by|for|before|after|until") or scene.precedes(match, " of"):
        return None
    return scene.choose(match, [periods.weekend(scene.today + timedelta(days)) for days in (-7, 0)])


@RULES.add("unit", rf"(?:the )?(?P<near>last|past|next|coming) (?P<length>{LENGTH})")
def _running(match: Match[str], scene: Scene) -> Period | None:
    if scene.precedes(match, " of") or (
        match["near"] == "last" and not match[0].startswith("the") and not scene.follows(match, "in|for|over|from")
    ):
        return None  # "batteries last two days"
    return periods.between(*sorted((scene.today, moved(scene.today, match["length"], step(match["near"]))[0])))


@RULES.add("unit", rf"{_ROUGHLY}(?P<length>{LENGTH}) (?:ago|back)(?P<exact> today)?")
def _ago(match: Match[str], scene: Scene) -> Period | None:
    on, unit = moved(scene.today, match["length"], -1)
    if unit == "day" and re.search("few|several", match["length"]):
        return _about(on)
    return day(on) if match["exact"] else holding(on, unit)


@RULES.add("unit", rf"(?:in|within) {_ROUGHLY}(?P<length>{LENGTH})(?:'?s?'? time| from now)?")
@RULES.add("unit", rf"{_ROUGHLY}(?P<length>{LENGTH}) from now")
def _ahead(match: Match[str], scene: Scene) -> Period | None:
    if not match[0].endswith(("now", "time")) and (
        scene.direction(match) < 0 or scene.follows(match, "times?|once|twice|days|hours")
    ):
        return None  # "I wrote it in three days" gives a length of time
    if scene.precedes(match, r" (?:of|or two)\b"):
        return None
    on, unit = moved(scene.today, match["length"], 1)
    if unit == "day" and re.search("few|several", match["length"]):
        return _about(on)
    return day(on) if unit in ("day", "week", "fortnight") else holding(on, unit)


@RULES.add(
    "unit",
    r"eo(?P<letter>[dwmqy])|(?<=by )cob|close of (?:business|play)|(?:the )?end[ -]of[ -](?:the )?"
    r"(?P<unit>day|week|month|quarter|year)|(?P<ending>month|quarter|year)[ -]end",
)
def _end_of(match: Match[str], scene: Scene) -> Period | None:
    if scene.follows(match, "at") and match[0].endswith("the day"):
        return None  # a figure of speech
    letter = match["letter"] or (match["unit"] or match["ending"] or "day")[0]
    unit = {"d": "day", "w": "week", "m": "month", "q": "quarter", "y": "year"}[letter]
    if unit == "day" and scene.precedes(match, rf",? (?:on |next |this )?(?:{WEEKDAY}|tomorrow|today)\b"):
        return None
    end = closing_day(holding(scene.today, unit))
    if end > scene.today and scene.direction(match) < 0 and not scene.follows(match, "by|before|until|till"):
        end = closing_day(holding(shifted(scene.today, -1, unit), unit))
    return day(end if unit != "week" or scene.direction(match) < 0 else max(end, scene.today))


def closing_day(period: Period) -> date:
    """What is due at the end of a week is due on its Friday."""
    is_week = period.first.weekday() == 0 and (period.last - period.first).days == 6
    return period.last - timedelta(2 * is_week)


@RULES.add("unit", r"(?P<side>earlier|later) (?:in )?(?:this|the) (?P<unit>week|month|year)")
def _so_far(match: Match[str], scene: Scene) -> Period:
    whole = holding(scene.today, match["unit"])
    return replace(whole, last=scene.today) if match["side"] == "earlier" else replace(whole, first=scene.today)
