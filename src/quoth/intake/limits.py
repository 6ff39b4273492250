"""The stated limits on what a caller may hand in, and the checks that hold them."""

from uuid import UUID

from quoth.errors import InputError, LimitError
from quoth.records.clean import clean

MAX_CONTENT = 1_000_000
MAX_METADATA = 65_536
MAX_NAME = 512
MAX_DEPTH = 100
MAX_DIGITS = 100
MAX_MESSAGES = 100_000
MAX_PARTICIPANTS = 10_000


def checked_name(value: object, what: str) -> str:
    """An id or a name: short, non-empty text. UUIDs and whole numbers are taken as they print."""
    if isinstance(value, UUID) or (isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**40):
        value = str(value)
    if not isinstance(value, str):
        raise InputError(f"{what} must be text, not {type(value).__name__}")
    if len(value) > MAX_NAME:
        raise LimitError(f"{what} is longer than {MAX_NAME} characters")
    if not (name := clean(value)).strip():
        raise InputError(f"{what} is empty")
    return name


def checked_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be text, not {type(value).__name__}")
    if len(value) > MAX_CONTENT:
        raise LimitError(f"{what} is longer than {MAX_CONTENT:,} characters")
    return clean(value)


def checked_count(value: object, what: str, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value <= most:
        raise InputError(f"{what} must be a whole number from 1 to {most:,}")
    return value
