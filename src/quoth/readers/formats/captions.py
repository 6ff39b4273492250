"""WebVTT and SRT, as Zoom, Teams, Meet and speech recognisers write them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.decoding import Text, split_lines
from quoth.readers.recordings import meeting, seconds
from quoth.readers.report import FileReport
from quoth.readers.roles import respell
from quoth.readers.speakers import is_name

NAME = "captions"

_LONGEST_TURN = 2000  # past this a speaker's next cue starts a turn, so that an offset stays near its words
_UNNAMED = "Speaker"
_TIME = r"(?:\d{1,3}:)?\d{1,3}:\d{1,2}(?:[.,]\d{1,6})?"
_TIMING = re.compile(rf"\s*+({_TIME})\s*+(?:--?>|[–—]>|→)\s*+{_TIME}(?!\d)")
_BAD_TIMING = re.compile(r"\s*+\d\S*+\s*+-->|\S++\s*+-->\s*+\d+:")
_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]*+)>")
_TAG = re.compile(r"</?(?:[cibuv]|ruby|rt|lang|font)(?:[. ][^<>]*+)?>|<\d[\d:.]*+>|\{\\[^{}]*+\}", re.IGNORECASE)
_NAMED = re.compile(r"(?:>>+ ?|- ?)?(?:\[([^\[\]]{1,60})\]:|([^:：]{1,60})(?::(?=\s|$)|：))\s*")
_BEFORE_CHANGE = re.compile(r"(?<!\S)(?=>>)")  # broadcast captions mark a change of speaker so, without a name
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫\s]+")


@dataclass
class _Cue:
    number: int
    offset: float
    lines: list[str]


def recognises(text: Text) -> bool:
    opening = [line for line in split_lines(text.head) if line][:12]
    return any(line.lstrip().startswith("WEBVTT") or _TIMING.match(line) for line in opening)


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    turns = list(_turns(_cues(text.lines(), reading.report), reading.report))
    _take_names([turn for turn in turns if not turn.name])
    _name_changes(turns)
    respell(turns)
    return meeting(_merged(turns), reading)


def _cues(lines: list[str], report: FileReport) -> list[_Cue]:
    """A cue runs from its timing to the next blank line. Whatever stands between cues is an id or a note."""
    cues: list[_Cue] = []
    inside = False
    for number, line in enumerate(lines, 1):
        if timing := _TIMING.match(line):
            if inside and cues[-1].lines and cues[-1].lines[-1].isdigit():
                cues[-1].lines.pop()  # the next counter, where the blank line is missing
            cues.append(_Cue(number, seconds(timing[1]), []))
            inside = True
        elif not line:
            inside = inside and not cues[-1].lines
        elif inside and not (_opens_block(lines, number) and not cues[-1].lines):
            cues[-1].lines.append(line.strip())
        else:
            inside = False
            if _BAD_TIMING.match(line):
                report.broken(f"line {number}", "the cue's timing cannot be read")
    return cues


def _opens_block(lines: list[str], number: int) -> bool:
    """After a blank line, is this line an id or a note, and not the late text of the cue before?"""
    before_timing = number < len(lines) and _TIMING.match(lines[number])
    return not lines[number - 2] and bool(before_timing or _ASIDE.match(lines[number - 1]))


def _turns(cues: list[_Cue], report: FileReport) -> Iterator[Turn]:
    shown: list[str] = []
    for cue in cues:
        lines, shown = _fresh_lines(cue.lines, shown), cue.lines
        unvoiced, *voiced = _VOICE.split(" ".join(lines))
        spans = [("", unvoiced), *zip(voiced[0::2], voiced[1::2], strict=True)]
        pieces = [(name, piece.strip()) for name, marked in spans for piece in _BEFORE_CHANGE.split(_plain(marked))]
        said = [(name, words) for name, words in pieces if words and not _SOUND.fullmatch(words.lstrip("> ") or ">")]
        if not said:
            report.skip("notice" if lines else "duplicate" if cue.lines else "empty")
        for name, words in said:
            yield Turn(place=f"line {cue.number}", name=_plain(name), content=words, metadata={"offset": cue.offset})


def _take_names(cues: list[Turn]) -> None:
    """Move `Name:` out of the words. Where nearly every cue has a label, any label is a name; where few do, none is."""
    labelled = [(cue, label) for cue in cues if (label := _NAMED.match(cue.content))]
    named = [(cue, label) for cue, label in labelled if is_name(label[1] or label[2])]
    if len(labelled) > 2 and len(labelled) >= 0.9 * len(cues):
        named = labelled
    for cue, label in named if len(named) >= 0.05 * len(cues) else []:
        cue.name, cue.content = label[1] or label[2], cue.content[label.end() :]


def _name_changes(cues: list[Turn]) -> None:
    """Nothing says when a speaker comes back, so each change is to someone new."""
    numbers = count(1)
    for cue in cues:
        if cue.content.startswith(">>"):
            label = _NAMED.match(cue.content)
            if label and is_name(label[1] or label[2]):
                cue.name, cue.content = label[1] or label[2], cue.content[label.end() :]
            else:
                cue.name, cue.content = cue.name or f"{_UNNAMED} {next(numbers)}", cue.content.lstrip("> ")


def _fresh_lines(lines: list[str], shown: list[str]) -> list[str]:
    """Rolling captions show the last line again, above the new one or alone."""
    rolling = len(lines) > 1 or len(shown) > 1 or (lines != shown and bool(shown))
    return lines[1:] if rolling and lines and shown and _spelled(lines[0]) == _spelled(shown[-1]) else lines


def _spelled(line: str) -> str:
    return _TAG.sub(lambda tag: tag[0] if _VOICE.match(tag[0]) else "", line).strip()


def _plain(marked: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", marked)).split())


def _merged(cues: list[Turn]) -> list[Turn]:
    """A named speaker's neighbouring cues are one turn, and a cue with no name goes on from the one before."""
    turns: list[Turn] = []
    speaker = ""
    for cue in cues:
        speaker = cue.name or speaker
        if turns and turns[-1].name == speaker and len(turns[-1].content) < _LONGEST_TURN:
            turns[-1].content += f" {cue.content}"
        else:
            cue.name = speaker or _UNNAMED
            turns.append(cue)
    return turns
