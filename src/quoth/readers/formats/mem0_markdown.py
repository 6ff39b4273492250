"""The Markdown export of mem0's editor plugin: each memory's text under its own front matter."""

import re
from collections.abc import Iterator

from quoth.readers.conversation import Conversation, Reading
from quoth.readers.decoding import Text, split_lines
from quoth.readers.fields import Record
from quoth.readers.formats import mem0

NAME = "mem0"

_FRONT_MATTER = re.compile(r"^---\n((?:\w+:[^\n]*\n){2,20})---$", re.MULTILINE)


def recognises(text: Text) -> bool:
    block = _FRONT_MATTER.search("\n".join(split_lines(text.head)))
    keys = _fields(block[1]).keys() if block else set()
    return {"id", "created_at"} <= keys and "title" not in keys


def _fields(block: str) -> dict[str, str]:
    pairs = (line.partition(":") for line in block.split("\n") if line)
    return {key: value.strip().strip("\"'") for key, _, value in pairs}


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    _, *pieces = _FRONT_MATTER.split("\n".join(text.lines()))
    blocks = enumerate(zip(pieces[0::2], pieces[1::2], strict=True), 1)
    return mem0.conversations((_memory(number, _fields(head), body) for number, (head, body) in blocks), reading)


def _memory(number: int, fields: dict[str, str], body: str) -> Record:
    metadata = {key: fields[key] for key in ("type", "branch", "files") if fields.get(key)}
    return Record(f"memory {number}", fields | {"memory": body, "metadata": metadata})
