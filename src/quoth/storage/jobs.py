"""The job ledger, and the traces of the model calls that jobs make."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from sqlalchemy import Connection, Select, bindparam, func, insert, select, update

from quoth.records import Outcome
from quoth.records.clean import clean
from quoth.records.extraction import CallTrace
from quoth.records.times import now_micros
from quoth.storage.database import Transaction
from quoth.storage.queries import first, in_space, run, run_many
from quoth.storage.schema.ledger import jobs, traces
from quoth.storage.schema.log import spaces

OPEN_STATES = ("queued", "running")
Query = TypeVar("Query", bound=Select[*tuple[Any, ...]])


@dataclass(slots=True)
class JobRow:
    id: int
    space_id: int
    lane: int
    kind: str
    targets: list[int]
    state: str
    reason: str | None
    attempts: int
    alone: bool
    due_at: int
    created_at: int
    updated_at: int
    counts: dict[str, Any] | None

    def is_held(self, now: int) -> bool:
        return self.state == "queued" and self.due_at > now

    @property
    def outcome(self) -> Outcome:
        outcomes: dict[str, Outcome] = {"ok": "ok", "skipped": "skipped", "dead": "dead"}
        return outcomes.get(self.state, "queued")


@dataclass(frozen=True)
class JobResult:
    status: Outcome
    reason: str | None = None
    counts: dict[str, Any] = field(default_factory=dict)


_INSERT = insert(jobs).returning(jobs.c.id)
_TRACE = insert(traces)
_IN_LANE = (in_space(jobs), jobs.c.lane == bindparam("in_lane"))
_OPEN_IN_LANE = select(jobs).where(jobs.c.state.in_(OPEN_STATES), *_IN_LANE)
_FIRST_IN_STATE = select(jobs).where(jobs.c.state == bindparam("in_state"), *_IN_LANE).order_by(jobs.c.id).limit(1)
_MOVE = (
    update(jobs)
    .where(jobs.c.id == bindparam("job"), jobs.c.state == bindparam("was"), jobs.c.attempts == bindparam("tries"))
    .returning(*jobs.c)
)


def enqueue(tx: Transaction, lane: int, kind: str, targets: Sequence[int], due_at: int = 0) -> int:
    now = now_micros()
    row = {"space_id": tx.space.id, "lane": lane, "kind": kind, "targets": list(targets), "state": "queued"}
    row |= {"attempts": 0, "alone": False, "due_at": due_at, "created_at": now, "updated_at": now}
    (job_id,) = first(tx.conn, _INSERT, row)
    tx.db.dispatch(tx.conn, tx.space.id, lane, due_at)
    return int(job_id)


def move(conn: Connection, job: JobRow, **values: Any) -> JobRow | None:
    """Change a job only if no one else has moved it since it was read. This is what makes its effects land once."""
    expected = {"job": job.id, "was": job.state, "tries": job.attempts}
    row = first(conn, _MOVE, {**expected, "updated_at": now_micros(), **values})
    return JobRow(*row) if row else None


def set_due(tx: Transaction, lane: int, due_at: int) -> None:
    waiting = update(jobs).where(jobs.c.state == "queued", *_IN_LANE, jobs.c.due_at != due_at).values(due_at=due_at)
    if tx.conn.execute(waiting, {"space": tx.space.id, "in_lane": lane}).rowcount:
        tx.db.dispatch(tx.conn, tx.space.id, lane, due_at)


def get(conn: Connection, ids: Collection[int]) -> list[JobRow]:
    return [JobRow(*row) for row in conn.execute(select(jobs).where(jobs.c.id.in_(ids)).order_by(jobs.c.id))]


def open_in(conn: Connection, space_id: int, lane: int) -> list[JobRow]:
    rows = conn.execute(_OPEN_IN_LANE, {"space": space_id, "in_lane": lane})
    return sorted((JobRow(*row) for row in rows), key=lambda job: job.id)


def unfinished_in(conn: Connection, space_id: int, lane: int) -> list[JobRow]:
    """The open jobs, after the first dead one if there is any."""
    dead = run(conn, _FIRST_IN_STATE, {"space": space_id, "in_lane": lane, "in_state": "dead"})
    return [*(JobRow(*row) for row in dead), *open_in(conn, space_id, lane)]


def drop_dead(tx: Transaction, lane: int, reason: str) -> None:
    """For a lane whose messages are gone, or have all been given new jobs."""
    settled = update(jobs).where(jobs.c.state == "dead", *_IN_LANE).values(state="skipped", reason=reason)
    tx.conn.execute(settled, {"space": tx.space.id, "in_lane": lane})


def next_in(conn: Connection, space_id: int, lane: int) -> JobRow | None:
    """A job that was left running comes first, then the oldest that is queued."""
    for state in ("running", "queued"):
        if row := first(conn, _FIRST_IN_STATE, {"space": space_id, "in_lane": lane, "in_state": state}):
            return JobRow(*row)
    return None


def lanes_with_work(conn: Connection, state: str) -> list[tuple[int, int]]:
    """(space id, lane) wherever a job in this state is due, the longest waiting first."""
    query = (
        select(jobs.c.space_id, jobs.c.lane)
        .where(jobs.c.state == state, *([jobs.c.due_at <= now_micros()] if state == "queued" else []))
        .group_by(jobs.c.space_id, jobs.c.lane)
        .order_by(func.min(jobs.c.id))
    )
    return [(space_id, lane) for space_id, lane in conn.execute(query)]


def within(query: Query, space_id: Any, org: str | None, space: str | None) -> Query:
    """Narrowed to an org and a space's name, where they are given."""
    named = [
        column == clean(name) for column, name in ((spaces.c.org, org), (spaces.c.name, space)) if name is not None
    ]
    return query.where(space_id.in_(select(spaces.c.id).where(*named).correlate(None))) if named else query


def dead(conn: Connection, org: str | None = None, space: str | None = None) -> list[JobRow]:
    """Those with the fewest attempts first."""
    query = within(select(jobs).where(jobs.c.state == "dead"), jobs.c.space_id, org, space)
    return [JobRow(*row) for row in conn.execute(query.order_by(jobs.c.attempts, jobs.c.id))]


def add_traces(conn: Connection, space_id: int, job_id: int | None, calls: Iterable[CallTrace]) -> None:
    rows = [{"space_id": space_id, "job_id": job_id, "at": now_micros(), **asdict(call)} for call in calls]
    run_many(conn, _TRACE, rows)
