"""Reads labelled conversations, in the format of `notes_guide.md`."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from quoth.models.note_taker import labels

_TURN = re.compile(r"(?P<speaker>[^:]{1,40}?)(?P<ai> \(ai\))?: ?(?P<text>.*)")
_MARKED = re.compile(r"\[\[(?! )(.+?)\]\](?!\])", re.S)
_NAME_KINDS = dict(zip("paolbtsm", labels.NAMES[1:], strict=False))
_DURABILITIES = dict(zip("plse", labels.DURABILITIES, strict=True))
_LABEL = re.compile(r"[+?] (\w+)(?: ([plse]) (\w+)( ~)? ?\| ?(.+))?")


@dataclass
class Label:
    line: int
    start: int
    end: int
    minor: bool
    kind: str
    durability: str = ""
    key: str = ""
    changes: bool = False
    memory: str = ""


@dataclass
class Said:
    """A turn. One that is not `labelled` only serves as context, and one that is `faulty` is not trained on."""

    speaker: str
    role: str
    content: str
    line: int = 0
    spans: list[tuple[int, int]] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    names: list[tuple[str, str]] = field(default_factory=list)
    private: set[str] = field(default_factory=set)
    labelled: bool = True
    names_labelled: bool = True
    faulty: bool = False
    flagged: list[int] = field(default_factory=list)  # if any, only the stretches at these offsets are labelled


@dataclass
class Conversation:
    meeting: bool
    turns: list[Said] = field(default_factory=list)


def read(path: Path, faults: list[tuple[int, str]]) -> list[Conversation]:
    """The file's conversations. Lines that break the format are added to `faults`."""
    found: list[Conversation] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith("==="):
            found.append(Conversation(meeting="meeting" in line))
        elif line[:2] in ("+ ", "? ", "# ", "! ") and found[-1].turns:
            turn = found[-1].turns[-1]
            try:
                annotate(turn, line, number)
            except ValueError as error:
                turn.faulty = True
                faults.append((number, str(error)))
        elif parts := _TURN.fullmatch(line):
            found[-1].turns.append(_turn(parts, number))
        elif line.strip():
            faults.append((number, "neither a turn nor a label"))
    for turn in (turn for conversation in found for turn in conversation.turns):
        if len(turn.spans) != len(turn.labels) and not turn.faulty:
            turn.faulty = True
            faults.append((turn.line, f"{len(turn.spans)} marked spans, but {len(turn.labels)} labels"))
    return found


def _turn(parts: re.Match[str], number: int) -> Said:
    turn = Said(parts["speaker"], "assistant" if parts["ai"] else "user", "", number)
    for index, piece in enumerate(_MARKED.split(parts["text"].replace("\\n", "\n"))):
        if index % 2:
            turn.spans.append((len(turn.content), len(turn.content) + len(piece)))
        turn.content += piece
    return turn


def annotate(turn: Said, line: str, number: int) -> None:
    if line[0] == "!":
        turn.private.update(re.findall("secret|health", line))
    elif line[0] == "#":
        for letter, name in re.findall(r"\b([paolbtsm]):([^;]+)", line):
            name, _, relation = name.partition("/") if letter == "p" else (name, "", "")
            turn.names.append((name.strip(), _NAME_KINDS[letter]))
            if relation:
                turn.names.append((relation.strip(), "relation"))
    elif len(turn.labels) == len(turn.spans):
        raise ValueError("a label with no [[marked span]]")
    else:
        turn.labels.append(_label(line.strip(), number, *turn.spans[len(turn.labels)]))


def _label(line: str, number: int, start: int, end: int) -> Label:
    parts = _LABEL.fullmatch(line)
    if not parts:
        raise ValueError("expected: worth kind durability key [~] | memory")
    kind, durability, key, changes, memory = parts.groups()
    if kind not in labels.KINDS:
        raise ValueError(f"unknown kind {kind}")
    if kind in labels.REPLIES:
        return Label(number, start, end, False, kind)
    if key not in labels.KEYS:
        raise ValueError(f"unknown key {key}")
    return Label(number, start, end, line[0] == "?", kind, _DURABILITIES[durability], key, bool(changes), memory)
