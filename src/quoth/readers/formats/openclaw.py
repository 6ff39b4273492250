"""OpenClaw's JSON Lines transcripts, several of which may follow each other in one stream."""

import re
from collections.abc import Iterator

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.fields import Json, Record, first_of, keyword, label, mapping, spoken_text, why_silent
from quoth.readers.json_records import parse_line
from quoth.readers.report import Reason
from quoth.readers.times import instant

NAME = "OpenClaw"

_PREAMBLE = re.compile(r"\s*+([^\n(]{1,60}) \(untrusted[^\n)]{0,60}\):\s*+```json\n(.*?)\n```", re.DOTALL)
_STAMP = re.compile(r"\s*+\[[^\]\n]{0,80}\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,40}\]")
_DIRECTIVE = re.compile(r"\[\[ ?(?:reply_to|audio_as_voice)[^\[\]]{0,100}\]\]|\b(?:HEARTBEAT_OK|NO_REPLY)\b")
_HOST_PROMPTS = (
    "Read HEARTBEAT.md",
    "A new session was started via",
    "Pre-compaction memory flush",
    "[cron:",
    "[Subagent Context]",
    "[Subagent Task]",
)
_SYSTEM_LINES = re.compile(r"(?:\s*+System: \[[^\n]*)*+")


def recognises(fields: Json) -> bool:
    if fields.get("type") == "session":
        return "id" in fields and ("cwd" in fields or "version" in fields)
    return fields.get("type") == "message" and "role" in mapping(fields.get("message"))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    identity, turns = "", dict[str, Turn]()
    originals: dict[str, str] = {}
    for place, entry in records:
        if entry.get("type") == "session":
            yield from _conversation(identity, turns, reading)
            identity, turns, originals = label(entry.get("id")), {}, {}
            continue
        # A rewritten entry keeps the id of its first version, and so becomes an edit.
        own, replaced = label(entry.get("id")), label(entry.get("supersedesEntryId"))
        originals[own] = originals.get(replaced, replaced) if replaced else own
        with reading.record(place):
            said = _turn(place, entry)
            if isinstance(said, Turn):
                said.id = originals[own]
                reading.report.skip("duplicate", int(said.id in turns))
                turns[said.id or place] = said
            else:
                reading.report.skip(said)
    yield from _conversation(identity, turns, reading)


def _conversation(identity: str, turns: dict[str, Turn], reading: Reading) -> Iterator[Conversation]:
    session = f"openclaw:{identity}" if identity else "openclaw"
    return reading.conversation(session, turns.values(), named=bool(identity))


def _turn(place: str, entry: Json) -> Turn | Reason:
    message = mapping(entry.get("message"))
    role, text = keyword(message.get("role")), spoken_text(message.get("content"))
    if entry.get("type") != "message":
        return "notice"
    if role not in ("user", "assistant"):
        return "tool"
    if not text:
        return why_silent(message.get("content"))
    if message.get("model") == "delivery-mirror":
        return "duplicate"
    text, sender = _without_preamble(text) if role == "user" else (_DIRECTIVE.sub("", text).strip(), {})
    if not text or (role == "user" and text.startswith(_HOST_PROMPTS)):
        return "injected"
    return Turn(
        place=place,
        role=role,
        content=text,
        name=label(first_of(sender, "name", "sender", "label")),
        speaker_id=label(first_of(sender, "sender_id", "id")),
        at=instant(first_of(entry, "timestamp") or message.get("timestamp")),
    )


def _without_preamble(text: str) -> tuple[str, Json]:
    """The person's own words, and what the blocks before them say of the sender."""
    sender: Json = {}
    notices = _SYSTEM_LINES.match(text)
    position = notices.end() if notices else 0
    while block := _PREAMBLE.match(text, position):
        if block[1] in ("Conversation info", "Sender"):
            sender |= mapping(parse_line(block[2]))
        position = block.end()
    stamp = _STAMP.match(text, position)
    return text[stamp.end() if stamp else position :].strip(), sender
