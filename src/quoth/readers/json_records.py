"""The objects in a JSON or JSON Lines file, one at a time, however large the file is."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

import ijson

from quoth.readers.decoding import SAMPLE, Text
from quoth.readers.fields import Json, Record
from quoth.readers.report import FileReport
from quoth.readers.sources import MB

MAX_LINE = 32 * MB
WHOLE_UP_TO = 8 * MB  # a smaller document goes to the standard parser, which forgives more and names the line

_LONG_ARRAYS = frozenset({"messages", "conversations", "results", "chats.list", "left_chats.list"})
_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r'\{\s*["}]|\[\s*(?:\{\s*["}]|\[|\])')
_FRAME = re.compile(r"(?:\s|\ufeff|(?:```|//|#)[^\n]*)*+")  # blanks, comments and the fence of a pasted block
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[\]}])')
_SURROGATES = re.compile(r"(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u[dD][89a-fA-F]\w\w")


def is_json(text: Text) -> bool:
    """Also true of JSON Lines whose first line is cut or garbled."""
    if _OPENING.match(text.head, _past_frame(text.head, 0)):
        return True
    second = [line for line in text.head.split("\n", 20) if line.strip()][1:3]
    return bool(second) and all(line.startswith('{"') and parse_line(line) for line in second)


def json_records(text: Text, report: FileReport) -> Iterator[Record]:
    """A top-level array gives its items. An array on a line of JSON Lines is one conversation."""
    if _has_a_value_to_a_line(text):
        with text.open() as stream:
            yield from line_records(_bounded_lines(stream), report)
        return
    with text.open() as stream:
        start = stream.read(WHOLE_UP_TO + 1)
    values = _whole(start, text, report) if len(start) <= WHOLE_UP_TO else _streamed(text, report)
    del start
    for number, value in enumerate(values, 1):
        yield from _as_record(f"record {number}", value, report)


def line_records(lines: Iterable[str], report: FileReport) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            report.broken(f"line {number}", f"it is longer than {MAX_LINE // MB} MB")
        elif (value := parse_line(line)) is not None:
            yield from _as_record(f"line {number}", value, report)
        elif not _FRAME.fullmatch(line):
            report.broken(f"line {number}", "it is not valid JSON" if line.endswith("\n") else "it is cut off")


def parse_line(line: str) -> Any:
    """The value on a line, or None."""
    try:
        return _DECODER.decode(line.strip("\ufeff\x00 \t\r\n").rstrip(","))
    except (ValueError, RecursionError):
        return None


def _as_record(place: str, value: object, report: FileReport) -> Iterator[Record]:
    if isinstance(value, dict | list):
        yield Record(place, value if isinstance(value, dict) else {"messages": value})
    else:
        report.broken(place, "it is not a JSON object")


def _past_frame(text: str, position: int) -> int:
    frame = _FRAME.match(text, position)
    return frame.end() if frame else position


def _bounded_lines(stream: IO[str]) -> Iterator[str]:
    """Of a line past the limit, only the start is held."""
    while line := stream.readline(MAX_LINE + 1):
        yield line
        while line and not line.endswith("\n"):
            line = stream.readline(MB)


def _has_a_value_to_a_line(text: Text) -> bool:
    with text.open() as stream:
        pieces = iter(lambda: stream.readline(MAX_LINE), "")
        lines = (line for line in pieces if not _FRAME.fullmatch(line))
        first = next(lines, "")
        if not first.endswith("\n"):
            return False
        if parse_line(first) is not None and not first.rstrip().endswith(","):
            return next(lines, None) is not None
        if first.strip() == "{" or first.lstrip().startswith("[") or first.rstrip().endswith("["):
            return False
        return any(line.startswith("{") and isinstance(parse_line(line), dict) for line in islice(lines, 3))


def _whole(document: str, text: Text, report: FileReport) -> Iterator[Any]:
    try:
        values = _values(document)
    except json.JSONDecodeError:
        try:
            values = _values(_STRING_OR_LAST_COMMA.sub(lambda found: found[1] or " ", document))
        except json.JSONDecodeError as error:
            # The streaming parser still gives what stands before the fault.
            report.broken(f"line {error.lineno}", "it is not valid JSON, and nothing after it was read")
            yield from _streamed(text, FileReport(report.file))
            return
    except (ValueError, RecursionError):
        report.broken("line 1", "its JSON is nested too deeply, or holds a number that is too long")
        return
    yield from values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _values(document: str) -> list[Any]:
    """One value, or several in a row as `jq` prints them."""
    values, position = [], 0
    while (position := _past_frame(document, position)) < len(document):
        value, position = _DECODER.raw_decode(document, position)
        values.append(value)
    return values


class _Utf8:
    """Text as the bytes that ijson reads, without the lone surrogates at which it would stop."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        pieces = [self._stream.read(size)]
        # An escaped pair is 12 characters long; never cut one in two.
        while "\\" in pieces[-1][-12:] and (more := self._stream.read(64)):
            pieces.append(more)
        chunk = "".join(pieces).replace("\ufeff", "")
        return _SURROGATES.sub(lambda found: found[1] or "\ufffd", chunk).encode(errors="replace")


@dataclass(frozen=True)
class _StreamedArray:
    """An array of a large document, read from the file each time that it is walked."""

    text: Text
    path: str

    def __iter__(self) -> Iterator[Any]:
        try:
            yield from _items(self.text, f"{self.path}.item")
        except ijson.JSONError:
            return  # reported when the outline was read


def _items(text: Text, prefix: str) -> Iterator[Any]:
    with text.open() as stream:
        yield from ijson.items(_Utf8(stream), prefix, use_float=True, buf_size=SAMPLE)


def _streamed(text: Text, report: FileReport) -> Iterator[Any]:
    if text.head.startswith("{", _past_frame(text.head, 0)):
        yield _outline(text, report)
        return
    count = 0
    try:
        for item in _items(text, "item"):
            count += 1
            yield item
    except ijson.JSONError:
        report.broken(f"record {count + 1}", "it is not valid JSON, and nothing after it was read")


def _outline(text: Text, report: FileReport) -> Json:
    """A large object, with its long arrays left in the file."""
    builder, inside = ijson.ObjectBuilder(), None
    try:
        with text.open() as stream:
            for path, event, value in ijson.parse(_Utf8(stream), use_float=True, buf_size=SAMPLE):
                if inside is not None:
                    inside = None if event == "end_array" and path == inside else inside
                elif event == "start_array" and path in _LONG_ARRAYS:
                    inside = path
                    builder.event("string", _StreamedArray(text, path))
                else:
                    builder.event(event, value)
    except ijson.JSONError:
        report.broken("record 1", "its JSON breaks off, and nothing after that was read")
    return dict(getattr(builder, "value", {}))
