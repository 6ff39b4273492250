"""Gemini CLI's sessions: one JSON object, or in newer versions JSON Lines in which a message can be written again."""

from collections.abc import Iterator

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.fields import Json, Record, first_of, keyword, label, mapping, records_in, spoken_text
from quoth.readers.injected import typed_text
from quoth.readers.report import Reason
from quoth.readers.times import instant

NAME = "Gemini CLI"

_ROLES = {"user": "user", "gemini": "assistant"}
_INLINED_FILES = "--- Content from referenced files ---"


def recognises(fields: Json) -> bool:
    return _is_header(fields) or (fields.get("type") == "gemini" and "content" in fields)


def _is_header(fields: Json) -> bool:
    return "sessionId" in fields and "projectHash" in fields


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    header: Json = {}
    messages: dict[str, Record] = {}
    for place, line in records:
        if _is_header(line):
            if line["sessionId"] != header.get("sessionId"):
                yield from _conversation(header, messages, reading)
                messages = {}
            header = line
        if "$rewindTo" in line:
            while label(line["$rewindTo"]) in messages:
                messages.popitem()
                reading.report.skip("hidden")
        listed = (mapping(line.get("$set")) or line).get("messages")
        for message in [Record(place, line)] if "type" in line else records_in(listed, place, reading.report):
            messages[label(message.fields.get("id")) or message.place] = message
    yield from _conversation(header, messages, reading)


def _conversation(header: Json, messages: dict[str, Record], reading: Reading) -> Iterator[Conversation]:
    turns = []
    for place, message in messages.values():
        with reading.record(place):
            said = "tool" if header.get("kind") == "subagent" else _turn(place, message)
            if isinstance(said, Turn):
                turns.append(said)
            else:
                reading.report.skip(said)
    identity = label(header.get("sessionId"))
    return reading.conversation(f"gemini-cli:{identity}" if identity else "gemini-cli", turns, named=bool(identity))


def prompt_text(text: str) -> str:
    return typed_text(text.partition(_INLINED_FILES)[0])


def _turn(place: str, message: Json) -> Turn | Reason:
    role = _ROLES.get(keyword(message.get("type")))
    if role is None:
        return "notice"
    # Where a prompt names files, `content` has their text too, and `displayContent` only what was typed.
    text = spoken_text(first_of(message, "displayContent", "content"))
    if not text:
        return "tool"
    if role == "user" and not (text := prompt_text(text)):
        return "injected"
    return Turn(place=place, id=label(message.get("id")), role=role, content=text, at=instant(message.get("timestamp")))
