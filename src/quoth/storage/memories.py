"""Writing memories: their statements, retirements and look-up handles."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import Connection, Table, bindparam, delete, insert, select, update

from quoth.language.terms import term_ids
from quoth.records.extraction import Vector
from quoth.records.stored import Retirement, Statement
from quoth.records.times import micros
from quoth.storage.database import Transaction
from quoth.storage.queries import among, in_space, rows_for, run_for, run_many
from quoth.storage.schema.memory import citations, handles, memories, retirements, statements

_INSERTS = {table: insert(table) for table in (memories, statements, citations, retirements, handles)}
_UPDATE = update(memories).where(in_space(memories), memories.c.id == bindparam("memory"))
_POSTINGS = select(handles.c.handle, handles.c.memory_id, handles.c.said_at).where(
    in_space(handles), among(handles.c.handle)
)
_UNPOST = delete(handles).where(
    in_space(handles), handles.c.handle == bindparam("key"), handles.c.memory_id == bindparam("memory")
)
_UNRETIRE = delete(retirements).where(
    in_space(retirements),
    retirements.c.memory_id == bindparam("memory"),
    retirements.c.statement_id == bindparam("statement"),
)


def _insert(tx: Transaction, table: Table, rows: Iterable[Mapping[str, Any]]) -> None:
    run_many(tx.conn, _INSERTS[table], [{"space_id": tx.space.id, **row} for row in rows])


def _delete(tx: Transaction, table: Table, column: str, keys: Collection[Any]) -> None:
    if keys:
        run_for(tx.conn, delete(table).where(in_space(table), among(table.c[column])), tx.space.id, keys)


def add_heads(tx: Transaction, rows: Iterable[Mapping[str, Any]]) -> None:
    _insert(tx, memories, rows)


def save_heads(tx: Transaction, rows: Iterable[Mapping[str, Any]]) -> None:
    run_many(tx.conn, _UPDATE, [{"space": tx.space.id, "memory": row["id"], **row} for row in rows])


def all_ids(conn: Connection, space_id: int) -> list[str]:
    return list(conn.execute(select(memories.c.id).where(memories.c.space_id == space_id)).scalars())


def remove(tx: Transaction, ids: Collection[str]) -> None:
    _delete(tx, memories, "id", ids)
    _delete(tx, retirements, "memory_id", ids)
    remove_handles(tx, ids)


def remove_handles(tx: Transaction, memory_ids: Collection[str]) -> None:
    _delete(tx, handles, "memory_id", memory_ids)


def remove_statements(tx: Transaction, ids: Collection[str]) -> None:
    _delete(tx, statements, "id", ids)
    _delete(tx, citations, "statement_id", ids)


def add_statements(tx: Transaction, new: Collection[Statement]) -> None:
    _insert(tx, statements, map(_statement_row, new))
    support = (
        {"statement_id": said.id, "position": n, "message_no": cited.message.no, "start": cited.start, "end": cited.end}
        for said in new
        for n, cited in enumerate(said.support)
    )
    _insert(tx, citations, support)


def _statement_row(statement: Statement) -> dict[str, Any]:
    claim, passage, item = statement.claim, statement.passage, statement.claim.item
    own = ("id", "memory_id", "origin", "vote", "locked", "visibility", "circle", "subject_no")
    claimed = ("subject", "content", "key", "value", "category", "durability", "confidence", "basis", "vector")
    times: dict[str, datetime | None] = {n: getattr(claim, n) for n in ("occurred_at", "valid_from", "valid_until")}
    return {
        **{name: getattr(statement, name) for name in own},
        **{name: getattr(claim, name) for name in claimed},
        **{name: at and micros(at) for name, at in times.items()},
        "message_no": passage.message.no,
        "start": passage.start,
        "end": passage.end,
        "labels": list(claim.labels),
        "terms": term_ids(f"{claim.content} {claim.quote}"),
        "item": item and asdict(item) | {"deadline": item.deadline and item.deadline.isoformat()},
    }


def change_retirements(
    tx: Transaction, gone: Iterable[tuple[str, Retirement]], new: Iterable[tuple[str, Retirement]]
) -> None:
    """Each comes with the id of the memory that it ends."""
    keys = [{"space": tx.space.id, "memory": memory, "statement": ending.statement_id} for memory, ending in gone]
    run_many(tx.conn, _UNRETIRE, keys)
    copied = ("statement_id", "status", "visibility", "circle")
    rows = (
        {"memory_id": memory, **ending.order._asdict(), **{name: getattr(ending, name) for name in copied}}
        for memory, ending in new
    )
    _insert(tx, retirements, rows)


def postings(conn: Connection, space_id: int, keys: Collection[int]) -> dict[int, dict[str, int]]:
    """For each handle, its memories and when they were last said."""
    found: dict[int, dict[str, int]] = defaultdict(dict)
    for handle, memory_id, said_at in rows_for(conn, _POSTINGS, space_id, keys):
        found[handle][memory_id] = said_at
    return found


def change_postings(tx: Transaction, gone: Iterable[tuple[int, str, int]], new: Iterable[tuple[int, str, int]]) -> None:
    """Each is (handle, memory id, time)."""
    run_many(tx.conn, _UNPOST, [{"space": tx.space.id, "key": key, "memory": memory} for key, memory, _ in gone])
    _insert(tx, handles, ({"handle": key, "memory_id": memory, "said_at": at} for key, memory, at in new))


def nearest(conn: Connection, space_id: int, subject_nos: Collection[int], vector: Vector, limit: int) -> list[str]:
    """The memories about these subjects whose statements lie closest to a vector, closest first."""
    about = (
        statements.c.space_id == space_id,
        statements.c.subject_no.in_(subject_nos),
        statements.c.vector.is_not(None),
    )
    if conn.dialect.name == "postgresql":
        distance = statements.c.vector.op("<=>")(bindparam("target", vector, statements.c.vector.type))
        ids = list(conn.execute(select(statements.c.memory_id).where(*about).order_by(distance).limit(limit)).scalars())
    else:
        rows = conn.execute(select(statements.c.memory_id, statements.c.vector).where(*about)).all()
        closeness = np.array([row.vector @ vector for row in rows])
        ids = [rows[n].memory_id for n in np.argsort(-closeness, kind="stable")[:limit]]
    return list(dict.fromkeys(ids))
