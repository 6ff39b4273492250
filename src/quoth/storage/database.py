"""Transactions and locks, as both engines offer them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from quoth.errors import StoreError, StoreUnavailableError
from quoth.storage import forking, index_copies, spaces
from quoth.storage.spaces import SpaceRow

R = TypeVar("R")
SpaceKey = int | tuple[str, str]

# Bound values are users' text, so they are kept out of every error and log line.
ENGINE_OPTIONS = {
    "hide_parameters": True,
    "json_serializer": partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
}


@dataclass
class Transaction:
    """A write to one space, which stays locked until it commits."""

    db: "Database"
    conn: Connection
    space: SpaceRow

    def next_no(self) -> int:
        """A number that no row of the space has had. It also serves as a revision."""
        self.space.counter += 1
        return self.space.counter

    def start_epoch(self) -> None:
        """Make caches reload, and jobs in flight start again."""
        self.space.epoch += 1
        index_copies.drop(self.conn, self.space.id)


class Database(forking.Inheritable, ABC):
    engine: Engine
    read_only = False

    @abstractmethod
    def _start(self, conn: Connection, *, writing: bool) -> AbstractContextManager[object]:
        """Begin a transaction. The context is held until after its commit."""

    @abstractmethod
    def _explain(self, error: DBAPIError) -> StoreError:
        """The driver's error as one of ours, with no bound value in it."""

    @abstractmethod
    def lane_lock(self, space_id: int, lane: int, *, wait: bool) -> AbstractContextManager[bool]:
        """Hold a lane against every other thread and process. The lock dies with its holder."""

    @abstractmethod
    def scrub(self) -> None:
        """Remove deleted text from wherever the engine still holds it."""

    @abstractmethod
    def dispatch(self, conn: Connection, space_id: int, lane: int, due_at: int) -> None:
        """Tell the workers, as part of this transaction, that a lane has work."""

    @abstractmethod
    def check(self) -> str:
        """Say what this store is, or raise a `StoreError` that says what is wrong with it."""

    def close(self) -> None:
        with forking.postponed():
            self.engine.dispose()

    def read(self) -> AbstractContextManager[Connection]:
        """A connection on one snapshot."""
        return self._transaction(writing=False)

    def begin(self) -> AbstractContextManager[Connection]:
        """A write that belongs to no one space."""
        return self._transaction(writing=True)

    @contextmanager
    def write(self, space: SpaceKey) -> Iterator[Transaction]:
        """Lock a space, by id or by (org, name). A named space is created on its first write."""
        with self.begin() as conn, self._holding(conn, space) as tx:
            yield tx

    def write_with_others(self, space: SpaceKey, work: Callable[[Transaction], R]) -> R:
        """A write that may share its commit with other threads'. `work` may be rolled back and run again."""
        with self.write(space) as tx:
            return work(tx)

    @contextmanager
    def _holding(self, conn: Connection, space: SpaceKey) -> Iterator[Transaction]:
        row = spaces.get(conn, space, lock=True) if isinstance(space, int) else self._lock_named(conn, *space)
        before = (row.counter, row.epoch)
        yield Transaction(self, conn, row)
        if (row.counter, row.epoch) != before:
            spaces.save(conn, row, "counter", "epoch")

    def _lock_named(self, conn: Connection, org: str, name: str) -> SpaceRow:
        while (row := spaces.find(conn, org, name, lock=True)) is None:
            try:
                with conn.begin_nested():
                    spaces.create(conn, org, name)
            except IntegrityError:
                continue  # another writer has just created it
        return row

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[Connection]:
        with self._connection() as conn, self._start(conn, writing=writing):
            try:
                yield conn
            except BaseException:
                if not conn.invalidated:
                    conn.rollback()
                raise
            conn.commit()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        with forking.postponed(), self.explained(), self.engine.connect() as conn:
            yield conn

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._explain(error) from None
        except PoolTimeoutError:
            raise StoreUnavailableError("every connection to the store is in use; try again") from None


def connect(target: str) -> Database:
    """Open a SQLite path or a PostgreSQL URL, creating or upgrading its tables as needed."""
    if target.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
        from quoth.storage.postgres import PostgresDatabase

        return PostgresDatabase(target)
    from quoth.storage.sqlite import SqliteDatabase

    return SqliteDatabase(target)
