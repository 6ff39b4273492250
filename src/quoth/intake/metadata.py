"""A message's metadata as plain JSON, with no credentials in it."""

import math
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any
from uuid import UUID

from quoth.errors import InputError, LimitError
from quoth.intake.limits import MAX_DEPTH, MAX_METADATA
from quoth.text.clean import clean
from quoth.text.secrets import is_sensitive_key


def cleaned_metadata(metadata: object, redact: Callable[[str], str], what: str = "metadata") -> dict[str, Any]:
    if metadata is None:
        return {}
    if not isinstance(metadata, Mapping):
        raise InputError(f"{what} must be an object, not {type(metadata).__name__}")
    room = MAX_METADATA

    def plain(value: object, depth: int) -> Any:
        nonlocal room
        room -= len(value) + 1 if isinstance(value, str) else 1
        if room < 0:
            raise LimitError(f"{what} is larger than {MAX_METADATA:,} characters")
        if depth > MAX_DEPTH:
            raise LimitError(f"{what} is nested more than {MAX_DEPTH} deep")
        if isinstance(value, Mapping):
            return {
                plain(str(key), depth): "[REDACTED:secret]" if _is_credential(key, item) else plain(item, depth + 1)
                for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [plain(item, depth + 1) for item in value]
        if isinstance(value, str):
            return redact(clean(value))
        if isinstance(value, UUID):
            return str(value)
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, float):
            return value if math.isfinite(value) else None
        if value is None or isinstance(value, int):
            return value
        raise InputError(f"{what} holds a {type(value).__name__}, which JSON cannot")

    cleaned: dict[str, Any] = plain(metadata, 1)
    return cleaned


def _is_credential(key: object, value: object) -> bool:
    return isinstance(value, str | list | Mapping) and is_sensitive_key(str(key))
