"""What a session has been given, so that it is not given again."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from quoth.client.spool.entry import Entry
from quoth.client.spool.folder import Spool, fingerprint
from quoth.language.block import CLOSE, OPEN

MAX_CHARACTERS = 9_800  # of a block over 10,000, hosts show the model only a preview
MOST_REMEMBERED = 5_000  # sentences
_SENTENCE_BREAK = re.compile(r'(?<=[.!?"]) ')


class Section(NamedTuple):
    """Its lines are safe for a block, and its title, if any, is in square brackets."""

    title: str
    lines: list[str]


def sections_of(block: str, title: str = "") -> list[Section]:
    """A block of `context` or `profile`, taken apart. `title` is for the lines ahead of its own titles."""
    sections = [Section(title, [])]
    for line in block.split("\n")[2:-1]:
        if line.startswith("["):
            sections.append(Section(line, []))
        else:
            sections[-1].lines.append(line)
    return sections


class Given:
    """A note in the spool, with a short digest of each sentence and none of its words."""

    def __init__(self, spool: Spool, entry: Entry) -> None:
        self._spool, self._key = spool, ("given", entry["org"], entry["space"], entry["session"])

    @property
    def is_briefed(self) -> bool:
        return self._spool.note(*self._key) is not None

    def clear(self) -> None:
        self._spool.keep_note(None, *self._key)

    def block_of_new(self, sections: Iterable[Section]) -> str:
        """A block of the lines that say something new, which count as given from here on."""
        from quoth.recall.context import HEADER

        known = dict.fromkeys(self._spool.note(*self._key) or ())
        body: list[str] = []
        room = MAX_CHARACTERS
        for title, lines in sections:
            heading = f"{title}\n" if title else ""
            for line in lines:
                digests, text = _digests(line), heading + line
                if len(text) < room and not all(digest in known for digest in digests):
                    known |= dict.fromkeys(digests)
                    body.append(text)
                    heading, room = "", room - len(text) - 1
        self._spool.keep_note(list(known)[-MOST_REMEMBERED:], *self._key)
        return "\n".join([OPEN, HEADER, *body, CLOSE]) if body else ""


def _digests(line: str) -> list[str]:
    """One for each sentence, since a line of `context` can join memories that the profile gave one by one."""
    attribution, _, words = line.partition(": ")
    return [fingerprint(attribution, sentence)[:8] for sentence in _SENTENCE_BREAK.split(words)]
