"""What each form of `forget` takes away."""

from collections.abc import Iterable
from dataclasses import replace

from quoth.reconcile.forget.eraser import Eraser
from quoth.records import Erasure
from quoth.records.gate import Gate
from quoth.records.stored import StoredMemory
from quoth.storage import entities, jobs, messages, sessions, spaces, stored_memories, whole_spaces
from quoth.storage.database import Transaction
from quoth.storage.entities import ID_PREFIX


def forget_memories(tx: Transaction, chosen: Iterable[StoredMemory], gate: Gate) -> Erasure:
    """A listener erases only the sayings and echoes of them that they could hear."""
    eraser = Eraser(tx, gate)
    eraser.take_memories({part.id for stored in chosen for part in stored.parts or [stored]})
    return eraser.run()


def forget_session(tx: Transaction, session_no: int) -> Erasure:
    eraser = Eraser(tx)
    eraser.take_messages(messages.in_session(tx.conn, tx.space.id, session_no))
    erasure = eraser.run(spare_people=True)
    sessions.remove(tx, [session_no])
    jobs.drop_dead(tx, session_no, "forgotten")
    return erasure


def forget_speaker(tx: Transaction, speaker_id: str, own_session: str) -> Erasure | None:
    """All that they said or is remembered about them, and their place on every list. None if they are unknown."""
    conn, space = tx.conn, tx.space
    theirs = [m for m in messages.scan(conn, space.id) if m.speaker_id == speaker_id or m.session == own_session]
    selves = [no for _, no in entities.called(conn, space.id, [ID_PREFIX + speaker_id])]
    if not (theirs or selves or speaker_id in space.trusted or spaces.gate_for(conn, space, [speaker_id]).cleared):
        return None
    eraser = Eraser(tx)
    eraser.take_messages(theirs)
    eraser.take_memories(stored_memories.ids_about(conn, space.id, selves))
    names = {message.speaker for message in theirs if message.speaker_id == speaker_id}
    eraser.take_pending_mentions(names | {row.name for row in entities.mentions_of(conn, space.id, selves)})
    erasure = eraser.run()
    entities.remove(tx, selves)
    sessions.leave_circles(tx, speaker_id)
    for session in sessions.listed(conn, space.id):
        if speaker_id in session.speakers and not messages.places(conn, space.id, session.no):
            sessions.remove(tx, [session.no])
        elif speaker_id in session.speakers:
            others = [other for other in session.speakers if other != speaker_id]
            sessions.save(tx, replace(session, speakers=others, circle=sessions.circle_of(tx, others), confiding=None))
    space.trusted = [other for other in space.trusted if other != speaker_id]
    space.defaults.pop(speaker_id, None)
    space.renamed.pop(speaker_id, None)
    spaces.save(conn, space, "trusted", "defaults", "renamed")
    return erasure


def forget_everything(tx: Transaction) -> Erasure:
    counts = whole_spaces.empty_space(tx)
    erasure = Erasure(memories=counts["memories"], messages=counts["messages"])
    tx.space.trusted, tx.space.defaults, tx.space.renamed = [], {}, {}
    spaces.save(tx.conn, tx.space, "trusted", "defaults", "renamed")
    return erasure
