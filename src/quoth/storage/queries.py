"""Building blocks for statements that are built once and run often."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, bindparam

from quoth.storage.prepared import LISTED, Statement, run_directly

CHUNK = 5000  # well under either engine's limit on bound values


def in_space(table: FromClause) -> ColumnElement[bool]:
    """Bound as `space`."""
    return table.c.space_id == bindparam("space")


def among(column: ColumnElement[Any]) -> ColumnElement[bool]:
    """Bound by `rows_for` and `run_for`."""
    return column.in_(bindparam(LISTED, expanding=True))


def run(conn: Connection, statement: Statement, values: Mapping[str, Any]) -> Sequence[Any]:
    """Its rows, if it returns any. A list may be bound only through `among`."""
    return run_directly(conn, statement, values)


def first(conn: Connection, statement: Statement, values: Mapping[str, Any]) -> Any:
    return next(iter(run(conn, statement, values)), None)


def rows_for(conn: Connection, query: Statement, space_id: int, keys: Collection[Any], **more: Any) -> list[Any]:
    return [row for chunk in _chunks(keys) for row in run(conn, query, {"space": space_id, LISTED: chunk, **more})]


def run_for(conn: Connection, command: Statement, space_id: int, keys: Collection[Any], **more: Any) -> None:
    rows_for(conn, command, space_id, keys, **more)


def run_many(conn: Connection, command: Statement, rows: Sequence[Mapping[str, Any]]) -> None:
    if conn.dialect.name == "sqlite" or len(rows) < 2:
        for values in rows:
            run(conn, command, values)
    else:
        conn.execute(command, rows)


def _chunks(keys: Collection[Any]) -> Iterator[list[Any]]:
    listed = list(keys)
    return (listed[start : start + CHUNK] for start in range(0, len(listed), CHUNK))
