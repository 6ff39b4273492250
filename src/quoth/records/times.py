"""Times as the store keeps them: microseconds since 1970 in UTC, beside the offset they were said in."""

import time
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo

from quoth.errors import InputError

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
SECOND = 1_000_000
DAY = 86_400 * SECOND
_MICROSECOND = timedelta(microseconds=1)
_MILLISECONDS_FROM = 10**11  # as seconds, this would be the year 5138

When = datetime | date | str


def now_micros() -> int:
    return time.time_ns() // 1000


def micros(moment: datetime) -> int:
    return (moment - EPOCH) // _MICROSECOND


def offset_of(moment: datetime) -> int:
    return int((moment.utcoffset() or timedelta()).total_seconds())


def moment_at(value: int, offset: int = 0) -> datetime:
    moment = EPOCH + timedelta(microseconds=value)
    return moment.astimezone(timezone(timedelta(seconds=offset))) if offset else moment


def parse_time(value: object, name: str, zone: tzinfo = UTC) -> datetime:
    """An aware time from a datetime, a date, ISO 8601 text, or Unix seconds or milliseconds."""
    try:
        if isinstance(value, int | float) and not isinstance(value, bool):
            moment = datetime.fromtimestamp(value / 1000 if abs(value) >= _MILLISECONDS_FROM else value, UTC)
        elif isinstance(value, datetime):
            moment = value
        elif isinstance(value, date | str):
            moment = datetime.fromisoformat(str(value).strip().upper())
        else:
            raise ValueError
        if not 1000 <= moment.year <= 9000:
            raise ValueError
    except (ValueError, OverflowError, OSError):
        raise InputError(f"{name} is not a time: use ISO 8601, such as 2026-03-10T09:00:00Z") from None
    return moment if moment.utcoffset() is not None else moment.replace(tzinfo=zone)
