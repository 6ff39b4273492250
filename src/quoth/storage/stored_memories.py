"""Loading memories with all that is known of them."""

from collections.abc import Collection
from datetime import date
from typing import Any

from sqlalchemy import Connection, bindparam, select

from quoth.records.extraction import BriefItem, Claim
from quoth.records.stored import Order, Passage, Retirement, Statement, StoredMemory, StoredMessage
from quoth.records.times import moment_at
from quoth.storage import messages
from quoth.storage.queries import among, in_space, rows_for, run
from quoth.storage.schema.memory import citations, memories, retirements, statements

_HEAD = select(
    *(memories.c[name] for name in ("id", "pinned", "set_status", "set_at", "upkept_at", "summary_id", "summary"))
).where(in_space(memories))
_WITH_IDS = _HEAD.where(among(memories.c.id))
_PARTS = select(memories.c.id).where(in_space(memories), among(memories.c.summary_id))
_ANY_STATEMENT = select(*list(statements.c)[:-1]).where(in_space(statements))
_STATEMENTS = _ANY_STATEMENT.where(among(statements.c.memory_id))
_STATEMENTS_WITH_IDS = _ANY_STATEMENT.where(among(statements.c.id))
_CITATIONS = select(citations).where(in_space(citations), among(citations.c.statement_id))
RETIREMENTS = (
    select(retirements, statements.c.memory_id.label("successor_id"))
    .outerjoin_from(
        retirements,
        statements,
        (statements.c.space_id == retirements.c.space_id) & (statements.c.id == retirements.c.statement_id),
    )
    .where(in_space(retirements))
)
_RETIREMENTS = RETIREMENTS.where(among(retirements.c.memory_id))
_PINNED = select(memories.c.id).where(in_space(memories), memories.c.pinned == bindparam("pinned"))
_FOUNDED_ON = select(statements.c.id, statements.c.memory_id).where(
    in_space(statements), among(statements.c.message_no)
)
_LEANING_ON = (
    select(statements.c.id, statements.c.memory_id)
    .join_from(
        citations,
        statements,
        (statements.c.space_id == citations.c.space_id) & (statements.c.id == citations.c.statement_id),
    )
    .where(in_space(citations), among(citations.c.message_no))
)
_RETIRED_BY = select(retirements.c.memory_id).where(in_space(retirements), among(retirements.c.statement_id))


def load(conn: Connection, space_id: int, ids: Collection[str]) -> dict[str, StoredMemory]:
    """The memories that exist among `ids`. A summary comes with its parts."""
    found = load_bare(conn, space_id, ids)
    for statement in _statements(conn, space_id, rows_for(conn, _STATEMENTS, space_id, found)):
        found[statement.memory_id].statements.append(statement)
    for row in rows_for(conn, _RETIREMENTS, space_id, found):
        found[row.memory_id].retirements.append(retirement(row))
    if summaries := [stored.id for stored in found.values() if stored.summary is not None]:
        part_ids = [row.id for row in rows_for(conn, _PARTS, space_id, summaries)]
        parts = load(conn, space_id, [part for part in part_ids if part not in found]) | found
        for part in sorted(part_ids):
            found[str(parts[part].summary_id)].parts.append(parts[part])
    return found


def load_bare(conn: Connection, space_id: int, ids: Collection[str]) -> dict[str, StoredMemory]:
    """With no statements, retirements or parts."""
    return {row.id: StoredMemory(*row) for row in rows_for(conn, _WITH_IDS, space_id, ids)}


def retirement(row: Any) -> Retirement:
    """From a row of `RETIREMENTS`."""
    order = Order(row.said_at, row.message_no, row.start)
    return Retirement(row.statement_id, row.successor_id, row.status, order, row.visibility, row.circle)


def statements_with_ids(conn: Connection, space_id: int, ids: Collection[str]) -> list[Statement]:
    return _statements(conn, space_id, rows_for(conn, _STATEMENTS_WITH_IDS, space_id, ids))


def _statements(conn: Connection, space_id: int, rows: list[Any]) -> list[Statement]:
    support = rows_for(conn, _CITATIONS, space_id, [row.id for row in rows])
    sources = messages.load(conn, space_id, {row.message_no for row in (*rows, *support)})
    by_id = {row.id: _statement(row, sources[row.message_no]) for row in rows}
    for row in sorted(support, key=lambda row: row.position):
        by_id[row.statement_id].support.append(Passage(sources[row.message_no], row.start, row.end))
    return list(by_id.values())


def _statement(row: Any, message: StoredMessage) -> Statement:
    # Unpacked by position, since this runs for every memory that a new statement is compared with.
    (_, id_, memory_id, _, start, end, origin, vote, locked, visibility, circle, subject_no, *claimed) = row
    subject, content, key, value, category, labels, durability, confidence, basis, *times, item, vector = claimed
    occurred_at, valid_from, valid_until = (at if at is None else moment_at(at, message.utc_offset) for at in times)
    claim = Claim(
        content=content,
        quote=message.content[start:end],
        subject=subject,
        key=key,
        value=value,
        category=category,
        labels=labels,
        durability=durability,
        confidence=confidence,
        basis=basis,
        said_at=message.at,
        occurred_at=occurred_at,
        valid_from=valid_from,
        valid_until=valid_until,
        item=item and BriefItem(**item | {"deadline": item["deadline"] and date.fromisoformat(item["deadline"])}),
        vector=vector,
    )
    passage = Passage(message, start, end)
    return Statement(id_, memory_id, claim, passage, subject_no, visibility, circle, origin, vote, locked)


def resolve(conn: Connection, space_id: int, memory_id: str) -> StoredMemory | None:
    """A memory by its id, or by an id that it had before it was merged with another."""
    if found := load(conn, space_id, [memory_id]):
        return found[memory_id]
    home = select(statements.c.memory_id).where(statements.c.space_id == space_id, statements.c.id == memory_id)
    merged = conn.execute(home).scalar()
    return load(conn, space_id, [merged])[merged] if merged else None


def pinned_ids(conn: Connection, space_id: int) -> list[str]:
    return sorted(row.id for row in run(conn, _PINNED, {"space": space_id, "pinned": True}))


def ids_citing(conn: Connection, space_id: int, message_nos: Collection[int]) -> set[str]:
    """The memories that quote any of these messages."""
    return set(citing(conn, space_id, message_nos).values())


def citing(conn: Connection, space_id: int, message_nos: Collection[int]) -> dict[str, str]:
    """The ids of the statements that quote any of these messages, each with its memory's."""
    rows = (row for query in (_FOUNDED_ON, _LEANING_ON) for row in rows_for(conn, query, space_id, message_nos))
    return {row.id: row.memory_id for row in rows}


def ids_retired_by(conn: Connection, space_id: int, statement_ids: Collection[str]) -> set[str]:
    return {row.memory_id for row in rows_for(conn, _RETIRED_BY, space_id, statement_ids)}


def ids_about(conn: Connection, space_id: int, entity_nos: Collection[int]) -> set[str]:
    query = select(statements.c.memory_id).where(in_space(statements), among(statements.c.subject_no))
    return {row.memory_id for row in rows_for(conn, query, space_id, entity_nos)}
