"""Erased words in metadata, which often holds the raw event or the message that was replied to."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from quoth.reconcile.forget.phrases import Span, Word, words_in
from quoth.records.clean import BLANK, blank

Finder = Callable[[str], Iterable[Span]]

LAYERS = 3  # JSON in JSON in a URL
_ESCAPE = re.compile(
    r"""\\u[dD][89abAB][0-9a-fA-F]{2}\\u[0-9a-fA-F]{4} | \\u[0-9a-fA-F]{4} | \\["\\/bfnrt]
      | %[0-7][0-9a-fA-F] | %[c-fC-F][0-9a-fA-F](?:%[89abAB][0-9a-fA-F]){1,3}
      | &\#?\w{1,10}; | </?[a-z]{1,10}\ ?/?>""",
    re.VERBOSE,
)


class Copies:
    """Finds any of some texts in another, whatever its case, spacing and punctuation, and any of `names` alone."""

    def __init__(self, texts: Iterable[str], names: Collection[str] = ()) -> None:
        self._names = names
        self._opening_with: dict[tuple[str, ...], set[tuple[str, ...]]] = defaultdict(set)
        for text in texts:
            if spelled := spelling(words_in(text)):
                self._opening_with[spelled[:2]].add(spelled)

    def spans(self, text: str) -> Iterator[Span]:
        words = words_in(text)
        spelled = spelling(words)
        for at, word in enumerate(words):
            if word.term in self._names:
                yield word.start, word.end
            for opening in {spelled[at : at + 1], spelled[at : at + 2]}:
                for copy in self._opening_with.get(opening, ()):
                    if spelled[at : at + len(copy)] == copy:
                        yield word.start, words[at + len(copy) - 1].end


def spelling(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(word.plain for word in words)


def without(value: Any, find: Finder) -> Any:
    """A JSON value in which all that `find` finds is blanked, escaped or not."""
    if isinstance(value, dict):
        return {without(key, find): without(item, find) for key, item in value.items()}
    if isinstance(value, list):
        return [without(item, find) for item in value]
    if isinstance(value, str):
        spans = list(_found_under_escapes(value, find))
        return blank(value, spans) if spans else value
    if type(value) is int and any(find(str(value))):
        return BLANK * len(str(value))
    return value


def _found_under_escapes(text: str, find: Finder) -> Iterator[Span]:
    yield from find(text)
    origins: list[int] = []
    for _ in range(LAYERS):
        if not _ESCAPE.search(text):
            return
        text, origins = _unescaped(text, origins or list(range(len(text) + 1)))
        yield from ((origins[start], origins[end]) for start, end in find(text))


def _unescaped(text: str, origins: list[int]) -> tuple[str, list[int]]:
    """The text with one layer of escapes read. `origins` says where each character, and the end, stood at first."""
    pieces: list[str] = []
    moved: list[int] = []
    position = 0
    for escape in _ESCAPE.finditer(text):
        meant = _meaning(escape[0])
        pieces += [text[position : escape.start()], meant]
        moved += origins[position : escape.start()] + [origins[escape.start()]] * len(meant)
        position = escape.end()
    return "".join(pieces) + text[position:], moved + origins[position:]


def _meaning(escape: str) -> str:
    if escape.startswith("\\"):
        return str(json.loads(f'"{escape}"'))
    if escape.startswith("%"):
        return unquote(escape)
    return html.unescape(escape) if escape.startswith("&") else " "
