"""What `Memory.add` stores, and which memories it reports."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from quoth.api.space import Space
from quoth.errors import ExtractionError, InputError, UnavailableError
from quoth.intake.shapes import ROLES, plain_messages, read_drafts
from quoth.mem0 import arguments
from quoth.mem0.entries import Entry
from quoth.mem0.owners import ID_NAMES, Ids, session_for
from quoth.records import Memory


def stamped(metadata: object, ids: Ids, expiration_date: object) -> dict[str, Any]:
    """The metadata of a call's messages. As in mem0, the caller's cannot claim an id."""
    if metadata is not None and not isinstance(metadata, Mapping):
        raise InputError("metadata must be a dictionary")
    now = datetime.now(UTC).isoformat()
    own = {key: value for key, value in (metadata or {}).items() if key not in (*ID_NAMES, "actor_id")}
    expiry = {} if expiration_date is None else {"expiration_date": arguments.last_day(expiration_date)}
    return {"created_at": now, **own, **ids, **expiry, "updated_at": now}


def inferred(space: Space, given: object, ids: Ids, metadata: dict[str, Any]) -> list[dict[str, Any]]:
    session = session_for(space, ids)
    messages = [{**message, **_speaker(message, ids), "metadata": metadata} for message in plain_messages(given)]
    receipt = space.add(messages, session=session)
    if receipt.status == "dead" and receipt.stored:
        raise ExtractionError(f"the messages are stored, but extraction failed ({receipt.reason}); run `quoth replay`")
    if receipt.status == "queued" and receipt.reason:
        raise UnavailableError(f"the messages are stored, and wait to be extracted: {receipt.reason}")
    made = _made(space, session, metadata["updated_at"], receipt.added) if receipt.added else []
    return [_event(space, memory) for memory in made]


def verbatim(space: Space, given: object, ids: Ids, metadata: dict[str, Any]) -> list[dict[str, Any]]:
    session, events = session_for(space, ids), []
    # All are read before any is kept, so that a bad one refuses the whole call.
    read = [(message, draft) for message in plain_messages(given) for draft in read_drafts(message, redact=str)]
    for message, draft in read:
        if draft.role == "system":
            continue
        actor_id = message.get("name") or None
        said_by = {"role": draft.role} | ({"actor_id": actor_id} if actor_id else {})
        speaker: dict[str, Any] = {"name": draft.speaker, "speaker_id": draft.speaker_id} | _speaker(message, ids)
        memory = space.remember(
            draft.content, session=session, at=message.get("at"), metadata=metadata | said_by, **speaker
        )
        events.append(_event(space, memory) | {"actor_id": actor_id, "role": draft.role})
    return events


def _speaker(message: Mapping[str, Any], ids: Ids) -> dict[str, str]:
    """An unnamed user is known by their id, as in an import. An id reads badly in a memory, so it is not the name."""
    is_user = ROLES.get(str(message.get("role") or "user").lower()) == "user"
    is_named = message.get("name") or message.get("speaker_id")
    return {"name": "User", "speaker_id": ids["user_id"]} if is_user and not is_named and "user_id" in ids else {}


def _made(space: Space, session: str, stamp: str, count: int) -> list[Memory]:
    """They are the session's newest, unless the messages were dated earlier or another call came between."""
    for limit in (count, None):
        newest = space.memories(session=session, status=None, newest_first=True, limit=limit)
        made = [memory for memory in newest if memory.evidence[0].metadata.get("updated_at") == stamp]
        if len(made) >= count:
            break
    return made[::-1]


def _event(space: Space, memory: Memory) -> dict[str, Any]:
    return {"id": Entry.of(space, memory).id, "memory": memory.content, "event": "ADD"}
