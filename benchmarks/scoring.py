"""What the quality measures share: filling a space, and comparing texts by their words."""

import re
import uuid
from typing import Any

import corpora

Figures = dict[str, float]

OWNERS = {"a", "an", "the", "my", "our", "his", "her", "their", "s", "user"}
STOP = set(
    """a about also am an and are as at be been but by do does for from had has have he her him his i im in
    is it its ive jordan just me morgan my of on or our really s she so that the their them they this to
    too very was we were with you your m ve d ll re t""".split()
)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def stems(text: str) -> set[str]:
    return {re.sub(r"(ing|ed|es|s|e)$", "", w)[:6] for w in words(text) if w not in STOP}


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def fill(store: Any, sessions: corpora.Sessions, surface: str = "chat") -> Any:
    """A new space holding these sessions, each completed."""
    space = store.space(uuid.uuid4().hex)
    for name, messages in sessions.items():
        space.add(messages, session=name, surface=surface)
        space.end(name)
    return space


def cited(item: Any) -> list[str]:
    """The messages that an item cites, in order and without repeats."""
    return list(dict.fromkeys(e.message_id for e in item.evidence))


def says(text: str, answer: str) -> bool:
    def plain(s: str) -> str:
        return " ".join(w for w in words(s) if w not in OWNERS)

    return bool(plain(answer)) and f" {plain(answer)} " in f" {plain(text)} "
