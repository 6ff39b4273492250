"""Sessions, the circles of people who heard them, and the digests of what they have already taken in."""

from collections.abc import Collection
from dataclasses import dataclass, fields

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from quoth.records import Surface
from quoth.storage.circles import LISTED_IN_FULL, joined_by, link_row
from quoth.storage.circles import members_of as members_of
from quoth.storage.database import Transaction
from quoth.storage.queries import among, first, in_space, rows_for, run, run_for, run_many
from quoth.storage.schema.log import circle_members, circles, seen, sessions


@dataclass(slots=True)
class SessionRow:
    no: int
    name: str
    surface: Surface
    speakers: list[str]
    circle: int
    ended: bool = False
    received_at: int = 0
    last_said_at: int = 0
    minutes_due: bool = False
    confiding: str | None = None


_COLUMNS = [field.name for field in fields(SessionRow)]
_ALL = select(*(sessions.c[name] for name in _COLUMNS)).where(in_space(sessions))
_NAMED = _ALL.where(sessions.c.name == bindparam("name"))
_NUMBERED = _ALL.where(sessions.c.no == bindparam("number"))
_AMONG = _ALL.where(among(sessions.c.no))
_INSERT = insert(sessions)
_UPDATE = update(sessions).where(in_space(sessions), sessions.c.no == bindparam("number"))
_CIRCLE = select(circles.c.no).where(in_space(circles), circles.c.digest == bindparam("digest"))
_SEEN = select(seen.c.digest, seen.c.position).where(in_space(seen), among(seen.c.digest))
_THREAD = select(seen.c.position, seen.c.turn).where(in_space(seen), seen.c.thread == bindparam("thread"))
_THREAD_END = _THREAD.order_by(seen.c.position.desc()).limit(bindparam("limit"))
_THREAD_FROM = _THREAD.where(seen.c.position >= bindparam("start")).order_by(seen.c.position).limit(bindparam("limit"))
_SEE, _JOIN = insert(seen), insert(circle_members)


def find(conn: Connection, space_id: int, name: str) -> SessionRow | None:
    row = first(conn, _NAMED, {"space": space_id, "name": name})
    return SessionRow(*row) if row else None


def get(conn: Connection, space_id: int, no: int) -> SessionRow | None:
    row = first(conn, _NUMBERED, {"space": space_id, "number": no})
    return SessionRow(*row) if row else None


def load(conn: Connection, space_id: int, nos: Collection[int]) -> dict[int, SessionRow]:
    return {row.no: SessionRow(*row) for row in rows_for(conn, _AMONG, space_id, nos)}


def listed(conn: Connection, space_id: int, prefix: str = "") -> list[SessionRow]:
    query = _ALL.where(sessions.c.name.startswith(prefix, autoescape=True)).order_by(sessions.c.no)
    return [SessionRow(*row) for row in conn.execute(query, {"space": space_id})]


def awaiting_minutes(conn: Connection, idle_since: int) -> list[tuple[int, int]]:
    """(space id, session number) of the meetings and team chats that were left without being ended."""
    idle = select(sessions.c.space_id, sessions.c.no).where(
        sessions.c.minutes_due.is_(True), sessions.c.received_at <= idle_since
    )
    return [(space_id, no) for space_id, no in conn.execute(idle)]


def create(tx: Transaction, session: SessionRow) -> None:
    run(tx.conn, _INSERT, {"space_id": tx.space.id, **{name: getattr(session, name) for name in _COLUMNS}})


def save(tx: Transaction, session: SessionRow) -> None:
    values = {name: getattr(session, name) for name in _COLUMNS[2:]}
    run(tx.conn, _UPDATE, {"space": tx.space.id, "number": session.no, **values})


def remove(tx: Transaction, nos: Collection[int]) -> None:
    run_for(tx.conn, delete(sessions).where(in_space(sessions), among(sessions.c.no)), tx.space.id, nos)


def circle_of(tx: Transaction, members: Collection[str], *, grown_from: int = 0) -> int:
    """The number that stands for exactly these people. `grown_from` is a circle that may hold most of them."""
    distinct = sorted(set(members))
    digest = tx.space.digest("circle", distinct)
    if known := first(tx.conn, _CIRCLE, {"space": tx.space.id, "digest": digest}):
        return int(known.no)
    no = tx.next_no()
    tx.conn.execute(insert(circles), {"space_id": tx.space.id, "no": no, "digest": digest})
    rows = [{"member": member, "circle": no} for member in distinct]
    if grown_from and len(distinct) > LISTED_IN_FULL:
        earlier = members_of(tx.conn, tx.space.id, [grown_from])
        if earlier and earlier < set(distinct):
            rows = [link_row(grown_from, no), *(row for row in rows if row["member"] not in earlier)]
    run_many(tx.conn, _JOIN, [{"space_id": tx.space.id, **row} for row in rows])
    return no


def common_circle(tx: Transaction, nos: set[int]) -> int:
    return min(nos) if len(nos) == 1 else circle_of(tx, members_of(tx.conn, tx.space.id, nos))


def leave_circles(tx: Transaction, member: str) -> None:
    """The circles stay, for what was heard in them, but no longer stand for their old set of people."""
    joined = joined_by(tx.conn, tx.space.id, [member])
    run_for(tx.conn, update(circles).where(in_space(circles), among(circles.c.no)), tx.space.id, joined, digest=None)
    theirs = (circle_members.c.space_id == tx.space.id, circle_members.c.member == member, circle_members.c.circle > 0)
    tx.conn.execute(delete(circle_members).where(*theirs))


def first_seen(tx: Transaction, digests: Collection[bytes]) -> dict[bytes, int]:
    """The position at which each known digest first came."""
    rows = sorted(rows_for(tx.conn, _SEEN, tx.space.id, digests), key=lambda row: row.position, reverse=True)
    return {row.digest: row.position for row in rows}


def turns_seen(tx: Transaction, thread: bytes, limit: int, start: int | None = None) -> list[tuple[int, bytes]]:
    """(position, turn digest) in order: the last of a thread, or those from `start` on."""
    values = {"space": tx.space.id, "thread": thread, "limit": limit, "start": start}
    rows = run(tx.conn, _THREAD_END if start is None else _THREAD_FROM, values)
    return sorted((place, turn) for place, turn in rows)


def mark_seen(tx: Transaction, rows: list[tuple[bytes, bytes, bytes]]) -> None:
    """Each row is (thread, turn, digest)."""
    values = [
        {"space_id": tx.space.id, "thread": thread, "position": tx.next_no(), "turn": turn, "digest": digest}
        for thread, turn, digest in rows
    ]
    run_many(tx.conn, _SEE, values)
