"""Making odd text safe to store and to show."""

import re
from collections.abc import Iterable, Sequence

_UNSTORABLE = re.compile("[\x00\ufeff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
BLANK = "█"


def clean(text: str) -> str:
    """Drop NULs and byte order marks; join split surrogate pairs, and replace lone ones."""
    if not _UNSTORABLE.search(text):
        return text
    joined = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _UNSTORABLE.sub("", joined)


def printable(text: str) -> str:
    """Text that cannot move a terminal's cursor, or reorder what stands around it."""
    return _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))


def blank(text: str, spans: Iterable[Sequence[int]]) -> str:
    """Overwrite spans at equal length, so that every other offset holds."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = BLANK * len(characters[start:end])
    return "".join(characters)
