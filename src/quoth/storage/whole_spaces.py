"""Whole spaces at a time: emptying one, and copying its rows out and in."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import JSON, Column, Connection, LargeBinary, Table, delete, func, insert, select, update

from quoth.storage.database import Transaction
from quoth.storage.schema import metadata
from quoth.storage.schema.base import VectorColumn
from quoth.storage.schema.ledger import jobs, traces
from quoth.storage.schema.log import index_copies, messages, seen, spaces, store_facts
from quoth.storage.schema.memory import memories

# Jobs come first, since messages and traces name them by an id that changes from store to store.
_IN_ORDER = sorted(metadata.tables.values(), key=lambda t: t is not jobs)
SPACE_TABLES = {t.name: t for t in _IN_ORDER if "space_id" in t.c and t is not index_copies}
STORE_TABLES = {t.name: t for t in metadata.tables.values() if "space_id" not in t.c and t not in (spaces, store_facts)}


def _count(conn: Connection, table: Table, space_id: int) -> int:
    return conn.execute(select(func.count()).where(table.c.space_id == space_id)).scalar_one()


def empty_space(tx: Transaction) -> dict[str, int]:
    """The digests stay, so that nothing returns with a re-import, and so do the traces, which hold only counts."""
    counts = {table.name: _count(tx.conn, table, tx.space.id) for table in (memories, messages)}
    for table in SPACE_TABLES.values():
        if table not in (seen, traces):
            tx.conn.execute(delete(table).where(table.c.space_id == tx.space.id))
    tx.start_epoch()
    return counts


def clear_vectors(tx: Transaction) -> None:
    for table in SPACE_TABLES.values():
        cleared = {c.name: None for c in table.c if isinstance(c.type, VectorColumn) or c.name in ("spans", "vectors")}
        if cleared:
            tx.conn.execute(update(table).where(table.c.space_id == tx.space.id).values(cleared))
    tx.start_epoch()


def _copied(table: Table) -> list[Column[Any]]:
    return [c for c in table.c if c.name != "space_id" and not (c.name == "id" and table in (spaces, traces))]


def rows_of(conn: Connection, table: Table, space_id: int | None) -> Iterator[dict[str, Any]]:
    """As JSON values."""
    columns = _copied(table)
    query = select(*columns).order_by(*table.primary_key)
    if space_id is not None:
        query = query.where(table.c["id" if table is spaces else "space_id"] == space_id)
    for row in conn.execute(query, execution_options={"yield_per": 500}):
        yield {column.name: _to_json(column, value) for column, value in zip(columns, row, strict=True)}


def _to_json(column: Column[Any], value: Any) -> Any:
    if value is not None and isinstance(column.type, VectorColumn):
        from quoth.models.encoder.vectors import pack

        value = pack(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes) else value


def parse_row(table: Table, row: Mapping[str, Any]) -> dict[str, Any]:
    """Raises KeyError, TypeError or ValueError if the row does not fit the table."""
    return {column.name: _from_json(column, row[column.name]) for column in _copied(table)}


def _from_json(column: Column[Any], value: Any) -> Any:
    kind = column.type
    if value is None and column.nullable:
        return None
    if isinstance(kind, VectorColumn):
        from quoth.models.encoder.vectors import unpack

        return unpack(base64.b64decode(value, validate=True), 1)[0]
    if isinstance(kind, LargeBinary):
        return base64.b64decode(value, validate=True)
    expected = (
        (list, dict) if isinstance(kind, JSON) else (int, float) if kind.python_type is float else kind.python_type
    )
    if not isinstance(value, expected):
        raise TypeError(column.name)
    return value


def add_row(conn: Connection, table: Table, row: Mapping[str, Any]) -> int:
    """For a space or a job: returns the id that this store gives it."""
    values = {name: value for name, value in row.items() if name != "id"}
    return int(conn.execute(insert(table).returning(table.c.id), values).scalar_one())


def add_rows(conn: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        conn.execute(insert(table), rows)


def has_row(conn: Connection, table: Table, row: Mapping[str, Any]) -> bool:
    return (
        conn.execute(select(table).where(*(column == row[column.name] for column in table.primary_key))).first()
        is not None
    )


def drop_unused_space(conn: Connection, space_id: int) -> None:
    conn.execute(delete(spaces).where(spaces.c.id == space_id))
