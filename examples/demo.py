"""A short tour: a messy conversation, its memories, a change, a profile, and a forgetting."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import quoth


def show(line: str, db: str) -> None:
    print(f"\n$ quoth {line}", flush=True)
    command = [sys.executable, "-m", "quoth", *shlex.split(line), "--db", db]
    if failed := subprocess.run(command, cwd=Path(__file__).parent).returncode:
        sys.exit(failed)


with tempfile.TemporaryDirectory() as folder:
    db = f"{folder}/demo.db"
    show("ingest conversation.json", db)
    show("memories --status all", db)
    show('recall "Where does Ana work?" -k 2', db)
    show("profile", db)
    show('context "Suggest a dessert for tonight" --budget 120', db)

    with quoth.open(db) as store:
        sister = store.space().memories(contains="Bergen")[0]
    show(f"forget {sister.id} --dry-run", db)
    show(f"forget {sister.id} --yes", db)
    show("messages --session march --limit 4", db)
