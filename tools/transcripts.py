"""Runs the manual's console blocks that are marked `<!-- run -->`, and writes in what they print.

A page's blocks run in order, in one empty folder with a store of its own.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"(?<=<!-- run -->\n```console\n).*?(?=^```)", re.DOTALL | re.MULTILINE)
# A command is one line, or runs on to the end of its here-document.
COMMAND = re.compile(r"^\$ ([^\n]*<<'END'\n.*?^END$|[^\n]*)", re.DOTALL | re.MULTILINE)


def pages() -> list[Path]:
    return [page for page in sorted(DOCS.glob("*.md")) if BLOCK.search(page.read_text("utf-8"))]


def rerun(page: Path) -> str:
    """The page's text, with today's output."""
    with tempfile.TemporaryDirectory() as folder:

        def transcript(block: re.Match[str]) -> str:
            return "".join(f"$ {command}\n{printed(command, folder)}" for command in COMMAND.findall(block[0]))

        return BLOCK.sub(transcript, page.read_text("utf-8"))


def printed(command: str, folder: str) -> str:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "QUOTH_DB": "memory.db", "COLUMNS": "120", "TZ": "UTC"}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command}\n{done.stdout}")
    return "".join(line.rstrip() + "\n" for line in done.stdout.splitlines())


if __name__ == "__main__":
    for each in map(Path, sys.argv[1:]) if sys.argv[1:] else pages():
        each.write_text(rerun(each), "utf-8")
