"""The text inside a message's metadata, which often holds a raw event or a quoted message."""

import json
from collections.abc import Iterator
from urllib.parse import unquote


def text_in(metadata: object) -> str:
    """Every string in it, unescaped, each as a paragraph."""
    return "\n\n".join(_strings(metadata))


def _strings(metadata: object) -> Iterator[str]:
    pending = [metadata]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, str):
            if (inner := _as_json(value)) is None:
                yield unquote(value)
            else:
                pending.append(inner)


def _as_json(text: str) -> object:
    if not text.startswith(("{", "[", '"')):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
