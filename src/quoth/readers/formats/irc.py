"""IRC logs: `<nick> text` after a time, as irssi, HexChat, ZNC and public channel logs write them."""

import re
from collections.abc import Iterator
from datetime import datetime

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.decoding import Text, split_lines
from quoth.readers.recordings import Clock, start_in_name
from quoth.readers.times import NUMERIC_DATE, Calendar

NAME = "IRC"

_OPENING_LINES = 200
_STAMP = rf"\s*+[\[(]?(?:(?P<date>{NUMERIC_DATE})[T ]|\w{{3}} \d\d )?(?P<clock>\d\d?:\d\d(?::\d\d)?(?:\.\d+)?Z?)[\])]?"
_SAID = re.compile(rf"(?:{_STAMP})?\s*+<[ @+%&~]?(?P<nick>[^\s<>/=\"!?]{{1,40}})>\s++(?P<words>.*)")
_EVENT = re.compile(rf"(?:{_STAMP})?\s*+(?:===|-!-|\*|-->|<--|--)")
# "--- Day changed Tue Mar 17 2026", or "**** BEGIN LOGGING AT Tue Mar 17 09:00:00 2026"
_NEW_DAY = re.compile(r"(?:--- |\*{4} )[^<>]*? (\w{3} +\d\d?) (?:[\d:]{8} )?(\d{4})$")
_FORMATTING = re.compile(r"\x03(?:\d\d?(?:,\d\d?)?)?|[\x02\x0f\x16\x1d\x1f]")


def recognises(text: Text) -> bool:
    """Most lines that are not joins and the like are speech. Markup has lines that look so, but closes its tags."""
    opening = [line for line in split_lines(text.head) if line and not _EVENT.match(line)][:_OPENING_LINES]
    said = [found for line in opening if (found := _SAID.match(line)) and f"</{found['nick']}>" not in text.head]
    has_times = any(found["clock"] for found in said)
    return len(said) * 2 > len(opening) and (has_times or (text.source.asked and len(said) > 1))


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    lines = text.lines()
    spoken = [_SAID.match(line) for line in lines]
    calendar = Calendar((said["date"] for said in spoken if said), reading.options.date_order)
    clock = Clock(reading.options.date or start_in_name("-".join(reading.source.path.parts[-4:])))
    turns = []
    for number, (line, said) in enumerate(zip(lines, spoken, strict=True), 1):
        with reading.record(f"line {number}"):
            if said:
                turns.append(_turn(f"line {number}", said, calendar, clock))
            elif line:
                reading.report.skip("notice")
            if not said and (new_day := _NEW_DAY.match(line)):
                day = calendar.read(f"{new_day[1]} {new_day[2]}")
                clock = Clock(day if isinstance(day, datetime) else None)
    return reading.conversation("irc", turns, surface="team", named=False)


def _turn(place: str, said: re.Match[str], calendar: Calendar, clock: Clock) -> Turn:
    turn = Turn(place=place, name=said["nick"], content=_FORMATTING.sub("", said["words"]))
    if said["date"]:
        turn.at = calendar.read(f"{said['date']} {said['clock']}")
    elif said["clock"]:
        turn.at, turn.time_identifies = clock.read(said["clock"]), False  # its day may be from an option or a name
    return turn
