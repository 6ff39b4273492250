"""Credentials in tables, where a heading names them: CSV and its kin, Markdown, aligned columns and SQL's INSERT."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from quoth.language.scanning import Span, lazy
from quoth.privacy.credentials.keys import kind_of_key
from quoth.privacy.credentials.values import Find, could_be_password, looks_like_password, looks_random

_HINT = re.compile(r"pass|pw|secret|token|key|pin|psk|cv[vc]")
_LINE = re.compile(r"[^\r\n]+")
_SEPARATORS = ("|", "│", "\t", ",", ";", "  ")
_HEADING = re.compile(r"[\w #./()-]{0,40}")
_KEY_HEADING = re.compile(r"[\w.-]+(?: [\w-]+){0,2}")
_ACCOUNT = re.compile(r"user|login|account|e-?mail|ssid|network|site|url|host|service|^name$")
_SURE_HEADINGS = ("password", "passwd", "passphrase", "passcode", "pwd", "pw")
_RULE = re.compile(r"[-=+:|\s─-╿]+")
_AROUND_A_CELL = " \t\"'`"
_LONGEST_HEADER = 2000
_INSERT = lazy(r"\binsert into [^\s(]{1,100} ?\(([^()]{1,2000}+)\)\s{0,20}values")
_ROW = lazy(r"[\s,]{0,40}\(((?:'[^']{0,2000}+'|\([^()]{0,200}+\)|[^'()]){1,2000}+)\)")


class _Column(NamedTuple):
    place: int
    kind: str
    takes_words: bool  # passwords beside users or sites: even a plain word is one
    takes_numbers: bool


def find_in_tables(text: str, folded: str) -> Iterator[Find]:
    if not _HINT.search(folded):
        return
    # Each line, and whether it could name a credential.
    lines = [
        (*line.span(), len(line[0]) <= _LONGEST_HEADER and bool(_HINT.search(line[0])))
        for line in _LINE.finditer(folded)
    ]
    for separator in _SEPARATORS:
        if separator in text:
            yield from _in_lines(text, lines, separator)
    if "insert into " in folded:
        yield from _in_inserts(text, folded)


def _in_lines(text: str, lines: Sequence[tuple[int, int, bool]], separator: str) -> Iterator[Find]:
    columns: list[_Column] = []
    width = 0
    for start, end, may_head in lines:
        if not (columns or may_head) or _RULE.fullmatch(text, start, end):
            continue
        cells = _cells(text, start, end, separator) if text.find(separator, start, end) >= 0 else []
        if may_head and len(cells) > 1 and (named := list(_beside_its_name(text, cells))):
            yield from named
        elif columns and len(cells) == width:
            yield from _in_row(text, cells, columns)
        else:
            # Code that lists its arguments puts a space after each comma.
            is_tight = separator != "," or ", " not in text[start:end]
            columns = _columns(text, cells, is_tight=is_tight) if may_head and len(cells) > 1 else []
            width = len(cells)


@cache
def _cell(separator: str) -> re.Pattern[str]:
    """A cell and the separator after it."""
    if separator == "  ":
        return re.compile(r" *+(\S++(?: \S++)*+)")
    sign = re.escape(separator)
    quoted = r"\"(?:[^\"]|\"\"){0,2000}+\"|'[^']{0,2000}+'|\w{1,20}\([^()]{0,200}+\)"
    return re.compile(rf"( {{0,40}}+(?:{quoted}) {{0,40}}+|[^{sign}]*+)(?:{sign}|\Z)")


def _cells(text: str, start: int, end: int, separator: str) -> list[Span]:
    cells = []
    for match in _cell(separator).finditer(text, start, end):
        words = match[1].strip(_AROUND_A_CELL)
        if words.startswith("**") and words.endswith("**"):
            words = words.strip("*")
        first = match.start(1) + match[1].find(words)
        cells.append((first, first + len(words)))
        if match.end(1) == end:
            break
    is_framed = separator in "|│" and text[start:end].lstrip().startswith(separator)
    return cells[1:-1] if is_framed and text[start:end].rstrip().endswith(separator) else cells


def _kind(heading: str) -> str | None:
    return kind_of_key(heading) if _HINT.search(heading.lower()) and _KEY_HEADING.fullmatch(heading) else None


def _columns(text: str, cells: Sequence[Span], *, is_tight: bool) -> list[_Column]:
    headings = [text[start:end] for start, end in cells]
    headings[0] = re.split(r": |[\"'`]", headings[0])[-1]  # "Here it is: user,password"
    if not headings[-1] and not is_tight:  # a list in code, with a comma at the end of each line
        return []
    if sum(map(bool, headings)) < 2 or not all(map(_HEADING.fullmatch, headings)):
        return []
    of_accounts = is_tight and any(_ACCOUNT.search(heading.lower()) for heading in headings)
    columns = []
    for place, heading in enumerate(headings):
        if kind := _kind(heading):
            takes_words = of_accounts and heading.lower().endswith(_SURE_HEADINGS)
            columns.append(_Column(place, kind, takes_words, takes_numbers=of_accounts and heading.lower() == "pin"))
    return columns


def _in_row(text: str, cells: Sequence[Span], columns: Sequence[_Column]) -> Iterator[Find]:
    for column in columns:
        start, end = cells[column.place]
        value = text[start:end]
        counts = column.takes_words or (column.takes_numbers and value.isdigit())
        if _speaks_for_itself(value, column.kind) or (counts and could_be_password(value)):
            yield start, end, column.kind


def _speaks_for_itself(value: str, kind: str) -> bool:
    if kind == "token":
        return len(value) >= 16 and " " not in value and looks_random(value)
    return looks_like_password(value)


def _beside_its_name(text: str, cells: Sequence[Span]) -> Iterator[Find]:
    """A table that runs down the page: `| Password | ... |`."""
    name, value = (text[start:end] for start, end in cells[:2])
    if len(cells) <= 3 and (kind := _kind(name.rstrip(":"))) and _speaks_for_itself(value, kind):
        yield *cells[1], kind


def _in_inserts(text: str, folded: str) -> Iterator[Find]:
    for insert in _INSERT().finditer(folded):
        names = _cells(text, *insert.span(1), ",")
        columns, position = _columns(text, names, is_tight=True), insert.end()
        while columns and (row := _ROW().match(text, position)):
            cells, position = _cells(text, *row.span(1), ","), row.end()
            if len(cells) == len(names):
                yield from (find for find in _in_row(text, cells, columns) if text[find[0] - 1] in "'\"")
