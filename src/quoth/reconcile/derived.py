"""Stored search terms and look-up handles record what made them, and are made again when that changes."""

from quoth.reconcile.lookup import Lookup
from quoth.storage import memories, messages, spaces, stored_memories
from quoth.storage.database import Transaction
from quoth.storage.spaces import DERIVED_BY, MADE_BY

PAGE = 500


def bring_up_to_date(tx: Transaction) -> bool:
    """Returns whether anything was stale. No model runs here, and no memory changes."""
    stale = tx.space.stale_parts()
    if not stale:
        return False
    if "terms" in stale:
        for message in messages.scan(tx.conn, tx.space.id):
            messages.save(tx, [message], "content")  # its terms are written with its content
        tx.start_epoch()
    ids = memories.all_ids(tx.conn, tx.space.id)
    memories.remove_handles(tx, ids)
    for start in range(0, len(ids), PAGE):
        page = stored_memories.load(tx.conn, tx.space.id, ids[start : start + PAGE])
        statements = [said for stored in page.values() for said in stored.statements]
        if "terms" in stale:
            memories.remove_statements(tx, [said.id for said in statements])
            memories.add_statements(tx, statements)
        lookup = Lookup(tx, statements, {})
        for said in statements:
            lookup.file(said)
        lookup.save()
    tx.space.config[MADE_BY] = DERIVED_BY
    spaces.save(tx.conn, tx.space, "config")
    return True
