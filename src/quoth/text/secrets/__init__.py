"""Finding credentials and replacing them with `[REDACTED:kind]`."""

import re

from quoth.text.clean import BLANK
from quoth.text.scanning import fold, redacted
from quoth.text.secrets.answers import asks_for_secret, find_answer
from quoth.text.secrets.assignments import find_assignments
from quoth.text.secrets.cards import find_cards
from quoth.text.secrets.keys import is_sensitive_key
from quoth.text.secrets.prose import find_in_prose
from quoth.text.secrets.tokens import find_private_keys, find_tokens

__all__ = ["asks_for_secret", "is_sensitive_key", "redact_answer", "redact_secrets"]

_MARK = re.compile(r"\[REDACTED:[a-z_]{1,20}\]")
_FINDERS = (find_private_keys, find_tokens, find_cards, find_assignments, find_in_prose)
_PASSES = 4  # taking one secret out can bring another within reach of its cue


def redact_secrets(text: str) -> str:
    for _ in range(_PASSES):
        masked = _masked(text)
        folded = fold(masked)
        finds = [find for finder in _FINDERS for find in finder(masked, folded) if masked[find[0]] != BLANK]
        if not finds:
            break
        text = redacted(text, finds)
    return text


def redact_answer(text: str) -> str:
    """Redact the reply to a turn that `asks_for_secret`, where the secret stands with no cue of its own."""
    text = redact_secrets(text)
    return redacted(text, find_answer(_masked(text)))


def _masked(text: str) -> str:
    """Earlier marks name kinds of secret, and must not be read as cues or as values."""
    return _MARK.sub(lambda mark: BLANK * len(mark[0]), text) if "[REDACTED:" in text else text
