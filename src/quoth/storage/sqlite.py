"""A store in one SQLite file."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

from sqlalchemy import Connection, NullPool, QueuePool, create_engine
from sqlalchemy.exc import DBAPIError

from quoth.errors import InputError, StoreError, StoreUnavailableError
from quoth.storage import forking, versions
from quoth.storage.database import ENGINE_OPTIONS, Database, R, SpaceKey, Transaction
from quoth.storage.prepared import begin_directly
from quoth.storage.sharing import SharedCommits
from quoth.storage.sqlite_files import BUSY_SECONDS, FileConnection, is_read_only, open_file

OLDEST_SQLITE = (3, 35)  # the first with RETURNING

# Connections that a fork could not wait for. While one is open, SQLite takes the parent's file locks for this process's
# own, and writes would be lost. Closing one could undo the parent's transaction, so they are kept.
_inherited: dict[Path, list[FileConnection]] = {}


class SqliteDatabase(Database):
    def __init__(self, target: str) -> None:
        target = target.removeprefix("sqlite:///")
        if "://" in target or target in ("", ":memory:"):
            raise InputError("the store must be a file's path, a postgresql:// URL or an http(s):// URL")
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            needed = ".".join(map(str, OLDEST_SQLITE))
            raise StoreError(f"this Python has SQLite {sqlite3.sqlite_version}; use one with {needed} or later")
        self.path = Path(target).expanduser().resolve()
        self._create_file()
        self.read_only = is_read_only(self.path)
        self._connections: WeakSet[FileConnection] = WeakSet()
        self._make_locks()
        # A reader that holds no lock on the file is not told of changes, so it connects afresh for each read.
        pool = (
            {"poolclass": NullPool} if self.read_only else {"poolclass": QueuePool, "pool_size": 8, "max_overflow": -1}
        )
        self.engine = create_engine("sqlite://", creator=self._connect, **pool, **ENGINE_OPTIONS)
        forking.watch(self)
        try:
            self._prepare()
        except StoreError:
            self.close()
            raise

    def _make_locks(self) -> None:
        # Threads queue here, since SQLite's own waiting is a sleep and a retry.
        self._writer = threading.RLock()
        self._shared = SharedCommits(self.begin)

    def before_fork(self) -> None:
        self.engine.pool.dispose()  # each process then opens connections, and takes locks, of its own

    def after_fork(self) -> None:
        if still_open := [connection for connection in self._connections if connection.is_open]:
            _inherited.setdefault(self.path, []).extend(still_open)
        self.engine.dispose(close=False)
        self._make_locks()

    def _create_file(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            # SQLite gives its WAL the same mode. An existing file is not opened here: closing it would drop its locks.
            with suppress(FileExistsError):
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError as error:
            raise StoreError(f"cannot create the store {self.path}: {error.strerror}") from None

    def _connect(self) -> sqlite3.Connection:
        if self.path in _inherited:
            raise StoreError(f"this process was forked during a long use of {self.path}, such as an export; fork later")
        connection = open_file(self.path, read_only=self.read_only)
        self._connections.add(connection)
        return connection

    def _prepare(self) -> None:
        with self.read() as conn:
            tables = set(conn.exec_driver_sql("SELECT name FROM sqlite_master WHERE type = 'table'").scalars())
            if tables and versions.TABLE not in tables:
                raise StoreError(f"{self.path} is another program's database, not a Quoth store")
            if tables and (versions.is_current(conn) or (self.read_only and versions.is_readable(conn))):
                return
        self._require_writable()
        self._use_wal()
        with self.begin() as conn:
            versions.bring_up_to_date(conn)

    def _require_writable(self) -> None:
        if self.read_only:
            raise StoreError(f"cannot write to the store {self.path}: it or its folder is read-only")

    def _use_wal(self) -> None:
        # This one pragma ignores the busy timeout when several processes create a store at once.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                with self._connection() as conn:
                    conn.exec_driver_sql("PRAGMA journal_mode=WAL")
                return
            except StoreUnavailableError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    @contextmanager
    def _start(self, conn: Connection, *, writing: bool) -> Iterator[None]:
        if not writing:
            begin_directly(conn, "BEGIN")
            yield
            return
        self._require_writable()
        with self._writer:
            begin_directly(conn, "BEGIN IMMEDIATE")
            yield

    def write_with_others(self, space: SpaceKey, work: Callable[[Transaction], R]) -> R:
        def in_space(conn: Connection) -> R:
            with self._holding(conn, space) as tx:
                return work(tx)

        return self._shared.run(in_space)

    def _explain(self, error: DBAPIError) -> StoreError:
        if getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            return StoreUnavailableError(f"the store {self.path} is locked by another program; try again")
        return StoreError(f"cannot use the store {self.path}: {error.orig}")

    @contextmanager
    def lane_lock(self, space_id: int, lane: int, *, wait: bool) -> Iterator[bool]:
        from filelock import FileLock, Timeout

        self._require_writable()
        path = Path(f"{self.path}-lane-{space_id}-{lane}")
        lock = FileLock(path, mode=0o600)
        try:
            lock.acquire(blocking=wait, poll_interval=0.01)
        except Timeout:
            yield False
            return
        except OSError as error:
            raise StoreError(f"cannot lock {path}: {error.strerror}") from None
        try:
            yield True
        finally:
            # Removed while still held: a waiter that then gets the dead file sees so, and makes a new one.
            with suppress(OSError):
                path.unlink()
            lock.release()

    def scrub(self) -> None:
        # secure_delete misses the copies that a page split leaves in a page's unused middle, so the file is rebuilt.
        self._require_writable()
        with self._connection() as conn, self._writer:
            conn.exec_driver_sql("VACUUM")
            if conn.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                raise StoreUnavailableError(
                    "the text is erased, but a long read keeps old pages in the WAL; run `quoth maintain` to finish"
                )

    def check(self) -> str:
        with self.read() as conn:
            if conn.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                raise StoreError(f"{self.path} is damaged; restore it from a backup or an export")
        if os.name == "posix" and self.path.stat().st_mode & 0o077:
            raise StoreError(f"other users can read {self.path}; run chmod 600 on it")
        return f"SQLite {sqlite3.sqlite_version} at {self.path}"

    def dispatch(self, conn: Connection, space_id: int, lane: int, due_at: int) -> None:
        """The embedded runner reads the ledger itself."""
