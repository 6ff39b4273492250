"""Channels as DiscordChatExporter writes them in JSON."""

import re
from collections.abc import Iterator

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.fields import Json, Record, first_of, is_array, keyword, label, mapping, objects, records_in, string
from quoth.readers.report import Reason
from quoth.readers.times import instant

NAME = "Discord"

_SPOKEN = ("", "default", "reply")
_MENTION = re.compile(r"<@!?(\d+)>")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")


def recognises(fields: Json) -> bool:
    if not is_array(fields.get("messages")):
        return False
    first = next(objects(fields["messages"]), {})
    return {"guild", "channel"} <= fields.keys() or "isBot" in mapping(first.get("author"))


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    for place, export in records:
        channel = mapping(export.get("channel"))
        turns = list(_turns(records_in(export.get("messages"), place, reading.report), channel, reading))
        if not turns and reading.report.skipped["empty"]:
            reading.report.broken(place, "every text is blank, as when the exporting bot lacks the content intent")
        identity, direct = label(channel.get("id")), channel.get("type") == "DirectTextChat"
        yield from reading.conversation(
            f"discord:{identity}" if identity else "discord",
            turns,
            participants=sorted({turn.speaker_id or turn.name for turn in turns}) if direct else None,
            named=bool(identity),
        )


def _turns(messages: Iterator[Record], channel: Json, reading: Reading) -> Iterator[Turn]:
    for place, message in messages:
        if reason := _not_speech(message):
            reading.report.skip(reason)
            continue
        author = mapping(message.get("author"))
        with reading.record(place):
            yield Turn(
                place=place,
                id=label(message.get("id")),
                role="assistant" if author.get("isBot") is True else "user",
                name=_name(author) or "Unknown",
                speaker_id=label(author.get("id")),
                content=_plain(message),
                at=instant(message.get("timestamp")),
                metadata={
                    "channel": string(channel.get("name")),
                    "reply_to": label(mapping(message.get("reference")).get("messageId")),
                },
            )


def _not_speech(message: Json) -> Reason | None:
    if keyword(label(message.get("type"))) not in _SPOKEN:
        return "notice"
    if string(message.get("content")).strip():
        return None
    if message.get("forwardedMessage"):
        return "forwarded"
    return "media" if any(message.get(key) for key in ("attachments", "embeds", "stickers")) else "empty"


def _name(person: Json) -> str:
    return label(first_of(person, "nickname", "name", "id"))


def _plain(message: Json) -> str:
    names = {label(person.get("id")): _name(person) for person in objects(message.get("mentions"))}
    return _EMOJI.sub(r"\1", _MENTION.sub(lambda found: f"@{names.get(found[1], found[1])}", message["content"]))
