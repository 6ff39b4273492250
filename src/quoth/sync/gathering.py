"""A payload's entries, bounded and cleaned.

They are read from the payload itself. One issue or e-mail can have a hundred scalars, so the scan sees only a few.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from quoth.privacy.credentials import is_sensitive_key
from quoth.privacy.secrecy import read_privacy
from quoth.sync import layouts
from quoth.sync.authors import Authors
from quoth.sync.entries import Entry
from quoth.sync.fields import CLOSED_TO_OTHERS, Path, key_words, section_of, word_set
from quoth.sync.layouts import Record, name_of
from quoth.sync.payload import MAX_TEXT, clean_key, clean_line, is_opaque
from quoth.sync.recognition import read_entry

MAX_ENTRIES = 250
MAX_PER_ARRAY = 2500  # the largest page that Google Calendar gives
MAX_LOOKED_AT = 200_000  # fields, and members of arrays
MAX_DEPTH = 12
LONGEST = {"title": 180, "details": 120, "status": 40, "repeats": 60}
UNDATED = 30  # days: an entry with no date ranks as one that is this far off

# What else an entry holds, such as its milestone or its comments, is part of it.
_HOLDS_MORE = word_set("tasks subtasks children issues events messages cards")
_CONTAINERS = (dict, list, tuple)
_ADDRESS_AFTER_NAME = re.compile(r" ?<\[REDACTED:email\]>")


class Found(NamedTuple):
    entry: Entry
    path: Path  # of its title
    depth: int  # how many steps of that lead to the entry itself
    secret: bool  # the app or its description says so


@dataclass
class _Sighting:
    entry: Entry
    path: Path
    record: Record
    own: bool


def gather_entries(payload: Any, now: datetime) -> tuple[list[Found], int]:
    """The entries that are kept, in the order of the payload, and how many more there were."""
    authors = Authors(payload)
    seen = list(_sightings(payload, authors, now))
    knows_user = authors.knows_user or any(one.own for one in seen)
    nearest = sorted(range(len(seen)), key=lambda at: _remoteness(seen[at].entry, now))[:MAX_ENTRIES]
    kept = (_cleaned(seen[at], knows_user) for at in sorted(nearest))
    return [found for found in kept if found.entry.title], len(seen) - len(nearest)


def _sightings(payload: Any, authors: Authors, now: datetime) -> Iterator[_Sighting]:
    """Level by level, so that the depths of one list cannot use up the search."""
    waiting: deque[tuple[Any, Path, bool]] = deque([(payload, (), True)])
    room = MAX_LOOKED_AT
    while waiting and room > 0:
        value, path, own = waiting.popleft()
        below: list[tuple[str | int, Any]]
        if isinstance(value, dict):
            own = authors.owns_record(value, section_of(path), own)
            keyed = [(str(key), held) for key, held in islice(value.items(), MAX_PER_ARRAY)]
            if entry := read_entry(record := Record(value), section_of(path), now):
                yield _Sighting(entry, path, record, own)
            below = [(key, held) for key, held in keyed if _is_searched(key, held, in_entry=bool(entry))]
        else:
            below = [(index, held) for index, held in enumerate(value[:MAX_PER_ARRAY]) if isinstance(held, _CONTAINERS)]
        room -= 1 + min(len(value), MAX_PER_ARRAY)
        for step, held in below if len(path) < MAX_DEPTH else ():
            waiting.append((held, (*path, step), authors.owns_section(step, own) if isinstance(step, str) else own))


def _is_searched(key: str, held: Any, in_entry: bool) -> bool:
    if not isinstance(held, _CONTAINERS) or is_sensitive_key(key[:200]):
        return False
    return not in_entry or not _HOLDS_MORE.isdisjoint(key_words(key)[-1:])


def _remoteness(entry: Entry, now: datetime) -> tuple[bool, int]:
    """What is open comes first, and then what is nearest in time. The past recedes faster than the future."""
    today = now.date()
    days = entry.days(now.tzinfo)
    if days is None or entry.repeats or entry.is_overdue(now):
        return entry.done, UNDATED
    return entry.done, max((days[0] - today).days, 3 * (today - days[1]).days, 0)


def _cleaned(seen: _Sighting, knows_user: bool) -> Found:
    entry, record = seen.entry, seen.record
    texts: dict[str, Any] = {name: _line(getattr(entry, name), most) for name, most in LONGEST.items()}
    title = record.title()
    steps = (*seen.path, *(title.path if title else ()))
    path = tuple(clean_key(step) if isinstance(step, str) else step for step in steps)
    prose = record.get(*layouts.PROSE)
    secret = name_of(record.get("visibility", "sensitivity")).lower() in CLOSED_TO_OTHERS or (
        isinstance(prose, str) and entry.kind != "email" and bool(read_privacy(prose[:MAX_TEXT]).requested)
    )
    theirs = entry.is_work and knows_user and not seen.own
    return Found(replace(entry, **texts, theirs=theirs), path, len(seen.path), secret)


def _line(text: str, most: int) -> str:
    return "" if not text or is_opaque(text) else _ADDRESS_AFTER_NAME.sub("", clean_line(text, most))
