"""Pydantic AI's requests and responses, as objects or as their JSON. One holds parts of several speakers."""

from collections.abc import Mapping
from typing import Any

from quoth.errors import InputError

_CALLS = ("tool-call", "builtin-tool-call")
_RESULTS = ("tool-return", "builtin-tool-return", "retry-prompt", "retry-feedback")
_OUTPUT_TOOL = "final_result"  # opens the name of the tool by which a model hands in a structured answer


def is_message(item: object) -> bool:
    return _field(item, "kind") in ("request", "response") and _has(item, "parts") and not _has(item, "content")


def messages_in(item: object, what: str) -> list[dict[str, Any]]:
    """Instructions, thinking, files and the framework's own bookkeeping are left out."""
    parts = _field(item, "parts")
    if not isinstance(parts, list | tuple) or not all(_has(part, "part_kind") for part in parts):
        raise InputError(f"the parts of {what} must be a list, each with a part_kind")
    if _field(item, "kind") == "response":
        return [_reply(parts, _field(item, "timestamp"))]
    messages = []
    prompter = "user"
    for part in parts:
        kind, at = _field(part, "part_kind"), _field(part, "timestamp") or _field(item, "timestamp")
        if kind == "system-prompt":
            messages.append({"role": "system", "content": _field(part, "content"), "at": at})
        elif kind in ("user-prompt", "speech"):
            messages.append({"role": prompter, "content": _texts(part), "at": at})
        elif kind in _RESULTS:
            messages.append({"role": "tool", "content": [_traffic(part)], "at": at})
        if kind == "tool-return" and not str(_field(part, "tool_name")).startswith(_OUTPUT_TOOL):
            prompter = "tool"  # what a tool adds to its result, such as a web page, follows it as a user prompt
    return messages


def _reply(parts: list[object] | tuple[object, ...], at: object) -> dict[str, Any]:
    texts = [text for part in parts if _field(part, "part_kind") in ("text", "speech") for text in _texts(part)]
    traffic = [_traffic(part) for part in parts if _field(part, "part_kind") in (*_CALLS, *_RESULTS)]
    return {"role": "assistant", "content": [*texts, *traffic], "at": at}


def _texts(part: object) -> list[object]:
    content = _field(part, "content") or _field(part, "transcript") or ""
    if not isinstance(content, list | tuple):
        return [content]
    pieces = (_field(piece, "content") if _field(piece, "kind") == "text-content" else piece for piece in content)
    return [piece for piece in pieces if isinstance(piece, str)]


def _traffic(part: object) -> dict[str, Any]:
    """A tool may return any object. It is made JSON here, so that it reads the same from a saved history."""
    from pydantic_core import to_jsonable_python

    is_call = _field(part, "part_kind") in _CALLS
    given = _field(part, "args" if is_call else "content")
    try:
        content = to_jsonable_python(given, bytes_mode="base64", serialize_unknown=True)
    except ValueError:  # a cycle, or too deep
        content = None
    return {"type": "tool_call" if is_call else "tool_result", "name": _field(part, "tool_name"), "content": content}


def _field(value: object, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def _has(value: object, name: str) -> bool:
    return name in value if isinstance(value, Mapping) else hasattr(value, name)
