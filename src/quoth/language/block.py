"""The markers around a context block, by which intake knows recalled text again."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

OPEN = "<quoth-memory>"
CLOSE = "</quoth-memory>"
EXPORTED = "<!-- Exported by Quoth -->"  # heads memories written as Markdown, which are recalled text too

_NAME = "quothmemory"
# Whatever reads as "<": full-width, small, angle and invisible forms, and the escapes that a host may undo.
_BRACKET = re.compile(
    r"[<\uff1c\ufe64\u226e\u02c2\u1438\u2329\u3008\u27e8\u276c\u276e\U000e003c]|&lt;?|&#0*60;?|&#x0*3c;?", re.IGNORECASE
)
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"  # Hangul fillers: letters that show as nothing
_TAG_CHARACTERS = {0xE0000 + code: code for code in range(0x20, 0x7F)}  # an invisible copy of ASCII
# Hosts escape and truncate what they inject. A block that is cut off ends with its last "- " or "[" line.
_OPENING = re.compile(r"(?:<|&lt;)quoth-memory(?:>|&gt;)")
_CLOSING = re.compile(r"(?:<|&lt;)/quoth-memory(?:>|&gt;)\n?")
_CUT_OFF = re.compile(r"\r?\n[^\n]*(?:\n[-\[ ][^\n]*)*\n?")


def defuse(text: str) -> str:
    """Stored text as one line that can neither open nor close a block."""
    line = " ".join(text.split()).replace("&lt;", "‹")
    head, *pieces = _BRACKET.split(line)
    brackets = _BRACKET.findall(line)
    return head + "".join(
        ("‹" if _opens_with_name(piece) else bracket) + piece for bracket, piece in zip(brackets, pieces, strict=True)
    )


def _opens_with_name(text: str) -> bool:
    """Whether its first letters could be read as the marker's name. Any foreign letter may be a look-alike."""
    letters = list(islice(_letters(text), len(_NAME)))
    if len(letters) < len(_NAME):
        return False
    others = [letter for letter, expected in zip(letters, _NAME, strict=True) if letter != expected]
    return len(others) < len(_NAME) and not any(letter.isascii() for letter in others)


def _letters(text: str) -> Iterator[str]:
    """In plain lower case, without the spaces, signs, accents and invisible characters between them."""
    for character in text:
        plain = unicodedata.normalize("NFKD", character.translate(_TAG_CHARACTERS)).casefold()
        yield from (letter for letter in plain if letter.isalpha() and letter not in _BLANK_LETTERS)


def strip_blocks(text: str) -> str:
    """The text without any context block, whole or cut off."""
    if "quoth-memory" not in text:
        return text
    head, *pieces = _OPENING.split(text)
    kept = [head]
    for piece in pieces:
        end = _CLOSING.search(piece) or _CUT_OFF.match(piece)
        kept.append(piece[end.end() :] if end else piece)
    return "".join(kept).strip() if pieces else text
