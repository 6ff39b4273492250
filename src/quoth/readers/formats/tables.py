"""CSV and TSV with a header row, as programs write them and as spreadsheets save them again."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, Turn, UnrelatedFileError
from quoth.readers.decoding import MAX_TEXT, Text, split_lines
from quoth.readers.recordings import EARLIEST_CLOCK, OFFSET, meeting, seconds
from quoth.readers.report import FileReport
from quoth.readers.roles import identify, respell, roles_among, unspoken
from quoth.readers.times import Calendar

NAME = "table"

_SEPARATORS = ",\t;|"
_TITLE_LINES = 30
_REREADS = 10  # passes over the file that stray quotation marks may cost; after that, a row is one line
_COLUMNS = {
    "content": "content message text messagetext messagecontent messagebody body utterance transcript msg said "
    "dialogue comment nachricht mensaje mensagem messaggio texte texto",
    "name": "name speaker speakername sender sendername author authorname from fromname username displayname user "
    "participant person who absender sprecher autor auteur remitente nom nombre",
    "role": "role sendertype authortype speakertype",
    "speaker_id": "speakerid senderid authorid userid fromid",
    "id": "messageid msgid id",
    "at": "at timestamp datetime createdat sentat created sent messagedate date ts when datum fecha zeitstempel",
    "clock": "time messagetime zeit uhrzeit hora heure",
    "offset": "offset start starttime startseconds begin",
    "session": "session",
    "thread": "sessionid conversationid conversation chatid threadid thread channel chat ticketid ticket",
}
_NOT_LETTERS = re.compile(r"\([^()]*\)|[\W_]")
_CODE = re.compile(r"[`={}]|: ")
_OFFSET = re.compile(rf"{OFFSET}|\d{{1,6}}(?:[.,]\d+)?")
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    width: int
    columns: dict[str, int]


def recognises(text: Text) -> bool:
    """Prose and code can list the same words, so in a file of another name the next rows must fit too."""
    lines, named_so = split_lines(text.head), text.source.path.suffix.lower() in (".csv", ".tsv")
    header = _header(lines)
    if header is None:
        if named_so:
            raise UnrelatedFileError("its header needs a column named message or text, and one named speaker or role")
        return False
    rows = [line for line in lines[header.line :] if line][:_TITLE_LINES]
    return named_so or sum(row.count(header.separator) >= header.width - 1 for row in rows) * 2 > len(rows)


def _header(lines: list[str]) -> _Header | None:
    """The first row that names a column for the words and one for who said them. Titles may stand above it."""
    for number, line in enumerate(lines[:_TITLE_LINES], 1):
        for separator in _SEPARATORS:
            names = [
                _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", cell)).lower() for cell in line.split(separator)
            ]
            found = {key: [name for name in aliases.split() if name in names] for key, aliases in _COLUMNS.items()}
            columns = {key: names.index(aliases[0]) for key, aliases in found.items() if aliases}
            if "content" in columns and columns.keys() & {"name", "role", "speaker_id"} and not _CODE.search(line):
                return _Header(number, separator, len(names), columns)
    return None


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    lines = text.lines()
    if (header := _header(lines)) is None:
        return
    rows = list(_rows(lines, header, reading.report))
    calendar = Calendar((_stamp(row) for _, row in rows), reading.options.date_order)
    roles = roles_among(row["role"] or row["name"] for _, row in rows)
    threads: dict[tuple[str, str], list[Turn]] = defaultdict(list)
    for place, row in rows:
        with reading.record(place):
            turn = _turn(place, row, calendar, roles)
            if reason := unspoken(turn.role):
                reading.report.skip(reason)
            else:
                threads[row["session"], row["thread"]].append(turn)
    respell([turn for turns in threads.values() for turn in turns])
    for (session, _), turns in threads.items():
        _settle(turns, "offset" in header.columns)
        if not session and all("offset" in turn.metadata for turn in turns):
            yield from meeting(turns, reading)
        else:
            yield from reading.conversation(session or "chat", turns, named=bool(session))


def _rows(lines: list[str], header: _Header, report: FileReport) -> Iterator[tuple[str, dict[str, str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT))
    position, rereads = header.line, _REREADS * len(lines)
    while position < len(lines):
        place, start = f"line {position + 1}", position
        cells, position, read_ahead = _cells(
            lines, position, len(lines) if rereads > 0 else start + 1, header.separator
        )
        rereads -= read_ahead
        if cells is None:
            report.broken(place, "a quotation mark is not closed")
        elif any(cell.strip("-: ") for cell in cells) and lines[start] != lines[header.line - 1]:
            if (fitted := _fitted(cells, header)) is None:
                report.broken(place, "its cells do not match the header")
            else:
                yield place, defaultdict(str, {key: fitted[column].strip() for key, column in header.columns.items()})


def _cells(lines: list[str], start: int, stop: int, separator: str) -> tuple[list[str] | None, int, int]:
    """One row, the line after it, and how many lines were read in vain: a stray quotation mark costs only its own."""
    if '"' not in lines[start]:
        return lines[start].split(separator), start + 1, 0
    following = (lines[number] + "\n" for number in range(start, stop))
    reader = csv.reader(following, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), start + reader.line_num, 0
    except csv.Error:
        unquoted = separator == "\t" or lines[start].count('"') % 2 == 0
        return lines[start].split(separator) if unquoted else None, start + 1, reader.line_num - 1


def _fitted(cells: list[str], header: _Header) -> list[str] | None:
    """Separators that were left unquoted belong to the message, if that is the last column."""
    last = header.width - 1
    if any(cell.strip() for cell in cells[header.width :]):
        return [*cells[:last], header.separator.join(cells[last:])] if header.columns["content"] == last else None
    if len(cells) <= header.columns["content"] and header.separator != "\t":
        return None
    return cells + [""] * (header.width - len(cells))


def _stamp(row: dict[str, str]) -> str:
    if not row["at"]:
        return "" if _OFFSET.fullmatch(row["clock"]) else row["clock"]
    if _OFFSET.fullmatch(row["at"]) and ":" in row["at"]:
        return ""
    return row["at"] if ":" in row["at"] or not row["clock"] else f"{row['at']} {row['clock']}"


def _turn(place: str, row: dict[str, str], calendar: Calendar, roles: set[str]) -> Turn:
    if not (row["role"] or row["name"] or row["speaker_id"]):
        raise BrokenRecordError("it names no speaker")
    role, name = identify(row["role"], row["name"] or ("" if row["role"] else row["speaker_id"]), roles)
    stamp = _stamp(row)
    offset = row["offset"] or ("" if stamp else row["at"] or row["clock"])
    timed = _OFFSET.fullmatch(offset)
    return Turn(
        place=place,
        role=role,
        name=name,
        speaker_id=row["speaker_id"] if role == "user" else "",
        id=row["id"].removesuffix(".0"),
        content=_FORMULA_GUARD.sub("", row["content"]),
        at=calendar.read(stamp or ("" if timed else offset)),
        metadata={"offset": seconds(offset)} if timed else {},
    )


def _settle(turns: list[Turn], has_offsets: bool) -> None:
    """Fill in blank times, put a newest-first table in order, and drop offsets and ids that turn out not to be."""
    for before, turn in pairwise(turns):
        turn.at = turn.at or before.at
    if min(turn.metadata.get("offset", 0) for turn in turns) >= EARLIEST_CLOCK and not has_offsets:
        for turn in turns:
            turn.metadata.clear()
    first, last = turns[0].at, turns[-1].at
    if first and last and _sortable(first) > _sortable(last):
        turns.reverse()
    ids = [turn.id for turn in turns if turn.id]
    if len(set(ids)) < len(ids):
        for turn in turns:
            turn.id = ""


def _sortable(at: datetime | float) -> float:
    return at if isinstance(at, float) else at.timestamp()
