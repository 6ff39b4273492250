"""Reading the patterns in this folder's text files."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from quoth.extract.minutes.verbs import VERB

_HEADING = re.compile(r"\[([a-z_ ]+)\]")
_PART = re.compile(r"(?<!\?P)<([a-z ]+)>")


def patterns(file: str) -> Iterator[tuple[str, str]]:
    """Each pattern with the heading that it stands under, and with its parts filled in."""
    for heading, pattern in _entries(file):
        yield heading, _PART.sub(lambda name: _parts()[name[1]], pattern)


@cache
def _parts() -> dict[str, str]:
    return {name: part.replace("<known verb>", VERB) for name, part in _entries("parts.txt")} | {"known verb": VERB}


def _entries(file: str) -> Iterator[tuple[str, str]]:
    heading = ""
    for line in files(__package__).joinpath(file).read_text(encoding="utf-8").splitlines():
        if found := _HEADING.fullmatch(line):
            heading = found[1]
        elif line and not line.startswith("#"):
            yield heading, line
