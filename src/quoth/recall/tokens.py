"""Counting tokens without a tokenizer, on the high side."""

import math
import re

# Common tokenizers take most English words whole, digits by twos and threes, and other scripts by the letter or less.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,2}|\d{1,2}|[^ ]")
_UNWORDLIKE = re.compile(r"[a-z]{14,}|[b-df-hj-np-tv-xz]{5,}")


def estimate_tokens(text: str) -> int:
    """At least one for every four characters, and more for numbers, punctuation, code and other scripts."""
    pieces = len(_PIECE.findall(text)) + sum(len(run) // 3 for run in _UNWORDLIKE.findall(text))
    if not text.isascii():
        pieces += math.ceil(sum(2 if letter > "\uffff" else 0.5 for letter in text if letter > "\u07ff"))
    return max(pieces, math.ceil(len(text) / 4))


def clipped(text: str, tokens: int) -> str:
    """As much of the text's beginning as fits, or nothing."""
    if estimate_tokens(text) <= tokens:
        return text
    low, high = 0, min(len(text), 4 * max(tokens, 0))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if estimate_tokens(text[:middle] + "…") <= tokens else (low, middle - 1)
    return text[:low].rstrip() + "…" if low else ""
