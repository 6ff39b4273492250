"""Google Meet's transcripts, downloaded as text or Markdown. A time on a line of its own heads each few minutes."""

import re
from collections import Counter
from collections.abc import Iterator

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.decoding import Text, split_lines
from quoth.readers.recordings import date_in_title, meeting, seconds
from quoth.readers.speakers import is_name

NAME = "Google Meet"

_MARKUP = re.compile(r"^#+ |\*\*|^\*|\*$| \{#[^{}]*\}$")
_ESCAPED = re.compile(r"\\([^\w\s])")
_TITLE = re.compile(r".* [-–] Transcript$")
_OFFSET = re.compile(r"\d\d:\d\d:\d\d")
_END = re.compile(r"(?:Transcription|Meeting|Session) ended after \d")
_DISCLAIMER = "This editable transcript was computer generated"
_SAID = re.compile(r"([^:]{1,60}): (.*)")


def recognises(text: Text) -> bool:
    lines = _plain(split_lines(text.head))
    has_frame = any(_END.match(line) or line.startswith(_DISCLAIMER) for line in lines)
    has_title = any(map(_TITLE.match, lines))
    is_timed = any(map(_OFFSET.fullmatch, lines))
    return (has_frame or (has_title and is_timed)) and bool(_speakers(lines))


def _plain(lines: list[str]) -> list[str]:
    return [_ESCAPED.sub(r"\1", _MARKUP.sub("", line.strip())).strip() for line in lines]


def _speakers(lines: list[str]) -> set[str]:
    """People choose their own names in Meet, so a label that comes back is one, whatever it looks like."""
    labels = Counter(said[1] for line in lines if (said := _SAID.match(line)))
    return {label for label, count in labels.items() if count > 1 or is_name(label)}


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    lines = _plain(text.lines())
    # Gemini's notes can stand above the title, and they are nobody's words.
    start = next((number + 1 for number, line in enumerate(lines) if _TITLE.match(line)), 0)
    end = next((number for number in range(start, len(lines)) if _END.match(lines[number])), len(lines))
    speakers = _speakers(lines[start:end])
    turns: list[Turn] = []
    offset = 0.0
    for number, line in enumerate(lines, 1):
        said = _SAID.match(line)
        is_inside = start < number <= end and not line.startswith(_DISCLAIMER)
        if is_inside and _OFFSET.fullmatch(line):
            offset = seconds(line)
        elif is_inside and said and said[1] in speakers:
            turns.append(Turn(place=f"line {number}", name=said[1], content=said[2], metadata={"offset": offset}))
        elif is_inside and turns and line:
            turns[-1].content += f" {line}"
        elif line:
            reading.report.skip("notice")
    return meeting(turns, reading, date_in_title(reversed(lines[: start or 3]), reading))
