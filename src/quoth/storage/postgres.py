"""A store in a PostgreSQL database, in a schema of its own."""

import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from weakref import WeakSet

from sqlalchemy import BigInteger, Connection, bindparam, create_engine, event, func, inspect, select
from sqlalchemy.exc import DBAPIError, DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from quoth.errors import InputError, StoreError, StoreUnavailableError, how_to_install
from quoth.records.times import now_micros
from quoth.storage import forking, queue_schema, versions
from quoth.storage.database import ENGINE_OPTIONS, Database
from quoth.storage.prepared import begin_directly

SCHEMA = "quoth"
SETUP_LOCK = 0x71756F7468
# Connection failures, rollbacks, exhausted resources and shutdowns: the same call can succeed later.
PASSING_STATES = ("08", "40", "53", "57")
TRUSTED_SECONDS = 1.0
# Run on each new connection, since PgBouncer refuses it as a start-up option. Hosts such as Supabase keep pgvector in a
# schema of their own.
SET_SEARCH_PATH = f"""
    SELECT set_config('search_path', concat_ws(',', '{SCHEMA}', 'public', (
        SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'
    )), false)
"""

_KEY = bindparam("key", type_=BigInteger)
_LOCK, _TRY_LOCK = select(func.pg_advisory_lock(_KEY)), select(func.pg_try_advisory_lock(_KEY))
_UNLOCK = select(func.pg_advisory_unlock(_KEY))


class PostgresDatabase(Database):
    def __init__(self, url: str) -> None:
        if not all(map(find_spec, ("psycopg", "pgvector", "procrastinate"))):
            raise StoreError(f"PostgreSQL needs an extra: {how_to_install('postgres')}")
        self._connections: WeakSet[Any] = WeakSet()
        self._has_own_sessions = False
        self.conninfo = _conninfo(url.replace("postgresql+psycopg://", "postgresql://", 1))
        self.engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            pool_size=16,
            max_overflow=-1,
            pool_use_lifo=True,
            **ENGINE_OPTIONS,
        )
        event.listen(self.engine, "checkout", _check_alive)
        forking.watch(self)
        try:
            self._prepare()
        except StoreError:
            self.close()
            raise

    def _connect(self) -> Any:
        import psycopg

        from quoth.storage.pooling import require_own_session

        with forking.postponed(), ExitStack() as on_failure:
            connection = psycopg.connect(self.conninfo, autocommit=True)
            on_failure.callback(connection.close)
            if not self._has_own_sessions:
                require_own_session(connection, self.conninfo)
                self._has_own_sessions = True
            connection.execute(SET_SEARCH_PATH)
            on_failure.pop_all()
            self._connections.add(connection)
        return connection

    def after_fork(self) -> None:
        """The sockets are the parent's. The child must neither speak on them nor keep their lane locks alive."""
        with Path(os.devnull).open("r+b") as nowhere:
            for connection in self._connections:
                if not connection.closed:
                    os.dup2(nowhere.fileno(), connection.fileno(), inheritable=False)
                    connection.close()
        self.engine.dispose(close=False)

    def _prepare(self) -> None:
        with self.read() as conn:
            is_current = inspect(conn).has_table(versions.TABLE) and versions.is_current(conn)
            if is_current and not queue_schema.pending(conn):
                return
        if not is_current:
            self._set_up()
        while True:
            with self._alone() as conn:
                if not queue_schema.migrate_once(conn):
                    return

    @contextmanager
    def _alone(self) -> Iterator[Connection]:
        with self.begin() as conn:
            conn.execute(select(func.pg_advisory_xact_lock(SETUP_LOCK)))
            yield conn

    def _set_up(self) -> None:
        with self._alone() as conn:
            if not conn.exec_driver_sql("SELECT count(*) FROM pg_available_extensions WHERE name = 'vector'").scalar():
                raise StoreError("this PostgreSQL server lacks the pgvector extension; install it there")
            conn.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
            if not inspect(conn).has_schema(SCHEMA):
                conn.exec_driver_sql(f"CREATE SCHEMA {SCHEMA}")
            versions.bring_up_to_date(conn)
            queue_schema.create(conn, SCHEMA)

    def _start(self, conn: Connection, *, writing: bool) -> AbstractContextManager[object]:
        begin_directly(conn, f"BEGIN ISOLATION LEVEL {'READ COMMITTED' if writing else 'REPEATABLE READ READ ONLY'}")
        return nullcontext()

    def _explain(self, error: DBAPIError) -> StoreError:
        import psycopg

        cause = error.orig
        state = getattr(cause, "sqlstate", None) or ""
        # Only these kinds of message are passed on, because the others can quote a row.
        said = " ".join(str(cause).partition("\n")[0].split())
        if state.startswith(PASSING_STATES) or (not state and isinstance(cause, psycopg.OperationalError)):
            return StoreUnavailableError(f"PostgreSQL is not available: {said}")
        if isinstance(cause, psycopg.errors.InsufficientPrivilege | psycopg.errors.ReadOnlySqlTransaction):
            return StoreError(f"PostgreSQL refused: {said}")
        return StoreError(f"PostgreSQL failed with {type(cause).__name__} {state}")

    @contextmanager
    def lane_lock(self, space_id: int, lane: int, *, wait: bool) -> Iterator[bool]:
        key = {"key": ((space_id << 36) ^ lane) & (2**63 - 1)}
        with self.explained(), self.engine.connect() as conn:
            held = conn.execute(_LOCK if wait else _TRY_LOCK, key).scalar() is not False
            try:
                yield held
            finally:
                if held:
                    conn.execute(_UNLOCK, key)

    def scrub(self) -> None:
        """No query or dump can reach a deleted row. Its bytes are the server's to reclaim."""

    def dispatch(self, conn: Connection, space_id: int, lane: int, due_at: int) -> None:
        from quoth.storage import dispatch

        if due_at <= now_micros():  # the workers' sweep finds the others when they fall due
            dispatch.announce(conn, space_id, lane)

    def check(self) -> str:
        with self.read() as conn:
            version = conn.exec_driver_sql("SHOW server_version").scalar()
            vector = conn.exec_driver_sql("SELECT extversion FROM pg_extension WHERE extname = 'vector'").scalar()
        return f"PostgreSQL {version} with pgvector {vector}"


def _check_alive(connection: Any, entry: ConnectionPoolEntry, _: object) -> None:
    """A server that hung up shows on the socket. One that vanished takes a round trip to find, so that is rationed."""
    import psycopg

    try:
        if time.monotonic() - entry.info.get("checked_at", 0) > TRUSTED_SECONDS:
            connection.execute(";")
            entry.info["checked_at"] = time.monotonic()
        else:
            connection.pgconn.consume_input()  # its last words
            connection.pgconn.consume_input()  # the end of the stream
    except psycopg.Error:
        raise DisconnectionError from None


def _conninfo(url: str) -> str:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict, make_conninfo

    try:
        given = conninfo_to_dict(url)
    except ProgrammingError:
        raise InputError("the PostgreSQL URL is not valid; use postgresql://USER:PASSWORD@HOST:PORT/DATABASE") from None
    return make_conninfo(url, connect_timeout=given.get("connect_timeout", 10), client_encoding="utf8")
