"""Building blocks for statements that are built once and run often."""

from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Row, Table, bindparam

CHUNK = 5000  # well under either engine's limit on bound values


def in_space(table: Table) -> ColumnElement[bool]:
    """Bound as `space`."""
    return table.c.space_id == bindparam("space")


def among(column: ColumnElement[Any]) -> ColumnElement[bool]:
    """Bound by `rows_for` and `run_for`."""
    return column.in_(bindparam("keys", expanding=True))


def rows_for(conn: Connection, query: Executable, space_id: int, keys: Collection[Any], **more: Any) -> list[Row[Any]]:
    return [row for chunk in _chunks(keys) for row in conn.execute(query, {"space": space_id, "keys": chunk, **more})]


def run_for(conn: Connection, command: Executable, space_id: int, keys: Collection[Any], **more: Any) -> None:
    for chunk in _chunks(keys):
        conn.execute(command, {"space": space_id, "keys": chunk, **more})


def run_many(conn: Connection, command: Executable, rows: list[dict[str, Any]]) -> None:
    if rows:
        conn.execute(command, rows)


def _chunks(keys: Collection[Any]) -> Iterator[list[Any]]:
    listed = list(keys)
    return (listed[start : start + CHUNK] for start in range(0, len(listed), CHUNK))
