"""The hooks for any host: the text on standard input, and who sent it where in the environment."""

import json
import os
import time
from typing import NamedTuple, Self

from quoth.agents.call import BUDGET, Call
from quoth.client.spool.entry import Entry
from quoth.client.spool.folder import fingerprint
from quoth.errors import InputError
from quoth.intake.limits import checked_name
from quoth.privacy.credentials import redact_secrets

GROUP = "group:"
UNKNOWN = "User"  # the speaker of a message that names none
_NO = ("", "0", "false", "no", "off")


class Chat(NamedTuple):
    """`group` is a listener id that stands for everyone in the group, including those who never speak."""

    session: str
    sender: str
    group: str | None

    @classmethod
    def from_environment(cls, default_sender: str = UNKNOWN) -> Self:
        """An IS_GROUP that is neither yes nor no counts as yes, which reveals the least."""
        sender = _variable("SENDER_ID") or _sender_name() or default_sender
        channel, session = _variable("SOURCE_CHANNEL_SESSION_ID"), _variable("SOURCE_SESSION_ID")
        if _variable("IS_GROUP").lower() in _NO:
            return cls(session or channel or f"direct:{_variable('RECIPIENT_ID') or sender}", sender, None)
        # Groups that nothing tells apart must not hear each other.
        group = GROUP + (channel or session or os.urandom(8).hex())
        return cls(session or group, sender, group)


def capture(call: Call) -> str:
    """With --json, says that the host can let go: the message is durable, or it would be refused again."""
    try:
        if (text := call.read_input()).strip():
            call.keep(_entry(call, text.strip()))
    except InputError as error:
        call.log_failure("hook message", error)
    return json.dumps({"done": True, "kept": call.has_spooled}) if "--json" in call.words else ""


def context(call: Call) -> str:
    chat, query = Chat.from_environment(), redact_secrets(call.read_input())
    block = call.read(
        lambda store: store.space(call.space or "default", org=call.org).context(
            query, budget=BUDGET, audience=[chat.group or chat.sender]
        )
    )
    return block or ""


def _entry(call: Call, text: str) -> Entry:
    role = _variable("SENDER_ROLE").lower() or "user"
    if role not in ("user", "assistant"):
        raise InputError("SENDER_ROLE must be user or assistant")
    chat, at = Chat.from_environment(role.title()), _time(call)
    # With no id of its own, a message with a time is known again by that time. One with neither is new.
    identity = _variable("SOURCE_CHANNEL_TRANSCRIPT_ID") or (None if at else fingerprint(os.urandom(16).hex()))
    message = {"role": role, "name": _sender_name() or None, "speaker_id": chat.sender, "content": text}
    channel = _variable("SOURCE_CHANNEL_SESSION_ID")
    metadata = {"is_group": chat.group is not None} | ({"conversation": channel} if channel else {})
    entry = Entry(org=call.org, space=call.space or "default", session=chat.session)
    entry["message"] = {**message, "id": identity, "at": at or time.time(), "metadata": metadata}
    if chat.group:
        entry["group"] = chat.group
    elif listener := chat.sender if role == "user" else _variable("RECIPIENT_ID"):
        entry["participants"] = [listener]  # some hosts run every direct chat in one session
    return entry


def _time(call: Call) -> str | float | None:
    """A time that cannot be read does not cost the message."""
    from quoth.records.times import parse_time

    if not (given := _variable("SOURCE_TIMESTAMP")):
        return None
    try:
        at: str | float = float(given)
    except ValueError:
        at = given
    try:
        parse_time(at, "SOURCE_TIMESTAMP")
    except InputError as error:
        call.log_failure("a message was dated now", error)
        return None
    return at


def _sender_name() -> str:
    return " ".join(_variable("SENDER_NAME").split())


def _variable(name: str) -> str:
    value = os.environ.get(name, "").strip()
    return value and checked_name(value, name)
