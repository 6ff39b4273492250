"""Running a caller's own jobs while it waits, and telling it how they ended."""

import logging
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from quoth.errors import StoreError
from quoth.records import Job, Receipt
from quoth.records.times import moment_at
from quoth.storage import jobs, messages, sessions, spaces
from quoth.storage.database import Database
from quoth.storage.jobs import JobRow

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from quoth.jobs.runner import Runner

COUNTS = ("added", "reinforced", "superseded", "dropped")
GRAVEST_FIRST = ("dead", "queued", "ok", "skipped")
log = logging.getLogger("quoth.jobs")


def run_through(runner: "Runner", space_id: int, lanes: Iterable[int]) -> str | None:
    """All that these lanes hold now, and nothing that comes later.

    The caller's write is committed by now, so a failure of the store is returned, not raised. The jobs stay queued.
    """
    from quoth.jobs.runner import Progress

    progress = Progress()
    try:
        for lane in lanes:
            with runner.db.read() as conn:
                waiting = jobs.open_in(conn, space_id, lane)
            if waiting:
                runner.run_lane((space_id, lane), progress, wait=True, through=waiting[-1].id)
    except StoreError as error:
        log.warning("jobs are waiting: %s", error)
        return str(error)
    return None


def unfinished(db: Database, space_id: int, lanes: Iterable[int]) -> list[int]:
    with db.read() as conn:
        return [job.id for lane in lanes for job in jobs.unfinished_in(conn, space_id, lane)]


def receipt(
    db: Database, job_ids: Sequence[int], reason_if_none: str, *, look: bool, failure: str | None = None
) -> Receipt:
    """A call with several jobs is reported by the one that fared worst. Without `look`, they count as queued.

    `failure` is what `run_through` returned.
    """
    if job_ids and not look:
        return Receipt(status="queued", job_id=job_ids[-1])
    try:
        with db.read() as conn:
            ran = jobs.get(conn, job_ids)
    except StoreError as error:
        if not job_ids:
            raise
        return Receipt(status="queued", reason=failure or str(error), job_id=job_ids[-1])
    if not ran:
        return Receipt(status="skipped", reason=reason_if_none)
    worst = min(ran, key=lambda job: (GRAVEST_FIRST.index(job.outcome), job.reason is None, -job.id))
    counts = {name: sum((job.counts or {}).get(name, 0) for job in ran) for name in COUNTS}
    reason = failure if failure and worst.outcome == "queued" else worst.reason
    return Receipt(status=worst.outcome, reason=reason, job_id=worst.id, **counts)


def describe(conn: "Connection", job: JobRow) -> Job:
    space, session = spaces.get(conn, job.space_id), sessions.get(conn, job.space_id, job.lane)
    targets = messages.load(conn, job.space_id, job.targets) if session else {}
    return Job(
        id=job.id,
        org=space.org,
        space=space.name,
        session=session.name if session else None,
        kind=job.kind,
        status=job.outcome,
        reason=job.reason,
        attempts=job.attempts,
        message_ids=[targets[no].id for no in job.targets if no in targets],
        created_at=moment_at(job.created_at),
        updated_at=moment_at(job.updated_at),
    )
