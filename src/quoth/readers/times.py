"""Times as files spell them. Whether the day or the month comes first is settled once for a whole file."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from itertools import pairwise

from quoth.errors import InputError
from quoth.readers.conversation import BrokenRecordError, DateOrder

NUMERIC_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
DAY_PERIOD = r"[ap]\.? ?m\b\.?|vorm\.|nachm\.|[上下中]午|[早晚]上|凌晨|清晨|傍晚|午[前後]|오[전후]|[صم]|ÖÖ|ÖS"
CLOCK = rf"(?:(?:{DAY_PERIOD}) ?)?\d{{1,2}}(?:[:.]| ?h ?)\d\d(?:[:.]\d\d(?:[.,]\d{{1,9}})?)?(?: ?(?:{DAY_PERIOD}))?"

_AFTERNOON = re.compile(r"p|nachm|[下中]午|晚|午後|오후|م|ÖS", re.IGNORECASE)
_PERIOD = re.compile(DAY_PERIOD, re.IGNORECASE)
_NUMERIC_DATE = re.compile(NUMERIC_DATE)
_CLOCK = re.compile(CLOCK, re.IGNORECASE)
_COLON_CLOCK = re.compile(rf"(?<![\d.])(?=\D{{0,6}}\d{{1,2}}:){CLOCK}", re.IGNORECASE)
_BARE_HOUR = re.compile(r"(?<![\d:.])(\d{1,2})(?= ?[ap]\.? ?m\b)", re.IGNORECASE)
_OFFSET = re.compile(r" ?(?:(?:UTC|GMT)?([+-])(\d{1,2}):?(\d\d)?|Z|UTC|GMT|[ECMP][SD]T|CES?T)\b", re.IGNORECASE)
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_CJK_DATE = re.compile(r"(\d{4}) ?[年년] ?(\d{1,2}) ?[月월] ?(\d{1,2}) ?[日일]")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W\d_]{3,}")
_MONTH_NAMES = (
    "january januar janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_LONGEST = 80
_SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119, counted from the day below
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_LAST_SECOND = 10**11
_BUDDHIST_ERA = 543
_UNREADABLE = "its time cannot be read"


def instant(value: object) -> float | None:
    """Unix seconds for a machine's stamp, whose UTC says nothing about where the speaker was."""
    at = Calendar().read(value)
    return at if not isinstance(at, datetime) else (at if at.tzinfo else at.replace(tzinfo=UTC)).timestamp()


class Calendar:
    """Reads the times of one file. With no samples, it reads only dates that can mean one thing."""

    def __init__(self, samples: Iterable[object] = (), preferred: DateOrder | None = None) -> None:
        self._order = _settle_order(samples, preferred)

    def read(self, value: object) -> datetime | float | None:
        """A time that is naive if it names no offset; Unix seconds for a number; None for nothing."""
        text = _plain(value)
        if value is None or (isinstance(value, str) and not text):
            return None
        try:
            at = _from_number(text) if _NUMBER.fullmatch(text) else self._from_words(text)
        except (ValueError, OverflowError):
            raise BrokenRecordError(_UNREADABLE) from None
        if isinstance(at, datetime) and not 1900 <= at.year <= 2400:
            raise BrokenRecordError(_UNREADABLE)
        return at

    def _from_words(self, text: str) -> datetime:
        if text[:4].isdigit() and text[4:5] == "-" and text[:4] < "2400" and "." not in text[:17]:
            try:
                return datetime.fromisoformat(text.upper())
            except ValueError:
                pass  # another spelling that opens with the year
        text = _BARE_HOUR.sub(r"\1:00", text)
        if numeric := _NUMERIC_DATE.search(text):
            day = _date_of(numeric[0], self._order or _settle_order([text], None) or "ymd")
            rest = text[: numeric.start()] + " " + text[numeric.end() :]
            clock = _CLOCK.search(rest)
        else:
            rest, clock = text, _COLON_CLOCK.search(text)
            day = _named_date(_without(text, clock))
        if day is None:
            raise ValueError
        return datetime.combine(day, _time_of(clock[0]) if clock else time(), _zone(rest, clock))


def _plain(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = str(value)[:_LONGEST]
    return _CJK_DATE.sub(r"\1-\2-\3 ", " ".join(unicodedata.normalize("NFKC", text).split()))


def _from_number(text: str) -> datetime | float:
    number = float(text)
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return datetime.combine(_SPREADSHEET_EPOCH, time()) + timedelta(seconds=round(number * 86_400))
    if len(text) == len("20260310") and text[:2] in ("19", "20"):
        return datetime.fromisoformat(text)
    if not math.isfinite(number):
        raise ValueError
    while number >= _LAST_SECOND:  # milliseconds, microseconds or nanoseconds
        number /= 1000
    return number


def _year(number: int) -> int:
    if number < 100:
        return number + (2000 if number < 69 else 1900)
    return number - _BUDDHIST_ERA if number > 2500 else number


def _date_of(spelled: str, order: DateOrder) -> date | None:
    numbers = _DIGITS.findall(spelled)
    parts = dict(zip("ymd" if len(numbers[0]) > 2 else order, map(int, numbers), strict=True))
    try:
        return date(_year(parts["y"]), parts["m"], parts["d"])
    except ValueError:
        return None


def _without(text: str, clock: re.Match[str] | None) -> str:
    """The text around a time of day and its offset."""
    if clock is None:
        return text
    return f"{text[: clock.start()]} {text[(_OFFSET.match(text, clock.end()) or clock).end() :]}"


def _named_date(text: str) -> date | None:
    """As in "10 March 2026", "Mar 10, 2026" or "10-Mar-26". A weekday can look like a month, so the last one counts."""
    months = [_MONTHS[word] for word in _WORD.findall(text.lower()) if word in _MONTHS]
    numbers = [int(number) for number in _DIGITS.findall(text)]
    if not months or len(numbers) != 2:
        return None
    day, year = reversed(numbers) if numbers[0] > 31 else numbers
    return date(_year(year), months[-1], day)


def _time_of(clock: str) -> time:
    hour, minute, second, fraction = [*_DIGITS.findall(clock), "0", "0"][:4]
    hours = int(hour)
    if (period := _PERIOD.search(clock)) and hours <= 12:
        hours = hours % 12 + (12 if _AFTERNOON.search(period[0]) else 0)
    return time(hours, int(minute), int(second), int(fraction[:6].ljust(6, "0")))


def _zone(text: str, clock: re.Match[str] | None) -> tzinfo | None:
    offset = _OFFSET.match(text, clock.end()) if clock else None
    if offset is None:
        return None
    if named := _ZONES.get(offset[0].strip().upper()):
        return timezone(timedelta(hours=named))
    sign, hours, minutes = offset.groups("0")
    return timezone(timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1))


def _settle_order(samples: Iterable[object], preferred: DateOrder | None) -> DateOrder | None:
    """By the dates that exist, then by the option, then by the order in which time runs forward."""
    found = (_NUMERIC_DATE.search(_plain(sample)) for sample in samples)
    spelled = list(dict.fromkeys(match[0] for match in found if match and not match[0][:3].isdigit()))
    if not spelled:
        return preferred
    orders: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
    readings = {order: [day for text in spelled if (day := _date_of(text, order))] for order in orders}
    most = max(map(len, readings.values()))
    possible = [order for order in orders if len(readings[order]) == most]
    if preferred in possible:
        return preferred
    # Nearly any short date can be read with the year first, and no country puts the month first with dots.
    if possible[:2] != ["dmy", "mdy"] or readings["dmy"] == readings["mdy"] or "." in spelled[0]:
        return possible[0]
    forward = [order for order in possible[:2] if all(a <= b for a, b in pairwise(readings[order]))]
    if len(forward) == 1:
        return forward[0]
    raise InputError(f"dates such as {spelled[0]} can be read two ways; add --date-order dmy or --date-order mdy")
