"""An app's times as ISO text: a date alone, or a date with its time."""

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


def iso_of(value: Any, now: datetime) -> str:
    """ "" if it is no time. Google and Microsoft write `{dateTime, timeZone}`, and Notion `{start, time_zone}`."""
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
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            moment = parse(text)
            parse_time(moment, "a time")  # refuses the years 1 and 9999, which apps write for "never"
            return _zoned(moment, zone_name).isoformat(timespec="minutes") if ":" in text else str(moment.date())
    days = [found.first for found in find_dates(text, now, "future") if found.first == found.last]
    return str(days[0]) if days else ""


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
