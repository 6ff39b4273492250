"""Messages as LangChain and other frameworks lay them out, in Quoth's own terms."""

from collections.abc import Mapping
from typing import Any

_ROLES = {"human": "user", "ai": "assistant", "system": "system", "tool": "tool", "function": "tool"}
# The Agents SDK gives this id to every reply of a Chat Completions model. Each would count as an edit of the last.
_SHARED_ID = "__fake_id__"
# Items of OpenAI's Responses API, and so of the Agents SDK, in which nobody says anything.
WORDLESS_ITEMS = (
    "reasoning",
    "compaction",
    "compaction_trigger",
    "item_reference",
    "mcp_approval_request",
    "mcp_approval_response",
    "program",
    "program_output",
)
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
    extras = fields.get("additional_kwargs")
    if isinstance(extras, Mapping) and extras.get("lc_source") == "summarization":
        return {**fields, "role": "system"}  # a model wrote it, though LangChain passes it off as the user's
    return {**fields, "role": fields.get("role") or _ROLES.get(word)}


def unwrapped(item: object) -> object:
    """An item of an OpenAI Agents SDK run holds its message as `raw_item`."""
    return getattr(item, "raw_item", item)


def without_shared_id(message: dict[str, Any]) -> dict[str, Any]:
    return {**message, "id": None} if message.get("id") == _SHARED_ID else message


def is_time_name(key: object) -> bool:
    """`createdAt`, `created_at`, `sent-at` and the like."""
    return isinstance(key, str) and key.lower().replace("_", "").replace("-", "") in _TIME_NAMES


def time_in(message: Mapping[str, Any]) -> Any:
    return next((value for key, value in message.items() if is_time_name(key) and value not in (None, "")), None)
