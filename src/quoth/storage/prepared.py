"""Running a statement on the driver, after SQLAlchemy has compiled it once.

Without this, SQLAlchemy's work around each call adds over a third to `add(wait=False)`, which is all that the service's
intake does. It makes no difference to a recall.
"""

from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from io import BufferedReader, RawIOBase
from typing import IO, Any
from weakref import WeakKeyDictionary

from sqlalchemy import Column, Connection, Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
Convert = Callable[[Any], Any] | None

LISTED = "keys"  # the one bound value that may be a list
_LIST = f"__[POSTCOMPILE_{LISTED}]"


class _Compiled:
    def __init__(self, statement: Statement, dialect: Dialect, names: Sequence[str]) -> None:
        self._dialect, self._is_postgres = dialect, dialect.name == "postgresql"
        compiled = statement.compile(
            dialect=_numbering(dialect) if self._is_postgres else dialect, column_keys=[*names]
        )
        self.sql, order = compiled.string, compiled.positiontup or []
        if self._is_postgres:
            order = sorted(order, key=lambda name: name == LISTED)  # the list was given no number
            self.sql = self.sql.replace(f"IN ({_LIST})", f"= ANY(${len(order)})").replace("%%", "%")
        binds = [(name, compiled.binds[name]) for name in order]
        self._binds: list[tuple[str, Any, Convert]] = [
            (name, bind.value, bind.type.dialect_impl(dialect).bind_processor(dialect)) for name, bind in binds
        ]
        self._columns = list(statement.exported_columns)
        self._converters: list[tuple[int, Callable[[Any], Any]]] | None = None
        self._row: Any = namedtuple("Row", [column.key or "_" for column in self._columns], rename=True)  # type: ignore[misc]

    def text(self, values: Mapping[str, Any]) -> str:
        if self._is_postgres or LISTED not in values:
            return self.sql
        return self.sql.replace(_LIST, ",".join("?" * len(values[LISTED])))

    def bound(self, values: Mapping[str, Any]) -> list[Any]:
        bound: list[Any] = []
        for name, default, convert in self._binds:
            value = values.get(name, default)
            if name == LISTED:
                bound += [value] if self._is_postgres else value
            else:
                bound.append(convert(value) if convert else value)
        return bound

    def rows(self, cursor: Any) -> list[Any]:
        if not self._columns:
            return []
        if self._converters is None:
            typed = zip(self._columns, cursor.description, strict=True)
            found = (c.type.dialect_impl(self._dialect).result_processor(self._dialect, d[1]) for c, d in typed)
            self._converters = [(place, convert) for place, convert in enumerate(found) if convert]
        rows = []
        for cells in map(list, cursor.fetchall()):
            for place, convert in self._converters:
                cells[place] = convert(cells[place])
            rows.append(self._row._make(cells))
        if self._is_postgres:
            cursor.pgresult.clear()  # the cursor is kept
        return rows


def _numbering(dialect: Dialect) -> Dialect:
    """It writes PostgreSQL's own placeholders, which psycopg then has no need to parse."""
    numbering = copy(dialect)
    numbering.paramstyle, numbering.positional = "numeric_dollar", True
    return numbering


_compiled: "WeakKeyDictionary[Statement, dict[tuple[str, ...], _Compiled]]" = WeakKeyDictionary()


def run_directly(conn: Connection, statement: Statement, values: Mapping[str, Any]) -> list[Any]:
    """Its rows, as named tuples. It joins the transaction that `conn` has begun."""
    forms, form = _compiled.setdefault(statement, {}), (conn.dialect.name, *values)
    compiled = forms.get(form) or forms.setdefault(form, _Compiled(statement, conn.dialect, form[1:]))
    try:
        return compiled.rows(_cursor(conn, compiled.sql).execute(compiled.text(values), compiled.bound(values)))
    except conn.dialect.loaded_dbapi.Error as error:
        raise _wrapped(conn, error) from None


def begin_directly(conn: Connection, sql: str) -> None:
    """`conn` then commits or rolls back as usual."""
    conn.begin()
    try:
        _cursor(conn, sql).execute(sql)
    except conn.dialect.loaded_dbapi.Error as error:
        raise _wrapped(conn, error) from None


@contextmanager
def open_blob(conn: Connection, column: Column[bytes], rowid: int) -> Iterator[IO[bytes]]:
    """One value of a SQLite store, to read a piece at a time."""
    driver: Any = conn.connection.driver_connection
    try:
        with driver.blobopen(column.table.name, column.name, rowid, readonly=True) as blob:
            yield BufferedReader(_BlobFile(blob))
    except conn.dialect.loaded_dbapi.Error as error:
        raise _wrapped(conn, error) from None


class _BlobFile(RawIOBase):
    def __init__(self, blob: Any) -> None:
        self._blob = blob

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._blob.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _cursor(conn: Connection, sql: str) -> Any:
    driver: Any = conn.connection.driver_connection
    if conn.dialect.name == "sqlite":
        return driver
    from psycopg import RawCursor

    # A cursor that runs its last statement again keeps its adapters, which are much of a call's cost.
    kept = conn.connection.info.setdefault("cursors", {})
    if sql not in kept:
        kept[sql] = RawCursor(driver)
    return kept[sql]


def _wrapped(conn: Connection, error: Exception) -> Exception:
    dbapi = conn.dialect.loaded_dbapi
    if conn.dialect.is_disconnect(error, conn.connection, None):  # type: ignore[arg-type]
        conn.invalidate()
    return DBAPIError.instance(None, None, error, dbapi.Error)
