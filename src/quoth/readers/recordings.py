"""Dating turns that have only an offset into a recording, or a time of day."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, Turn, digest
from quoth.readers.times import CLOCK, NUMERIC_DATE, Calendar

OFFSET = r"(?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,6})?"
EARLIEST_CLOCK = 300  # seconds: a first stamp below 5:00 is an offset, and a later one a time of day

_ZOOM_NAME = re.compile(r"GMT(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)")
_DATED_NAME = re.compile(r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[ _T-](\d\d)[-_.:]?(\d\d)(?:[-_.:]?\d\d)?)?(?!\d)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_NAMED_DATE = r"(?:\d\d?(?:st|nd|rd|th|\.)? [^\W\d]{3,10}|[^\W\d]{3,10}\.? \d\d?(?:st|nd|rd|th)?),? \d{4}"
_DATE_IN_TITLE = re.compile(
    rf"\b(?:{NUMERIC_DATE}|{_NAMED_DATE})(?:,? (?:at )?{CLOCK}(?: (?:GMT|UTC)\S*)?)?", re.IGNORECASE
)


def seconds(offset: str) -> float:
    parts = reversed(offset.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**power for power, part in enumerate(parts)), 3)


def meeting(turns: Sequence[Turn], reading: Reading, start: datetime | None = None) -> Iterator[Conversation]:
    """Turns with an `offset` in their metadata, as a meeting. It is dated by the option, `start` or the file's name."""
    start = reading.options.date or start or start_in_name(reading.source.path.name)
    taken: Counter[str] = Counter()
    for turn in turns:
        offset = turn.metadata.get("offset", 0)
        # Only the first word goes into the id, so a turn that has grown since the last run is an edit.
        key = f"at-{offset:.3f}-{digest(turn.name, *turn.content.split(maxsplit=1)[:1])[:6]}"
        taken[key] += 1
        turn.id = turn.id or (key if taken[key] == 1 else f"{key}-{taken[key]}")
        turn.at = turn.at or (start and start + timedelta(seconds=offset))
    if turns and not turns[0].at:
        reading.report.warn("the meeting has no date, so deadlines such as Friday stay open; --date gives it one")
    return reading.conversation("meeting", turns, surface="meeting", named=False)


def date_in_title(lines: Iterable[str], reading: Reading) -> datetime | None:
    """The first date, with its year in full, that one of the lines holds."""
    for line in filter(_YEAR.search, lines):
        found = _DATE_IN_TITLE.search(line)
        with suppress(BrokenRecordError):
            at = Calendar([found[0]], reading.options.date_order).read(found[0]) if found else None
            if isinstance(at, datetime):
                return at
    return None


class Clock:
    """Dates the times of day in a log. One that is far earlier than the one before is past midnight."""

    def __init__(self, day: datetime | None) -> None:
        self._latest = day and day.replace(hour=0, minute=0, second=0, microsecond=0)

    def read(self, clock: str) -> datetime | None:
        if self._latest is None:
            return None
        at = Calendar().read(f"{self._latest:%Y-%m-%d} {clock}{self._latest:%z}")
        if isinstance(at, datetime):
            self._latest = at + timedelta(days=1) if self._latest - at > timedelta(hours=2) else at
        return self._latest


def start_in_name(name: str) -> datetime | None:
    zoom = _ZOOM_NAME.search(name)
    if not (found := zoom or _DATED_NAME.search(name)):
        return None
    year, month, day, *clock = found.groups("00")
    try:
        start = Calendar().read(f"{year}-{month}-{day}T{':'.join(clock)}{'Z' if zoom else ''}")
    except BrokenRecordError:
        return None
    return start if isinstance(start, datetime) else None
