"""Upkeep of one space: decay, archiving, consolidation and the retention period."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import numpy as np

from quoth.errors import ExtractionError, ProviderPausedError
from quoth.reconcile import summaries
from quoth.reconcile.changes import MemoryChanges, new_id
from quoth.reconcile.clusters import SMALLEST, clusters
from quoth.reconcile.forget.blanking import Span, blank_messages, delete_messages, outside
from quoth.reconcile.heads import head_row
from quoth.records import UpkeepReport
from quoth.records.clean import BLANK
from quoth.records.extraction import CallTrace, Summariser, Vector
from quoth.records.stored import StoredMemory
from quoth.records.timeline import CAN_GO_IDLE
from quoth.records.times import DAY
from quoth.storage import facts, jobs, memories, messages, stored_memories, upkeep
from quoth.storage.database import Database, Transaction

FEWEST_TO_CONSOLIDATE = 21
BATCH = 200
log = logging.getLogger("quoth.upkeep")
T = TypeVar("T")


def run(db: Database, space_id: int, now: int, retention_days: float | None, writer: Summariser | None) -> UpkeepReport:
    with db.write(space_id) as tx:
        archived, weakened = upkeep.decay(tx, now)
        summaries.mend(tx, weakened, ())
    sizes = [size for batch in _batches(_related(db, space_id)) for size in _consolidate(db, space_id, batch, writer)]
    expired = 0 if retention_days is None else _expire(db, space_id, now - int(retention_days * DAY))
    return UpkeepReport(archived=archived, consolidated=sum(sizes), summaries=len(sizes), messages_expired=expired)


def _batches(items: Iterator[T]) -> Iterator[list[T]]:
    """Each gets a transaction of its own, so that writers are never kept waiting for long."""
    while batch := list(islice(items, BATCH)):
        yield batch


def _related(db: Database, space_id: int) -> Iterator[list[str]]:
    alike: dict[tuple[object, ...], dict[str, Vector]] = defaultdict(dict)
    with db.read() as conn:
        if upkeep.count_active(conn, space_id) < FEWEST_TO_CONSOLIDATE:
            return
        for memory_id, vector, category, *company in upkeep.active_vectors(conn, space_id):
            if category not in CAN_GO_IDLE:  # a task or a question is closed by itself
                alike[category, *company].setdefault(memory_id, vector)
    while alike:
        _, members = alike.popitem()
        if len(members) >= SMALLEST:
            ids = list(members)
            yield from ([ids[row] for row in group] for group in clusters(np.stack([members.pop(key) for key in ids])))


def _parts(found: dict[str, StoredMemory], ids: Sequence[str]) -> list[StoredMemory]:
    """Those that can still be put together."""
    parts = [found[key] for key in ids if key in found and found[key].summary_id is None]
    companies = [summaries.company_of(part) for part in parts]
    fit = [part for part, company in zip(parts, companies, strict=True) if company]
    return fit if len(fit) >= SMALLEST and len(set(filter(None, companies))) == 1 else []


def _consolidate(db: Database, space_id: int, groups: list[list[str]], writer: Summariser | None) -> list[int]:
    """Returns the size of each summary made."""
    ids = [memory_id for group in groups for memory_id in group]
    written = _written(db, space_id, groups, writer) if writer else {}
    with db.write(space_id) as tx:
        found = stored_memories.load(tx.conn, space_id, ids)
        made = []
        for parts in filter(None, (_parts(found, group) for group in groups)):
            contents = summaries.contents_of(parts)
            summary = StoredMemory(
                new_id(), summary=written.get(tuple(contents)) or summaries.join(contents), parts=parts
            )
            for part in parts:
                part.summary_id = summary.id
            made.append(summary)
        memories.add_heads(tx, [head_row(summary, tx.next_no()) for summary in made])
        memories.save_heads(tx, [head_row(part, tx.next_no()) for summary in made for part in summary.parts])
    return [len(summary.parts) for summary in made]


def _written(db: Database, space_id: int, groups: list[list[str]], writer: Summariser) -> dict[tuple[str, ...], str]:
    """A model's wording for each set of statements. Where it fails, the statements are joined instead."""
    with db.read() as conn:
        found = stored_memories.load(conn, space_id, [memory_id for group in groups for memory_id in group])
    written: dict[tuple[str, ...], str] = {}
    traces: list[CallTrace] = []
    for parts in filter(None, (_parts(found, group) for group in groups)):
        contents = summaries.contents_of(parts)
        try:
            written[tuple(contents)] = writer.summarise(contents, traces)
        except (ExtractionError, ProviderPausedError) as error:
            log.warning("a summary is joined, not written: %s", error)
            if isinstance(error, ProviderPausedError):
                break
    with db.begin() as conn:
        jobs.add_traces(conn, space_id, None, traces)
    return written


def _expire(db: Database, space_id: int, before: int) -> int:
    with db.read() as conn:
        old = [message.no for message in messages.scan(conn, space_id, said_before=before)]
    expired = 0
    for batch in _batches(iter(old)):
        with db.write(space_id) as tx:
            expired += _keep_only_quotes(tx, batch)
    return expired


def _keep_only_quotes(tx: Transaction, nos: list[int]) -> int:
    """A message that has yet to be extracted is left whole."""
    old = {no: message for no, message in messages.load(tx.conn, tx.space.id, nos).items() if message.job_id is None}
    changes = MemoryChanges(tx)
    cited, quoted = changes.citing(old.keys()), defaultdict[int, list[Span]](list)
    for passage in (passage for said in cited for passage in said.passages):
        quoted[passage.message.no].append((passage.start, passage.end))
    unquoted = {no: outside((0, len(old[no].content)), spans) for no, spans in quoted.items() if no in old}
    unquoted = {
        no: [(a, b) for a, b in spans if old[no].content[a:b].strip(f"{BLANK} \n")] for no, spans in unquoted.items()
    }
    # A quote alone may not be enough to derive its memory from again.
    changes.rewrite([replace(said, locked=True) for said in cited if not said.locked])
    changes.flush()
    uncited = old.keys() - quoted.keys()
    if uncited:
        delete_messages(tx, uncited)
    if changed := len(uncited) + len(blank_messages(tx, unquoted)):
        facts.owe_scrub(tx.conn)
    return changed
