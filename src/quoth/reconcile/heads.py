"""A memory's row: its own settings, with the owner's view of it for SQL to filter on."""

from typing import Any

from quoth.records.gate import OWNER
from quoth.records.stored import StoredMemory
from quoth.records.timeline import Standing, standing

OFFSET_BITS = 20


def owners_standing(stored: StoredMemory) -> Standing:
    stands = standing(stored, OWNER)
    assert stands is not None, "a memory with no statement is deleted, not read"
    return stands


def head_row(stored: StoredMemory, rev: int) -> dict[str, Any]:
    own = ("id", "pinned", "set_status", "set_at", "upkept_at", "summary_id", "summary")
    row = {name: getattr(stored, name) for name in own} | {"rev": rev}
    if stored.summary is None:
        stands = owners_standing(stored)
        status = "consolidated" if stands.status == "active" and stored.summary_id else stands.status
        row |= {"status": status, "fades_at": stands.fades_at, "content": stands.head.claim.content}
    else:
        stands = max(map(owners_standing, stored.parts), key=lambda part: part.confidence)
        row |= {"status": stored.set_status or "active", "fades_at": None, "content": stored.summary}
    head, first = stands.head, stands.heard[0].order
    return row | {
        "category": head.claim.category,
        "subject_no": head.subject_no,
        "said_at": first.said_at,
        "place": first.message_no << OFFSET_BITS | first.start,
    }
