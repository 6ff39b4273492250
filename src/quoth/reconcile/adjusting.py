"""A person's own changes to a memory: its visibility, its pin and its status."""

from collections.abc import Sequence
from dataclasses import replace

from quoth.errors import InputError
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.heads import head_row
from quoth.reconcile.private import secrecy, unsealing
from quoth.records import Status
from quoth.records.gate import PRIVATE, Gate
from quoth.records.stored import Cause, Statement, StoredMemory
from quoth.records.timeline import standing
from quoth.records.times import now_micros
from quoth.storage import memories, messages
from quoth.storage.database import Transaction

SETTABLE: tuple[Status, ...] = ("active", "completed", "archived")


def adjust(
    tx: Transaction,
    stored: StoredMemory,
    gate: Gate,
    *,
    visibility: int | None,
    pinned: bool | None,
    status: Status | None,
) -> None:
    """A summary's visibility and status are those of its parts, so they are set there."""
    if status not in (None, *SETTABLE) and not (status == "superseded" and _was_replaced(stored, gate)):
        raise InputError("status must be active, completed or archived")
    if stored.parts and pinned is not None:
        stored.pinned = pinned
        memories.save_heads(tx, [head_row(stored, tx.next_no())])
        pinned = None
    changes = MemoryChanges(tx)
    for target in changes.load([part.id for part in stored.parts or [stored]]):
        heard = [said for said in target.statements if gate.admits(said.visibility, said.circle)]
        if visibility is not None and visibility < PRIVATE:
            unsealing.unseal(changes, heard, secrecy.corrected_by(changes, heard, gate))
        changes.rewrite(
            [
                replace(said, locked=True, visibility=said.visibility if visibility is None else visibility)
                for said in heard
            ]
        )
        if pinned is not None:
            target.pinned = pinned
        if status == "superseded":
            target.set_status = target.set_at = None
        elif status is not None:
            target.set_status, target.set_at = status, max(now_micros(), *(said.order.said_at for said in heard))
        if visibility == PRIVATE:
            _mark_private(changes, heard, secrecy.corrected_by(changes, heard, gate))
        elif visibility is not None:
            _tighten_sources(tx, heard, visibility)
    changes.flush()


def _was_replaced(stored: StoredMemory, gate: Gate) -> bool:
    """Whether it would be superseded, but for a status that was set on it."""
    stands = standing(replace(stored, set_status=None, set_at=None), gate)
    return stands is not None and stands.status == "superseded"


def _mark_private(changes: MemoryChanges, marked: Sequence[Statement], corrected: Sequence[Statement]) -> None:
    """To a listener who cannot hear a correction, the wording behind it would stand again."""
    secrecy.seal_all(changes, [said.passage for said in marked], Cause.MARKED)
    secrecy.seal_all(changes, [said.passage for said in corrected], Cause.CORRECTED)
    changes.rewrite(replace(said, visibility=PRIVATE) for said in corrected)
    secrecy.seal_recalled(changes, [said.passage for said in (*marked, *corrected)])


def _tighten_sources(tx: Transaction, statements: Sequence[Statement], visibility: int) -> None:
    """The source is never more visible than its memory. It is not made public with it, as it may say more."""
    sources = messages.load(tx.conn, tx.space.id, {said.passage.message.no for said in statements}).values()
    too_open = [message for message in sources if message.base_visibility < visibility]
    for message in too_open:
        message.base_visibility = visibility
        message.visibility = max(visibility, message.visibility)
    messages.save(tx, too_open, "visibility", "base_visibility")
