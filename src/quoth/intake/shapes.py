"""Reading the shapes that `add` takes: strings, and the messages of Quoth, the model SDKs and the agent frameworks."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import islice
from typing import Any

from quoth.errors import InputError, LimitError
from quoth.intake import pydantic_ai
from quoth.intake.frameworks import WORDLESS_ITEMS, time_in, unwrapped, with_role, without_shared_id
from quoth.intake.limits import MAX_CONTENT, MAX_MESSAGES, checked_name, checked_text
from quoth.intake.metadata import cleaned_metadata
from quoth.language.block import strip_blocks
from quoth.privacy.contacts import redact_contacts
from quoth.privacy.credentials import redact_as_first_released, redact_secrets
from quoth.records.times import parse_time

ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "agent", "bot"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
REUSED = "~reused-"  # joins an id that a file gives to several messages, and the number of its use
TEXT_BLOCKS = ("text", "input_text", "output_text")
_ATTRIBUTES = ("content", "role", "type", "name", "speaker_id", "id", "at", "created_at", "metadata", "tool_calls")
_NO_ZONE = timezone(timedelta(), "unknown")
_TOOL_TYPE = re.compile(r"tool|function|_call")
_NOTICE = re.compile(
    r"""/[a-z][\w:@-]{0,40}(?:\s.*)?
      | \W{0,3}(?:(?-i:HEARTBEAT(?:_OK)?|NO_REPLY)\b.*|heartbeat(?:[ _](?:ok|poll|check|ping))?\W*)
      | read\ heartbeat\.md\b.*
      | \[[^\[\]\n]{1,120}\]""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


@dataclass(slots=True)
class Draft:
    """A message that is clean, redacted and ready for the log."""

    role: str
    kind: str
    speaker: str
    speaker_id: str
    content: str
    given: str = field(repr=False)  # before redaction: it is compared, and never stored
    also_known_as: tuple[str, ...] = field(default=(), repr=False)  # what the first release may have left of it
    id: str | None = None
    at: datetime | None = None
    dated: bool = True
    time_identifies: bool = True  # only `at` does: the first release read no other field
    metadata: dict[str, Any] = field(default_factory=dict)
    visibility: int | None = None  # given only with a finished memory

    def in_zone(self, zone: tzinfo) -> "Draft":
        """A time that came with no offset is in the space's zone."""
        return replace(self, at=self.at.replace(tzinfo=zone)) if self.at and self.at.tzinfo is _NO_ZONE else self


def read_drafts(given: object, redact: Callable[[str], str]) -> list[Draft]:
    """Messages with nothing in them, such as a lone image, are left out."""
    drafts = (_draft(message, what, redact) for what, message in _described(given))
    return [draft for draft in drafts if draft.content.strip()]


def plain_messages(given: object) -> list[dict[str, Any]]:
    """All that `add` takes, as dictionaries with the roles that it would give them. Their fields are not checked."""
    return [message for _, message in _described(given)]


def _described(given: object) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each message, after what an error calls it."""
    items = _items(given)
    for n, item in enumerate(items, 1):
        what = f"message {n}" if len(items) > 1 else "the message"
        messages = pydantic_ai.messages_in(item, what) if pydantic_ai.is_message(item) else [_message(item, what)]
        yield from ((what, message) for message in messages)


def _as_mapping(value: object) -> object:
    """The SDKs' own objects are mostly pydantic models. Any other needs a `content`, and a `role` or a `type`."""
    value = unwrapped(value)
    dump = getattr(value, "model_dump", None)
    if callable(dump):
        return dump()
    if hasattr(value, "content") and (hasattr(value, "role") or hasattr(value, "type")):
        return {name: getattr(value, name) for name in _ATTRIBUTES if hasattr(value, name)}
    return value


def _items(given: object) -> list[object]:
    given = _as_mapping(given)
    if isinstance(given, Mapping) and "content" not in given and "messages" in given:
        given = given["messages"]
    if isinstance(given, str | Mapping) or pydantic_ai.is_message(given):
        return [given]
    if not isinstance(given, Iterable) or isinstance(given, bytes | bytearray):
        raise InputError(f"messages must be a string, a message or a list of them, not {type(given).__name__}")
    items = list(islice(given, MAX_MESSAGES + 1))
    if len(items) > MAX_MESSAGES:
        raise LimitError(f"more than {MAX_MESSAGES:,} messages in one call")
    return items


def _draft(message: Mapping[str, Any], what: str, redact: Callable[[str], str]) -> Draft:
    role = ROLES.get(str(message.get("role") or "user").strip().lower())
    if role is None:
        raise InputError(f"{what} has an unknown role: use user, assistant, system or tool")
    text, is_tool = _text(message, what)
    role = "tool" if is_tool else role
    given = strip_blocks(checked_text(text, f"the content of {what}"))
    content = redact(given)

    def name(key: str) -> str | None:
        return None if message.get(key) in (None, "") else checked_name(message[key], f"the {key} of {what}")

    speaker = " ".join(redact_secrets(name("name") or name("speaker_id") or role.title()).split())
    at = None if message.get("at") in (None, "") else parse_time(message["at"], f"`at` of {what}", _NO_ZONE)
    return Draft(
        role=role,
        kind=role if role in ("system", "tool") else "notice" if _NOTICE.fullmatch(content.strip()) else "speech",
        speaker=speaker,
        speaker_id=name("speaker_id") or speaker,
        content=content,
        given=given,
        also_known_as=() if content == given else _as_first_released(given),
        id=name("id"),
        at=at or _other_time(message),
        time_identifies=at is not None,
        dated=not message.get("undated"),
        metadata=cleaned_metadata(message.get("metadata"), redact, f"the metadata of {what}"),
    )


def _message(item: object, what: str) -> dict[str, Any]:
    if isinstance(item, str):
        return {"content": item}
    if isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str):  # LangChain's ("human", "Hello")
        return {"role": item[0], "content": item[1]}
    if not isinstance(message := _as_mapping(item), Mapping):
        raise InputError(f"{what} must be a string or an object, not {type(message).__name__}")
    return without_shared_id(with_role(message))


def _other_time(message: Mapping[str, Any]) -> datetime | None:
    """Under a name such as `createdAt`. It may be an offset or anything else, and is then passed over."""
    if (value := time_in(message)) is not None:
        with suppress(InputError):
            at = parse_time(value, "the time", _NO_ZONE)
            return at if at.year > 1970 else None
    return None


def _as_first_released(given: str) -> tuple[str, str]:
    left = redact_as_first_released(given)
    return left, redact_contacts(left)


def _text(message: Mapping[str, Any], what: str) -> tuple[object, bool]:
    """What was said, or else the tool traffic, and which of the two it is."""
    content = message.get("content")
    calls = [message[key] for key in ("tool_calls", "function_call") if message.get(key)]
    if _TOOL_TYPE.search(str(message.get("type"))):
        calls.append(message)
    elif "content" not in message and not calls and message.get("type") not in WORDLESS_ITEMS:
        raise InputError(f"{what} has no content")
    if isinstance(content, list | tuple | Mapping):
        blocks = [_block(block, what) for block in ([content] if isinstance(content, Mapping) else content)]
        calls += [block for block in blocks if _TOOL_TYPE.search(str(block.get("type")))]
        spoken = (block for block in blocks if block.get("type", "text") in TEXT_BLOCKS)
        content = "\n".join(checked_text(block.get("text"), f"a text block of {what}") for block in spoken)
    if content or not calls:
        return "" if content is None else content, False
    try:
        return json.dumps(calls, ensure_ascii=False, default=str)[:MAX_CONTENT], True
    except (RecursionError, TypeError, ValueError):
        raise InputError(f"the tool traffic of {what} is not JSON, or is nested too deeply") from None


def _block(block: object, what: str) -> Mapping[str, Any]:
    block = {"text": block} if isinstance(block, str) else _as_mapping(block)
    if not isinstance(block, Mapping):
        raise InputError(f"the content of {what} must be text or a list of blocks")
    return block
