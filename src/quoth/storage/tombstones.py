"""Keyed digests of what was forgotten. They lie among the digests of messages, and so outlive every erasure."""

from collections.abc import Collection

from sqlalchemy import bindparam, delete

from quoth.storage import sessions
from quoth.storage.database import Transaction
from quoth.storage.queries import among, in_space, run_for
from quoth.storage.schema.log import seen

_REMOVE = delete(seen).where(in_space(seen), seen.c.thread == bindparam("group"), among(seen.c.turn))


def add(tx: Transaction, group: bytes, stones: Collection[bytes]) -> None:
    sessions.mark_seen(tx, [(group, stone, stone) for stone in stones])


def latest(tx: Transaction, group: bytes, limit: int) -> set[bytes]:
    return {stone for _, stone in sessions.turns_seen(tx, group, limit)}


def remove(tx: Transaction, group: bytes, stones: Collection[bytes]) -> None:
    run_for(tx.conn, _REMOVE, tx.space.id, stones, group=group)
