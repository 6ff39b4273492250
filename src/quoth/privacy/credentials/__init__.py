"""Finding credentials and replacing them with `[REDACTED:kind]`."""

from collections.abc import Iterator, Sequence

from quoth.language.scanning import MARK, fold, redacted
from quoth.privacy.credentials.answers import announces_secret, asks_for_secret, find_answer
from quoth.privacy.credentials.assignments import find_assignments
from quoth.privacy.credentials.cards import find_cards
from quoth.privacy.credentials.code import find_in_code
from quoth.privacy.credentials.commands import find_in_commands
from quoth.privacy.credentials.escapes import find_behind_escapes
from quoth.privacy.credentials.keys import is_sensitive_key
from quoth.privacy.credentials.prose import find_in_prose
from quoth.privacy.credentials.tables import find_in_tables
from quoth.privacy.credentials.tokens import find_private_keys, find_tokens
from quoth.privacy.credentials.values import Find, Finder
from quoth.records.clean import BLANK

__all__ = [
    "announces_secret",
    "asks_for_secret",
    "is_sensitive_key",
    "redact_answer",
    "redact_as_first_released",
    "redact_secrets",
]

# The first release knows a message again only by what these left of it. Add a finder rather than change one of them.
_FIRST_FINDERS = (find_private_keys, find_tokens, find_cards, find_assignments, find_in_prose)
_FINDERS = (*_FIRST_FINDERS, find_in_code, find_in_commands, find_in_tables)
_PASSES = 4  # taking one secret out can bring another within reach of its cue


def redact_secrets(text: str) -> str:
    return _redact(text, (*_FINDERS, _find_escaped))


def redact_as_first_released(text: str, *, is_answer: bool = False) -> str:
    """Only for recognising what that release took in. It misses much, so never store the result."""
    text = _redact(text, _FIRST_FINDERS)
    return redacted(text, find_answer(_masked(text))) if is_answer else text


def _redact(text: str, finders: Sequence[Finder]) -> str:
    for _ in range(_PASSES):
        masked = _masked(text)
        folded = fold(masked)
        finds = [find for finder in finders for find in finder(masked, folded) if masked[find[0]] != BLANK]
        if not finds:
            break
        text = redacted(text, finds)
    return text


def redact_answer(text: str) -> str:
    """Redact the reply to a turn that `asks_for_secret`, where the secret stands with no cue of its own."""
    text = redact_secrets(text)
    return redacted(text, find_answer(_masked(text)))


def _find_escaped(text: str, folded: str) -> Iterator[Find]:
    return find_behind_escapes(text, _FINDERS)


def _masked(text: str) -> str:
    """Earlier marks name kinds of secret, and must not be read as cues or as values."""
    return MARK.sub(lambda mark: BLANK * len(mark[0]), text) if "[REDACTED:" in text else text
