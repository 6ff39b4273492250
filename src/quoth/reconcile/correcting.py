"""A correction takes the place of a memory: its date, its deadline, and whatever has become of it since."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from sqlalchemy import Connection

from quoth.errors import InputError, NotFoundError
from quoth.language.dates import find_dates
from quoth.reconcile.changes import MemoryChanges
from quoth.records.extraction import Claim
from quoth.records.gate import Gate
from quoth.records.stored import Retirement, Statement, StoredMemory
from quoth.records.timeline import Standing, standing
from quoth.records.times import moment_at
from quoth.storage import stored_memories

STEP = 1  # microsecond: how long after the memory's last statement its correction is dated


def to_correct(conn: Connection, space_id: int, memory_id: str, gate: Gate) -> Standing:
    """The memory, or the latest correction of it, which the next one replaces."""
    stored = stored_memories.resolve(conn, space_id, memory_id)
    if stored and stored.summary is not None:
        raise InputError("that memory is a summary: correct the part that is wrong, which its history lists")
    if stored is None or (stands := standing(stored, gate)) is None:
        raise NotFoundError("there is no memory with that id")
    while corrected := _correction_of(conn, space_id, stored, stands.lead, gate):
        stored, stands = corrected
    return stands


def _correction_of(
    conn: Connection, space_id: int, stored: StoredMemory, lead: Statement, gate: Gate
) -> tuple[StoredMemory, Standing] | None:
    """One that someone has also said for themselves is a memory in its own right, and is left alone."""
    endings = {ending.statement_id: ending for ending in stored.retirements if ending.order > lead.order}
    notes = [said for said in stored_memories.statements_with_ids(conn, space_id, endings) if said.origin == "note"]
    for note in sorted(notes, key=lambda note: note.order, reverse=True):
        if _is_dated_as_correction(endings[note.id], lead) or _is_early_correction(note, lead):
            successor = stored_memories.load(conn, space_id, [note.memory_id])[note.memory_id]
            stands = standing(successor, gate)
            if stands and stands.head.id == stands.lead.id == note.id:
                return successor, stands
    return None


def _is_dated_as_correction(ending: Retirement, lead: Statement) -> bool:
    return ending.order.said_at == lead.order.said_at + STEP


def _is_early_correction(note: Statement, lead: Statement) -> bool:
    """The first release dated a correction when it was made. It locked the old statements and copied their key."""
    return lead.locked and lead.origin != "note" and note.claim.key == lead.claim.key


def date_for(old: Standing) -> datetime:
    """Just after the memory was last said, so that all news since then is still later."""
    return moment_at(old.lead.order.said_at + STEP, old.lead.passage.message.utc_offset)


def corrected_claim(old: Standing, new: Claim, speaker: str) -> Claim:
    """The new wording, with all that it does not speak of kept as it was."""
    was, at = old.head.claim, date_for(old)
    claim = replace(
        new,
        subject=was.subject if new.subject == speaker else new.subject,
        category=was.category,
        labels=was.labels,
        durability=was.durability,
        key=was.key,
        said_at=at,
        occurred_at=was.occurred_at,
        valid_from=was.valid_from,
        valid_until=old.last.claim.valid_until,
        item=was.item and replace(was.item, text=new.content),
    )
    if (day := _new_day(was, new.content, at)) is None:
        return claim
    start = datetime.combine(day, time(), at.tzinfo)
    if claim.item and claim.item.part == "action":
        claim = replace(claim, item=replace(claim.item, deadline=day))
    if claim.valid_until:
        claim = replace(claim, valid_from=None, valid_until=start + timedelta(days=1))
    return replace(claim, occurred_at=start if was.category == "task" else new.occurred_at or was.occurred_at)


def _new_day(was: Claim, content: str, at: datetime) -> date | None:
    """The last date that the correction names and the memory did not."""
    known = f"{was.content} {was.quote}".casefold()
    named = find_dates(content, at, "future")
    days = [found.last for found in named if content[found.start : found.end].casefold() not in known]
    return days[-1] if days else None


def take_place(changes: MemoryChanges, lead: Statement, correction: Statement) -> None:
    """`lead` is the last statement of the corrected memory. What had ended that memory ends the correction too."""
    (old,) = changes.load([lead.memory_id])
    changes.rewrite([replace(said, locked=True) for said in old.statements])
    new = changes.edit(correction.memory_id)
    new.pinned, old.pinned = new.pinned or old.pinned, False
    set_status, set_at = old.set_status, old.set_at
    if set_status == "active" and new is not old:  # being restored later would outweigh a correction, dated as it is
        old.set_status = old.set_at = None
    if correction.memory_id != correction.id:
        return  # it joined a memory that has a history of its own
    if set_at is not None and set_at >= lead.order.said_at:
        new.set_status, new.set_at = set_status, max(set_at, correction.order.said_at)
    # News that bears the same time as the memory sorts before the correction, so its ending is moved up.
    just_after = correction.order._replace(start=correction.order.start + 1)
    known = {ending.statement_id for ending in new.retirements}
    for ending in old.retirements:
        is_news = ending.order > lead.order and not _is_dated_as_correction(ending, lead)
        if is_news and ending.statement_id not in known:
            new.retirements.append(replace(ending, order=max(ending.order, just_after)))
