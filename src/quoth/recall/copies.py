"""Keeping a copy of a large index in the store, so that a new process reads only what has changed since."""

from contextlib import suppress

from sqlalchemy import Connection

from quoth.recall.index import LAYOUT, SpaceIndex
from quoth.storage import index_copies, spaces
from quoth.storage.database import Database
from quoth.storage.spaces import SpaceRow

LEAST_LAG = 8000  # revisions, which is about a thousand messages
LAG_SHARE = 0.1  # of the space, so that all the copying costs a fixed multiple of the last copy
MAX_BYTES = 500_000_000  # neither engine takes a value over 1 GB


def starting_index(conn: Connection, space: SpaceRow) -> SpaceIndex:
    with index_copies.opened(conn, space.id, LAYOUT) as copy, suppress(ValueError):  # a damaged copy
        if copy:
            return SpaceIndex.unpacked(space, copy)
    return SpaceIndex(space)


def refresh(db: Database) -> None:
    """Copy the index of each space that has no copy, or has left its copy far behind."""
    with db.read() as conn:
        lags = [(row, row.counter - index_copies.revision(conn, row.id, LAYOUT)) for row in spaces.listed(conn)]
    for row, lag in lags:
        if lag >= max(LEAST_LAG, LAG_SHARE * row.counter):
            _copy(db, row.id)


def _copy(db: Database, space_id: int) -> None:
    with db.read() as conn:
        index = SpaceIndex(space := spaces.get(conn, space_id))
        index.catch_up(conn, space)
    if index.size > MAX_BYTES:
        return
    data = index.packed()
    with db.write(space_id) as tx:
        if (tx.space.counter, tx.space.epoch) == (space.counter, space.epoch):  # else some of it may be forgotten
            index_copies.put(tx.conn, space_id, LAYOUT, space.counter, data)
