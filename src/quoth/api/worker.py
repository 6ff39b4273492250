"""Work that belongs to no caller: draining the ledger, ending abandoned meetings, and upkeep."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from quoth.api.runtime import Runtime
from quoth.errors import StoreUnavailableError
from quoth.intake import log as message_log
from quoth.jobs.runner import Progress
from quoth.records import UpkeepReport, WorkReport
from quoth.records.extraction import Summariser
from quoth.records.times import SECOND, now_micros
from quoth.storage import facts, sessions, spaces
from quoth.storage.postgres import PostgresDatabase

POLL_SECONDS = 0.5
log = logging.getLogger("quoth.worker")


def work(runtime: Runtime, *, watch: bool, stop: threading.Event, on_job: Callable[[], object] | None) -> WorkReport:
    progress = Progress(on_job=on_job, stop=stop)
    if not watch:
        _drain(runtime, progress)
    elif isinstance(runtime.db, PostgresDatabase):
        from quoth.jobs.postgres_worker import PostgresWorker

        chores, upkeep = partial(_chores, runtime), partial(maintain_if_due, runtime)
        PostgresWorker(runtime.db, runtime.runner, progress, chores, upkeep).run()
    else:
        _watch(runtime, progress)
    return progress.report()


def _watch(runtime: Runtime, progress: Progress) -> None:
    while not progress.stop.is_set():
        progress.resume()
        try:
            _drain(runtime, progress)
            maintain_if_due(runtime)
        except StoreUnavailableError as error:
            log.warning("%s", error)
        progress.stop.wait(POLL_SECONDS)


def _chores(runtime: Runtime) -> None:
    runtime.take_in_spool()
    end_idle_sessions(runtime)


def _drain(runtime: Runtime, progress: Progress) -> None:
    _chores(runtime)
    runtime.runner.drain(progress)


def end_idle_sessions(runtime: Runtime) -> None:
    """A meeting that nobody ended still gets its minutes."""
    with runtime.db.read() as conn:
        idle = sessions.awaiting_minutes(conn, runtime.idle_since())
    for space_id, session_no in idle:
        with runtime.db.write(space_id) as tx:
            if (session := sessions.get(tx.conn, space_id, session_no)) and session.received_at <= runtime.idle_since():
                message_log.end(tx, session)


def maintain_if_due(runtime: Runtime) -> None:
    """The date is kept in the store, so that restarts and several workers share one schedule."""
    now = now_micros()
    with runtime.db.read() as conn:
        last = facts.get(conn, facts.UPKEPT_AT)
    if last is None or now - int(last) >= runtime.settings.upkeep_hours * 3600 * SECOND:
        with runtime.db.begin() as conn:
            facts.put(conn, facts.UPKEPT_AT, str(now))
        if last is not None:  # a new store's clock only starts here
            log.info("upkeep: %s", maintain(runtime, now, None))


def maintain(runtime: Runtime, now: int, org: str | None, name: str | None = None) -> UpkeepReport:
    from quoth.reconcile import upkeep

    with runtime.db.read() as conn:
        space_ids = [space.id for space in spaces.listed(conn, org) if name in (None, space.name)]
    writer = runtime.extractor if isinstance(runtime.extractor, Summariser) else None
    reports = [upkeep.run(runtime.db, space_id, now, runtime.settings.retention_days, writer) for space_id in space_ids]
    runtime.scrub_if_due()
    names = ("archived", "consolidated", "summaries", "messages_expired")
    return UpkeepReport(**{name: sum(getattr(report, name) for report in reports) for name in names})
