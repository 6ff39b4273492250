"""Peak memory of `quoth ingest --no-wait` on a large ChatGPT export, and whether a killed import resumes.

    python benchmarks/big_import.py --megabytes 500

The export is generated: one array on one line, with the metadata and the tool output that real ones carry.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import quoth

WORDS = (
    "we should move the garden shed before winter because the old roof leaks and my neighbour offered timber "
    "a query planner reads statistics then picks an index while the train to the coast leaves at seven"
).split()
SENTENCES = [f"{' '.join(random.Random(n).choices(WORDS, k=12)).capitalize()}." for n in range(2000)]
TURNS = 12


def prose(dice: random.Random, words: int) -> str:
    return " ".join(dice.choices(SENTENCES, k=words // 12))


def node(identity: str, parent: str, role: str, text: str, at: float) -> dict[str, object]:
    message = {
        "id": identity,
        "author": {"role": role, "name": None, "metadata": {}},
        "create_time": at,
        "update_time": None,
        "content": {"content_type": "text", "parts": [text]},
        "status": "finished_successfully",
        "end_turn": role == "assistant",
        "weight": 1.0,
        "metadata": {"model_slug": "model", "request_id": identity, "citations": [], "content_references": []},
        "recipient": "all",
    }
    return {"id": identity, "parent": parent, "children": [], "message": message}


def conversation(number: int, dice: random.Random) -> dict[str, object]:
    start, parent, mapping = 1_700_000_000 + number * 3600, "root", {}
    for turn in range(TURNS // 2):
        for role, words in (("user", 36), ("tool", 600), ("assistant", 240)):
            identity = f"{number:08x}-{turn:04x}-{role}"
            mapping[identity] = node(identity, parent, role, prose(dice, words), start + len(mapping))
            parent = identity
    return {"id": f"{number:032x}", "create_time": start, "current_node": parent, "mapping": mapping}


def write_export(path: Path, megabytes: int) -> int:
    """Returns how many spoken messages it holds."""
    dice, count = random.Random(1), 0
    with path.open("w") as file:
        while file.tell() < megabytes * 1_000_000:
            file.write(("," if count else "[") + json.dumps(conversation(count, dice)))
            count += 1
        file.write("]")
    return count * TURNS


def stored_in(db: Path) -> int:
    with quoth.open(str(db)) as store:
        return store.status().messages


def ingest(export: Path, db: Path, kill_at: int | None = None) -> dict[str, float]:
    """Runs the command to its end, or kills it once the store's file has `kill_at` bytes."""
    command = [Path(sys.executable).with_name("quoth"), "ingest", export, "--db", db, "--no-wait", "--json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if kill_at and db.exists() and db.stat().st_size >= kill_at:
                process.kill()
            time.sleep(0.2)
    _, status, usage = ended
    return {
        "exit": os.waitstatus_to_exitcode(status),
        "peak_mb": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    megabytes = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as folder:
        export, db = Path(folder, "conversations.json"), Path(folder, "quoth.db")
        spoken = write_export(export, megabytes)
        killed = ingest(export, db, kill_at=megabytes * 50_000) | {"messages": stored_in(db)}
        resumed = ingest(export, db) | {"messages": stored_in(db)}
    print(json.dumps({"megabytes": megabytes, "spoken": spoken, "killed": killed, "resumed": resumed}, indent=2))
    if not 0 < killed["messages"] < resumed["messages"] == spoken:
        sys.exit("the killed import did not resume to exactly the export's messages")


if __name__ == "__main__":
    main()
