"""An app's times as ISO text: a date alone, or a date with its time."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

from quoth.errors import InputError
from quoth.language.dates import find_dates
from quoth.records.times import parse_time
from quoth.settings import zone
from quoth.sync.entries import is_day
from quoth.sync.layouts import Record

LONGEST = 80
_MAIL_DATE = re.compile(r"(?:\w{3}, +)?\d\d? \w{3} \d{4} \d\d:\d\d(?::\d\d)? (?:[+-]\d{4}|[A-Z]{1,2}T)")
_TWELVE_HOURS = re.compile(r"\b(1[0-2]|0?[1-9])(?::([0-5][0-9]))?(?::[0-9]{2})? ?([ap])\.?m\b", re.IGNORECASE)
_FULL_HOURS = re.compile(r"\b([01]?[0-9]|2[0-3]):([0-5][0-9])\b")


def iso_of(value: Any, now: datetime) -> str:
    """Empty if it is no time. Google and Microsoft write `{dateTime, timeZone}`, and Notion `{start, time_zone}`."""
    zone_name = None
    if isinstance(value, dict):
        record = Record(value)
        value, zone_name = record.get("datetime", "date", "start"), record.get("timezone")
    if isinstance(value, date):
        value = value.isoformat()
    if isinstance(value, str) and len(value) in (10, 13) and value.isdecimal():
        value = int(value)
    with suppress(InputError):
        if isinstance(value, int | float) and value > 10**8:
            return parse_time(value, "a time").isoformat(timespec="minutes")
        if isinstance(value, str) and len(value) <= LONGEST:
            return _from_text(value.strip(), zone_name, now)
    return ""


def _from_text(text: str, zone_name: Any, now: datetime) -> str:
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(text) if _MAIL_DATE.match(text) else datetime.fromisoformat(text)
        if not 1000 <= moment.year <= 9000:  # how some apps write "never"
            return ""
        return _zoned(moment, zone_name).isoformat(timespec="minutes") if ":" in text else str(moment.date())
    return _from_words(text, now)


def _from_words(text: str, now: datetime) -> str:
    """Such as "8 January, 2:30 pm". Without a year, it is the nearest such day."""
    found = find_dates(text, now, "future")[:1] + find_dates(text, now, "past")[:1]
    days = [each.first for each in found if each.first == each.last and 1000 <= each.first.year <= 9000]
    if not days:
        return ""
    day = min(days, key=lambda day: abs(day - now.date()))
    if clock := _TWELVE_HOURS.search(text):
        return f"{day}T{int(clock[1]) % 12 + 12 * (clock[3].lower() == 'p'):02}:{clock[2] or '00'}"
    clock = _FULL_HOURS.search(text)
    return f"{day}T{int(clock[1]):02}:{clock[2]}" if clock else str(day)


def _zoned(moment: datetime, zone_name: Any) -> datetime:
    if moment.tzinfo is None and isinstance(zone_name, str):
        with suppress(InputError):
            return moment.replace(tzinfo=zone(zone_name[:LONGEST]))
    return moment


def as_deadline(iso: str) -> str:
    """Google Tasks writes a date as midnight in UTC, which in another zone would be the day before."""
    return iso.removesuffix("T00:00+00:00")


def last_day(start: str, end: str) -> str:
    """Calendars end an all-day event on the day after its last."""
    return max(start, str(date.fromisoformat(end) - timedelta(days=1))) if end and is_day(end) else end
