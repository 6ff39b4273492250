"""Workers on PostgreSQL: whether they survive being killed, and how their work adds up.

source .ci/postgres.sh && install_postgres && start_postgres && export -f restart_postgres as_postgres
export PG_HOME PG_PREFIX
python benchmarks/workers.py chaos --db "$QUOTH_TEST_POSTGRES" --restart restart_postgres
python benchmarks/workers.py scaling --db "$QUOTH_TEST_POSTGRES"
"""

import argparse
import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import quoth

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from kit import postgres_database
from model_server import ModelServer, echo

SPACES, SESSIONS, BATCH = 20, 10, 5
KILLS, RESTARTS, PATIENCE = 12, 3, 180


class Workers:
    def __init__(self, url: str, size: int, settings: dict[str, object]) -> None:
        self.command = [sys.executable, "-m", "quoth", "work", "--watch", "--db", url]
        self.environment = os.environ | {f"QUOTH_{name.upper()}": str(value) for name, value in settings.items()}
        self.workers = [self.start() for _ in range(size)]

    def start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            self.command, env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )

    def kill_one(self, number: int) -> None:
        self.workers[number].kill()
        self.workers[number].wait()
        self.workers[number] = self.start()


@contextmanager
def workers_on(url: str, size: int, **settings: object) -> Iterator[Workers]:
    running = Workers(url, size, settings)
    try:
        yield running
    finally:
        for worker in running.workers:
            worker.terminate()
        for worker in running.workers:
            worker.wait(60)


def despite_outages(call: Callable[..., object], *arguments: object, **options: object) -> object:
    for _ in range(PATIENCE * 5):
        try:
            return call(*arguments, **options)
        except quoth.StoreUnavailableError:
            time.sleep(0.2)
    sys.exit("PostgreSQL did not come back")


def wait_for_queue(store: quoth.Store, meanwhile: Callable[[], object] = lambda: None, pause: float = 0.05) -> None:
    left, moved_at = None, time.monotonic()
    while queued := despite_outages(store.status).jobs["queued"]:
        if queued != left:
            left, moved_at = queued, time.monotonic()
        elif time.monotonic() - moved_at > PATIENCE:
            sys.exit(f"{queued} jobs are stuck")
        meanwhile()
        time.sleep(pause)


def chaos(url: str, options: argparse.Namespace) -> dict[str, object]:
    """Each message states a fact of its own, so each must end as exactly one memory with one vote."""
    chance, done = random.Random(0), Counter[str]()

    def produce() -> None:
        for first in range(0, options.messages, BATCH):
            batch = [
                {"id": n, "name": f"Owner{n}", "content": f"I own {n} chickens."} for n in range(first, first + BATCH)
            ]
            space = store.space(f"space-{chance.randrange(SPACES)}")
            despite_outages(space.add, batch, session=f"s{chance.randrange(SESSIONS)}", wait=False)

    def disrupt() -> None:
        """At even steps of the work, so that each blow lands on busy workers however fast the machine is."""
        share = despite_outages(store.status).jobs["ok"] * BATCH / options.messages
        if share > (done["kills"] + 1) / (KILLS + 1):
            workers.kill_one(done["kills"] % len(workers.workers))
            done["kills"] += 1
        if options.restart and share > (done["restarts"] + 0.1) / RESTARTS:
            subprocess.run(["bash", "-c", options.restart], check=True)
            done["restarts"] += 1

    with quoth.open(url) as store, workers_on(url, 4) as workers:
        started, producer = time.monotonic(), threading.Thread(target=produce)
        producer.start()
        while producer.is_alive():
            disrupt()
            time.sleep(0.5)
        wait_for_queue(store, disrupt, pause=0.5)
        seconds = round(time.monotonic() - started)
        stored = Counter(message.id for space in store.spaces() for message in space.messages())
        cited = Counter(
            e.message_id for space in store.spaces() for m in space.memories(status=None) for e in m.evidence
        )
        wanted = [str(n) for n in range(options.messages)]
        faults = {
            "lost": sum(not stored[n] or not cited[n] for n in wanted),
            "doubled": sum(stored[n] > 1 or cited[n] > 1 for n in wanted),
            "dead": store.status().jobs["dead"],
        }
    return {"messages": options.messages, "seconds": seconds, **done, **faults, "passed": not any(faults.values())}


def scaling(url: str, options: argparse.Namespace) -> dict[str, object]:
    """Each worker takes one session at a time, against a model that answers in 200 ms."""
    rates = {}
    with ModelServer(default=lambda call: replace(echo(call), delay=0.2)) as server, quoth.open(url) as store:
        for size in (1, 4):
            with workers_on(url, size, **server.settings("ollama", concurrency=1)):
                for name, count in (("warm-up", 30 * size), ("timed", 60 * size)):
                    started = time.perf_counter()
                    for n in range(count):
                        store.space(f"{name}-{size}").add(f"I own locker {n}", session=f"s{n}", wait=False)
                    wait_for_queue(store)
                    rates[size] = round(count / (time.perf_counter() - started), 2)
    ratio = round(rates[4] / rates[1], 2)
    return {"jobs_per_second": rates, "ratio": ratio, "passed": ratio >= 3.5 and not store.status().jobs["dead"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trial", choices=("chaos", "scaling"))
    parser.add_argument("--db", required=True, help="a PostgreSQL server on which a scratch database can be made")
    parser.add_argument("--restart", help="a shell command that restarts that server")
    parser.add_argument("--messages", type=int, default=10_000)
    options = parser.parse_args()
    with postgres_database(options.db) as url:
        figures = {"chaos": chaos, "scaling": scaling}[options.trial](url, options)
    print(json.dumps(figures))
    sys.exit(not figures["passed"])


if __name__ == "__main__":
    main()
