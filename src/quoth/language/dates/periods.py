"""Stretches of the calendar, and their wording."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

Grain = Literal["day", "week", "month", "year"]

MONTHS = "January February March April May June July August September October November December".split()
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # as in the northern hemisphere


@dataclass(frozen=True)
class Period:
    """Both ends are included. `relative` says that it took the time of the message to find them."""

    first: date
    last: date
    grain: Grain
    name: str
    preposition: str = "in"
    relative: bool = True

    def fixed(self, when: bool = True) -> "Period":
        return replace(self, relative=not when)


def spelled(on: date) -> str:
    return f"{on.day} {MONTHS[on.month - 1]} {on.year}"


def day(on: date) -> Period:
    return Period(on, on, "day", spelled(on), "on")


def week(on: date) -> Period:
    monday = on - timedelta(on.weekday())
    return Period(monday, monday + timedelta(6), "week", f"the week of {spelled(monday)}")


def weekend(on: date) -> Period:
    saturday = on + timedelta(5 - on.weekday())
    return Period(saturday, saturday + timedelta(1), "week", f"the weekend of {spelled(saturday)}", "on")


def month(on: date) -> Period:
    return months(on, 1, f"{MONTHS[on.month - 1]} {on.year}")


def months(on: date, count: int, name: str) -> Period:
    first = on.replace(day=1)
    return Period(first, shifted(first, count, "month") - timedelta(1), "month", name)


def quarter(on: date) -> Period:
    index = (on.month - 1) // 3
    return months(date(on.year, index * 3 + 1, 1), 3, f"Q{index + 1} {on.year}")


def season(name: str, in_year: int) -> Period:
    return months(date(in_year, SEASONS[name], 1), 3, f"{name} {in_year}")


def year(on: date) -> Period:
    return Period(date(on.year, 1, 1), date(on.year, 12, 31), "year", str(on.year))


def between(first: date, last: date) -> Period:
    days = (last - first).days
    if days < 0:
        raise ValueError("the period ends before it starts")
    grain: Grain = "week" if days < 21 else "month" if days < 300 else "year"
    return Period(first, last, grain, f"{spelled(first)} to {spelled(last)}", "from") if days else day(first)


def holding(on: date, unit: str) -> Period:
    """The calendar's day, week, month and so on in which a date falls."""
    whole = {"day": day, "week": week, "fortnight": week, "weekend": weekend, "month": month, "quarter": quarter}
    return whole.get(unit, year)(on)


def shifted(on: date, count: int, unit: str) -> date:
    if days := {"day": 1, "week": 7, "weekend": 7, "fortnight": 14}.get(unit):
        return on + timedelta(count * days)
    step = {"month": 1, "quarter": 3, "year": 12, "decade": 120}[unit]
    new_year, index = divmod(on.year * 12 + on.month - 1 + count * step, 12)
    return date(new_year, index + 1, min(on.day, monthrange(new_year, index + 1)[1]))


def weekday_from(on: date, weekday: int, direction: int) -> date:
    """The nearest such weekday strictly after (1) or before (-1) a date."""
    return on + timedelta(direction * ((direction * (weekday - on.weekday()) - 1) % 7 + 1))
