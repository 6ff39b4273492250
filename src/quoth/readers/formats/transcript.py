"""Plain transcripts: `Name: text`, perhaps in Markdown, perhaps with a time before or after the name."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, Turn
from quoth.readers.decoding import Text, split_lines
from quoth.readers.recordings import EARLIEST_CLOCK, OFFSET, meeting, seconds
from quoth.readers.roles import identify, respell, role_of, roles_among, unspoken
from quoth.readers.speakers import is_field, is_name
from quoth.readers.times import CLOCK, NUMERIC_DATE, Calendar

NAME = "transcript"

_TITLE_LINES = 12
_CLAUDE = "Claude"  # a person's name too, but not opposite "Human"
_PROSE = (".txt", ".text", ".md", ".markdown", ".log", "")
_SETTINGS = (".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".py", ".css")
_STAMP = rf"{NUMERIC_DATE}(?:[T, ]{{1,2}}{CLOCK}(?: ?(?:Z|UTC|[+-]\d\d:?\d\d))?)?|{OFFSET}(?: ?[ap]m)?"
_LABELLED = re.compile(
    rf"\s{{0,8}}(?:[-*] |#{{1,4}} )?(?:[\[(]?(?P<before>{_STAMP})[\])]?\s{{1,4}}(?:[-–] )?)?"
    rf"(?:\*\*|__)?(?P<name>[^:：*\s][^:：*]{{0,59}}?)(?:\*\*|__)?(?: ?[\[(](?P<after>{_STAMP})[\])])?"
    r"(?:\*\*|__)?\s?(?::(?:\*\*|__)?(?![/\d:])|：)\s*+",
    re.IGNORECASE,
)
_HEADING = re.compile(rf"(?P<name>[^:\s][^:]{{0,59}}?)(?:\s{{2,8}}|\t| (?=[\[(]))[\[(]?(?P<after>{OFFSET})[\])]?$")
_OFFSET = re.compile(OFFSET)
_DATE_FIELD = re.compile(r"\W{0,4}date\W{0,3}:\W{0,3}(.+)", re.IGNORECASE)


@dataclass
class _Line:
    """A line, and the label that it may open with."""

    number: int
    whole: str
    name: str = ""
    stamp: str = ""
    words: str = ""


def recognises(text: Text) -> bool:
    """Settings and notes also have `word: text` lines, so a file that was only found must show more."""
    suffix = text.source.path.suffix.lower()
    if suffix in _SETTINGS or not (text.source.asked or suffix in _PROSE):
        return False
    lines = [line for line in _labelled(split_lines(text.head)) if line.whole]
    spoken = [line for line in lines if is_name(line.name)]
    if not spoken or (start := lines.index(spoken[0])) >= _TITLE_LINES:
        return False
    if _has_both_roles({line.name for line in spoken}):
        return True
    fields = sum(is_field(line.name) for line in lines[start:])
    share, turns = len(spoken) / (len(lines) - start), Counter(line.name.lower() for line in spoken)
    if not text.source.asked:
        opens_plainly = start < 3 and not any(line.name.islower() for line in spoken)
        dense = share == 1 and len(turns) > 1 and opens_plainly and not fields
        return dense or (fields * 3 < len(spoken) and share >= 1 / 4 and _take_turns(spoken, recurring=2))
    wordy = sum(" " in line.words or not line.name.islower() for line in spoken) * 2 >= len(spoken)
    dense = share >= 1 / 2 if len(turns) > 1 else len(spoken) * 2 > len(lines)
    return fields < len(spoken) and ((dense and wordy) or _take_turns(spoken, recurring=1))


def _take_turns(spoken: list[_Line], recurring: int) -> bool:
    """Whether most turns are by speakers who come back after someone else has spoken."""
    runs = Counter(name for name, _ in groupby(line.name.lower() for line in spoken))
    returning = [count for count in runs.values() if count > 1]
    return len(returning) >= recurring and sum(returning) * 2 >= runs.total()


def _has_both_roles(names: set[str]) -> bool:
    roles = set(map(role_of, names))
    return "user" in roles and ("assistant" in roles or _CLAUDE in names)


def _labelled(lines: list[str]) -> list[_Line]:
    """Code between fences has no labels, unless the fence is around the whole transcript."""
    filled = [number for number, line in enumerate(lines) if line]
    if filled and lines[filled[0]].startswith("```") and lines[filled[-1]] == "```":
        lines = ["" if number in (filled[0], filled[-1]) else line for number, line in enumerate(lines)]
    parsed, fenced = [], False
    for number, line in enumerate(lines, 1):
        found = _HEADING.match(line) or _LABELLED.match(line)
        if found and (not fenced or role_of(found["name"]) in ("user", "assistant")):
            stamp = found["after"] or found.groupdict().get("before") or ""
            parsed.append(_Line(number, line, found["name"].strip(), stamp, line[found.end() :]))
        else:
            parsed.append(_Line(number, line))
        fenced ^= line.count("```") % 2 == 1
    return parsed


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    lines = _labelled(text.lines())
    speakers = _speakers(lines)
    blocks: list[list[_Line]] = [[]]
    for line in lines:
        if line.name in speakers:
            blocks.append([])
        blocks[-1].append(line)
    title, *spoken = blocks
    reading.report.skip("notice", sum(bool(line.whole) for line in title))
    first = spoken[0][0].stamp if spoken else ""
    recorded = bool(_OFFSET.fullmatch(first)) and seconds(first) < EARLIEST_CLOCK
    start = reading.options.date or _date_in(title, reading)
    turns = list(_turns(spoken, None if recorded else start, recorded, reading))
    respell(turns)
    if {turn.name for turn in turns} == {"", _CLAUDE}:
        for turn in turns:
            turn.role = "assistant" if turn.name else turn.role
    return meeting(turns, reading, start) if recorded else reading.conversation("chat", turns, named=False)


def _speakers(lines: list[_Line]) -> set[str]:
    """The labels that open a turn. The rest, such as "Pros:" in a reply, are part of one."""
    labelled = [line for line in lines if is_name(line.name)]
    names = {line.name for line in labelled}
    if _has_both_roles(names):
        return {name for name in names if role_of(name) or name == _CLAUDE}
    if sum(bool(line.stamp) for line in labelled) * 2 > len(labelled):
        stamped = {line.name for line in labelled if line.stamp}
        return {name for name in names if name in stamped}
    capitalised = {name.lower() for name in names if not name.islower()}
    if sum(line.name.islower() for line in labelled) * 4 < len(labelled):
        return {name for name in names if name.lower() in capitalised or role_of(name)}
    return names


def _date_in(title: list[_Line], reading: Reading) -> datetime | None:
    for line in title:
        if field := _DATE_FIELD.match(line.whole):
            try:
                at = Calendar([field[1]], reading.options.date_order).read(field[1])
            except BrokenRecordError:
                return None
            return at if isinstance(at, datetime) else None
    return None


def _turns(blocks: list[list[_Line]], day: datetime | None, recorded: bool, reading: Reading) -> Iterator[Turn]:
    calendar = Calendar((block[0].stamp for block in blocks), reading.options.date_order)
    at: datetime | float | None = day
    offset = 0.0
    names = {block[0].name for block in blocks}
    roles = roles_among(names) | ({"assistant"} if _has_both_roles(names) else set())
    for first, *rest in blocks:
        role, name = identify("", first.name, roles)
        if reason := unspoken(role):
            reading.report.skip(reason)
            continue
        content = "\n".join([first.words, *(line.whole for line in rest)])
        turn = Turn(place=f"line {first.number}", role=role, name=name, content=content)
        with reading.record(turn.place):
            if recorded:
                offset = turn.metadata["offset"] = seconds(first.stamp) if _OFFSET.fullmatch(first.stamp) else offset
            elif not _OFFSET.match(first.stamp):
                at = calendar.read(first.stamp) or at
            elif day:
                at = calendar.read(f"{day:%Y-%m-%d} {first.stamp}{day:%z}")
            turn.at = at
            yield turn
