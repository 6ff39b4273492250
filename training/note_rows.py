"""Labelled conversations as rows for the note taker, and rows as batches."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import conversations
import public
from align import Unaligned, align
from conversations import Conversation, Label, Said
from loop import rounded

from quoth.models.note_taker import labels
from quoth.models.note_taker.cursor import Cursor
from quoth.models.note_taker.edits import Step
from quoth.models.note_taker.passages import TURNS_BACK, Passage, passages_of

TEXT = Path(__file__).with_name("text")
MINOR = 0.6  # the worth of a statement that is labelled `?`
STRETCHES = 2  # of a long turn that gives nothing


@dataclass
class Target:
    label: Label
    first: int
    last: int
    steps: list[Step] = field(default_factory=list)
    fault: str = ""


@dataclass
class Row:
    passage: Passage
    turn: Said
    targets: list[Target]
    names: list[int]

    def __len__(self) -> int:
        return len(self.passage.ids)


def read(path: Path, data: Path, faults: list[tuple[int, str]]) -> list[Conversation]:
    return public.read(path, data, faults) if path.parent.name == "public" else conversations.read(path, faults)


def first_names() -> list[str]:
    """The speakers of the training text."""
    found = (each for path in TEXT.glob("notes/*.txt") for each in conversations.read(path, []))
    return sorted({turn.speaker for each in found for turn in each.turns if turn.speaker.istitle()} - {"User"})


def written_out(label: Label, name: str) -> Conversation:
    """A label's memory as a turn of its own, which is what `remember` is given: "Ana lives in Oslo"."""
    memory = label.memory
    if "user" not in name.lower() and "[" not in memory:
        memory = re.sub("^@", "[@]", memory)
    content = re.sub(r"[\[\]{}]", "", memory).replace("@", name)
    memory = memory if "user" in name.lower() else memory.replace("@", name)
    span = (0, len(content))
    label = replace(label, start=0, end=len(content), memory=memory)
    turn = Said("User", "user", content, spans=[span], labels=[label], names_labelled=False)
    turn.private = {"health"} if label.key in ("health", "allergy") else set()
    return Conversation(False, [turn])


def run_together(first: Said, second: Said, joint: str) -> Conversation:
    """Two turns as one, since people bury what matters in longer messages than models write."""
    shift = len(first.content) + len(joint)
    moved = [replace(label, start=label.start + shift, end=label.end + shift) for label in second.labels]
    turn = replace(first, content=first.content + joint + second.content, labels=first.labels + moved)
    turn.spans = [(label.start, label.end) for label in turn.labels]
    turn.names, turn.private = first.names + second.names, first.private | second.private
    return Conversation(False, [turn])


def rows_of(conversation: Conversation, chance: random.Random | None = None) -> Iterator[Row]:
    """With `chance`, some turns are typed more carelessly, and some lose a context that their labels do not need."""
    for index, turn in enumerate(conversation.turns):
        if turn.faulty or not turn.labelled or len(turn.spans) != len(turn.labels):
            continue
        if chance and chance.random() < 0.06 and turn.role == "user" and turn.content.isascii():
            turn = replace(turn, content=turn.content.lower())
        if chance and chance.random() < 0.1 and turn.role == "user":
            turn = replace(turn, content=re.sub(r"(?<=[a-z])[.,](?= [A-Za-z])", " ", turn.content))
        earlier = conversation.turns[max(0, index - TURNS_BACK) : index]
        rows = _rows(turn, earlier, conversation.meeting)
        if chance and chance.random() < 0.25 and not conversation.meeting and _stands_alone(rows):
            rows = _rows(turn, [], meeting=False)
        if turn.flagged:
            yield from (row for row in rows if any(_within(row.passage, at, at + 1) for at in turn.flagged))
        else:
            yield from rows if turn.labels else rows[:STRETCHES]


def _stands_alone(rows: Sequence[Row]) -> bool:
    return all(
        not target.fault and all(step.place is None or step.place >= row.passage.first for step in target.steps)
        for row in rows
        for target in row.targets
    )


def _rows(turn: Said, earlier: Sequence[Said], meeting: bool) -> list[Row]:
    return [
        Row(passage, turn, list(_targets(passage, turn)), _names(passage, turn))
        for passage in passages_of(turn, earlier, meeting=meeting)
    ]


def _within(passage: Passage, start: int, end: int) -> list[int]:
    own = enumerate(passage.words[passage.first :], passage.first)
    return [place for place, word in own if word.start < end and start < word.end]


def _targets(passage: Passage, turn: Said) -> Iterator[Target]:
    for label in turn.labels:
        places = _within(passage, label.start, label.end)
        while len(places) > 1 and passage.words[places[-1]].text[0] in ".,!?;\n":
            places.pop()
        if not places:
            continue
        target = Target(label, places[0], places[-1])
        try:
            target.steps = align(label.memory, passage.words, target.first, target.last) if label.memory else []
        except Unaligned as error:
            target.fault = str(error)
        yield target


def _names(passage: Passage, turn: Said) -> list[int]:
    names = [0 if turn.names_labelled and place >= passage.first else -1 for place in range(len(passage.words))]
    for name, kind in turn.names:
        for found in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", turn.content, re.I):
            for place in _within(passage, *found.span()):
                names[place] = labels.NAMES.index(kind)
    return names


def batch_of(rows: Sequence[Row]) -> dict[str, list]:
    """Nested lists, each of one shape. -1 stands for no label."""
    pieces = words = rounded(max(map(len, rows)))
    batch: dict[str, list] = {}
    for row in rows:
        _append(batch, _of_passage(row, pieces, words))
    targets = [(index, row, target) for index, row in enumerate(rows) for target in row.targets]
    for index, row, target in targets:
        steps = rounded(max(len(target.steps) for *_, target in targets) + 1)
        _append(batch, {"row": index} | _of_statement(target) | _of_wording(target, row, steps, words))
    return batch


def _append(batch: dict[str, list], fields: dict[str, object]) -> None:
    for name, value in fields.items():
        batch.setdefault(name, []).append(value)


def _padded(values: list, length: int, filler: object) -> list:
    return values + [filler] * (length - len(values))


def _of_passage(row: Row, pieces: int, words: int) -> dict[str, object]:
    passage = row.passage
    own = _padded([float(place >= passage.first) for place in range(len(passage.words))], words, 0.0)
    worth, opens = [flag - 1 for flag in own], [flag - 1 for flag in own]
    for target in row.targets:
        opens[target.first] = 1.0
        for place in range(target.first, target.last + 1):
            worth[place] = MINOR if target.label.minor else 1.0
    return {
        "ids": _padded(passage.ids, pieces, 0),
        "traits": _padded(passage.traits, pieces, 0),
        "places": _padded(passage.places, words, 0),
        "own": own,
        "worth": worth,
        "opens": opens,
        "name": _padded(row.names, words, -1),
        "secret": float("secret" in row.turn.private),
        "health": float("health" in row.turn.private),
    }


def _of_statement(target: Target) -> dict[str, object]:
    label = target.label
    return {
        "first": target.first,
        "last": target.last,
        "kind": labels.KINDS.index(label.kind),
        "durability": labels.DURABILITIES.index(label.durability) if label.durability else -1,
        "key": labels.KEYS.index(label.key) if label.key else -1,
        "changes": float(label.changes),
    }


def _of_wording(target: Target, row: Row, steps: int, words: int) -> dict[str, object]:
    cursor, fields = Cursor(target.first, target.last), {}
    for step in _padded([*target.steps, Step(link=labels.END)] if target.steps else [], steps, None):
        used = [float(place in cursor.copied) for place in range(len(row.passage.words))]
        _append(fields, {"position": cursor.position(), "used": _padded(used, words, -1.0)})
        if step is None:
            _append(fields, {"choice": -1, "form": -1, "role": -1})
            continue
        cursor = cursor.after(labels.LINKS.index(step.link) if step.place is None else len(labels.LINKS) + step.place)
        form = -1 if step.place is None else labels.FORMS.index(step.form)
        _append(fields, {"choice": cursor.choice, "form": form, "role": labels.ROLES.index(step.role)})
    return fields
