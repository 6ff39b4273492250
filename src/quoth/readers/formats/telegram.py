"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections.abc import Iterator
from itertools import islice

from quoth.readers.conversation import Conversation, Reading, Turn
from quoth.readers.fields import Json, Record, is_array, keyword, label, mapping, objects, records_in, string
from quoth.readers.report import Reason
from quoth.readers.times import Calendar, instant

NAME = "Telegram"

_CHAT_LISTS = ("chats", "left_chats")
_MEDIA = ("photo", "file", "media_type", "poll", "location_information", "contact_information")


def recognises(fields: Json) -> bool:
    if any(is_array(mapping(fields.get(key)).get("list")) for key in _CHAT_LISTS):
        return True
    return any(
        message.get("type") in ("message", "service") and message.keys() & {"from", "actor", "date_unixtime"}
        for message in islice(objects(fields.get("messages")), 5)
    )


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    for place, export in records:
        if "messages" in export:
            yield from _chat(Record(place, export), reading)
        for key in _CHAT_LISTS:
            for chat in records_in(mapping(export.get(key)).get("list"), key, reading.report, "chat"):
                yield from _chat(chat, reading)


def _chat(record: Record, reading: Reading) -> Iterator[Conversation]:
    chat, identity = record.fields, label(record.fields.get("id"))
    turns = list(_turns(records_in(chat.get("messages"), record.place, reading.report), chat, reading))
    direct = chat.get("type") == "personal_chat"
    return reading.conversation(
        f"telegram:{identity}" if identity else "telegram",
        turns,
        participants=sorted({turn.speaker_id or turn.name for turn in turns}) if direct else None,
        named=bool(identity),
    )


def _turns(messages: Iterator[Record], chat: Json, reading: Reading) -> Iterator[Turn]:
    bot = f"user{label(chat.get('id'))}" if chat.get("type") == "bot_chat" else None
    undated = (message for message in objects(chat.get("messages")) if "date_unixtime" not in message)
    calendar = Calendar((message.get("date") for message in undated), reading.options.date_order)
    for place, message in messages:
        text = _text(message.get("text"))
        if reason := _not_speech(message, text):
            reading.report.skip(reason)
            continue
        sender = label(message.get("from_id"))
        sender = f"user{sender}" if sender.isdigit() else sender  # old exports give the bare number
        with reading.record(place):
            yield Turn(
                place=place,
                id=label(message.get("id")),
                role="assistant" if sender == bot else "user",
                name=label(message.get("from")) or "Deleted Account",
                speaker_id=sender,
                content=text,
                at=instant(message.get("date_unixtime")) or calendar.read(message.get("date")),
                metadata={"reply_to": label(message.get("reply_to_message_id"))},
            )


def _text(text: object) -> str:
    """Formatted text is a list of strings and objects."""
    pieces = text if isinstance(text, list) else [text]
    return "".join(string(piece) or string(mapping(piece).get("text")) for piece in pieces)


def _not_speech(message: Json, text: str) -> Reason | None:
    if keyword(message.get("type")) not in ("", "message"):
        return "notice"
    if "forwarded_from" in message:
        return "forwarded"
    if message.get("via_bot"):
        return "tool"
    return None if text.strip() else "media" if message.keys() & set(_MEDIA) else "empty"
