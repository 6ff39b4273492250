"""How recall, `add`, the profile and the tasks behave as one space grows.

    python benchmarks/scale.py [--sizes 1000 10000 100000] [--db FILE] [--cpu]

A thousand messages, put together from the sentences in training/text, go in through `add`. They are then copied
in SQL with their memories, each copy with its vectors jittered and under new ids. Copies repeat the words, so every
term's matches grow in step with the space, which is harder than real text. The copies of tasks are marked completed,
so the list of open ones keeps its length. Each size is measured by a fresh process.
"""

import argparse
import json
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import insert, select

import quoth
from quoth.records.times import micros
from quoth.storage.database import connect
from quoth.storage.schema import log, memory

SENTENCES = Path(__file__).parent.parent / "training" / "text" / "notes"
SEED_MESSAGES, SESSION_LENGTH, JITTER = 1000, 25, 12
SPEAKERS = ("Noor", "Teo")
TOPICS = """the new job, a birthday present, food allergies, the database migration, plans for the weekend, the dog,
    moving house, a trip abroad, the release date, learning a language, the car, running, the landlord, coffee"""
ASKING = ("What did Noor say about {}?", "When did Teo mention {}?", "{}", "Is there any news on {} since last month?")
QUESTIONS = [form.format(topic.strip()) for topic in TOPICS.split(",") for form in ASKING]

COPIED = (log.sessions, log.messages, memory.memories, memory.statements, memory.citations, memory.retirements)
COPIED += (memory.handles, memory.mentions)
NUMBERS = {"no", "session_no", "message_no", "rev", "handle"}
NAMES = {"id", "memory_id", "statement_id"}


def sentences() -> list[str]:
    """The users' turns, without their labels."""
    text = "".join(path.read_text("utf-8") for path in sorted(SENTENCES.glob("assistant_*.txt")))
    return re.findall(r"^\w+: (.+)", text.replace("[[", "").replace("]]", ""), re.M)


def seed(path: str) -> None:
    chance, pool, start = random.Random(0), sentences(), datetime(2025, 1, 1, tzinfo=UTC)
    with quoth.open(path) as store:
        for day in range(SEED_MESSAGES // SESSION_LENGTH):
            turns = [
                {
                    "name": SPEAKERS[n % 2],
                    "content": " ".join(chance.sample(pool, chance.randint(1, 3))),
                    "at": start + timedelta(days=day, minutes=n),
                }
                for n in range(SESSION_LENGTH)
            ]
            if (receipt := store.space().add(turns, session=f"day-{day}")).status != "ok":
                sys.exit(f"the seed was not extracted: {receipt.reason}")


class Grower:
    """Holds the seed's rows, and adds copies of them."""

    def __init__(self, path: str) -> None:
        self.db, self.copies, self.noise = connect(path), 1, np.random.default_rng(0)
        with self.db.write(("default", "default")) as tx:
            self.stride = tx.space.counter
            self.rows = {table: tx.conn.execute(select(table)).mappings().all() for table in COPIED}

    def grow_to(self, size: int) -> None:
        while self.copies * SEED_MESSAGES < size:
            with self.db.write(("default", "default")) as tx:
                for table, rows in self.rows.items():
                    if rows:
                        tx.conn.execute(insert(table), [self.copy(table.name, row, tx.space.counter) for row in rows])
                tx.space.counter += self.stride
            self.copies += 1

    def copy(self, table: str, row: Any, shift: int) -> dict[str, Any]:
        names = NAMES | {"name"} if table == "sessions" else NAMES
        new = dict(row) | {key: row[key] + shift for key in NUMBERS & row.keys()}
        new |= {key: f"{row[key]}-{self.copies}" for key in names & row.keys()}
        if table == "memories" and row["category"] == "task":
            new |= {"status": "completed", "set_status": "completed", "set_at": micros(datetime.now(UTC))}
        if row.get("vectors"):
            jitter = self.noise.integers(-JITTER, JITTER + 1, len(row["vectors"]))
            new["vectors"] = (np.frombuffer(row["vectors"], np.int8) + jitter).clip(-127, 127).astype(np.int8).tobytes()
        if row.get("vector") is not None:
            new["vector"] = row["vector"] + self.noise.normal(0, 0.01, len(row["vector"])).astype(np.float32)
        return new


def measure(path: str, clock: Callable[[], float]) -> dict[str, float]:
    def milliseconds(work: Callable[..., object], *args: Any, **options: Any) -> float:
        start = clock()
        work(*args, **options)
        return 1000 * (clock() - start)

    with quoth.open(path) as store, quoth.open(path) as other:  # two stores share nothing but the file
        store.space("warm-up").add("I keep a notebook by the bed.")
        store.space("warm-up").recall("Where was the notebook last week?")
        space, session = store.space(), uuid.uuid4().hex
        load = milliseconds(space.recall, QUESTIONS[-2])
        recalls = [milliseconds(space.recall, question) for question in QUESTIONS]
        first_profile, first_tasks = milliseconds(space.profile), milliseconds(space.tasks)
        adds, catch_ups, profiles, tasks = [], [], [], []
        for text, question in zip(random.Random(session).sample(sentences(), 21), QUESTIONS, strict=False):
            adds.append(milliseconds(other.space().add, {"name": SPEAKERS[0], "content": text}, session=session))
            catch_ups.append(milliseconds(space.recall, question))
            profiles.append(milliseconds(space.profile))
            tasks.append(milliseconds(space.tasks))
        open_tasks = len(space.tasks())
    return {
        "first recall ms": load,
        "recall p50 ms": statistics.median(recalls),
        "recall p95 ms": statistics.quantiles(recalls, n=20)[-1],
        "after a write p50 ms": statistics.median(catch_ups),
        "add p50 ms": statistics.median(adds),
        "first profile ms": first_profile,
        "profile after a write p50 ms": statistics.median(profiles),
        "first tasks ms": first_tasks,
        "tasks after a write p50 ms": statistics.median(tasks),
        "open tasks": open_tasks,
        "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--db", help="a new file in which to keep the store")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    parser.add_argument("--measure", action="store_true", help="only measure --db as it is, and print JSON")
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure(args.db, time.process_time if args.cpu else time.perf_counter)))
        return
    with tempfile.TemporaryDirectory() as folder:
        seed(path := args.db or f"{folder}/scale.db")
        grower = Grower(path)
        for size in sorted(args.sizes):
            grower.grow_to(size)
            command = [sys.executable, __file__, "--measure", "--db", path, *["--cpu"] * args.cpu]
            figures = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            print(f"{size} messages:", "; ".join(f"{name} {value:.1f}" for name, value in figures.items()), flush=True)
        grower.db.close()


if __name__ == "__main__":
    main()
