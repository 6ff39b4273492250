"""The `quoth` command. Its modules import the store only inside their commands, so that `--help` is instant."""

import atexit
import gc
import os
import sys

from quoth.errors import QuothError
from quoth.records.clean import printable


def main() -> None:
    # Importing makes many objects and no garbage, and a process that is ending need not look for any.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    if sys.argv[1:2] == ["hook"]:  # a hook runs on every turn, so it does without the other commands' imports
        from quoth.agents.command import main as run_hook

        run_hook(sys.argv[2:])
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            # Windows would give a pipe its legacy code page, which lacks most scripts.
            reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        from quoth.cli.app import app

        app(prog_name="quoth")
    except KeyboardInterrupt:
        sys.exit(130)
    except QuothError as error:
        _fail(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(cause: str) -> None:
    print(f"quoth: {printable(' '.join(cause.split()))}", file=sys.stderr)
    sys.exit(1)
