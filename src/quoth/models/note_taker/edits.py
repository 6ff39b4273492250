"""A memory as a list of steps, each a word that was said or a linking word, and the sentence that they spell."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from quoth.models.note_taker.labels import LISTENER, SPEAKER
from quoth.models.note_taker.words import Word

_CLINGS_LEFT = frozenset(["'s", "’s", *",.;:!?)]”"])
_CLINGS_RIGHT = frozenset("([“")
_IRREGULAR = {"have": "has", "am": "is", "are": "is", "haven't": "hasn't", "don't": "doesn't"}


class Step(NamedTuple):
    """Copies the word at `place` in the given form, or else adds `link`."""

    place: int | None = None
    link: str = ""
    form: str = "same"
    role: str = "none"


def in_form(word: str, form: str) -> str:
    """Only plain words change, so that code and paths stay exact."""
    if form == "same" or not re.fullmatch(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*", word):
        return word
    if form == "upper":
        return word.upper()
    if form.startswith("title"):
        word = word[0].upper() + word[1:]
    elif word[1:].islower() or len(word) == 1:
        word = word.lower()
    if form == "add_s":
        return _with_s(word.replace("’", "'"))
    return _without_s(word) if form.endswith("drop_s") else word


def _with_s(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if re.search("['’]", word):
        return word
    if re.search(r"(?:s|x|z|ch|sh|[dg]o)$", word):
        return word + "es"
    return word[:-1] + "ies" if re.search(r"[^aeiou]y$", word) else word + "s"


def _without_s(word: str) -> str:
    if re.search(r"..ies$", word):
        return word[:-3] + "y"
    return re.sub(r"(?:(?<=ss|ch|sh|do|go)e|(?<=x)e|(?<!s))s$", "", word)


def spell(steps: Sequence[Step], words: Sequence[Word], speaker: str, listener: str) -> str:
    names = {SPEAKER: speaker, LISTENER: listener}
    text = ""
    before: Word | None = None
    for step in steps:
        word = None if step.place is None else words[step.place]
        piece = in_form(word.text, step.form) if word else names.get(step.link, step.link)
        if (
            (word and before and word.back == before.back and word.start == before.end)
            or piece in _CLINGS_LEFT
            or text[-1:] in _CLINGS_RIGHT
        ):
            text += piece
        else:
            text += f" {piece}"
        before = word
    return " ".join(text.split())
