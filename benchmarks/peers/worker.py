"""Runs one system inside its own environment. It is given messages and questions, and never the labels.

    worker.py SYSTEM STORES run < conversations.json
    worker.py SYSTEM STORES ask QUESTION

Each with_*.py has the `DISTRIBUTION` that it drives and a class `System`, whose `search` gives message ids, best first.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

WARM_UP = [{"id": "1", "role": "user", "name": "Ana", "content": "I keep bees.", "at": "2024-05-06T09:00:00+00:00"}]
attempts: list[str] = []


def refuse_network(event: str, _: object) -> None:
    """Attempts are counted too, because a library may swallow the error and go on without a feature."""
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        attempts.append(event)
        raise OSError("the benchmark runs offline")


def measure(system, conversation: dict) -> dict:
    start = time.perf_counter()
    for name, messages in conversation["sessions"].items():
        system.add(name, messages)
    system.search("anything")  # indexing put off until the first query still counts as ingest
    ingest = time.perf_counter() - start
    found, latencies = [], []
    for question in conversation["questions"]:
        start = time.perf_counter()
        found.append(system.search(question))
        latencies.append(time.perf_counter() - start)
    system.close()
    return {"ingest": ingest, "found": found, "latencies": latencies}


def run(adapter, stores: Path) -> dict:
    """Each conversation has a store of its own. A first, throwaway one takes the cost of loading the models."""
    from importlib.metadata import version

    warm_up = {"sessions": {"s": WARM_UP}, "questions": []}
    runs = []
    for name, conversation in [("warm-up", warm_up), *enumerate(json.load(sys.stdin))]:
        (stores / str(name)).mkdir(parents=True)
        runs.append(measure(adapter.System(stores / str(name)), conversation))
    return {"version": version(adapter.DISTRIBUTION), "runs": runs[1:]}


def main() -> None:
    name, stores, mode, *question = sys.argv[1:]
    sys.addaudithook(refuse_network)
    output, sys.stdout = sys.stdout, sys.stderr  # whatever a system prints stays out of the result
    adapter = import_module(f"with_{name.lower()}")
    if mode == "run":
        print(json.dumps(run(adapter, Path(stores))), file=output)
    else:
        system = adapter.System(Path(stores) / "0")
        print(json.dumps(system.search(*question)), file=output, flush=True)
        system.close()
    if attempts:
        sys.exit(f"{name} tried to use the network")


if __name__ == "__main__":
    main()
