"""Written minutes in Markdown: bullets such as `* Lena: text` or `* [lena] text`, among headings and topics."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.decoding import Text, split_lines
from quoth.readers.recordings import date_in_title, start_in_name
from quoth.readers.roles import respell, role_of
from quoth.readers.speakers import is_name

NAME = "minutes"

_SUFFIXES = (".md", ".markdown", ".txt", "")
_TITLE_LINES = 12
_CALLED_MINUTES = re.compile(r"minutes|meeting|agenda|attendees", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6} |={3,}$|-{3,}$")
_BULLET = re.compile(r"(\s*+)[-*+•] +(.*)")
_LABELS = {
    "bracketed": re.compile(r"\\?\[([^\[\]\\]{2,60})\\?\]:? +(.+)"),
    "bold": re.compile(r"\*\*([^:*]{1,60})(?::\*\*|\*\*:) *(.+)"),
    "plain": re.compile(r"([^:*\[]{1,60}): +(.+)"),
}
_LINK = re.compile(r"<?https?://\S+|\[[^\[\]]*\]\(\S+\)")


@dataclass
class _Item:
    """A bullet with the lines that go on from it. `style` is how its label is written, if it has one."""

    number: int
    depth: int
    text: str
    style: str = ""
    label: str = ""
    words: str = ""


def recognises(text: Text) -> bool:
    """A change log has labelled bullets too, so a file that was only found must also say what it is."""
    lines = split_lines(text.head)
    items = _items(lines)
    spoken = _spoken(items)
    headings = [line for line in lines if _HEADING.match(line)]
    if not spoken or any(role_of(item.label) == "user" for item in spoken):
        return False
    if not (headings or len(spoken) < len(items) or spoken[0].style == "bracketed"):
        return False  # nothing but turns: a plain transcript
    if sum(_is_turn(line) for line in lines) >= len(spoken):
        return False  # a transcript in which someone lists things
    about = " ".join([text.source.path.name, *lines[:_TITLE_LINES], *headings])
    return text.source.asked or (text.source.path.suffix.lower() in _SUFFIXES and bool(_CALLED_MINUTES.search(about)))


def _is_turn(line: str) -> bool:
    item = _labelled(_Item(0, 0, line))
    return not _BULLET.match(line) and is_name(item.label)


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    lines = text.lines()
    items = _items(lines)
    spoken = {item.number for item in _spoken(items)}
    title = lines[: min([*spoken, _TITLE_LINES + 1]) - 1]
    day = reading.options.date or date_in_title(title, reading) or start_in_name(reading.source.path.name)
    turns: list[Turn] = []
    speaking: _Item | None = None
    for item in items:
        if item.number in spoken:
            speaking = item
            turn = Turn(place=f"line {item.number}", name=item.label, content=item.words, at=day, time_identifies=False)
            turns.append(turn)
        elif speaking and item.depth > speaking.depth:
            turns[-1].content += f"\n- {item.text}"
        else:
            speaking = None
            reading.report.skip("notice")
    respell(turns)
    return reading.conversation("meeting", turns, surface="meeting", named=False)


def _items(lines: list[str]) -> list[_Item]:
    """A heading or a paragraph is an item too, at the margin, so that it ends the turn before it."""
    items: list[_Item] = []
    is_open = fenced = False
    for number, line in enumerate(lines, 1):
        fenced ^= line.lstrip().startswith("```")
        if not fenced and (bullet := _BULLET.match(line)):
            items.append(_Item(number, len(bullet[1].expandtabs(4)) + 1, bullet[2]))
            is_open = True
        elif is_open and line and not _HEADING.match(line) and not fenced:
            items[-1].text += f" {line.strip()}"
        else:
            if line and items and items[-1].depth:
                items.append(_Item(number, 0, ""))
            is_open = False
    return [_labelled(item) for item in items]


def _labelled(item: _Item) -> _Item:
    for style, pattern in _LABELS.items():
        if (found := pattern.fullmatch(item.text)) and not _LINK.fullmatch(found[2]):
            item.style, item.label, item.words = style, found[1].strip(), found[2]
    return item


def _spoken(items: list[_Item]) -> list[_Item]:
    """One note taker writes every speaker the same way: the way of those who speak more than once."""
    named = [item for item in items if is_name(item.label) and item.label != "AI"]  # for "action item"
    turns = Counter((item.style, item.label.lower()) for item in named)
    styles = Counter(item.style for item in named if turns[item.style, item.label.lower()] > 1)
    style = styles.most_common(1)[0][0] if styles else "bracketed"
    spoken = [item for item in named if item.style == style]
    return spoken if len({item.label.lower() for item in spoken}) > 1 else []
