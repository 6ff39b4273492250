"""A person's own changes to a memory: its visibility, its pin and its status."""

from dataclasses import replace

from quoth.errors import InputError
from quoth.gate import PRIVATE, Gate
from quoth.reconcile import secrecy
from quoth.reconcile.heads import head_row
from quoth.reconcile.workbench import Workbench
from quoth.records import Status
from quoth.records.stored import Dossier, Statement
from quoth.records.times import now_micros
from quoth.storage import memories, messages
from quoth.storage.database import Transaction

SETTABLE: tuple[Status, ...] = ("active", "completed", "archived")


def adjust(
    tx: Transaction, dossier: Dossier, gate: Gate, *, visibility: int | None, pinned: bool | None, status: Status | None
) -> None:
    """A summary's visibility and status are those of its parts, so they are set there."""
    if status not in (None, *SETTABLE):
        raise InputError("status must be active, completed or archived")
    if dossier.parts and pinned is not None:
        dossier.pinned = pinned
        memories.save_heads(tx, [head_row(dossier, tx.next_no())])
        pinned = None
    bench = Workbench(tx)
    for target in bench.load([part.id for part in dossier.parts or [dossier]]):
        heard = [said for said in target.statements if gate.admits(said.visibility, said.circle)]
        bench.rewrite(
            [
                replace(said, locked=True, visibility=said.visibility if visibility is None else visibility)
                for said in heard
            ]
        )
        if pinned is not None:
            target.pinned = pinned
        if status is not None:
            target.set_status, target.set_at = status, max(now_micros(), *(said.order.said_at for said in heard))
        for said in heard if visibility is not None else ():
            _tighten_source(bench, said, visibility or 0)
        if visibility == PRIVATE:
            speakers = " ".join({said.passage.message.speaker for said in heard})
            secrecy.seal_recalled(bench, {said.claim.quote for said in heard}, speakers)
    bench.flush()


def _tighten_source(bench: Workbench, said: Statement, visibility: int) -> None:
    """The source is never more visible than its memory. It is not loosened with it, as it may say more."""
    passage = said.passage
    if visibility == PRIVATE:
        secrecy.seal(bench, passage.message, [(passage.start, passage.end)])
    elif visibility > passage.message.base_visibility:
        passage.message.base_visibility = visibility
        passage.message.visibility = max(visibility, passage.message.visibility)
        messages.save(bench.tx, [passage.message], "visibility", "base_visibility")
