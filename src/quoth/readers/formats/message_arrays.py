"""Messages as OpenAI, Anthropic and LangChain lay them out, and as `quoth messages --json` prints them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import get_args

from quoth.intake.frameworks import is_time_name, time_in, with_role
from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, Turn
from quoth.readers.fields import (
    Json,
    Record,
    array,
    first_of,
    is_array,
    label,
    mapping,
    objects,
    records_in,
    spoken_text,
    string,
    why_silent,
)
from quoth.readers.report import Reason
from quoth.readers.roles import identify, role_of, roles_among, unspoken
from quoth.readers.times import Calendar
from quoth.records import Surface

NAME = "messages"

_LISTS = ("messages", "input", "conversation", "chat", "history", "turns", "transcript", "utterances", "contents")
_CONTENT = ("content", "text", "message", "parts")
_SPEAKER = ("name", "speaker", "sender", "author", "user")
_TIME = ("at", "timestamp", "created_at", "time", "date")
_OWN_FIELDS = frozenset({"content", "role", "name", "speaker_id", "id", "at", "metadata", "session"})
_UNSPOKEN_KINDS: tuple[Reason, ...] = ("system", "tool", "notice")


def recognises(fields: Json) -> bool:
    return _is_message(fields) or any(map(_is_message, islice(objects(_listed(fields)), 20)))


def _listed(fields: Json) -> object:
    return next((fields[key] for key in _LISTS if is_array(fields.get(key))), None)


def _is_message(fields: Json) -> bool:
    fields = with_role(fields)
    if not isinstance(first_of(fields, *_CONTENT), str | list):
        return "role" in fields and "content" in fields
    spoken_by = role_of(string(fields.get("role"))) or first_of(fields, "speaker", "speaker_id", "sender")
    return bool(spoken_by) or ("content" in fields and fields.keys() <= _OWN_FIELDS) or _is_signed(fields)


def _is_signed(fields: Json) -> bool:
    """Posts and commits have authors too, but they also have titles and the like."""
    others = fields.keys() - {*_OWN_FIELDS, *_CONTENT, *_SPEAKER}
    return bool(first_of(fields, *_SPEAKER)) and all(map(is_time_name, others))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    """A record that holds a list is a conversation of its own. Bare messages together make one."""
    bare = []
    for record in records:
        if (listed := _listed(record.fields)) is None or _is_message(record.fields):
            bare.append(record)
        else:
            reading.report.skip("system", int(bool(record.fields.get("system"))))
            yield from _conversations(list(records_in(listed, record.place, reading.report)), record.fields, reading)
    yield from _conversations(bare, {}, reading)


def _conversations(messages: list[Record], wrapper: Json, reading: Reading) -> Iterator[Conversation]:
    messages = [Record(place, with_role(message)) for place, message in messages]
    times = (first_of(message, *_TIME) or time_in(message) for _, message in messages)
    calendar = Calendar(times, reading.options.date_order)
    roles = roles_among(string(message.get("role")) or _name(message) for _, message in messages)
    sessions: dict[tuple[str, str], list[Turn]] = defaultdict(list)
    for place, message in messages:
        with reading.record(place):
            said = _turn(place, message, calendar, roles)
            if isinstance(said, Turn):
                session = label(message.get("session") or wrapper.get("session"))
                sessions[session, label(first_of(message, "conversation_id", "session_id"))].append(said)
            else:
                reading.report.skip(said)
    surface: Surface = wrapper["surface"] if wrapper.get("surface") in get_args(Surface) else "chat"
    for (session, _), turns in sessions.items():
        yield from reading.conversation(
            session or "chat",
            turns,
            surface=surface,
            participants=_labels(array(wrapper.get("participants"))),
            named=bool(session),
        )


def _labels(values: Iterable[object]) -> list[str] | None:
    return [name for value in values if (name := label(value))] or None


def _name(message: Json) -> str:
    speaker = first_of(message, *_SPEAKER)
    return label(speaker) or label(mapping(speaker).get("name"))


def _turn(place: str, message: Json, calendar: Calendar, roles: set[str]) -> Turn | Reason:
    role, name = identify(string(message.get("role")), _name(message), roles)
    content = first_of(message, *_CONTENT)
    if reason := unspoken(role) or next((kind for kind in _UNSPOKEN_KINDS if kind == message.get("kind")), None):
        return reason
    if not (text := spoken_text(content) or label(content)):
        return _why_wordless(message, content)
    at = calendar.read(first_of(message, *_TIME))
    return Turn(
        place=place,
        role=role,
        content=text,
        name=name,
        speaker_id=label(message.get("speaker_id")),
        id=label(message.get("id")),
        at=_other_time(message, calendar) if at is None else at,
        time_identifies=at is not None,
        metadata=mapping(message.get("metadata")),
    )


def _other_time(message: Json, calendar: Calendar) -> datetime | float | None:
    """Under a name such as `createdAt`. One that cannot be read does not cost the message."""
    with suppress(BrokenRecordError):
        return calendar.read(time_in(message))
    return None


def _why_wordless(message: Json, content: object) -> Reason:
    kind = string(message.get("type"))
    if message.get("tool_calls") or message.get("function_call") or "call" in kind:
        return "tool"
    if kind == "reasoning":
        return "hidden"
    if not message.keys() & set(_CONTENT):
        raise BrokenRecordError("it has no content")
    return why_silent(content)
