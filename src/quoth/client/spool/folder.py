"""A store's spool on disk. A hook runs this on every turn, so it imports as little as it can."""

import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from quoth.client.spool.entry import Entry
from quoth.errors import QuothError
from quoth.records.clean import printable

MAX_LOG_BYTES = 128 * 1024
_TIME = "%Y-%m-%dT%H:%M:%SZ"


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


def write_durably(path: Path, data: bytes, mode: int = 0o600) -> None:
    """The file is whole or as it was, and it is on the disk when this returns."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            _flush(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            _flush(folder)
        finally:
            os.close(folder)


def _flush(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where that leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # not every file system can do more
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


class Spool:
    """Entries that wait for the store, notes that hooks keep between calls, and the log of their failures."""

    def __init__(self, location: str) -> None:
        if "://" in location:
            from platformdirs import user_data_path

            self.location = location
            self.folder = user_data_path("quoth", appauthor=False) / "spools" / fingerprint(location.rstrip("/"))
        else:
            self.location = os.path.realpath(Path(location).expanduser())
            self.folder = Path(f"{self.location}.spool")
        self.log = self.folder / "failures.log"

    def part(self, name: str) -> Path:
        """A folder of the spool that only its owner can enter."""
        for folder in (self.folder.parent, self.folder, self.folder / name):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.folder / name

    def put(self, entry: Entry) -> None:
        name = f"{time.time_ns():020d}-{os.getpid()}.json"
        write_durably(self.part("waiting") / name, json.dumps(entry).encode())

    def waiting(self) -> list[Path]:
        """Oldest first."""
        return sorted((self.folder / "waiting").glob("*.json"))

    @staticmethod
    def put_at(waiting: Path) -> float:
        try:
            return waiting.stat().st_mtime
        except FileNotFoundError:  # taken in just now
            return time.time()

    def note(self, *key: object) -> Any:
        """What was last kept under this key. A note is never the only copy of anything, and holds no one's words."""
        try:
            return json.loads((self.folder / "notes" / fingerprint(*key)).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def keep_note(self, value: object, *key: object) -> None:
        if value is None:
            (self.folder / "notes" / fingerprint(*key)).unlink(missing_ok=True)
        elif value != self.note(*key):
            write_durably(self.part("notes") / fingerprint(*key), json.dumps(value).encode())

    def log_failure(self, doing: str, error: BaseException) -> None:
        """Only Quoth's own errors are known to hold no one's words. Of any other, the type and the place are kept."""
        line = f"{time.strftime(_TIME, time.gmtime())} {doing}: {' '.join(printable(cause_of(error)).split())}\n"
        self.part(".")
        with suppress(FileNotFoundError):
            if self.log.stat().st_size > MAX_LOG_BYTES:
                self.log.replace(self.log.with_suffix(".old"))
        with open(self.log, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(line.encode(errors="replace"))

    def failures(self, since: float) -> list[str]:
        """The log's lines from this Unix time on."""
        try:
            lines = self.log.read_text("utf-8", errors="replace").splitlines()
        except (FileNotFoundError, NotADirectoryError):
            return []
        return [line for line in lines if line >= time.strftime(_TIME, time.gmtime(since))]


def cause_of(error: BaseException) -> str:
    if isinstance(error, QuothError):
        return str(error)
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno)
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" at {Path(place.tb_frame.f_code.co_filename).name}:{place.tb_lineno}" if place else ""
    return type(error).__name__ + where
