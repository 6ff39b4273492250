"""Zoom's text files: the chat of a recording, and the chat and the captions that a participant saved."""

import re
from collections import defaultdict
from collections.abc import Iterator

from quoth.readers.conversation import Conversation, Reading, Turn, tidy_name
from quoth.readers.decoding import Text, split_lines
from quoth.readers.recordings import Clock, meeting, seconds, start_in_name
from quoth.readers.times import NUMERIC_DATE, Calendar

NAME = "Zoom"

_TITLE_LINES = 5
_CLOCK = r"(?P<clock>\d\d?:\d\d:\d\d(?: [AP]M)?)"
_CHAT = re.compile(
    rf"\s*+(?:(?P<date>{NUMERIC_DATE}) )?{_CLOCK}\s++From\s++(?P<name>[^:]{{1,200}}?)"
    r"(?:\s++[Tt]o\s++(?P<to>[^:]{1,200}?))?\s*+:\s*+"
)
_RECORDED_CHAT = re.compile(r"\s*+(?P<offset>\d\d:\d\d:\d\d)\t(?P<name>[^\t]{1,200}):(?:\t|$)")
_CAPTION = re.compile(rf"\s*+\[(?P<name>[^\[\]]{{1,200}})\] {_CLOCK}$")
_LAYOUTS = (_CHAT, _RECORDED_CHAT, _CAPTION)
_TO_ALL = re.compile(r"everyone\b|all panelists and attendees", re.IGNORECASE)
_DIRECT = re.compile(r"\s*\((?:direct message|privately)\)$", re.IGNORECASE)
# Zoom quotes the first few words of the message that is meant.
_QUOTED = r"[\"“].{0,80}?[\"”]"
_REACTION = re.compile(rf"Reacted to {_QUOTED} with \S+|Removed an? \S+ reaction from {_QUOTED}", re.DOTALL)
_REPLY = re.compile(rf"\AReplying to {_QUOTED}:?(?:\n|\Z)", re.DOTALL)

_Entry = tuple[str, dict[str, str], list[str]]  # its place, the fields of its header, and its lines


def recognises(text: Text) -> bool:
    return _layout(text) is not None


def _layout(text: Text) -> re.Pattern[str] | None:
    opening = [line for line in split_lines(text.head) if line][:_TITLE_LINES]
    return next((layout for line in opening for layout in _LAYOUTS if layout.match(line)), None)


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    """Direct messages are no part of the meeting: each pair's are a chat that only those two heard."""
    layout = _layout(text) or _CHAT
    circles: dict[tuple[str, ...], list[Turn]] = defaultdict(list)
    for turn, recipient in _turns(_entries(text.lines(), layout), reading):
        circles[tuple(sorted({turn.name, recipient})) if recipient else ()].append(turn)
    to_all = circles.pop((), [])
    if layout is _RECORDED_CHAT:
        yield from meeting(to_all, reading)
    else:
        yield from reading.conversation("meeting", to_all, surface="meeting", named=False)
    for pair, turns in circles.items():
        yield from reading.conversation("zoom-direct", turns, participants=list(pair), named=False)


def _entries(lines: list[str], layout: re.Pattern[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    for number, line in enumerate(lines, 1):
        if header := layout.match(line):
            entries.append((f"line {number}", defaultdict(str, header.groupdict("")), [line[header.end() :]]))
        elif entries:
            entries[-1][2].append(line.removeprefix("\t"))
    return entries


def _turns(entries: list[_Entry], reading: Reading) -> Iterator[tuple[Turn, str]]:
    """Each turn, and whom it was for if not for all. A saved file's folder is named after the meeting's start."""
    calendar = Calendar((header["date"] for _, header, _ in entries), reading.options.date_order)
    clock = Clock(reading.options.date or start_in_name(" ".join(reading.source.path.parts[-2:])))
    for place, header, lines in entries:
        words = "\n".join(lines).strip()
        if _REACTION.fullmatch(words):
            reading.report.skip("notice")
            continue
        turn = Turn(place=place, name=_person(header["name"], reading), content=_REPLY.sub("", words))
        with reading.record(place):
            if header["offset"]:
                turn.metadata["offset"] = seconds(header["offset"])
            elif header["date"]:
                turn.at = calendar.read(f"{header['date']} {header['clock']}")
            else:
                turn.at, turn.time_identifies = clock.read(header["clock"]), False
            yield turn, "" if _TO_ALL.match(header["to"]) else _person(header["to"], reading)


def _person(label: str, reading: Reading) -> str:
    name = tidy_name(_DIRECT.sub("", label))
    return reading.options.me or name if name == "Me" else name
