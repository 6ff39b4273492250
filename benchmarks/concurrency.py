"""Sessions extracted at once against one at a time, with a loopback model server that answers in 200 ms.

python benchmarks/concurrency.py [--provider anthropic] [--db postgresql://...]
"""

import argparse
import json
import multiprocessing
import sys
import tempfile
import time
import uuid
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

import quoth

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from model_server import PROVIDERS, ModelServer, echo

DELAY = 0.2
TARGET = 10


def serve(pipe: Connection, provider: str) -> None:
    """In a process of its own, as a real server is. It sends its settings, and when told, the texts of each call."""
    with ModelServer(default=lambda call: replace(echo(call), delay=DELAY)) as server:
        pipe.send(server.settings(provider))
        pipe.recv()
        pipe.send([call.texts for call in server.calls])


def drain(options: argparse.Namespace, location: str | Path, concurrency: int) -> dict[str, float]:
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=serve, args=(theirs, options.provider), daemon=True).start()
    with quoth.open(location, **ours.recv(), concurrency=concurrency) as store:
        space = store.space(uuid.uuid4().hex)
        space.add("I am here to load the encoder and the SDK.")
        for turn in range(options.turns):
            for session in range(options.sessions):
                message = {"name": f"Owner {session}", "content": f"I own locker {session} in hall {turn}"}
                space.add(message, session=f"s{session}", wait=False)
        started, cpu = time.perf_counter(), time.process_time()
        report = store.work()
        seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    if report.dead or report.paused:
        sys.exit(f"not every job ended well: {report}")
    ours.send("done")
    calls = ours.recv()[1:]
    check_order([text for texts in calls for text in texts], options)
    return {"seconds": round(seconds, 2), "cpu_seconds": round(cpu, 2), "calls": len(calls)}


def check_order(asked: list[str], options: argparse.Namespace) -> None:
    for session in range(options.sessions):
        halls = [int(text.split()[-1]) for text in asked if f"locker {session} " in text]
        if halls != list(range(options.turns)):
            sys.exit(f"session {session} reached the model as {halls}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--provider", choices=PROVIDERS, default="vllm")
    parser.add_argument("--sessions", type=int, default=64)
    parser.add_argument("--turns", type=int, default=2, help="separate adds to each session")
    parser.add_argument("--concurrency", type=int, default=16)
    parser.add_argument("--db", help="a store to use in place of temporary SQLite files")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        serial = drain(options, options.db or Path(folder, "serial.db"), 1)
        parallel = drain(options, options.db or Path(folder, "parallel.db"), options.concurrency)
    speed_up = round(serial["seconds"] / parallel["seconds"], 1)
    print(json.dumps({"one_at_a_time": serial, "concurrent": parallel, "speed_up": speed_up, "target": TARGET}))


if __name__ == "__main__":
    main()
