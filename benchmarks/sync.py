"""The time of one sync of a 10 MB payload, in several shapes, with the encoder already loaded.

python benchmarks/sync.py
"""

import json
import tempfile
import time
from pathlib import Path

import quoth

SIZE = 10_000_000


def event(n):
    return {
        "summary": f"Review {n}",
        "description": f"I need to finish part {n} before we meet. Ring +44 20 7946 {n % 10_000:04}.",
        "start": {"dateTime": "2026-03-10T09:00:00Z", "timeZone": "Europe/Oslo"},
        "attendees": [{"displayName": f"Person {n % m}", "email": f"p{n % m}@example.org"} for m in (7, 50)],
    }


def note(n):
    return {"title": f"Note {n}", "body": f"I prefer plan {n}, and I want to see it through by 2026-05-01. " * 200}


def filled(record):
    return [record(n) for n in range(SIZE // len(json.dumps(record(0))))]


SHAPES = {
    "calendar": lambda: {"items": filled(event)},
    "long notes": lambda: {"notes": filled(note)},
    "one string": lambda: {"text": "I want to sail. " * (SIZE // 16)},
    "wide object": lambda: {"settings": {f"option_{n}": n for n in range(SIZE // 24)}},
    "small numbers": lambda: {"readings": [[n % 10] * 20 for n in range(SIZE // 62)]},
}


def main():
    with tempfile.TemporaryDirectory() as folder, quoth.open(str(Path(folder) / "sync.db")) as store:
        space = store.space("benchmark")
        space.sync("warm-up", {"goals": ["Load the encoder"]})
        for name, build in SHAPES.items():
            payload = build()
            wall, cpu = time.perf_counter(), time.process_time()
            report = space.sync(name, payload)
            wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
            print(f"{name:14} {len(json.dumps(payload)) / 1e6:5.1f} MB  {wall:.2f} s  {cpu:.2f} s CPU  {report.status}")


if __name__ == "__main__":
    main()
