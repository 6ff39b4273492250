"""The markers around a context block, by which intake knows recalled text again."""

import re

OPEN = "<quoth-memory>"
CLOSE = "</quoth-memory>"

_MARKER = re.compile(r"<(?=\s{0,8}/?\s{0,8}quoth-memory)", re.IGNORECASE)
# Hosts escape and truncate what they inject. A block that is cut off ends with its last "- " or "[" line.
_OPENING = re.compile(r"(?:<|&lt;)quoth-memory(?:>|&gt;)")
_CLOSING = re.compile(r"(?:<|&lt;)/quoth-memory(?:>|&gt;)\n?")
_CUT_OFF = re.compile(r"\r?\n[^\n]*(?:\n[-\[ ][^\n]*)*\n?")


def defuse(text: str) -> str:
    """Stored text as one line that can neither open nor close a block."""
    return _MARKER.sub("‹", " ".join(text.split())).replace("&lt;", "‹")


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
