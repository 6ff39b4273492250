"""Finds the steps that make a label's memory out of the words that were said."""

import re
from collections.abc import Iterator, Sequence

from quoth.models.note_taker.edits import Step, in_form
from quoth.models.note_taker.labels import FORMS, LINKS
from quoth.models.note_taker.words import Word, words_of

_ROLE_MARKS = re.compile(r"`[^`]*`|[\[\]{}]")
_ROLES = {"[": "subject", "{": "value", "]": "none", "}": "none"}
LINK_COST = 1.2  # more than skipping ahead in the statement, and less than any other jump


class Unaligned(ValueError):
    pass


def align(memory: str, words: Sequence[Word], first: int, last: int) -> list[Step]:
    """The steps with the fewest jumps. The statement is `words[first : last + 1]`."""
    paths: dict[int, tuple[float, list[Step]]] = {first - 1: (0.0, [])}  # by the place last copied
    wanted = list(_wanted(memory))
    missing = [text for text, _ in wanted if text.lower() not in LINKS and not any(_copies(text, words, False))]
    if missing:
        raise Unaligned("not said: " + " ".join(missing))
    for index, (text, role) in enumerate(wanted):
        grown: dict[int, tuple[float, list[Step]]] = {}
        if text.lower() in LINKS:
            link = Step(link=text.lower(), role=role)
            grown = {at: (cost + LINK_COST, [*steps, link]) for at, (cost, steps) in paths.items()}
        for place, form in _copies(text, words, opens=index == 0):
            at = min(paths, key=lambda at: paths[at][0] + _jump(at, place, first, last))
            cost = paths[at][0] + _jump(at, place, first, last)
            if place not in grown or cost < grown[place][0]:
                grown[place] = cost, [*paths[at][1], Step(place, form=form, role=role)]
        paths = grown
    return min(paths.values(), key=lambda path: path[0])[1]


def _wanted(memory: str) -> Iterator[tuple[str, str]]:
    """The memory's words, each with its role."""
    plain, roles, role, done = "", [], "none", 0
    memory = memory.strip().replace("’", "'")
    for mark in [*(mark for mark in _ROLE_MARKS.finditer(memory) if mark[0] in _ROLES), None]:
        piece = memory[done : mark.start() if mark else None]
        plain += piece
        roles += [role] * len(piece)
        if mark:
            role, done = _ROLES[mark[0]], mark.end()
    for word in words_of(plain.rstrip(".?!")):
        yield word.text, roles[word.start]


def _copies(text: str, words: Sequence[Word], opens: bool) -> Iterator[tuple[int, str]]:
    if text in ("@", "@@"):
        return
    for place, word in enumerate(words):
        said = word.text.replace("’", "'")
        if said[:1].lower() != text[:1].lower():
            continue
        forms = {form: in_form(said, form) for form in FORMS}
        fitting = [form for form, spelt in forms.items() if spelt.lower() == text.lower()]
        exact = [form for form in fitting if forms[form] == text and not opens]  # code capitalises the first word
        if fitting:
            yield place, (exact or fitting)[0]


def _jump(at: int, place: int, first: int, last: int) -> float:
    inside = first <= place <= last
    if place == at + 1:
        return 0.0 if inside else 0.3
    distance = 0.01 * abs(place - at)
    if inside:
        return distance + (0.8 if place > at else 2.0)
    return distance + (3.0 if place < first else 3.5)
