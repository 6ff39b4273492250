"""The set-wide reads and writes of upkeep."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, func, select, update

from quoth.storage.database import Transaction
from quoth.storage.schema.memory import memories, statements


def decay(tx: Transaction, now: int) -> tuple[int, set[str]]:
    """Bring decay up to `now` and archive what has faded. Returns how many did, and the summaries they were in."""
    held = memories.c
    fading = (held.space_id == tx.space.id, held.fades_at.is_not(None))
    tx.conn.execute(update(memories).where(*fading, func.coalesce(held.upkept_at, now - 1) < now).values(upkept_at=now))
    faded = update(memories).where(*fading, held.fades_at <= now, held.status.in_(("active", "consolidated")))
    summary_ids = (
        tx.conn.execute(faded.values(status="archived", rev=tx.next_no()).returning(held.summary_id)).scalars().all()
    )
    return len(summary_ids), set(filter(None, summary_ids))


def count_active(conn: Connection, space_id: int) -> int:
    return conn.execute(
        select(func.count()).where(memories.c.space_id == space_id, memories.c.status == "active")
    ).scalar_one()


def active_vectors(conn: Connection, space_id: int) -> Iterator[Any]:
    """The statements of the active, unpinned memories, with what decides which may be put together."""
    said, held = statements.c, memories.c
    query = (
        select(said.memory_id, said.vector, held.category, said.subject_no, said.visibility, said.circle)
        .join_from(statements, memories, (held.space_id == said.space_id) & (held.id == said.memory_id))
        .where(said.space_id == space_id, held.status == "active", held.pinned.is_(False), said.vector.is_not(None))
        .order_by(said.message_no, said.start)
    )
    yield from conn.execute(query, execution_options={"yield_per": 2000})
