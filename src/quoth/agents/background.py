"""The short-lived process that follows a hook: it takes the spool in, runs the jobs, and ends."""

import os
import sys

import quoth
from quoth.client.spool import Spool, take_in
from quoth.errors import UnavailableError
from quoth.storage.location import is_service

NICENESS = 10


def start(spool: Spool) -> None:
    """It shares no stream with the hook, because hosts wait until those close."""
    import subprocess

    subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],  # -P: never import from the project that the host works in
        env={**os.environ, "QUOTH_DB": spool.location},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )


def run(spool: Spool) -> None:
    """One process works at a time, one more waits its turn, and any other can leave its entry to that one."""
    from filelock import FileLock, Timeout

    next_in_line, working = (FileLock(spool.part(".") / name, mode=0o600) for name in ("next.lock", "working.lock"))
    try:
        next_in_line.acquire(blocking=False)
    except Timeout:
        return
    with working:
        next_in_line.release()
        try:
            work(spool)
        except Exception as error:  # noqa: BLE001  (nobody reads this process's output)
            spool.log_failure("background work", error)


def work(spool: Spool) -> None:
    from quoth.agents import preferences

    with quoth.open(spool.location) as store:
        if is_service(spool.location):  # which runs its own jobs
            take_in(store, spool.location)
        elif paused := store.work().paused:
            spool.log_failure("jobs are waiting", UnavailableError(paused))
        preferences.review(store, spool)
        if not is_service(spool.location):
            from quoth.recall import copies

            copies.refresh(store._runtime.db)  # every prompt's recall is a new process


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    run(Spool(os.environ["QUOTH_DB"]))
