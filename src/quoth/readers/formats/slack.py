"""Slack's workspace export: a file for each day of each channel, below the lists of users and channels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from quoth.errors import InputError
from quoth.readers.conversation import Conversation, Reading, Turn, tidy
from quoth.readers.decoding import text_of
from quoth.readers.fields import Json, Record, array, first_of, label, mapping, objects, string
from quoth.readers.json_records import json_records
from quoth.readers.report import FileReport, Reason
from quoth.readers.times import instant

NAME = "Slack"

_SPOKEN = ("", "thread_broadcast", "reply_broadcast", "me_message", "file_share", "file_comment", "bot_message")
_CHANNEL_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_NAME_FIELDS = ("real_name", "display_name", "name")
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_ESCAPES = (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&"))


@dataclass(frozen=True)
class _Workspace:
    users: dict[str, Json]
    channels: dict[str, Json]  # by the name of their folder
    channel_names: dict[str, str]  # by id


def recognises(fields: Json) -> bool:
    return fields.get("type") == "message" and "ts" in fields


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    """A channel is one session, threads included: a message only learns later that it starts a thread."""
    workspace, folder = _workspace(reading), tidy(reading.source.path.parent.name)
    channel = workspace.channels.get(folder, {})
    turns: dict[str, Turn] = {}
    for place, message in records:
        with reading.record(place):
            changed = message.get("subtype") == "message_changed"
            said = _turn(place, _edited(message) if changed else message, workspace)
            if isinstance(said, Turn):
                said.metadata["channel"] = string(channel.get("name"))
                turns[said.id or place] = said
            else:
                reading.report.skip(said)
    identity = label(channel.get("id"))
    yield from reading.conversation(
        f"slack:{identity}" if identity else "slack",
        turns.values(),
        surface="chat" if channel and "name" not in channel else "team",  # only a direct chat has no name
        participants=[label(member) for member in array(channel.get("members")) if label(member)] or None,
        named=bool(identity),
    )


def _edited(change: Json) -> Json:
    original = mapping(change.get("original"))
    return mapping(change.get("message")) or change | {"subtype": "", "ts": original.get("ts", change.get("ts"))}


def _workspace(reading: Reading) -> _Workspace:
    key, shared = (NAME, reading.source.path.parent.parent), reading.source.shared
    if key not in shared:
        users = [user for name in ("org_users.json", "users.json") for user in _listed(name, reading)]
        channels = [channel for name in _CHANNEL_LISTS for channel in _listed(name, reading)]
        shared[key] = _Workspace(
            {label(user.get("id")): user for user in users},
            {tidy(label(first_of(channel, "name", "id"))): channel for channel in channels},
            {label(channel.get("id")): label(channel.get("name")) for channel in channels},
        )
    workspace: _Workspace = shared[key]
    return workspace


def _listed(name: str, reading: Reading) -> list[Json]:
    source = reading.source.nearby(f"../{name}")
    if source is None:
        return []
    beside = replace(reading, source=source, report=FileReport(source.name))
    try:
        listed = [record.fields for record in json_records(text_of(beside), beside.report)]
    except InputError:
        listed = []
        beside.report.skip("broken")
    if beside.report.skipped:
        reading.report.warn(f"{name} cannot be read whole, so some names are missing")
    return listed


def _turn(place: str, message: Json, workspace: _Workspace) -> Turn | Reason:
    if string(message.get("subtype")) not in _SPOKEN or message.get("user") == "USLACKBOT":
        return "notice"
    if message.get("hidden"):
        return "hidden"
    text = string(message.get("text")) or "\n".join(map(_block_text, objects(message.get("blocks"))))
    if not text.strip():
        return "media" if message.get("files") else "forwarded" if message.get("attachments") else "empty"
    speaker_id = label(first_of(message, "user", "bot_id"))
    user = workspace.users.get(speaker_id, {})
    is_bot = user.get("is_bot") or message.get("subtype") == "bot_message" or (message.get("bot_id") and not user)
    profile = mapping(first_of(message, "user_profile", "bot_profile"))
    return Turn(
        place=place,
        id=label(message.get("ts")),
        role="assistant" if is_bot else "user",
        name=_name(user) or _name(profile) or label(message.get("username")) or speaker_id,
        speaker_id=speaker_id,
        content=_plain(text, workspace),
        at=instant(message.get("ts")),
        metadata={"thread": label(message.get("thread_ts"))},
    )


def _name(user: Json) -> str:
    return label(first_of(user, "real_name") or first_of(user | mapping(user.get("profile")), *_NAME_FIELDS))


def _block_text(block: Json, depth: int = 0) -> str:
    """Rich text as the markup that `text` would have had."""
    if block.get("type") == "user":
        return f"<@{label(block.get('user_id'))}>"
    if block.get("type") == "channel":
        return f"<#{label(block.get('channel_id'))}>"
    own = first_of(block, "text", "url")
    inner = [_block_text(part, depth + 1) for part in objects(block.get("elements"))] if depth < 5 else []
    between = "\n" if block.get("type") in ("rich_text", "rich_text_list") else ""
    return string(own) or string(mapping(own).get("text")) or between.join(inner)


def _plain(text: str, workspace: _Workspace) -> str:
    text = _MARKUP.sub(lambda found: _shown(found[1], found[2], workspace), text)
    for escape, character in _ESCAPES:
        text = text.replace(escape, character)
    return text


def _shown(target: str, caption: str | None, workspace: _Workspace) -> str:
    sign, name = target[0], target[1:]
    if sign == "@":
        return f"@{_name(workspace.users.get(name, {})) or caption or name}"
    if sign == "#":
        return f"#{caption or workspace.channel_names.get(name) or name}"
    if sign == "!":
        return caption or f"@{name}"
    return target if not caption else caption if caption in target else f"{caption} ({target})"
