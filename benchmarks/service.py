"""The HTTP service: how fast it takes messages in, and how fast it recalls for one tenant among many.

    python benchmarks/service.py [intake] [recall] [--db postgresql://... of an empty database]

`quoth serve --no-work` runs as a process of its own, and is called over loopback from this one.

intake: single-message requests over 8 connections to 50 spaces. Each is committed before its answer.
recall: one space is built as in scale.py, and copied in SQL to other orgs until the store is full. One caller then
asks it questions, one at a time.

On a busy machine, judge by the server's CPU time, which is reported where the system has /proc.
"""

import argparse
import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import scale
from sqlalchemy import insert, literal, select

import quoth
from quoth.storage import spaces, whole_spaces
from quoth.storage.database import connect

CONNECTIONS, SPACES, WARM_UP = 8, 50, 200
SPACE_SIZE, ROUNDS = 5000, 5


@dataclass
class Server:
    pid: int
    address: str
    secret: str

    def connect(self) -> closing[http.client.HTTPConnection]:
        return closing(http.client.HTTPConnection(self.address))

    def post(self, connection: http.client.HTTPConnection, path: str, body: dict[str, Any]) -> Any:
        headers = {"Authorization": f"Bearer {self.secret}", "Content-Type": "application/json"}
        connection.request("POST", path, json.dumps(body).encode(), headers)
        response = connection.getresponse()
        answer = json.load(response)
        if response.status >= 300:
            sys.exit(f"{path}: {response.status} {answer}")
        return answer

    def cpu_seconds(self) -> float:
        """Of its own processes. PostgreSQL's are not counted."""
        if not (children := Path(f"/proc/{self.pid}/task/{self.pid}/children")).exists():
            return float("nan")
        stats = (Path(f"/proc/{pid}/stat").read_text() for pid in (self.pid, *children.read_text().split()))
        ticks = sum(int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def serving(db: str, org: str, processes: int = 1) -> Iterator[Server]:
    with quoth.open(db) as store:
        secret = store.create_token(org=org).secret
    command = [str(Path(sys.executable).with_name("quoth")), "serve", "--db", db, "--port", "0", "--no-work"]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as file:
        process = subprocess.Popen([*command, "--processes", str(processes)], stderr=file)
        try:
            while not (said := [word for word in log.read_text().split() if word.startswith("http://")]):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield Server(process.pid, urlsplit(said[0]).netloc, secret)
        finally:
            process.terminate()
            process.wait()


def intake(db: str, requests: int, processes: int) -> None:
    chance, pool = random.Random(0), scale.sentences()
    bodies = [
        {
            "space": f"space-{n % SPACES}",
            "session": f"session-{n // (SPACES * 20)}",
            "messages": {"id": str(n), "name": "Noor", "content": " ".join(chance.sample(pool, chance.randint(1, 3)))},
        }
        for n in range(WARM_UP + requests)
    ]
    with serving(db, "intake", processes) as server:

        def send(batch: list[dict[str, Any]]) -> None:
            with server.connect() as connection:
                for body in batch:
                    server.post(connection, "/v1/messages", body)

        def send_all(batch: list[dict[str, Any]]) -> None:
            with ThreadPoolExecutor(CONNECTIONS) as threads:
                list(threads.map(send, (batch[n::CONNECTIONS] for n in range(CONNECTIONS))))

        send_all(bodies[:WARM_UP])
        started, cpu = time.perf_counter(), server.cpu_seconds()
        send_all(bodies[WARM_UP:])
        seconds, cpu = time.perf_counter() - started, server.cpu_seconds() - cpu
    with quoth.open(db) as store:
        if (stored := store.status(org="intake").messages) != len(bodies):
            sys.exit(f"{len(bodies)} messages were accepted, and {stored} stored")
    print(f"intake: {requests / seconds:.0f} requests a second; server CPU {1000 * cpu / requests:.2f} ms each")


def fill(location: str, messages: int) -> None:
    scale.seed(location)
    grower = scale.Grower(location)
    grower.grow_to(SPACE_SIZE)
    grower.db.close()
    with closing(connect(location)) as db:
        with db.read() as conn:
            source = spaces.find_or_blank(conn, "default", "default")
        for n in range(1, messages // SPACE_SIZE):
            with db.write((f"tenant-{n}", "default")) as tx:
                tx.space.counter = source.counter
                for table in (table for table in whole_spaces.SPACE_TABLES.values() if table.c.space_id.primary_key):
                    columns = (literal(tx.space.id) if column is table.c.space_id else column for column in table.c)
                    copied = select(*columns).where(table.c.space_id == source.id)
                    tx.conn.execute(insert(table).from_select(list(table.c), copied))


def recall(db: str, messages: int) -> None:
    fill(db, messages)
    with quoth.open(db) as store:
        sizes = f"a space of {store.status(org='default').messages:,} in a store of {store.status().messages:,}"
    with serving(db, "default") as server, server.connect() as connection:

        def ask(question: str) -> tuple[float, int]:
            started = time.perf_counter()
            hits = server.post(connection, "/v1/recall", {"query": question})
            return 1000 * (time.perf_counter() - started), len(hits)

        first, cpu = ask(scale.QUESTIONS[-1])[0], server.cpu_seconds()
        times, hits = zip(*map(ask, scale.QUESTIONS * ROUNDS), strict=True)
        cpu = 1000 * (server.cpu_seconds() - cpu) / len(times)
    print(
        f"recall, {sizes}: p50 {statistics.median(times):.1f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.1f} ms; "
        f"server CPU {cpu:.1f} ms each; {statistics.mean(hits):.1f} hits each; the first, which loads, {first:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["intake", "recall"], metavar="intake|recall")
    parser.add_argument("--db", help="an empty PostgreSQL database, or a new file; by default, a temporary file")
    parser.add_argument("--requests", type=int, default=3000)
    parser.add_argument("--processes", type=int, default=1, help="of the server, for intake")
    parser.add_argument("--messages", type=int, default=500_000, help="the size of the store for recall")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = args.db or f"{folder}/service.db"
        if "recall" in args.parts:  # first, since it builds on a store with nothing else in it
            recall(db, args.messages)
        if "intake" in args.parts:
            intake(db, args.requests, args.processes)


if __name__ == "__main__":
    main()
