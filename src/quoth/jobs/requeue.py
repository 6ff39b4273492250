"""Doing work over: replaying dead jobs, extracting a space afresh, and encoding it with another encoder."""

from collections.abc import Callable, Iterator, Sequence

from quoth.intake import log
from quoth.jobs.material import whole_session, window_of, with_earlier
from quoth.jobs.pipeline import Pipeline
from quoth.jobs.runner import Lane
from quoth.records.extraction import Window
from quoth.records.stored import StoredMessage
from quoth.storage import jobs, messages, sessions, whole_spaces
from quoth.storage.database import Database
from quoth.storage.jobs import JobRow
from quoth.storage.spaces import SpaceRow


def _batches(items: Sequence[StoredMessage]) -> Iterator[Sequence[StoredMessage]]:
    return (items[start : start + log.JOB_SIZE] for start in range(0, len(items), log.JOB_SIZE))


def revive(db: Database, dead: Sequence[JobRow]) -> list[Lane]:
    """Queue them again, with their attempts so far. Returns their lanes, in the jobs' order."""
    lanes = []
    for job in dead:
        with db.write(job.space_id) as tx:
            if jobs.move(tx.conn, job, state="queued", reason=None, alone=False, due_at=0):
                db.dispatch(tx.conn, job.space_id, job.lane, 0)
                lanes.append((job.space_id, job.lane))
    return list(dict.fromkeys(lanes))


def count_calls(db: Database, pipeline: Pipeline, space: SpaceRow) -> int:
    """How many model calls extracting the space again takes, if none has to be repeated."""
    if pipeline.is_local:
        return 0
    calls_for: Callable[[Window], int] = getattr(pipeline.extractor, "calls_for", lambda window: 1)
    calls = 0
    with db.read() as conn:
        for session in sessions.listed(conn, space.id):
            if (whole := whole_session(conn, space, session.no)) is None:
                continue
            batches = filter(None, (with_earlier(conn, space, session, own) for own in _batches(whole.spoken)))
            calls += sum(calls_for(window_of(material, material.first)) for material in batches)
            calls += calls_for(window_of(whole, 0)) if session.surface != "chat" else 0
    return calls


def queue_extraction(db: Database, space: SpaceRow) -> dict[int, list[int]]:
    """The new jobs, by lane. Each replaces its messages' memories as it commits, so the space is never bare."""
    with db.read() as conn:
        lanes = [session.no for session in sessions.listed(conn, space.id)]
    queued = {}
    for lane in lanes:
        with db.write(space.id) as tx:
            if (whole := whole_session(tx.conn, tx.space, lane)) is None:
                continue
            jobs.drop_dead(tx, lane, "extracted_again")
            queued[lane] = log.queue(tx, lane, whole.spoken)
            messages.save(tx, whole.spoken, "job_id")
            if whole.session.surface != "chat":
                queued[lane].append(jobs.enqueue(tx, lane, "minutes", []))
    return queued


def queue_encoding(db: Database, space: SpaceRow) -> None:
    with db.write(space.id) as tx:
        whole_spaces.clear_vectors(tx)
        for session in sessions.listed(tx.conn, space.id):
            for batch in _batches(messages.in_session(tx.conn, space.id, session.no)):
                jobs.enqueue(tx, session.no, "encode", [message.no for message in batch])
