"""What the scanners for secrets, contacts, dates and privacy share: cheap patterns, and spans."""

import re
from collections.abc import Callable, Iterable
from functools import cache

Span = tuple[int, int]
MARK = re.compile(r"\[REDACTED:([a-z_]{1,20})\]")


def lazy(pattern: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """A pattern that is compiled on first use. Most runs never need most of them."""
    return cache(lambda: re.compile(pattern, flags))


def one_of(words: str) -> str:
    """A group that matches any of the space-separated patterns. Within one, `~` stands for a space."""
    return "(?:" + "|".join(words.split()).replace("~", r"\x20") + ")"


def fold(text: str) -> str:
    """Lower case with plain apostrophes and spaces, at the same length, so that offsets carry over."""
    if text.isascii():
        return text.lower()
    return text.replace("İ", "i").lower().replace("’", "'").replace("\xa0", " ").replace("\u202f", " ")


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that touch or overlap joined."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def redacted(text: str, finds: Iterable[tuple[int, int, str]]) -> str:
    """Put `[REDACTED:kind]` for each find. Those that overlap become one, of the first one's kind."""
    pieces, position = [], 0
    for start, end, kind in sorted(finds, key=lambda find: find[0]):
        if start >= position:
            pieces += [text[position:start], f"[REDACTED:{kind}]"]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def cuts_between(given: str, left: str) -> list[tuple[int, int, str]]:
    """The finds with which `redacted` turns the first text into the second."""
    first, *rest = MARK.split(left)
    cuts, start = [], len(first)
    for n in range(0, len(rest), 2):
        kind, kept = rest[n], rest[n + 1]
        end = len(given) - len(kept) if n + 2 == len(rest) else given.find(kept, start + 1)
        if given[start:end] != f"[REDACTED:{kind}]":  # it came with this mark
            cuts.append((start, end, kind))
        start = end + len(kept)
    return cuts
