"""How upkeep grows with a space.

    python benchmarks/upkeep.py [--sizes 25000 50000 100000]

The space is grown as in scale.py, where every memory has many close copies, so nearly all of them are consolidated:
the most work that upkeep can have. Each size is kept up by a fresh process.
"""

import argparse
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from overhead import PEAK, QUOTH
from scale import SEED_MESSAGES, Grower, seed

import quoth


def counts(path: str) -> dict[str, int]:
    with quoth.open(path) as store:
        return store.status().memories


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[25_000, 50_000, 100_000], help="in memories")
    sizes = sorted(parser.parse_args().sizes)
    with tempfile.TemporaryDirectory() as folder:
        seed(grown := f"{folder}/grown.db")
        grower, in_seed = Grower(grown), sum(counts(grown).values())
        for size in sizes:
            grower.grow_to(size * SEED_MESSAGES // in_seed)
            copy = f"{folder}/{size}.db"
            with closing(sqlite3.connect(grown)) as source, closing(sqlite3.connect(copy)) as target:
                source.backup(target)
            memories, started = sum(counts(copy).values()), time.perf_counter()
            peak = subprocess.check_output(
                [sys.executable, "-c", PEAK, QUOTH, "maintain", "--db", copy, "--now", "2025-04-01"]
            )
            figures = {"memories": memories, "seconds": round(time.perf_counter() - started, 1)}
            figures["peak_mb"] = int(peak) // (2**20 if sys.platform == "darwin" else 2**10)
            print(json.dumps(figures | counts(copy)), flush=True)
            Path(copy).unlink()


if __name__ == "__main__":
    main()
