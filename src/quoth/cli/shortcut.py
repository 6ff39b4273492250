"""A plain `quoth recall` or `quoth context`, run without Typer's parsing, which imports pydantic first."""

import os
from collections.abc import Sequence
from typing import Any

_OPTIONS = {"--db": "db", "--space": "space", "--org": "org"}
_VARIABLES = {"space": "QUOTH_SPACE", "org": "QUOTH_ORG"}


def plain_arguments(words: Sequence[str]) -> dict[str, Any] | None:
    """The command's keywords, or None if Typer must read these words: it has the other flags, and the errors."""
    if not words or words[0] not in ("recall", "context"):
        return None
    found: dict[str, Any] = {name: value for name, key in _VARIABLES.items() if (value := os.environ.get(key))}
    rest = iter(words[1:])
    for word in rest:
        if word in _OPTIONS and (value := next(rest, None)) is not None:
            found[_OPTIONS[word]] = value
        elif word == "--json":
            found["as_json"] = True
        elif word.startswith("-") or "query" in found:
            return None
        else:
            found["query"] = word
    return found if "query" in found else None
