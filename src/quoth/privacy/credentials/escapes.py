"""Looking through escapes: JSON's and a shell's backslashes, a URL's percent signs, HTML's entities, colour codes."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from quoth.language.scanning import fold, lazy
from quoth.privacy.credentials.values import Find, Finder
from quoth.records.clean import BLANK

_ESCAPE = (
    r"(?P<colour>(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,20}[mK])"
    r"|\\(?P<letter>[nrtbf\"'/\\])"
    r"|(?:\\u|\\x(?=[0-7])|%)(?P<hex>(?<=u)[0-9a-fA-F]{4}|(?<!u)[0-9a-fA-F]{2})"
    r"|(?P<entity>&(?:quot|apos|amp|lt|gt|nbsp|#\d{2,3}|#[xX][0-9a-fA-F]{1,2});)"
    r"|\+(?<=[a-z]{2}\+)(?=\S)"  # a form's space
)
# Lines with no escape were searched as they stand, so each run of them shrinks to one blank.
_PIECE = lazy(rf"(?m)(?P<searched>^[^\\%&+\x1b]+$)|{_ESCAPE}")
_ANY_ESCAPE = lazy(_ESCAPE)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": " ", "f": " "}
_DEPTH = 3  # JSON in JSON in a URL


def find_behind_escapes(text: str, finders: Sequence[Finder], depth: int = _DEPTH) -> Iterator[Find]:
    """What the finders see once the escapes are read, at its place in the text as it stands."""
    if not depth or not any(sign in text for sign in "\\%&+\x1b") or not _ANY_ESCAPE().search(text):
        return
    plain, places, shifts = _unescaped(text)
    folded = fold(plain)
    finds = [find for finder in finders for find in finder(plain, folded) if plain[find[0]] != BLANK]
    for start, end, kind in (*finds, *find_behind_escapes(plain, finders, depth - 1)):
        yield start + shifts[bisect_right(places, start) - 1], end + shifts[bisect_right(places, end) - 1], kind


def _unescaped(text: str) -> tuple[str, list[int], list[int]]:
    """The plain text, and how far behind the escaped text it is from each of some places on."""
    places, shifts = [0], [0]

    def read(escape: re.Match[str]) -> str:
        shifts.append(shifts[-1] + len(escape[0]) - 1)
        places.append(escape.end() - shifts[-1])
        return _character(escape)

    return _PIECE().sub(read, text), places, shifts


def _character(escape: re.Match[str]) -> str:
    if escape["searched"]:
        return BLANK
    if letter := escape["letter"]:
        return _LETTERS.get(letter, letter)
    if escape["hex"]:
        return chr(int(escape["hex"], 16))
    if escape["entity"]:
        return html.unescape(escape[0])[:1] or " "
    return " "
