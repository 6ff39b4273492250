"""Memories as a Markdown page, for people and for agents that read notes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from quoth.cli.common import DEFAULT
from quoth.cli.output import one_line
from quoth.language.block import EXPORTED

if TYPE_CHECKING:
    from quoth import Memory, Space

# Signs that mean something anywhere, those that do at the start of a line, and the dot of a numbered list.
_MARKUP = re.compile(r"[\\`*\[\]<~]|&(?=#?\w+;)|\b_|_\b|^[-+#>=]|(?<=\d)[.)](?= )")


def markdown_of(spaces: Iterable["Space"], audience: list[str] | None) -> Iterator[str]:
    """A heading for each space and subject, and under each memory the latest words that it rests on."""
    yield f"{EXPORTED}\n"
    for space in spaces:
        subjects: dict[str, list[Memory]] = defaultdict(list)
        for memory in space.memories(audience=audience):
            subjects[memory.subject].append(memory)
        title = space.name if space.org == DEFAULT else f"{space.org}: {space.name}"
        yield f"\n# {_escaped(title)}\n"
        for subject in sorted(subjects):
            yield f"\n## {_escaped(subject)}\n\n"
            yield from map(_item, subjects[subject])


def _item(memory: "Memory") -> str:
    mark = " *(private)*" if memory.visibility == "private" else ""
    lines = [f"- {_escaped(memory.content)}{mark}\n"]
    for cited in memory.evidence[-1:]:
        day = f", {cited.at:%Y-%m-%d}" if cited.at else ""
        lines.append(f"  > {_escaped(cited.speaker)}{day}: “{_escaped(cited.quote)}”\n")
    return "".join(lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(one_line(text).split()))
