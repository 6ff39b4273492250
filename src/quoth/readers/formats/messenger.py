"""Messenger and Instagram chats, from Meta's "Download your information" in JSON. The newest message comes first."""

import re
from collections.abc import Iterator
from itertools import islice

from quoth.readers.conversation import Conversation, Reading, Turn, digest, tidy_name
from quoth.readers.fields import Json, Record, label, mapping, objects, records_in, string
from quoth.readers.report import Reason
from quoth.readers.times import instant

NAME = "Messenger"

_MEDIA = ("photos", "videos", "audio_files", "files", "gifs", "sticker", "share")
_REACTION = re.compile(r"(?:[^\n]{1,60} r|R)eacted \S{1,12} to your message|(?:[^\n]{1,60} l|L)iked a message")
_SENT = re.compile(r"[^\n]{1,60} sent (?:an attachment|a link|a photo)\.")


def recognises(fields: Json) -> bool:
    opening = islice(objects(fields.get("messages")), 5)
    return any({"sender_name", "timestamp_ms"} <= message.keys() for message in opening)


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    for place, thread in records:
        turns = []
        for where, message in records_in(thread.get("messages"), place, reading.report):
            with reading.record(where):
                said = _turn(where, message)
                if isinstance(said, Turn):
                    turns.append(said)
                else:
                    reading.report.skip(said)
        # The folder changes when a chat is archived, and the name before the number when it is renamed.
        identity = label(thread.get("thread_path")).rpartition("/")[2].rpartition("_")[2]
        names = [tidy_name(_mended(person.get("name"))) for person in objects(thread.get("participants"))]
        yield from reading.conversation(
            f"messenger:{identity}" if identity else "messenger",
            reversed(turns),
            participants=[name for name in names if name] or None,
            named=bool(identity),
        )


def _turn(place: str, message: Json) -> Turn | Reason:
    text, name = _mended(message.get("content")).strip(), _mended(message.get("sender_name"))
    by_app = message.get("type") not in (None, "Generic", "Share") or "call_duration" in message or "users" in message
    if by_app or message.get("is_unsent") or _REACTION.fullmatch(text):
        return "notice"
    if not text or _SENT.fullmatch(text) or text == mapping(message.get("share")).get("share_text"):
        return "media" if text or message.keys() & set(_MEDIA) else "empty"
    stamp = label(message.get("timestamp_ms"))
    identity = stamp and f"{stamp}-{digest(name)[:6]}"
    return Turn(place=place, id=identity, name=name or "Unknown", content=text, at=instant(stamp))


def _mended(value: object) -> str:
    """Meta escapes each byte of UTF-8 as if it were a character."""
    try:
        return string(value).encode("latin-1").decode()
    except UnicodeError:
        return string(value)
