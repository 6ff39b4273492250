"""Turns that are timed from the start of a recording."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, Turn, digest
from quoth.readers.times import Calendar

OFFSET = r"(?:\d{1,3}:)?\d{1,3}:\d\d(?:[.,]\d{1,6})?"
EARLIEST_CLOCK = 300  # seconds: a first stamp below 5:00 is an offset, and a later one a time of day

_ZOOM_NAME = re.compile(r"GMT(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)")
_DATED_NAME = re.compile(r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[ _T-](\d\d)[-_.:]?(\d\d)(?:[-_.:]?\d\d)?)?(?!\d)")


def seconds(offset: str) -> float:
    parts = reversed(offset.replace(",", ".").split(":"))
    return round(sum(float(part) * 60.0**power for power, part in enumerate(parts)), 3)


def meeting(turns: Sequence[Turn], reading: Reading, start: datetime | None = None) -> Iterator[Conversation]:
    """Turns with an `offset` in their metadata, as a meeting. It is dated by the option, `start` or the file's name."""
    start = reading.options.date or start or _start_in_name(reading.source.path.name)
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


def _start_in_name(name: str) -> datetime | None:
    zoom = _ZOOM_NAME.search(name)
    if not (found := zoom or _DATED_NAME.search(name)):
        return None
    year, month, day, *clock = found.groups("00")
    try:
        start = Calendar().read(f"{year}-{month}-{day}T{':'.join(clock)}{'Z' if zoom else ''}")
    except BrokenRecordError:
        return None
    return start if isinstance(start, datetime) else None
