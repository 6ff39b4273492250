"""A worker on PostgreSQL. Any number may run, on any hosts.

Procrastinate hands out the lanes and the periodic tasks. Order and exclusion come from the lane's advisory lock,
which the server frees the moment its holder dies; the sweep then announces the lane again.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Status

from quoth.errors import StoreUnavailableError
from quoth.jobs.runner import Lane, Progress, Runner
from quoth.records.times import now_micros
from quoth.storage import dispatch, jobs
from quoth.storage.postgres import SET_SEARCH_PATH, PostgresDatabase

EVERY_FIVE_SECONDS, EVERY_MINUTE = "* * * * * */5", "* * * * *"
HEARTBEAT_SECONDS, STALLED_SECONDS = 5, 30
RECONNECT_SECONDS = 1
log = logging.getLogger("quoth.worker")


class _Turns:
    """Lets lanes run side by side, or one of them with nothing beside it."""

    def __init__(self) -> None:
        self._door, self._changed, self._running = threading.Lock(), threading.Condition(), 0

    @contextmanager
    def together(self) -> Iterator[None]:
        with self._door, self._changed:
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        with self._door:
            with self._changed:
                self._changed.wait_for(lambda: not self._running)
            yield


class PostgresWorker:
    """`chores` runs with every sweep, and `upkeep` every minute, each on just one of the workers."""

    def __init__(
        self,
        db: PostgresDatabase,
        runner: Runner,
        progress: Progress,
        chores: Callable[[], None],
        upkeep: Callable[[], None],
    ) -> None:
        self.db, self.runner, self.progress, self.chores, self.upkeep = db, runner, progress, chores, upkeep
        self._turns = _Turns()

    def run(self) -> None:
        """Until `progress.stop` is set. The jobs in hand are finished first."""
        while not self.progress.stop.is_set():
            try:
                # psycopg cannot run on the loop that Windows uses by default.
                with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as loop:
                    loop.run(self._serve())
            except (ConnectorException, psycopg.OperationalError):
                log.warning("PostgreSQL is not available; trying again")
            self.progress.stop.wait(RECONNECT_SECONDS)

    async def _serve(self) -> None:
        # Tasks run on the loop's executor, whose default size could be below the concurrency.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(self.runner.concurrency + 4))
        app = self._app()
        async with app.open_async():
            worker = asyncio.create_task(
                app.run_worker_async(
                    concurrency=self.runner.concurrency,
                    delete_jobs="always",
                    install_signal_handlers=False,
                    fetch_job_polling_interval=1,
                    update_heartbeat_interval=HEARTBEAT_SECONDS,
                    stalled_worker_timeout=STALLED_SECONDS,
                )
            )
            while not worker.done() and not self.progress.stop.is_set():
                await asyncio.wait([worker], timeout=0.2)
            worker.cancel()
            with suppress(asyncio.CancelledError):
                await worker

    def _app(self) -> procrastinate.App:
        connector = procrastinate.PsycopgConnector(
            conninfo=self.db.conninfo, configure=_set_search_path, min_size=1, max_size=4, timeout=5
        )
        app = procrastinate.App(connector=connector)

        @app.task(name=dispatch.RUN_LANE)
        def run_lane(space_id: int, lane: int) -> None:
            with _outage_tolerated():
                self._run_lane((space_id, lane))

        @app.periodic(cron=EVERY_FIVE_SECONDS)
        @app.task(name="quoth.sweep", queueing_lock="sweep", priority=10)
        async def sweep(timestamp: int) -> None:
            for stalled in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS):
                await app.job_manager.finish_job(stalled, Status.FAILED, delete_job=True)
            await asyncio.to_thread(self._sweep)

        @app.periodic(cron=EVERY_MINUTE)
        @app.task(name="quoth.upkeep", queueing_lock="upkeep")
        def upkeep(timestamp: int) -> None:
            with _outage_tolerated():
                self.upkeep()

        return app

    def _run_lane(self, lane: Lane) -> None:
        self.progress.resume()
        alone = False
        while not self.progress.stop.is_set():
            with self._turns.alone() if alone else self._turns.together():
                if not self.runner.run_lane(lane, self.progress, wait=False, alone=alone):
                    return
            # Whoever found the lane held has left its job to this second look.
            with self.db.read() as conn:
                job = jobs.next_in(conn, *lane)
            if job is None or job.kind in self.progress.paused or job.is_held(now_micros()):
                return
            alone = job.state == "running"

    def _sweep(self) -> None:
        """Announce the lanes with work and no task: those of dead workers, paused jobs and idle sessions."""
        with _outage_tolerated():
            self.chores()
            with self.db.read() as conn:
                announced = dispatch.announced(conn)
                lanes = {lane for state in jobs.OPEN_STATES for lane in jobs.lanes_with_work(conn, state)}
            for space_id, lane in lanes:
                if dispatch.key_of(space_id, lane) not in announced:
                    with self.db.write(space_id) as tx:
                        dispatch.announce(tx.conn, space_id, lane)


async def _set_search_path(connection: psycopg.AsyncConnection) -> None:
    await connection.execute(SET_SEARCH_PATH)
    await connection.commit()


@contextmanager
def _outage_tolerated() -> Iterator[None]:
    """The task ends, and the first sweep after the outage takes its work up again."""
    try:
        yield
    except StoreUnavailableError as error:
        log.warning("%s", error)
