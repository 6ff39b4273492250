"""What a space's writes do, once `Space` has checked their arguments: the transactions, and the jobs that follow."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Any

from quoth.api import arguments
from quoth.api.runtime import Runtime
from quoth.api.views.reader import Reader
from quoth.errors import AccessError, InputError, StoreError
from quoth.intake import log, routing
from quoth.intake.limits import checked_name
from quoth.intake.shapes import Draft, read_drafts
from quoth.jobs import receipts
from quoth.privacy.contacts import redact_contacts
from quoth.privacy.credentials import redact_secrets
from quoth.reconcile import adjusting
from quoth.reconcile.forget import targets
from quoth.records import Erasure, Memory, Receipt, Status, Surface, SyncReport
from quoth.records.gate import VISIBILITIES
from quoth.records.times import SECOND, now_micros, offset_of
from quoth.storage import facts, index_copies, jobs, sessions, spaces
from quoth.storage.database import Transaction
from quoth.storage.spaces import SpaceRow

ALWAYS = -(2**62)  # before any message
MAX_EVIDENCE = 50
MAX_MEMORY = 10_000
Listeners = Collection[str] | None
Target = str | tuple[str, ...]  # what is to be forgotten: a name, or the ids of several memories


class _Rehearsed(Exception):
    """Rolls a dry run back."""

    def __init__(self, erasure: Erasure | None) -> None:
        self.erasure = erasure


@dataclass(frozen=True)
class Writer:
    runtime: Runtime
    org: str
    name: str

    def _row(self) -> SpaceRow:
        with self.runtime.db.read() as conn:
            return spaces.find_or_blank(conn, self.org, self.name)

    @contextmanager
    def _writing(self, audience: Listeners = None) -> Iterator[tuple[Transaction, Reader]]:
        with self.runtime.db.write((self.org, self.name)) as tx:
            yield tx, Reader(tx.conn, tx.space, spaces.gate_for(tx.conn, tx.space, audience))

    def _redact(self, text: str) -> str:
        text = redact_secrets(text)
        return redact_contacts(text) if self.runtime.settings.redact_contacts else text

    def add(
        self, given: object, session: str | None, surface: Surface, participants: list[str] | None, wait: bool
    ) -> Receipt:
        settings = self.runtime.settings
        if not (drafts := read_drafts(given, self._redact)):
            return Receipt(status="skipped", reason="empty")
        due_at = now_micros() + int(settings.idle_seconds * SECOND) if settings.mode == "batch" else 0

        def append(tx: Transaction) -> tuple[int, list[log.Appended]]:
            zone = self.runtime.zone_of(tx.space)
            zoned = [draft.in_zone(zone) for draft in drafts]
            delivery = log.Delivery(surface, participants, due_at, offset_of(datetime.now(zone)), len(zoned) > 1)
            routed = routing.route(tx, zoned) if session is None else {session: zoned}
            return tx.space.id, [log.append(tx, name, theirs, delivery) for name, theirs in routed.items()]

        space_id, appended = self.runtime.db.write_with_others((self.org, self.name), append)
        job_ids, run = [job_id for each in appended for job_id in each.job_ids], wait and not due_at
        lanes = [each.lane for each in appended if each.lane]
        failure = receipts.run_through(self.runtime.runner, space_id, lanes) if run else None
        if not job_ids:  # a redelivery is told if the first delivery's work is not done
            job_ids, run = receipts.unfinished(self.runtime.db, space_id, lanes), True
        receipt = receipts.receipt(self.runtime.db, job_ids, "already_known", look=run, failure=failure)
        return replace(
            receipt, stored=sum(each.stored for each in appended), known=sum(each.known for each in appended)
        )

    def end(self, name: str, wait: bool) -> Receipt:
        if not (space := self._row()).id:
            return Receipt(status="skipped", reason="session_not_found")
        with self.runtime.db.write(space.id) as tx:
            if (session := sessions.find(tx.conn, space.id, name)) is None:
                return Receipt(status="skipped", reason="session_not_found")
            log.end(tx, session)
            job_ids = [job.id for job in jobs.unfinished_in(tx.conn, space.id, session.no)]
        failure = receipts.run_through(self.runtime.runner, space.id, [session.no]) if wait and job_ids else None
        return receipts.receipt(self.runtime.db, job_ids, "no_unprocessed_turns", look=True, failure=failure)

    def _note(self, message: Mapping[str, Any], zone: tzinfo, what: str = "content") -> Draft:
        content = message.get("content")
        if not isinstance(content, str) or len(content) > MAX_MEMORY:
            raise InputError(f"{what} must be text of at most {MAX_MEMORY:,} characters")
        if not (drafts := read_drafts(message, self._redact)):
            raise InputError(f"{what} is empty")
        return replace(drafts[0].in_zone(zone), kind="note", content=drafts[0].content.strip())

    def remember(
        self,
        message: Mapping[str, Any],
        fields: Mapping[str, Any],
        *,
        session: str | None,
        visibility: int | None,
        pinned: bool,
        participants: list[str] | None,
        evidence: Sequence[Mapping[str, Any]],
    ) -> str:
        from quoth.jobs import notes

        space, session = self._row(), session or notes.NOTES_SESSION
        zone = self.runtime.zone_of(space)
        if (
            not isinstance(evidence, list | tuple)
            or len(evidence) > MAX_EVIDENCE
            or not all(isinstance(e, Mapping) for e in evidence)
        ):
            raise InputError(f"evidence must be a list of at most {MAX_EVIDENCE} objects, each with a quote")
        cited = []
        for given in evidence:
            quoted = {
                **given,
                "content": given.get("quote"),
                "id": given.get("message_id"),
                "name": given.get("speaker"),
            }
            draft = replace(self._note(quoted, zone, "the quote of evidence"), visibility=visibility)
            cited.append((checked_name(given.get("session") or session, "the session of evidence"), draft))
        note = notes.Note(
            draft=replace(self._note(message, zone), visibility=visibility),
            session=session,
            delivery=log.Delivery(participants=participants, offset=offset_of(datetime.now(zone))),
            fields=arguments.memory_fields(fields, space.config.get("categories", ()), zone),
            cited=cited,
            pinned=pinned,
        )
        return notes.remember(self.runtime.db, self.runtime.encoder, self.runtime.judge, (self.org, self.name), note)

    def correct(self, memory_id: str, message: Mapping[str, Any], audience: Listeners) -> str:
        from quoth.jobs import notes

        with self.runtime.db.read() as conn:
            space = spaces.find_or_blank(conn, self.org, self.name)
            reader = Reader(conn, space, spaces.gate_for(conn, space, audience))
            stored, _ = reader.require(memory_id)
        draft = self._note(message, self.runtime.zone_of(space))
        return notes.correct(
            self.runtime.db, self.runtime.encoder, self.runtime.judge, space.id, stored.id, draft, reader.gate
        )

    def update(
        self, memory_id: str, visibility: int | None, pinned: bool | None, status: Status | None, audience: Listeners
    ) -> Memory:
        with self._writing(audience) as (tx, reader):
            stored, before = reader.require(memory_id)
            adjusting.adjust(tx, stored, reader.gate, visibility=visibility, pinned=pinned, status=status)
            # A summary may be dissolved by this, and a listener may have put the memory out of their own hearing.
            return reader.find(stored.id) or replace(
                before,
                status=status or before.status,
                visibility=before.visibility if visibility is None else VISIBILITIES[visibility],
            )

    def forget(
        self, what: str, target: Target, audience: Listeners, *, scrub: bool = True, dry_run: bool = False
    ) -> Erasure | None:
        """None if the space has no such thing."""
        if audience is not None and what not in ("id", "ids"):
            raise AccessError("a listener can forget only single memories")
        self.runtime.take_in_spool()
        if dry_run:
            return self._rehearse(what, target, audience)
        with self._writing(audience) as (tx, reader):
            asked = tx.space.digest("forget", what, target, audience and sorted(audience))
            if erasure := self._erase(tx, reader, what, target):
                sessions.mark_seen(tx, [(b"", asked, asked)])
                index_copies.drop(
                    tx.conn, tx.space.id
                )  # the revision has risen, so one that is being made is not saved
                facts.owe_scrub(tx.conn)
            elif facts.get(tx.conn, facts.SCRUB_DUE) and sessions.first_seen(tx, [asked]):
                erasure = Erasure()  # a retry: the rows went the first time, and the file has yet to be rebuilt
            else:
                return None
        self.runtime.drop_cache(tx.space.id)
        if scrub:
            self._scrub()
        return replace(erasure, quotes=[], contents=[])  # the answer would be one more copy of them

    def _rehearse(self, what: str, target: Target, audience: Listeners) -> Erasure | None:
        """The real thing, rolled back, so that the two cannot differ."""
        try:
            with self._writing(audience) as (tx, reader):
                raise _Rehearsed(self._erase(tx, reader, what, target))
        except _Rehearsed as rehearsed:
            return rehearsed.erasure

    def _scrub(self) -> None:
        try:
            self.runtime.scrub_if_due()
        except StoreError as error:
            advice = (
                "no read shows the text now, but its bytes remain until you forget it again or run `quoth maintain`"
            )
            raise type(error)(f"{advice}: {error}") from None

    def _erase(self, tx: Transaction, reader: Reader, what: str, target: Target) -> Erasure | None:
        if what == "id" or not isinstance(target, str):
            ids = [target] if isinstance(target, str) else target
            if not all(map(reader.find, ids)):
                return None
            return targets.forget_memories(tx, [reader.require(memory_id)[0] for memory_id in ids], reader.gate)
        if what == "session":
            session = sessions.find(tx.conn, tx.space.id, target)
            return targets.forget_session(tx, session.no) if session else None
        if what == "speaker":
            return targets.forget_speaker(tx, target, routing.own_session(target))
        if what == "skill":
            from quoth import sync

            return Erasure() if sync.forget(tx, target) else None
        return targets.forget_everything(tx)

    def sync(self, skill: str, payload: Any, wait: bool) -> SyncReport:
        from quoth import sync

        if not self.runtime.settings.working_memory_enabled:
            return SyncReport(skill=sync.skill_id(skill), status="skipped", reason="working_memory_disabled")
        job_id, partial = sync.accept(self.runtime.db, (self.org, self.name), skill, payload)
        if wait:
            receipts.run_through(self.runtime.runner, self._row().id, [0])
        with self.runtime.db.read() as conn:
            return sync.report(partial, jobs.get(conn, [job_id])[0])

    def reextract(self, dry_run: bool, wait: bool) -> Receipt:
        from quoth.jobs import requeue

        db, space = self.runtime.db, self._row()
        calls = requeue.count_calls(db, self.runtime.pipeline, space)
        if dry_run:
            return Receipt(status="skipped", reason="dry_run", calls=calls)
        lanes = requeue.queue_extraction(db, space) if space.id else {}
        failure = receipts.run_through(self.runtime.runner, space.id, lanes) if wait else None
        job_ids = [job_id for ids in lanes.values() for job_id in ids]
        return replace(receipts.receipt(db, job_ids, "no_unprocessed_turns", look=wait, failure=failure), calls=calls)

    def set_trust(self, speaker_id: str, trusted: bool) -> None:
        with self._writing() as (tx, _):
            others = set(tx.space.trusted) - {speaker_id}
            tx.space.trusted = sorted(others | {speaker_id} if trusted else others)
            tx.next_no()
            spaces.save(tx.conn, tx.space, "trusted")

    def configure(self, changes: Mapping[str, Any], defaults: Mapping[str, int]) -> None:
        with self._writing() as (tx, _):
            tx.space.config |= {
                name: redact_secrets(value) if name == "instructions" else value for name, value in changes.items()
            }
            tx.space.defaults |= {speaker_id: [[ALWAYS, rank]] for speaker_id, rank in defaults.items()}
            spaces.save(tx.conn, tx.space, "config", "defaults")

    def rename_entity(self, entity: str, name: str) -> None:
        from quoth.reconcile import renaming

        with self._writing() as (tx, _):
            renaming.rename(tx, renaming.find_entity(tx, entity), self._redact(name))

    def merge_entities(self, entity: str, into: str) -> None:
        from quoth.reconcile import renaming
        from quoth.reconcile.verdicts import Verdicts, write_judged

        verdicts = Verdicts(self.runtime.judge)

        def merge(tx: Transaction) -> None:
            renaming.merge_entities(tx, renaming.find_entity(tx, entity), renaming.find_entity(tx, into), verdicts)

        write_judged(self.runtime.db, (self.org, self.name), merge)
