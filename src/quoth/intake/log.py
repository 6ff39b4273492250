"""Appending messages to a session, together with the jobs that will extract them."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from quoth.intake.bare_secrets import note_outlines, without_bare_secrets
from quoth.intake.discretion import Discretion
from quoth.intake.identity import unseen
from quoth.intake.reused_ids import with_own_ids
from quoth.intake.shapes import Draft
from quoth.reconcile.edits import follow_edits, keep_forgotten, keep_private
from quoth.reconcile.forget.tombstones import Watch
from quoth.records import Surface
from quoth.records.clean import BLANK
from quoth.records.gate import TRUSTED
from quoth.records.stored import StoredMessage
from quoth.records.times import micros, now_micros, offset_of
from quoth.storage import jobs, messages, sessions
from quoth.storage.database import Transaction
from quoth.storage.sessions import SessionRow

JOB_SIZE = 50


@dataclass(frozen=True)
class Delivery:
    """How a call's messages came. `due_at` holds their jobs back until then; `offset` is the space's, now."""

    surface: Surface = "chat"
    participants: Sequence[str] | None = None
    due_at: int = 0
    offset: int = 0
    listed: bool = False  # they came in a list, even if only one of them is for this session


@dataclass
class Appended:
    stored: int = 0
    known: int = 0
    lane: int | None = None
    job_ids: list[int] = field(default_factory=list)
    messages: list[StoredMessage] = field(default_factory=list)


def append(tx: Transaction, name: str, drafts: Sequence[Draft], delivery: Delivery) -> Appended:
    session = sessions.find(tx.conn, tx.space.id, name)
    drafts = without_bare_secrets(tx, name, drafts, lambda count: _turns_before(tx, session, drafts[0], count))
    new = unseen(tx, name, drafts, delivery.listed)
    note_outlines(tx, name, new)
    if not new:
        return Appended(known=len(drafts), lane=session.no if session else None)
    is_new, session = session is None, _joined(tx, session, name, new, delivery)
    new, current = with_own_ids(tx, None if is_new else session.no, new)
    edited = {message.no for message in current.values()}

    circle = session.circle
    if delivery.participants is not None:
        circle = sessions.circle_of(tx, delivery.participants)
    discretion = Discretion(tx, session, [*session.speakers, *{draft.speaker for draft in new}])
    forgotten = Watch(tx, session.no)
    for draft in new:
        message = _message(tx, session, draft, circle, delivery.offset)
        if old := current.get(message.id):
            message = replace(old, kind=draft.kind, content=draft.content, metadata=draft.metadata)
            keep_forgotten(tx, old, message)
        elif delivery.participants is not None and draft.speaker_id not in delivery.participants:
            message.circle = sessions.circle_of(tx, [*delivery.participants, draft.speaker_id], grown_from=circle)
        forgotten.clean(message, afresh=old is None or BLANK not in old.content)
        discretion.judge(message, draft.visibility)
        if old:
            keep_private(old, message)
        current[message.id] = message

    job_ids = queue(
        tx, session.no, [message for message in current.values() if message.kind != "note"], delivery.due_at
    )
    (sessions.create if is_new else sessions.save)(tx, session)
    messages.append(tx, [message for message in current.values() if message.no not in edited])
    if edited:
        _save_edits(tx, {message.no: message for message in current.values() if message.no in edited})
    discretion.follow_up()
    return Appended(len(current), len(drafts) - len(current), session.no, job_ids, list(current.values()))


def _turns_before(tx: Transaction, session: SessionRow | None, draft: Draft, count: int) -> list[StoredMessage]:
    return messages.before(tx.conn, tx.space.id, _message(tx, session, draft, 0, 0), count) if session else []


def _joined(
    tx: Transaction, session: SessionRow | None, name: str, new: Sequence[Draft], delivery: Delivery
) -> SessionRow:
    session = session or SessionRow(tx.next_no(), name, delivery.surface, [], circle=0)
    speakers = {draft.speaker_id for draft in new if draft.role in ("user", "assistant")}
    if not session.circle or not speakers.issubset(session.speakers):
        session.speakers = sorted(speakers.union(session.speakers))
        session.circle = sessions.circle_of(tx, session.speakers, grown_from=session.circle)
    if delivery.surface != "chat":
        session.surface = delivery.surface
    if any(draft.kind != "note" for draft in new):
        session.ended, session.received_at, session.minutes_due = False, now_micros(), session.surface != "chat"
    return session


def _message(tx: Transaction, session: SessionRow, draft: Draft, circle: int, offset: int) -> StoredMessage:
    return StoredMessage(
        no=tx.next_no(),
        session_no=session.no,
        session=session.name,
        id=draft.id or secrets.token_hex(8),
        role=draft.role,
        kind=draft.kind,
        speaker=tx.space.renamed.get(draft.speaker_id, draft.speaker),
        speaker_id=draft.speaker_id,
        said_at=micros(draft.at) if draft.at else now_micros(),
        utc_offset=offset_of(draft.at) if draft.at else offset,
        dated=draft.dated or draft.at is not None,
        circle=circle,
        visibility=TRUSTED,
        base_visibility=TRUSTED,
        private_spans=[],
        job_id=None,
        metadata=draft.metadata,
        content=draft.content,
    )


def queue(tx: Transaction, lane: int, pending: Sequence[StoredMessage], due_at: int = 0) -> list[int]:
    """Give each message a job. Held jobs are filled up first, so that a batch takes few calls."""
    job_ids: list[int] = []
    if due_at and pending:
        jobs.set_due(tx, lane, due_at)
        for job in jobs.open_in(tx.conn, tx.space.id, lane)[-1:]:
            taken = pending[: JOB_SIZE - len(job.targets)] if (job.kind, job.state) == ("extract", "queued") else []
            if taken and jobs.move(tx.conn, job, targets=job.targets + [message.no for message in taken]):
                job_ids.append(_assign(taken, job.id))
                pending = pending[len(taken) :]
    for start in range(0, len(pending), JOB_SIZE):
        taken = pending[start : start + JOB_SIZE]
        job_ids.append(_assign(taken, jobs.enqueue(tx, lane, "extract", [message.no for message in taken], due_at)))
    return job_ids


def _assign(taken: Sequence[StoredMessage], job_id: int) -> int:
    for message in taken:
        message.job_id = job_id
    return job_id


def _save_edits(tx: Transaction, edited: dict[int, StoredMessage]) -> None:
    for bereft in follow_edits(tx, edited):
        queue(tx, bereft.session_no, [bereft])
        messages.save(tx, [bereft], "job_id")
    columns = ("kind", "content", "metadata", "job_id", "visibility", "base_visibility", "private_spans")
    messages.save(tx, edited.values(), *columns)
    messages.save_encodings(tx, dict.fromkeys(edited, (None, None)))


def end(tx: Transaction, session: SessionRow) -> None:
    """Release what was held back, and queue the minutes of a meeting or team chat."""
    jobs.set_due(tx, session.no, 0)
    if session.minutes_due:
        jobs.enqueue(tx, session.no, "minutes", [])
    session.ended, session.minutes_due = True, False
    sessions.save(tx, session)
