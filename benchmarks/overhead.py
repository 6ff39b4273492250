"""What Quoth costs beside the work itself: accepting a message, starting cold, memory, and disk.

python benchmarks/overhead.py [--install]
"""

import argparse
import json
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from scale import sentences

import quoth

QUOTH = str(Path(sys.executable).with_name("quoth"))
PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
PEAK += "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def intake(folder: Path) -> dict[str, float]:
    """The two take turns, so that both meet the same disk."""
    with (
        closing(sqlite3.connect(folder / "bare.db", isolation_level=None)) as bare,
        quoth.open(folder / "in.db") as store,
    ):
        bare.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE log (content TEXT)")
        times = [
            (
                seconds(bare.execute, "INSERT INTO log VALUES (?)", [text]),
                seconds(store.space().add, {"content": text, "id": n}, session=f"s{n // 50}", wait=False),
            )
            for n, text in enumerate(random.Random(0).sample(sentences(), 1000))
        ]
    floor, ours = (1000 * statistics.median(column) for column in zip(*times, strict=True))
    return {"bare_insert_ms": floor, "add_no_wait_ms": ours, "add_vs_insert": ours / floor}


def warm_add(folder: Path) -> dict[str, float]:
    """One turn at a time with its extraction and judging, once the models are loaded."""
    with quoth.open(folder / "warm.db") as store:
        turns = enumerate(random.Random(0).sample(sentences(), 400))
        times = [1000 * seconds(store.space().add, text, session=f"s{n // 20}") for n, text in turns][100:]
    return {"warm_add_ms": statistics.median(times), "warm_add_p95_ms": statistics.quantiles(times, n=20)[-1]}


def whole_processes(folder: Path) -> dict[str, float]:
    chance, pool, db = random.Random(0), sentences(), ["--db", str(folder / "cold.db")]
    said = [
        {"role": "user", "name": ("Noor", "Teo")[n % 2], "content": " ".join(chance.sample(pool, 2))}
        for n in range(3000)
    ]
    (folder / "chat.json").write_text(json.dumps(said))
    peak = subprocess.check_output([sys.executable, "-c", PEAK, QUOTH, "ingest", folder / "chat.json", *db])

    def cold(*command: str) -> float:
        return statistics.median(seconds(subprocess.run, command, check=True, capture_output=True) for _ in range(7))

    return {
        "ingest_3000_peak_mb": int(peak) / (2**20 if sys.platform == "darwin" else 2**10),
        "python_s": cold(sys.executable, "-c", "pass"),
        "help_s": cold(QUOTH, "--help"),
        "cold_recall_s": cold(QUOTH, "recall", "Where does Noor work?", *db),
    }


def installed(folder: Path) -> dict[str, float]:
    """The files that `pip install` adds to an empty environment, with and without the bytecode that it compiles."""
    checkout, target = Path(__file__).parents[1], folder / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--constraint", checkout / "constraints.txt"]
    subprocess.run([*pip, "--target", target, checkout], check=True, capture_output=True)
    sizes = {path: path.stat().st_size / 1e6 for path in target.rglob("*") if path.is_file()}
    shipped = sum(size for path, size in sizes.items() if path.suffix != ".pyc")
    return {"install_mb": sum(sizes.values()), "install_without_bytecode_mb": shipped}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--install", action="store_true", help="also measure a fresh install")
    measures = [intake, warm_add, whole_processes, *[installed] * parser.parse_args().install]
    with tempfile.TemporaryDirectory() as folder:
        for measure in measures:
            print(json.dumps({name: round(value, 2) for name, value in measure(Path(folder)).items()}), flush=True)


if __name__ == "__main__":
    main()
