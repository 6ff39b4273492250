"""Running a statement on SQLite's driver, after SQLAlchemy has compiled it once.

SQLite answers a keyed look-up in microseconds, so SQLAlchemy's work around each call would be most of an `add`.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
Convert = Callable[[Any], Any] | None

LISTED = "keys"  # the one bound value that may be a list


class _Compiled:
    def __init__(self, statement: Statement, dialect: Dialect, names: Sequence[str]) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        self.sql = compiled.string
        binds = [(name, compiled.binds[name]) for name in compiled.positiontup or ()]
        self.binds: list[tuple[str, Any, Convert]] = [
            (name, bind.value, bind.type.dialect_impl(dialect).bind_processor(dialect)) for name, bind in binds
        ]
        columns = list(statement.exported_columns)
        converters = (column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns)
        self.converters = [(place, convert) for place, convert in enumerate(converters) if convert]
        self.row: Any = namedtuple("Row", [column.key or "_" for column in columns], rename=True)  # type: ignore[misc]

    def text(self, values: Mapping[str, Any]) -> str:
        if LISTED not in values:
            return self.sql
        return self.sql.replace(f"__[POSTCOMPILE_{LISTED}]", ",".join("?" * len(values[LISTED])))

    def bound(self, values: Mapping[str, Any]) -> list[Any]:
        bound = []
        for name, default, convert in self.binds:
            value = values.get(name, default)
            if name == LISTED:
                bound += value
            else:
                bound.append(convert(value) if convert else value)
        return bound

    def read(self, raw: Sequence[Any]) -> Any:
        cells = list(raw)
        for place, convert in self.converters:
            cells[place] = convert(cells[place])
        return self.row._make(cells)


_compiled: "WeakKeyDictionary[Statement, dict[tuple[str, ...], _Compiled]]" = WeakKeyDictionary()


def run_directly(conn: Connection, statement: Statement, values: Mapping[str, Any]) -> list[Any]:
    """Its rows, as named tuples. It joins the transaction that `conn` has begun."""
    forms, names = _compiled.setdefault(statement, {}), tuple(values)
    compiled = forms.get(names) or forms.setdefault(names, _Compiled(statement, conn.dialect, names))
    return [compiled.read(raw) for raw in _fetch(conn, compiled.text(values), compiled.bound(values))]


def begin_directly(conn: Connection, sql: str) -> None:
    """`conn` then commits or rolls back as usual."""
    conn.begin()
    _fetch(conn, sql, ())


def _fetch(conn: Connection, sql: str, bound: Sequence[Any]) -> list[Any]:
    try:
        return cast(sqlite3.Connection, conn.connection.driver_connection).execute(sql, bound).fetchall()
    except sqlite3.Error as error:
        raise DBAPIError.instance(None, None, error, sqlite3.Error) from None
