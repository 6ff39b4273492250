"""Reads labelled pairs, in the format of `pairs_guide.md`."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_VERDICTS = {"S": "same", "D": "detail", "R": "replaces", "E": "ends"}
_SPEAKER = re.compile(r"@(?!\w)")


class Example(NamedTuple):
    earlier: str
    later: str
    said: str
    verdict: str


def read(path: Path) -> Iterator[Example]:
    for block in path.read_text().split("\n\n"):
        memories = dict(re.findall(r"^(\d) (.+)", block, re.M))
        for said, later, labels in re.findall(r"^> (.+) \| (.+) \| (.+)", block, re.M):
            verdicts = dict(re.findall(r"(\d)([SDRE])", labels))
            for number, earlier in memories.items():
                yield Example(earlier, later, said, _VERDICTS.get(verdicts.get(number, ""), "both"))


def named(memory: str, name: str) -> str:
    return _SPEAKER.sub(name, memory)
