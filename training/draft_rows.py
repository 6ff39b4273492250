"""Reads graded drafts, in the format of `drafts_guide.md`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import public

from quoth.models.judge import SPEAKER
from quoth.models.proofreader import LISTENER

GRADES = "gtcwu"  # in the order of `proofreader.Grades`


class Draft(NamedTuple):
    memory: str
    said: str
    grade: int


def read(path: Path, data: Path) -> Iterator[Draft]:
    for line in path.read_text().splitlines():
        grade, memory, said = line.split("\t")
        if path.stem.startswith("public"):
            name, turn, start, end = said.split()
            said = public.words_of_turn(data, name, turn)[int(start) : int(end)]
        yield Draft(memory.replace("@@", LISTENER).replace("@", SPEAKER), said, GRADES.index(grade))
