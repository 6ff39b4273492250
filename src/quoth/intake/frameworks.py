"""Messages as LangChain and other frameworks lay them out, in Quoth's own terms."""

from collections.abc import Mapping
from typing import Any

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "tool"}
_TIME_NAMES = frozenset(
    "at timestamp createdat created createtime createdtime createdon creationtime sentat senttime datetime ts time date"
    .split()
)  # fmt: skip


def with_role(message: Mapping[str, Any]) -> dict[str, Any]:
    """LangChain names the role in `type`. Its saved forms put the rest under `data` or `kwargs`."""
    kind, path = message.get("type"), message.get("id")
    if kind == "constructor" and isinstance(path, list) and path:
        kind = path[-1]  # the class, such as HumanMessage
    word = kind.lower().removesuffix("chunk").removesuffix("message") if isinstance(kind, str) else ""
    if word not in _ROLES and word != "chat":
        return dict(message)
    inner = message.get("data") or message.get("kwargs")
    fields = inner if isinstance(inner, Mapping) and "content" not in message else message
    return {**fields, "role": fields.get("role") or _ROLES.get(word)}


def is_time_name(key: object) -> bool:
    """`createdAt`, `created_at`, `sent-at` and the like."""
    return isinstance(key, str) and key.lower().replace("_", "").replace("-", "") in _TIME_NAMES


def time_in(message: Mapping[str, Any]) -> Any:
    return next((value for key, value in message.items() if is_time_name(key) and value not in (None, "")), None)
