"""ChatGPT's data export: each conversation is a tree, of which only the branch on screen was kept by its user."""

import re
from collections.abc import Iterator

from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, Turn
from quoth.readers.fields import Json, Record, branch_to, first_of, keyword, label, mapping, spoken_text, why_silent
from quoth.readers.report import Reason
from quoth.readers.times import instant

NAME = "ChatGPT"

_MARKER = re.compile("\ue200([^\ue200\ue201]*)\ue201|【\\d[^【】†]*†[^【】]*】|[\ue200-\ue206]")
_ENTITY = re.compile('entity\ue202\\["[^"]*", ?"([^"]*)"')
_SPOKEN = ("text", "multimodal_text")
_HIDDEN = ("thoughts", "reasoning_recap")
_CONTEXT = ("user_editable_context", "model_editable_context")


def recognises(fields: Json) -> bool:
    nodes = mapping(fields.get("mapping")).values()
    return any("message" in mapping(node) for node in nodes) or {"current_node", "create_time"} <= fields.keys()


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    for place, chat in records:
        if chat.get("is_do_not_remember"):
            reading.report.skip("opted_out")
        elif not mapping(chat.get("mapping")):
            reading.report.broken(place, "the conversation has no mapping of messages")
        else:
            identity = label(first_of(chat, "conversation_id", "id"))
            session = f"chatgpt:{identity}" if identity else "chatgpt"
            yield from reading.conversation(session, _turns(place, chat, reading), named=bool(identity))


def _turns(within: str, chat: Json, reading: Reading) -> Iterator[Turn]:
    nodes = {key: mapping(node) for key, node in chat["mapping"].items()}
    branch = _current_branch(nodes, label(chat.get("current_node")))
    reading.report.skip("hidden", sum(bool(nodes[key].get("message")) for key in nodes.keys() - set(branch)))
    stamp = chat.get("create_time")
    for number, key in enumerate(branch, 1):
        message, place = mapping(nodes[key].get("message")), f"{within}, message {number}"
        if not message:
            continue
        parts = mapping(message.get("content")).get("parts")
        text = _MARKER.sub(_shown, spoken_text(parts))
        if reason := _not_speech(message) or (None if text else why_silent(parts)):
            reading.report.skip(reason)
            continue
        with reading.record(place):
            at = instant(message.get("create_time") or stamp)
            stamp = at  # a message with no time follows the one before
            yield Turn(place=place, id=label(message.get("id")) or key, role=_role(message), content=text, at=at)


def _current_branch(nodes: dict[str, Json], leaf: str) -> list[str]:
    parents = {key: label(node.get("parent")) for key, node in nodes.items()}
    if leaf not in nodes:
        inner = set(parents.values())
        leaves = [key for key in nodes if key not in inner] or list(nodes)
        leaf = max(reversed(leaves), key=lambda key: _created(nodes[key]))
    return branch_to(leaf, parents)


def _created(node: Json) -> float:
    try:
        return instant(mapping(node.get("message")).get("create_time")) or 0
    except BrokenRecordError:
        return 0


def _role(message: Json) -> str:
    return keyword(mapping(message.get("author")).get("role"))


def _not_speech(message: Json) -> Reason | None:
    metadata, kind = mapping(message.get("metadata")), mapping(message.get("content")).get("content_type", "text")
    if _role(message) == "system" or kind in _CONTEXT or metadata.get("is_user_system_message"):
        return "system"
    if metadata.get("is_visually_hidden_from_conversation") or kind in _HIDDEN:
        return "hidden"
    addressed = message.get("recipient") in (None, "all")
    return None if addressed and kind in _SPOKEN and _role(message) in ("user", "assistant") else "tool"


def _shown(marker: re.Match[str]) -> str:
    """A citation shows nothing; a linked entity shows its name."""
    entity = _ENTITY.match(marker[1] or "")
    return entity[1] if entity else ""
