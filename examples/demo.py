"""A short tour: read a conversation, list what was remembered, and ask about it."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

TOUR = """
ingest conversation.json
memories --status all
recall "Where does Ana work?" -k 2
recall "Is there anything she must not eat?" -k 1
recall "Where does Ana work?" -k 1 --as-of 2026-04-01
context "Why was the export rescheduled?" --budget 120
"""

with tempfile.TemporaryDirectory() as folder:
    for line in TOUR.strip().splitlines():
        print(f"\n$ quoth {line}", flush=True)
        command = [sys.executable, "-m", "quoth", *shlex.split(line), "--db", f"{folder}/demo.db"]
        if failed := subprocess.run(command, cwd=Path(__file__).parent).returncode:
            sys.exit(failed)
