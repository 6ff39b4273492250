"""A message's metadata as plain JSON, with no credentials in it."""

import math
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any
from uuid import UUID

from quoth.errors import InputError, LimitError
from quoth.intake.limits import MAX_DEPTH, MAX_DIGITS, MAX_METADATA
from quoth.privacy.credentials import is_sensitive_key
from quoth.privacy.credentials.keys import kind_of_key
from quoth.records.clean import clean

_REMOVED = "[REDACTED:secret]"
_TOO_MANY_DIGITS = 10**MAX_DIGITS


def cleaned_metadata(metadata: object, redact: Callable[[str], str], what: str = "metadata") -> dict[str, Any]:
    if metadata is None:
        return {}
    if not isinstance(metadata, Mapping):
        raise InputError(f"{what} must be an object, not {type(metadata).__name__}")
    room = MAX_METADATA

    def plain(value: object, depth: int) -> Any:
        nonlocal room
        room -= _size(value, what)
        if room < 0:
            raise LimitError(f"{what} is larger than {MAX_METADATA:,} characters")
        if depth > MAX_DEPTH:
            raise LimitError(f"{what} is nested more than {MAX_DEPTH} deep")
        if isinstance(value, Mapping):
            cleaned = {}
            for key, item in value.items():
                name = _key(key, what)
                is_secret = _is_credential(name, item) or (name.lower() == "value" and _names_a_credential(value))
                cleaned[plain(name, depth)] = _REMOVED if is_secret else plain(item, depth + 1)
            return cleaned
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


def check_filter(where: Mapping[str, Any]) -> None:
    """A filter is compared with metadata, so it has the same limits."""
    room = MAX_METADATA
    level: list[object] = [where]
    for _ in range(MAX_DEPTH):
        below: list[object] = []
        for value in level:
            if isinstance(value, Mapping):
                if not all(isinstance(key, str) for key in value):
                    raise InputError("where must map metadata keys to values")
                below += [*value, *value.values()]
            elif isinstance(value, list | tuple | set | frozenset):
                below += value
            room -= _size(value, "where")
            if len(below) > room:
                raise LimitError(f"where is larger than {MAX_METADATA:,} characters")
        if not (level := below):
            return
    raise LimitError(f"where is nested more than {MAX_DEPTH} deep")


def _size(value: object, what: str) -> int:
    """About how many characters it takes, without what it holds."""
    if isinstance(value, int) and abs(value) >= _TOO_MANY_DIGITS:
        raise LimitError(f"{what} holds a number of more than {MAX_DIGITS} digits")
    return len(str(value)) + 1 if isinstance(value, str | int | float | UUID | date) else 1


def _key(key: object, what: str) -> str:
    if isinstance(key, tuple | frozenset):
        raise InputError(f"{what} has a {type(key).__name__} as a key, which JSON cannot")
    _size(key, what)
    return str(key)


def _is_credential(key: str, value: object) -> bool:
    if isinstance(value, int) and not isinstance(value, bool):  # a PIN, but not max_tokens
        return value >= 100 and kind_of_key(key) == "password" and not key.lower().endswith("pass")
    return isinstance(value, str | list | tuple | Mapping) and is_sensitive_key(key)


def _names_a_credential(fields: Mapping[Any, Any]) -> bool:
    """As in {"name": "DB_PASSWORD", "value": ...}."""
    names = (fields.get(field) for field in ("name", "key", "Name", "Key"))
    return any(isinstance(name, str) and kind_of_key(name) for name in names)
