"""Cursor's agent transcripts: a role and a message to a line, with the user's words in a tag among its context."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, Turn
from quoth.readers.fields import Json, Record, keyword, mapping, spoken_text, why_silent
from quoth.readers.injected import typed_text
from quoth.readers.times import Calendar

NAME = "Cursor"

_TIMESTAMP = re.compile(r"<timestamp>([^<>]{1,80})</timestamp>")
_HIDDEN_REASONING = "[REDACTED]"


def recognises(fields: Json) -> bool:
    has_message = "content" in mapping(fields.get("message"))
    return has_message and fields.get("role") in ("user", "assistant") and "content" not in fields


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    """Only its path names a transcript, and only a prompt can have a time."""
    path = reading.source.path
    turns, at = [], None
    for place, line in records:
        role, content = keyword(line.get("role")), mapping(line.get("message")).get("content")
        text = spoken_text(content)
        if role not in ("user", "assistant"):
            reading.report.skip("notice")
        elif path.parent.name == "subagents":
            reading.report.skip("tool")  # its "user" is another agent
        elif not text:
            reading.report.skip(why_silent(content))
        elif words := prompt_text(text) if role == "user" else text.strip().removesuffix(_HIDDEN_REASONING):
            at = (_time_in(text) if role == "user" else None) or at
            turns.append(Turn(place=place, role=role, content=words, at=at))
        else:
            reading.report.skip("injected" if role == "user" else "hidden")
    named = "agent-transcripts" in path.parts
    return reading.conversation(f"cursor:{path.name.partition('.')[0]}" if named else "cursor", turns, named=named)


def prompt_text(text: str) -> str:
    _, opening, query = text.rpartition("<user_query>")
    return typed_text(query.partition("</user_query>")[0] if opening else _TIMESTAMP.sub("", text))


def _time_in(text: str) -> datetime | float | None:
    """As in "Tuesday, Jul 21, 2026, 1:11 PM (UTC+3)"."""
    if found := _TIMESTAMP.search(text.partition("<user_query>")[0]):
        with suppress(BrokenRecordError):
            return Calendar().read(found[1].replace("(", "").replace(")", ""))
    return None
