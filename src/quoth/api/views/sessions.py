"""Sessions and their messages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from quoth.api.views.reader import Reader
from quoth.errors import NotFoundError
from quoth.records import Message, Session
from quoth.records.clean import BLANK
from quoth.records.gate import VISIBILITIES
from quoth.records.stored import StoredMessage
from quoth.records.times import moment_at
from quoth.storage import messages, sessions, tallies
from quoth.storage.sessions import SessionRow

LONGEST_TITLE = 80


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


def listed(
    reader: Reader, name: str | None = None, limit: int | None = None, prefixes: Sequence[str] = ()
) -> list[Session]:
    """Those in which the audience may hear something, the latest first."""
    conn, space_id = reader.conn, reader.space.id
    if name is None:
        nos = _latest(reader, prefixes)[:limit]
    elif prefixes and not name.startswith(tuple(prefixes)):
        nos = []
    else:
        nos = [row.no][:limit] if (row := sessions.find(conn, space_id, name)) else []
    heard: dict[int, list[Any]] = defaultdict(list)
    for turns in tallies.turns(conn, space_id, nos):
        if reader.gate.admits(turns.visibility, turns.circle):
            heard[turns.session_no].append(turns)
    rows = sessions.load(conn, space_id, heard)
    openings = messages.load(conn, space_id, [no for each in heard.values() if (no := _opening_no(each))])
    titles = {opening.session_no: _title(opening.content) for opening in openings.values()}
    return [_session(rows[no], heard[no], titles.get(no, "")) for no in nos if no in rows]


def require(reader: Reader, name: str) -> Session:
    if not (found := listed(reader, name)):
        raise NotFoundError("there is no session of that name")
    return found[0]


def _latest(reader: Reader, prefixes: Sequence[str]) -> list[int]:
    last: dict[int, int] = {}
    for row in tallies.last_said(reader.conn, reader.space.id, reader.gate, prefixes):
        if reader.gate.admits(row.visibility, row.circle):
            last[row.session_no] = max(row.said_at, last.get(row.session_no, row.said_at))
    return sorted(last, key=lambda no: (-last[no], no))


def _opening_no(heard: Sequence[Any]) -> int | None:
    """A person's first message of some length, or else the first that anyone spoke."""
    spoken = [turns for turns in heard if turns.kind in messages.SEARCHED_KINDS]
    longer = [turns.opening_no for turns in spoken if turns.role == "user" and turns.opening_no]
    return min(longer or [turns.first_no for turns in spoken], default=None)


def _title(opening: str) -> str:
    """It is cut from the message at each read, so that forgetting and privacy reach it unaided."""
    words = " ".join(opening.replace(BLANK, " ").split())
    return words if len(words) <= LONGEST_TITLE else words[:LONGEST_TITLE].rsplit(" ", 1)[0] + "…"


def _session(row: SessionRow, heard: Sequence[Any], title: str) -> Session:
    in_order = sorted(heard, key=lambda turns: (turns.first_at, turns.first_no))
    last_at = max(turns.last_at for turns in heard)
    return Session(
        id=row.name,
        title=title,
        surface=row.surface,
        ended=row.ended,
        speakers=list(dict.fromkeys(turns.speaker for turns in in_order if turns.kind in messages.SEARCHED_KINDS)),
        messages=sum(turns.messages for turns in heard),
        last_at=moment_at(last_at) if any(turns.last_dated_at == last_at for turns in heard) else None,
    )
