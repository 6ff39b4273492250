"""Opening a SQLite store's file, and knowing the files that lie beside it."""

import os
import sqlite3
from pathlib import Path

BUSY_SECONDS = 60
# On macOS a plain fsync leaves a commit in the drive's cache. Other systems ignore `fullfsync`.
PRAGMAS = "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON; PRAGMA cache_size=-16000"


class FileConnection(sqlite3.Connection):
    """One that can say whether it is still open."""

    is_open = True

    def close(self) -> None:
        super().close()
        self.is_open = False


def is_read_only(path: Path) -> bool:
    """Writing needs the folder too, for the WAL and the lanes' locks."""
    effective = os.access in os.supports_effective_ids
    return not all(os.access(each, os.W_OK, effective_ids=effective) for each in (path, path.parent))


def belongs_to(store: Path, path: Path) -> bool:
    """Whether it is the store, or a file that SQLite or a lane keeps beside it. Some file systems ignore case."""
    path = path.resolve()
    if path.exists() and path.samefile(store):
        return True
    name, own = path.name.casefold(), store.name.casefold()
    is_side_file = name in (f"{own}-wal", f"{own}-shm", f"{own}-journal") or name.startswith(f"{own}-lane-")
    return is_side_file and path.parent.exists() and path.parent.samefile(store.parent)


def open_file(path: Path, *, read_only: bool) -> FileConnection:
    options, pragmas = _reading_options(path) if read_only else ("", "")
    connection = sqlite3.connect(
        f"{path.as_uri()}?{options}" if read_only else path,
        uri=read_only,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        factory=FileConnection,
    )
    try:
        connection.create_function("casefold", 1, str.casefold, deterministic=True)
        connection.executescript(pragmas + PRAGMAS)
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _reading_options(path: Path) -> tuple[str, str]:
    """The URI's options and the first pragmas with which SQLite reads every commit and creates no file."""
    if not Path(f"{path}-wal").exists():
        return "immutable=1", ""
    if Path(f"{path}-shm").exists():
        return "mode=ro", ""
    # A copy that has its WAL but not the WAL's index. In this mode, SQLite builds the index in memory.
    return f"mode=ro&vfs={'unix' if os.name == 'posix' else 'win32'}-none", "PRAGMA locking_mode=EXCLUSIVE; "
