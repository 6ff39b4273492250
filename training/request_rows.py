"""Reads requests and what bears on them, in the format of `requests_guide.md`."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import conversations
import pair_rows

from quoth.language.sentences import sentence_spans
from quoth.recall.question import read_question
from quoth.recall.request import Query
from quoth.recall.speakers import Speakers

TEXT = Path(__file__).with_name("text")
NAMES = "User User User Sam Ana Noor Priya Tom Mei Jonas Lucia Omar Kate Dev Yuki Ben".split()
_HEADING = re.compile(r"= (\w+)(?: \((.+)\))?(?: > (.+))?")


@dataclass
class Topic:
    name: str
    areas: frozenset[str] = frozenset()
    also: frozenset[str] = frozenset()  # further topics on whose requests its facts bear


@dataclass
class Said:
    """Something that a space holds."""

    text: str
    topic: Topic | None = None  # none if it is borrowed from the other models' text
    passing: bool = False  # a remark that bears on no request


@dataclass
class Prompt:
    text: str
    kind: str
    topic: Topic | None = None
    answers: list[int] = field(default_factory=list)  # the places of the facts that were written for it
    unsure: list[int] = field(default_factory=list)
    alone: bool = False  # it needs no memory


@dataclass
class Rows:
    said: list[Said] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)

    def hold(self, text: str, topic: Topic | None = None, *, passing: bool = False) -> int:
        self.said.append(Said(named(text), topic, passing))
        return len(self.said) - 1

    def ask(self, text: str, kind: str, topic: Topic | None = None, **labels: object) -> None:
        # The encoder makes much of a question mark, which people often leave out.
        if text.endswith("?") and kind != "small talk" and zlib.crc32(text.encode()) % 3 == 0:
            text = text[:-1]
        self.prompts.append(Prompt(as_encoded(text), kind, topic, **labels))


def named(text: str) -> str:
    return pair_rows.named(text, NAMES[zlib.crc32(text.encode()) % len(NAMES)])


def as_encoded(prompt: str) -> str:
    """Recall puts a question about a speaker to them directly, and takes its dates out."""
    return read_question(Query(prompt.replace("@'s", "your").replace("@", "you")), Speakers([])).text


def training_rows() -> Rows:
    rows = Rows()
    for path in sorted(TEXT.glob("requests/*.txt")):
        for section in path.read_text(encoding="utf-8").strip().split("\n\n"):
            _read_section(rows, *section.splitlines())
    _borrow_pairs(rows)
    _borrow_conversations(rows)
    return rows


def _read_section(rows: Rows, heading: str, *lines: str) -> None:
    name, areas, also = _HEADING.fullmatch(heading).groups("")
    topic = Topic(name, frozenset(areas.split()), frozenset(also.split()))
    listed = [rows.hold(fact, topic) for line in lines if line[:2] == "+ " for fact in line[2:].split(" | ")]
    for line in lines:
        mark, texts = re.fullmatch(r"(?:(\?\?|[-+?!~]) )?(.+)", line).groups("")
        if mark in ("", "??"):
            fact, prompt = texts.split(" | ")
            rows.ask(prompt, "question" if mark else "request", topic, answers=[rows.hold(fact, topic)])
            continue
        for text in texts.split(" | "):
            if mark == "-":
                rows.hold(text, topic, passing=True)
            elif mark == "?":
                rows.ask(text, "question", topic, answers=listed)
            elif mark == "!":
                rows.ask(text, "request", topic, alone=name != "programming")
            elif mark == "~":
                rows.ask(text, "small talk", topic, alone=True)
                rows.ask(_retyped(text), "small talk", topic, alone=True)
                rows.hold(text, topic, passing=True)


def _retyped(text: str) -> str:
    bare = text.rstrip(".!?")
    return bare if bare != text else bare + "!."[len(text) % 2]


def _borrow_pairs(rows: Rows) -> None:
    """The judge's text: a remark should recall the memory that it repeats or changes."""
    for path in sorted(TEXT.glob("pairs/*.txt")):
        for block in path.read_text(encoding="utf-8").split("\n\n")[::5]:
            places = {number: rows.hold(memory) for number, memory in re.findall(r"^(\d) (.+)", block, re.M)}
            for said, labels in re.findall(r"^> (.+) \| .+ \| (\d.+)", block, re.M)[:2]:
                answers = [places[number] for number in re.findall(r"\d", labels) if number in places]
                rows.ask(said, "remark", answers=answers, unsure=list(places.values()))


def _borrow_conversations(rows: Rows) -> None:
    """The note taker's text: prompts to a coding agent, and talk in which nothing was worth keeping."""
    for turn in list(_turns("prompts", "sessions", "steering", "reviewing", "pairing"))[::4]:
        rows.ask(turn.content, "request", Topic("programming", frozenset(["code"])))
    idle = [turn.content for turn in _turns("penpals", "messaging", "daily") if not turn.labels]
    for text in idle[::4]:
        for start, end in sentence_spans(text)[:1]:
            rows.hold(text[start:end], passing=True)


def _turns(*kinds: str) -> Iterator[conversations.Said]:
    for kind in kinds:
        for path in sorted(TEXT.glob(f"notes/{kind}_*.txt")):
            for conversation in conversations.read(path, []):
                yield from (turn for turn in conversation.turns if turn.role == "user")


def test_people() -> Iterator[tuple[list[str], list[tuple[str, list[int]]]]]:
    """What each person said, and their prompts with the places of what bears on each."""
    for path in sorted(TEXT.glob("requests_test/*.txt")):
        for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
            said = [pair_rows.named(text, "Robin") for text in re.findall(r"^\d+ (.+)", block, re.M)]
            asked = re.findall(r"^> (.+) \| ([-\d ]+)$", block, re.M)
            yield said, [(prompt, [int(n) - 1 for n in re.findall(r"\d+", numbers)]) for prompt, numbers in asked]
