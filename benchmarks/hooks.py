"""How long a host waits for each hook, as a whole process, on a space of 10,000 messages.

    python benchmarks/hooks.py [--messages 10000] [--runs 15] [--db FILE]

The space is made as in scale.py. Each run waits for the background work of the one before, as a person's next prompt
would. The figures are medians; CPU time, which leaves the background process out, is for a busy machine.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from filelock import FileLock
from scale import QUESTIONS, SPEAKERS, Grower, seed, sentences

import quoth
from quoth.agents.setup import program
from quoth.client.spool import Spool

PREFERENCES = ("short answers", "rebasing", "type hints", "dark themes", "small commits", "metric units")


def event(name: str, **fields: str) -> str:
    return json.dumps({"hook_event_name": name, "session_id": "benchmark", "cwd": "/", **fields})


def timed(command: list[str], text: str) -> tuple[float, float, str]:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    environment = {**os.environ, "SENDER_NAME": SPEAKERS[0], "SOURCE_SESSION_ID": "benchmark"}
    start, spent = time.perf_counter(), cpu()
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True, env=environment)
    if done.stderr:
        sys.exit(done.stderr)
    return time.perf_counter() - start, cpu() - spent, done.stdout


def settle(spool: Spool) -> None:
    while spool.waiting() and not spool.failures(since=0):
        time.sleep(0.05)
    with FileLock(spool.part(".") / "working.lock", mode=0o600):
        if failures := spool.failures(since=0):
            sys.exit(failures[-1])


def build(path: str, messages: int) -> None:
    seed(path)
    grower = Grower(path)
    grower.grow_to(messages)
    grower.db.close()
    with quoth.open(path) as store:
        store.space("project:/another").add([f"I like {thing}." for thing in PREFERENCES], session="earlier")


def measure(path: str, runs: int) -> None:
    def hook(name: str) -> list[str]:
        return [*program(), "hook", name, "--db", path, "--space", "default"]

    said, asked = sentences()[:runs], QUESTIONS[:runs]
    cases = {
        "python -c pass": ([sys.executable, "-c", "pass"], said),
        "capture: hook message": (hook("message"), said),
        "capture: Claude Code's Stop": (hook("claude-code"), [event("Stop", last_assistant_message=s) for s in said]),
        "recall: a session's start": (hook("claude-code"), [event("SessionStart", source="startup")] * runs),
        "recall: hook context": (hook("context"), asked),
        "recall: Claude Code's prompt": (hook("claude-code"), [event("UserPromptSubmit", prompt=q) for q in asked]),
    }
    with quoth.open(path) as store:
        store.work()  # whatever an interrupted run left
    bare = None
    for name, (command, inputs) in cases.items():
        results = []
        for text in inputs:
            results.append(timed(command, text))
            settle(Spool(path))
        walls, cpus, outputs = zip(*results, strict=True)
        if name.startswith("recall") and not any(outputs):
            sys.exit(f"{name} recalled nothing")
        wall, cpu = statistics.median(walls), statistics.median(cpus)
        bare = bare or (wall, cpu)
        print(
            f"{name:<30}{wall:6.3f} s ({wall / bare[0]:4.1f}x), slowest {max(walls):.3f} s;"
            f" CPU {cpu:.3f} s ({cpu / bare[1]:4.1f}x)",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--messages", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--db", help="a file in which to keep the store, or that an earlier run kept it in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if not Path(path := args.db or f"{folder}/hooks.db").exists():
            build(path, args.messages)
        measure(path, args.runs)


if __name__ == "__main__":
    main()
