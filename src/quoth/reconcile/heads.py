"""A memory's row: its own settings, with the owner's view of it for SQL to filter on."""

from typing import Any

from quoth.gate import OWNER
from quoth.records.stored import Dossier
from quoth.timeline import Standing, standing

OFFSET_BITS = 20


def owners_standing(dossier: Dossier) -> Standing:
    stands = standing(dossier, OWNER)
    assert stands is not None, "a memory with no statement is deleted, not read"
    return stands


def head_row(dossier: Dossier, rev: int) -> dict[str, Any]:
    own = ("id", "pinned", "set_status", "set_at", "upkept_at", "summary_id", "summary")
    row = {name: getattr(dossier, name) for name in own} | {"rev": rev}
    if dossier.summary is None:
        stands = owners_standing(dossier)
        status = "consolidated" if stands.status == "active" and dossier.summary_id else stands.status
        row |= {"status": status, "fades_at": stands.fades_at, "content": stands.head.claim.content}
    else:
        stands = max(map(owners_standing, dossier.parts), key=lambda part: part.confidence)
        row |= {"status": dossier.set_status or "active", "fades_at": None, "content": dossier.summary}
    head, first = stands.head, stands.heard[0].order
    return row | {
        "category": head.claim.category,
        "subject_no": head.subject_no,
        "said_at": first.said_at,
        "place": first.message_no << OFFSET_BITS | first.start,
    }
