"""Claude.ai's data export."""

from collections.abc import Iterator

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.fields import (
    Json,
    Record,
    branch_to,
    is_array,
    keyword,
    label,
    objects,
    records_in,
    spoken_text,
    string,
    why_silent,
)
from quoth.readers.times import instant

NAME = "Claude.ai"

_ROLES = {"human": "user", "user": "user", "assistant": "assistant"}
_UNSUPPORTED = "```\nThis block is not supported on your current device yet.\n```"


def recognises(fields: Json) -> bool:
    return "chat_messages" in fields


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    for place, chat in records:
        if not is_array(chat.get("chat_messages")):
            reading.report.broken(place, "the conversation has no chat_messages")
            continue
        messages = list(records_in(chat["chat_messages"], place, reading.report))
        branch = _current_branch(messages, label(chat.get("current_leaf_message_uuid")))
        reading.report.skip("hidden", len(messages) - len(branch))
        identity = label(chat.get("uuid"))
        session = f"claude:{identity}" if identity else "claude"
        yield from reading.conversation(session, _turns(branch, chat, reading), named=bool(identity))


def _current_branch(messages: list[Record], leaf: str) -> list[Record]:
    """The array can hold every edit and retry. Where it has no whole tree, its order stands."""
    by_id = {label(message.fields.get("uuid")): message for message in messages}
    parents = {key: label(message.fields.get("parent_message_uuid")) for key, message in by_id.items()}
    inner = set(parents.values())
    if len(by_id) < len(messages) or not inner & by_id.keys() or len(inner - by_id.keys()) > 1:
        return messages
    if leaf not in by_id:
        leaves = [key for key in by_id if key not in inner] or list(by_id)
        leaf = max(reversed(leaves), key=lambda key: string(by_id[key].fields.get("created_at")))
    return [by_id[key] for key in branch_to(leaf, parents)]


def _turns(messages: list[Record], chat: Json, reading: Reading) -> Iterator[Turn]:
    for place, message in messages:
        blocks, role = message.get("content"), _ROLES.get(keyword(message.get("sender")))
        silence = why_silent(blocks)
        # `text` repeats the blocks, reasoning included, so it only stands in for blocks that are missing.
        text = spoken_text(blocks) or (string(message.get("text")) if silence in ("empty", "media") else "")
        if role is None:
            reading.report.broken(place, "its sender is neither human nor assistant")
        elif not text.strip():
            attached = any(objects(message.get("attachments"))) or any(objects(message.get("files")))
            reading.report.skip("media" if attached else silence)
        else:
            with reading.record(place):
                at = instant(message.get("created_at") or chat.get("created_at"))
                content = text.replace(_UNSUPPORTED, "")
                yield Turn(place=place, id=label(message.get("uuid")), role=role, content=content, at=at)
