"""Running the ledger's jobs, a lane at a time.

Whoever runs a lane holds its lock, and the lock dies with its holder. So a job that is found `running` by the holder
of its lane was cut short by a crash, and no lease or heartbeat is needed to tell.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import partial

from quoth.errors import ExtractionError, StoreError, UnavailableError
from quoth.reconcile.verdicts import write_judged
from quoth.records import WorkReport
from quoth.records.times import now_micros
from quoth.storage import forking, jobs, spaces
from quoth.storage.database import Database, Transaction
from quoth.storage.jobs import JobResult, JobRow
from quoth.storage.spaces import SpaceRow

MAX_ATTEMPTS = 5
PAUSE_SECONDS = 15
log = logging.getLogger("quoth.jobs")

Lane = tuple[int, int]


@dataclass(frozen=True)
class Handler:
    """`prepare` does a job's slow work with no transaction open, and returns what to do in the finishing one.

    `warm_up` runs before an attempt is counted. Either may raise `UnavailableError` to make the job wait.
    """

    prepare: Callable[[Database, SpaceRow, JobRow], Callable[[Transaction], JobResult]]
    warm_up: Callable[[], object] = lambda: None


@dataclass
class Progress:
    """Shared by the threads of one drain. Setting `stop` ends it after the jobs in hand."""

    on_job: Callable[[], object] | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    outcomes: Counter[str] = field(default_factory=Counter)
    paused: dict[str, str] = field(default_factory=dict)  # why each kind of job has to wait
    _resumed_at: float = field(default_factory=time.monotonic)
    _counting: threading.Lock = field(default_factory=threading.Lock)

    def count(self, finished: JobRow | None) -> None:
        if finished:
            with self._counting:
                self.outcomes[finished.state] += 1
            if self.on_job:
                self.on_job()

    def resume(self) -> None:
        """Let the jobs that had to wait try again, unless they have only just done so."""
        if not self.paused or time.monotonic() - self._resumed_at < PAUSE_SECONDS:
            return
        paused, self.paused, self._resumed_at = self.paused, {}, time.monotonic()
        for reason in set(paused.values()):
            log.warning("jobs are waiting: %s", reason)

    def report(self) -> WorkReport:
        counts, paused = self.outcomes, next(iter(self.paused.values()), None)
        return WorkReport(ok=counts["ok"], skipped=counts["skipped"], dead=counts["dead"], paused=paused)


class Runner:
    def __init__(
        self, db: Database, handlers: Mapping[str, Handler], concurrency: int, *, jobs_are_short: bool = False
    ) -> None:
        self.db, self.handlers, self.concurrency = db, handlers, concurrency
        # A fork waits for a job that holds the built-in models' locks, but not for a call to an LLM.
        self._around_job = forking.postponed if jobs_are_short else nullcontext

    def drain(self, progress: Progress) -> None:
        """Run all that is due, waiting for any lane that another worker holds."""
        while not progress.stop.is_set():
            # A job that was running in a crash goes alone, so that it cannot take others down with it again.
            for lane in self._lanes("running"):
                self.run_lane(lane, progress, wait=False)
            before = progress.outcomes.total()
            held = self._run_lanes(self._lanes("queued"), progress)
            if progress.outcomes.total() > before:
                continue
            if progress.paused or not (held := held or self._lanes("running")):
                return
            self.run_lane(held[0], progress, wait=True)

    def _lanes(self, state: str) -> list[Lane]:
        with self.db.read() as conn:
            return jobs.lanes_with_work(conn, state)

    def _run_lanes(self, lanes: Sequence[Lane], progress: Progress) -> list[Lane]:
        """Returns the lanes that others hold."""
        if self.concurrency == 1 or len(lanes) < 2:
            return [lane for lane in lanes if not self.run_lane(lane, progress, wait=False)]
        with ThreadPoolExecutor(self.concurrency, "quoth-job") as pool:
            try:
                ran = list(pool.map(lambda lane: self.run_lane(lane, progress, wait=False, alone=False), lanes))
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                raise
        return [lane for lane, done in zip(lanes, ran, strict=True) if not done]

    def run_lane(self, lane: Lane, progress: Progress, *, wait: bool, alone: bool = True, through: int = 0) -> bool:
        """Run a lane's due jobs in order, or with `through`, all up to that one. False if another holds the lane."""
        with self.db.lane_lock(*lane, wait=wait) as held:
            while held and not progress.stop.is_set():
                with self.db.read() as conn:
                    job = jobs.next_in(conn, *lane)
                if job is None or job.kind in progress.paused:
                    break
                if job.id > through if through else job.is_held(now_micros()):
                    break
                if job.state == "running" and not alone:
                    break
                with self._around_job():
                    self._run(job, progress, alone)
        return held

    def _run(self, job: JobRow, progress: Progress, alone: bool) -> None:
        if job.state == "running" and job.alone and job.attempts >= MAX_ATTEMPTS:
            self._close(job, progress, f"the process died while running it, {job.attempts} times")
            return
        handler = self.handlers[job.kind]
        try:
            with forking.postponed():
                handler.warm_up()
        except UnavailableError as error:
            self._pause(job, progress, error, job.attempts)
            return
        with self.db.begin() as conn:
            claimed = jobs.move(conn, job, state="running", attempts=job.attempts + 1, alone=alone, reason=None)
        if claimed is None:
            return
        try:
            finished = self._attempt(handler, claimed)
        except StoreError:
            raise
        except UnavailableError as error:
            self._pause(claimed, progress, error, job.attempts)
        except ExtractionError as error:
            self._close(claimed, progress, str(error))
        except Exception as error:  # noqa: BLE001  (a job may run a user's code; the message could hold their text)
            self._close(claimed, progress, f"{type(error).__name__} in {_origin(error)}")
        except KeyboardInterrupt:
            with self.db.begin() as conn:
                jobs.move(conn, claimed, state="queued", attempts=job.attempts)
            raise
        else:
            progress.count(finished)

    def _attempt(self, handler: Handler, job: JobRow) -> JobRow | None:
        """None if the job was finished or removed by another meanwhile: then nothing of it lands."""
        while True:
            with self.db.read() as conn:
                space = spaces.get(conn, job.space_id)
            commit = handler.prepare(self.db, space, job)
            with suppress(_Outdated):
                return write_judged(self.db, job.space_id, partial(_finish, job, commit, space.epoch))

    def _pause(self, job: JobRow, progress: Progress, error: UnavailableError, attempts: int) -> None:
        if isinstance(error, StoreError):
            raise error
        progress.paused[job.kind] = str(error)
        with self.db.begin() as conn:
            jobs.move(conn, job, state="queued", attempts=attempts, reason=str(error))

    def _close(self, job: JobRow, progress: Progress, reason: str) -> None:
        log.warning("job %d is dead: %s", job.id, reason)
        with self.db.begin() as conn:
            closed = jobs.move(conn, job, state="dead", reason=reason)
        progress.count(closed)


class _Outdated(Exception):
    """Something that the job read has been forgotten."""


def _finish(job: JobRow, commit: Callable[[Transaction], JobResult], epoch: int, tx: Transaction) -> JobRow | None:
    if jobs.move(tx.conn, job) is None:
        return None
    if tx.space.epoch != epoch:
        raise _Outdated
    result = commit(tx)
    return jobs.move(tx.conn, job, state=result.status, reason=result.reason, counts=result.counts)


def _origin(error: Exception) -> str:
    """The module and line where it was raised, which tell where to look without quoting anything."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    return f"{trace.tb_frame.f_globals.get('__name__')}:{trace.tb_lineno}" if trace else "an unknown place"
