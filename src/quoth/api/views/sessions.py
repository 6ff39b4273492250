"""Sessions and their messages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from quoth.api.views.reader import Reader
from quoth.errors import NotFoundError
from quoth.records import Message, Session
from quoth.records.gate import VISIBILITIES
from quoth.records.stored import StoredMessage
from quoth.records.times import moment_at
from quoth.storage import messages, sessions
from quoth.storage.sessions import SessionRow


def _heard(reader: Reader, session_no: int | None) -> list[Any]:
    places = messages.places(reader.conn, reader.space.id, session_no)
    return [place for place in places if reader.gate.admits(place.visibility, place.circle)]


def listed_messages(reader: Reader, session: str | None, start: int = 0, limit: int | None = None) -> Iterator[Message]:
    """Oldest first."""
    row = None if session is None else sessions.find(reader.conn, reader.space.id, session)
    if session is not None and row is None:
        return
    nos = [place.no for place in _heard(reader, row.no if row else None)][start:][:limit]
    for page in (nos[n : n + messages.PAGE] for n in range(0, len(nos), messages.PAGE)):
        found = messages.load(reader.conn, reader.space.id, page)
        yield from (_message(found[no]) for no in page)


def _message(stored: StoredMessage) -> Message:
    return Message(
        id=stored.id,
        session=stored.session,
        role=stored.role,
        name=stored.speaker,
        speaker_id=stored.speaker_id,
        content=stored.content,
        at=stored.at,
        kind=stored.kind,
        visibility=VISIBILITIES[stored.visibility],
        metadata=stored.metadata,
    )


def listed(reader: Reader) -> list[Session]:
    """Those in which the audience may hear something, the latest first."""
    heard: dict[int, list[Any]] = defaultdict(list)
    for place in _heard(reader, None):
        heard[place.session_no].append(place)
    rows = [row for row in sessions.listed(reader.conn, reader.space.id) if row.no in heard]
    return [_session(row, heard[row.no]) for row in sorted(rows, key=lambda row: -heard[row.no][-1].said_at)]


def require(reader: Reader, name: str) -> Session:
    row = sessions.find(reader.conn, reader.space.id, name)
    if row is None or not (heard := _heard(reader, row.no)):
        raise NotFoundError("there is no session of that name")
    return _session(row, heard)


def _session(row: SessionRow, heard: Sequence[Any]) -> Session:
    return Session(
        id=row.name,
        surface=row.surface,
        ended=row.ended,
        speakers=list(dict.fromkeys(place.speaker for place in heard if place.kind in messages.SEARCHED_KINDS)),
        messages=len(heard),
        last_at=moment_at(heard[-1].said_at) if heard[-1].dated else None,
    )
