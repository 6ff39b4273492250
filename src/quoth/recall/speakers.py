"""Finding the speakers that a query names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from quoth.language.terms import STOP_WORDS, words

LONGEST_NAME = 4
FEW = 8
ROLES = ("user", "assistant")
TITLES = frozenset("dr mr mrs ms mx prof the speaker agent".split())
_WORD = re.compile(r"[^\W_]+")
_ASKS_OF = re.compile(r"\b(?:does|did|is|was|has|had|would|about) (?:the )?$", re.I)
_CAPITALISED = re.compile(r"(?<= )[A-Z][a-z]{2,}")
_CONSONANTS = re.compile(r"([^aeiouy])\1*")
_POSSESSIVE = re.compile(r"['’]s\b")


class Naming(NamedTuple):
    start: int
    end: int
    possessive: bool
    speakers: list[int]


class Speakers:
    """Speakers are known by their whole names and by their first names."""

    def __init__(self, names: Sequence[tuple[int, str]]) -> None:
        self._count = len({code for code, _ in names})
        self._codes: dict[tuple[str, ...], list[int]] = {}
        self._lower_case = {word for _, name in names if name.islower() for word in _folded(name)}
        for code, name in names:
            whole = _folded(name)
            for form in {whole, whole[:1]}:
                if form and (form == whole or form[0] not in TITLES):
                    self._codes.setdefault(form, []).append(code)
        self._openers = {form[0] for form in self._codes}

    def __len__(self) -> int:
        return self._count

    def named_in(self, text: str) -> Iterator[Naming]:
        found, free_from = list(_WORD.finditer(text)), 0
        for at, word in enumerate(found):
            if word.start() < free_from or "".join(_folded(word[0])) not in self._openers or not self._is_name(word):
                continue
            for last in reversed(found[at : at + LONGEST_NAME]):
                if last[0] != "s" and (codes := self._codes.get(_folded(text[word.start() : last.end()]))):
                    possessive = _POSSESSIVE.match(text, last.end())
                    free_from = (possessive or last).end()
                    yield Naming(word.start(), free_from, bool(possessive), codes)
                    break

    def nearly_named_in(self, text: str) -> list[list[int]]:
        """Among a few speakers, "Mel" is Melanie and "Mohammed" is Muhammad."""
        if len(self) > FEW:
            return []
        spelt = ("".join(_folded(word)) for word in _CAPITALISED.findall(text)[:FEW] if word.lower() not in STOP_WORDS)
        return [
            codes for word in spelt for (name, *rest), codes in self._codes.items() if not rest and _alike(word, name)
        ]

    def _is_name(self, word: re.Match[str]) -> bool:
        """Tells Will from "will", and Rose from "rose" where the writer uses capitals at all."""
        if word[0].lower() in STOP_WORDS:
            return word[0].istitle() and word.start() > 0 and len(word[0]) > 1
        if word[0].lower() in ROLES:  # "the user table" is about no speaker
            return bool(
                _POSSESSIVE.match(word.string, word.end()) or _ASKS_OF.search(word.string[: word.start()][-16:])
            )
        return not word[0].islower() or word[0] in self._lower_case or word.string[1:].islower()


def _alike(word: str, name: str) -> bool:
    if name in ROLES or word[0] != name[0]:
        return False
    return name.startswith(word) or (len(name) >= 6 and _CONSONANTS.findall(word) == _CONSONANTS.findall(name))


@lru_cache(maxsize=20_000)
def _folded(text: str) -> tuple[str, ...]:
    return tuple(words(text))
