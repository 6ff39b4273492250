"""Finding the speakers that a query names."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from quoth.text.terms import STOP_WORDS, words

LONGEST_NAME = 4
TITLES = frozenset("dr mr mrs ms mx prof the speaker agent".split())
_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b")


class Naming(NamedTuple):
    start: int
    end: int
    possessive: bool
    speakers: list[int]


class Speakers:
    """Speakers are known by their whole names and by their first names."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self._names = names
        self._codes: dict[tuple[str, ...], list[int]] = {}
        for code, name in names.items():
            whole = _folded(name)
            for form in {whole, whole[:1]}:
                if form and (form == whole or form[0] not in TITLES):
                    self._codes.setdefault(form, []).append(code)
        self._openers = {form[0] for form in self._codes}

    def __len__(self) -> int:
        return len(self._names)

    def named_in(self, text: str) -> Iterator[Naming]:
        found, free_from = list(_WORD.finditer(text)), 0
        for at, word in enumerate(found):
            if word.start() < free_from or "".join(_folded(word[0])) not in self._openers:
                continue
            for last in reversed(found[at : at + LONGEST_NAME]):
                codes = self._codes.get(_folded(text[word.start() : last.end()]))
                if codes and last[0] != "s" and self._is_name(word, self._names[codes[0]]):
                    possessive = _POSSESSIVE.match(text, last.end())
                    free_from = (possessive or last).end()
                    yield Naming(word.start(), free_from, bool(possessive), codes)
                    break

    @staticmethod
    def _is_name(word: re.Match[str], name: str) -> bool:
        """Tells Will from "will", and Rose from "rose" where the writer uses capitals at all."""
        if word[0].lower() in STOP_WORDS:
            return word[0].istitle() and word.start() > 0 and len(word[0]) > 1
        is_role = name.lower() in ("user", "assistant")
        return not word[0].islower() or is_role or name.islower() or word.string[1:].islower()


@lru_cache(maxsize=20_000)
def _folded(text: str) -> tuple[str, ...]:
    return tuple(words(text))
