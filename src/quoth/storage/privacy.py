"""Finding the messages that hold secrets, and those that may repeat them."""

from typing import Any

from sqlalchemy import Connection, Select, bindparam, select

from quoth.records.gate import PRIVATE
from quoth.records.stored import StoredMessage
from quoth.storage import messages as log
from quoth.storage.queries import in_space, run
from quoth.storage.schema.log import messages, sessions

EVERY = 2**31 - 1  # a limit that leaves nothing out
RECENT_TURNS = 200

_NUMBERS = select(messages.c.no).where(in_space(messages)).limit(bindparam("limit"))
_PRIVATE = _NUMBERS.where(messages.c.visibility == PRIVATE).order_by(messages.c.no.desc())
_CONFIDED = _PRIVATE.where(messages.c.role == "user")
_CONFIDED_IN_SESSION = _CONFIDED.where(messages.c.session_no == bindparam("session"))
# Going through the sessions lets both engines use the index of a session's messages in order.
_GOING_ON = select(sessions.c.no).where(in_space(sessions), sessions.c.last_said_at >= bindparam("since"))
_SINCE = _NUMBERS.where(messages.c.said_at >= bindparam("since")).order_by(messages.c.said_at, messages.c.no)
_SINCE_ANYWHERE = _SINCE.where(messages.c.session_no.in_(_GOING_ON))
_SINCE_IN_SESSION = _SINCE.where(messages.c.session_no == bindparam("session"))
_BETWEEN = _SINCE_IN_SESSION.where(messages.c.said_at <= bindparam("until"))
_SPEAKERS = select(messages.c.speaker).where(in_space(messages)).order_by(messages.c.no.desc()).limit(RECENT_TURNS)


def _found(conn: Connection, query: Select[Any], space_id: int, **values: int) -> dict[int, StoredMessage]:
    nos = [row.no for row in run(conn, query, {"space": space_id, **values})]
    return log.load(conn, space_id, nos) if nos else {}


def all_private(conn: Connection, space_id: int) -> list[StoredMessage]:
    return list(_found(conn, _PRIVATE, space_id, limit=EVERY).values())


def lately_confided(conn: Connection, space_id: int, session_no: int, limit: int) -> list[StoredMessage]:
    """People's latest private messages: `limit` of the space's, and as many of one session's."""
    found = _found(conn, _CONFIDED, space_id, limit=limit)
    if len(found) == limit:
        found |= _found(conn, _CONFIDED_IN_SESSION, space_id, session=session_no, limit=limit)
    return list(found.values())


def said_since(conn: Connection, space_id: int, first: StoredMessage, limit: int) -> dict[int, StoredMessage]:
    """The next messages from this one's time on: `limit` of the space's, and as many of its session's."""
    found = _found(conn, _SINCE_ANYWHERE, space_id, since=first.said_at, limit=limit)
    if len(found) == limit:
        found |= _found(conn, _SINCE_IN_SESSION, space_id, since=first.said_at, session=first.session_no, limit=limit)
    return found


def speech_around(
    conn: Connection, space_id: int, first: StoredMessage, last: StoredMessage, margin: int
) -> list[StoredMessage]:
    """A session's speech from `first` to `last`, with `margin` turns on each side, in the order said."""
    found = _found(
        conn, _BETWEEN, space_id, session=first.session_no, since=first.said_at, until=last.said_at, limit=EVERY
    )
    margins = (*log.before(conn, space_id, first, margin), *log.after(conn, space_id, last, margin))
    found |= {message.no: message for message in margins}
    return sorted((message for message in found.values() if message.kind == "speech"), key=StoredMessage.place)


def recent_speakers(conn: Connection, space_id: int) -> set[str]:
    return {row.speaker for row in run(conn, _SPEAKERS, {"space": space_id})}
