"""Checking mem0's arguments. One that Quoth cannot honour is refused by its name, and never passed over."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, NoReturn

from quoth.errors import InputError
from quoth.mem0.owners import ID_NAMES

_OPEN_IT = "use Memory(store=quoth.open(...))"
_INSTEAD = {
    "config": f"{_OPEN_IT} with Quoth's own settings",
    "vector_store": f"{_OPEN_IT} with a SQLite path or a postgresql:// URL",
    "history_db_path": f"the history is in the store; {_OPEN_IT} with a path",
    "llm": f"leave it out for the built-in extractor, or {_OPEN_IT} with provider= and model=",
    "embedder": f"leave it out for the built-in encoder, or {_OPEN_IT} with encoder=",
    "custom_instructions": "use store.space(user_id).configure(instructions=...)",
    "prompt": "use store.space(user_id).configure(instructions=...)",
    "timestamp": "give each message an `at`",
    "reference_date": "use store.space(user_id).recall(query, now=...)",
    "metadata": "it belongs to the message, so delete the memory and add it again",
    "expiration_date": "it belongs to the message, so delete the memory and add it again",
    "reset": "the store may hold more than this program's memories; call delete_all for each user",
}


def refuse(name: str, call: str = "") -> NoReturn:
    place, instead = f" in {call}" if call else "", f": {_INSTEAD[name]}" if name in _INSTEAD else ""
    raise InputError(f"Quoth does not support mem0's `{name}`{place}{instead}")


def refuse_given(call: str, arguments: Mapping[str, object]) -> None:
    for name, value in arguments.items():
        if value is not None and value is not False:
            refuse(name, call)


def filters_and_count(call: str, filters: object, top_k: object, others: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """Before its version 2, mem0 took the ids as keywords, and called `top_k` `limit`. Both ways work here."""
    if filters is not None and not isinstance(filters, Mapping):
        raise InputError("filters must be a dictionary")
    ids = {name: value for name in ID_NAMES if (value := others.pop(name, None)) is not None}
    count = others.pop("limit", top_k)
    refuse_given(call, others)
    if isinstance(count, bool) or not isinstance(count, int) or count < 0:
        raise InputError("top_k must be a whole number, 0 or more")
    return {**(filters or {}), **ids}, count


def last_day(expiration_date: object) -> str:
    if isinstance(expiration_date, date):
        return (expiration_date.date() if isinstance(expiration_date, datetime) else expiration_date).isoformat()
    try:
        return date.fromisoformat(str(expiration_date)).isoformat()
    except ValueError:
        raise InputError("expiration_date must be a date, as YYYY-MM-DD") from None
