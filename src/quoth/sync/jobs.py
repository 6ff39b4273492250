"""Taking a payload in, and the job that turns it into documents."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from quoth.errors import EncoderError, InputError, LimitError
from quoth.models.encoder import Encoder
from quoth.records import SyncReport
from quoth.storage import appdata, jobs
from quoth.storage.appdata import ItemRow
from quoth.storage.database import Database, Transaction
from quoth.storage.jobs import JobResult, JobRow
from quoth.storage.spaces import SpaceRow
from quoth.sync.entries import BUCKET, Entry
from quoth.sync.fields import BUCKETS, MAX_ITEMS, Field

LANE = 0
HISTORY = 10
MAX_SKILL = 100
DOCUMENTS = len(BUCKETS) + 1

_log = logging.getLogger("quoth.sync")
_OUTDATED = JobResult("skipped", "payload_outdated")


def skill_id(skill: object) -> str:
    """Lower case, with `-` for anything but letters, digits, `-` and `_`."""
    if not isinstance(skill, str) or not any(map(str.isalnum, skill[:MAX_SKILL])):
        raise InputError("skill must be a name with a letter or a digit in it")
    if len(skill) > MAX_SKILL:
        raise LimitError(f"skill is longer than {MAX_SKILL} characters")
    return re.sub(r"[^\w-]", "-", skill.strip().lower())


def accept(db: Database, space: tuple[str, str], skill: str, payload: object) -> tuple[int, SyncReport]:
    """Commit the cleaned payload with its job, in the space (org, name). The report is as yet partial."""
    from quoth.sync.gathering import gather_entries  # not at the top: a read needs none of the scanners
    from quoth.sync.payload import clean_payload

    skill, cleaned = skill_id(skill), clean_payload(payload)
    found, dropped = gather_entries(payload, datetime.now(UTC))
    scalars: list[Any] = [[field.path, field.value, field.own] for field in cleaned.fields]
    scalars += [
        {"entry": one.entry.packed(), "path": one.path, "depth": one.depth, "secret": one.secret} for one in found
    ]
    with db.write(space) as tx:
        job_id = jobs.enqueue(tx, LANE, "sync", [appdata.add_payload(tx, skill, scalars, HISTORY)])
    return job_id, SyncReport(
        skill=skill,
        status="queued",
        job_id=job_id,
        scalars_scanned=cleaned.scanned,
        sensitive_skipped=cleaned.skipped,
        entries=len(found),
        entries_dropped=dropped,
    )


def prepare(db: Database, space: SpaceRow, job: JobRow, encoder: Encoder) -> Callable[[Transaction], JobResult]:
    from quoth.sync.gathering import Found
    from quoth.sync.selection import select_items

    with db.read() as conn:
        source = appdata.payload(conn, space.id, job.targets[0])
    if source is None:
        return lambda tx: _OUTDATED
    fields = [Field(tuple(held[0]), *held[1:]) for held in source.scalars if isinstance(held, list)]
    found = [
        Found(Entry.unpacked(held["entry"]), tuple(held["path"]), held["depth"], held["secret"])
        for held in source.scalars
        if isinstance(held, dict)
    ]
    items = _encoded(select_items(source.skill, fields, found), encoder)

    def commit(tx: Transaction) -> JobResult:
        current = appdata.skills(tx.conn, space.id).get(source.skill, 0)
        if current > source.no or appdata.payload(tx.conn, space.id, source.no) is None:
            return _OUTDATED  # a newer payload has landed, or the skill was forgotten
        appdata.replace_items(tx, source, items)
        return JobResult("ok", counts={b: min(MAX_ITEMS, sum(item.bucket == b for item in items)) for b in BUCKETS})

    return commit


def report(partial: SyncReport, job: JobRow) -> SyncReport:
    """Complete the report from the job's row, and log its counts."""
    written = DOCUMENTS if job.outcome == "ok" else 0
    whole = replace(
        partial,
        status=job.outcome,
        reason=job.reason,
        items={bucket: (job.counts or {}).get(bucket, 0) for bucket in BUCKETS},
        documents_generated=written,
        documents_persisted=written,
        documents_failed=DOCUMENTS if job.outcome == "dead" else 0,
    )
    counts = {
        "scalars_scanned": whole.scalars_scanned,
        "sensitive_skipped": whole.sensitive_skipped,
        **whole.items,
        "entries": whole.entries,
        "entries_dropped": whole.entries_dropped,
        "documents_generated": whole.documents_generated,
        "documents_persisted": whole.documents_persisted,
        "documents_failed": whole.documents_failed,
    }
    figures = " ".join(f"{name}={count}" for name, count in counts.items())
    level = logging.WARNING if whole.documents_failed else logging.INFO
    _log.log(level, "[skills-working-memory] skill=%s job=%d status=%s %s", whole.skill, job.id, whole.status, figures)
    return whole


def forget(tx: Transaction, skill: str) -> bool:
    """Erase a skill's documents and history. Returns whether it had any."""
    return appdata.erase(tx, skill_id(skill))


def _encoded(items: list[ItemRow], encoder: Encoder) -> list[ItemRow]:
    texts = [Entry.unpacked(item.text).gist if item.bucket == BUCKET else item.text for item in items]
    distinct = list(dict.fromkeys(texts))
    try:
        vectors = dict(zip(distinct, encoder.encode(distinct) if items else (), strict=True))
    except EncoderError:
        return items  # found by their words until the next sync
    return [replace(item, vector=vectors[text]) for item, text in zip(items, texts, strict=True)]
