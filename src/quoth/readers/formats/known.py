"""All the formats. The stricter ones are tried first."""

from collections.abc import Iterator
from typing import Protocol

from quoth.readers.conversation import Conversation, Reading
from quoth.readers.decoding import Text
from quoth.readers.fields import Json, Record
from quoth.readers.formats import (
    captions,
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    cursor,
    discord,
    gemini_cli,
    google_meet,
    irc,
    mem0,
    mem0_markdown,
    message_arrays,
    messenger,
    minutes,
    notes,
    openclaw,
    sharegpt,
    slack,
    tables,
    telegram,
    transcript,
    whatsapp,
    zoom,
)


class JsonFormat(Protocol):
    NAME: str

    def recognises(self, fields: Json) -> bool: ...

    def read(self, records: Iterator[Record], reading: Reading) -> Iterator[Conversation]: ...


class TextFormat(Protocol):
    NAME: str

    def recognises(self, text: Text) -> bool: ...

    def read(self, text: Text, reading: Reading) -> Iterator[Conversation]: ...


JSON_FORMATS: tuple[JsonFormat, ...] = (
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    gemini_cli,
    openclaw,
    cursor,
    sharegpt,
    slack,
    discord,
    telegram,
    messenger,
    mem0,
    message_arrays,
)
TEXT_FORMATS: tuple[TextFormat, ...] = (
    notes,
    captions,
    mem0_markdown,
    zoom,
    irc,
    tables,
    whatsapp,
    google_meet,
    minutes,
    transcript,
)
