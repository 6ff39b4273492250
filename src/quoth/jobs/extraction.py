"""The jobs that turn messages into memories: encode, extract, verify, and then reconcile in one transaction."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from sqlalchemy import Connection

from quoth.encoder.vectors import unit
from quoth.extract.local import LocalExtractor
from quoth.extract.local.privacy import private_words
from quoth.jobs.encoding import Packed, StoreEncoder, encode_messages, save_unchanged, turn_of
from quoth.reconcile import confiding
from quoth.reconcile.merging import Reading, merge
from quoth.reconcile.verdicts import Verdicts
from quoth.records import TEAM
from quoth.records.extraction import Extraction, Extractor, KnownMemory, MinuteTaker, Turn, Verified, Window
from quoth.records.judging import Judge
from quoth.records.stored import StoredMessage
from quoth.storage import dossiers, entities, jobs, memories, messages, sessions, spaces
from quoth.storage.database import Database, Transaction
from quoth.storage.jobs import JobResult, JobRow
from quoth.storage.sessions import SessionRow
from quoth.storage.spaces import SpaceRow
from quoth.timeline import project
from quoth.verify import verify

CONTEXT_TURNS = 8
# A team chat is minuted as it goes: this many earlier turns are read again, and the oldest of them only set the scene.
TEAM_TURNS, TEAM_SCENE = 45, 15
KNOWN_MEMORIES = 12

Commit = Callable[[Transaction], JobResult]


@dataclass
class Material:
    """What one job reads: `spoken` in order, of which those from `first` on are the job's own."""

    space: SpaceRow
    session: SessionRow
    spoken: list[StoredMessage]
    first: int
    packed: dict[int, Packed]
    encoded_now: dict[int, Packed] = field(default_factory=dict)

    @cached_property
    def turns(self) -> list[Turn]:
        return [turn_of(message, self.packed.get(message.no)) for message in self.spoken]


@dataclass(frozen=True)
class Pass:
    """One extractor's verified output. Indexes are into `Material.spoken`."""

    origin: str
    start: int
    settled_from: int
    verified: Verified


class Pipeline:
    def __init__(self, encoder: StoreEncoder, extractor: Extractor, judge: Judge) -> None:
        self.encoder, self.extractor, self.judge = encoder, extractor, judge
        # The built-in extractor costs nothing to call, so it also minutes a team chat as it goes.
        self.is_local = isinstance(extractor, LocalExtractor)
        self._built_in = extractor if isinstance(extractor, LocalExtractor) else LocalExtractor()

    def prepare_extraction(self, db: Database, space: SpaceRow, job: JobRow) -> Commit:
        with db.read() as conn:
            own = [m for m in messages.load(conn, space.id, job.targets).values() if m.job_id == job.id]
            material = self.material(conn, space, job.lane, own)
        if material is None:
            return partial(_skip, own, "nothing_to_extract" if own else "no_unprocessed_turns")
        self._encode(material, material.first)
        passes = [self._read(db, job, material, "turn", material.first, partial(self._extract, db, material))]
        if material.session.surface == "team" and self.is_local:
            self._encode(material, 0)
            minutes = self._read(db, job, material, "minutes", 0, self._minutes)
            passes.append(replace(minutes, settled_from=TEAM_SCENE if material.first == TEAM_TURNS else 0))
        return partial(_commit, Verdicts(self.judge), material, passes, own)

    def prepare_minutes(self, db: Database, space: SpaceRow, job: JobRow) -> Commit:
        with db.read() as conn:
            material = whole_session(conn, space, job.lane)
        if material is None:
            return partial(_skip, [], "nothing_to_extract")
        self._encode(material, 0)
        return partial(
            _commit, Verdicts(self.judge), material, [self._read(db, job, material, "minutes", 0, self._minutes)], []
        )

    def material(self, conn: Connection, space: SpaceRow, lane: int, own: Sequence[StoredMessage]) -> Material | None:
        session = sessions.get(conn, space.id, lane)
        speech = sorted((m for m in own if m.kind == "speech"), key=lambda message: (message.said_at, message.no))
        if session is None or not speech:
            return None
        reach = TEAM_TURNS if session.surface == "team" and self.is_local else CONTEXT_TURNS
        earlier = messages.before(conn, space.id, speech[0], reach)
        spoken = [*earlier, *speech]
        return Material(
            space, session, spoken, len(earlier), messages.encodings(conn, space.id, [m.no for m in spoken])
        )

    def _encode(self, material: Material, start: int) -> None:
        new = encode_messages(self.encoder, [m for m in material.spoken[start:] if m.no not in material.packed])
        if new:
            material.packed |= new
            material.encoded_now |= new
            vars(material).pop("turns", None)

    def _read(
        self,
        db: Database,
        job: JobRow,
        material: Material,
        origin: str,
        start: int,
        read: Callable[[Window], Extraction],
    ) -> Pass:
        window = replace(window_of(material, start), known=partial(_known, db, material, start))
        try:
            verified = verify(read(window), window)
        except BaseException:
            # The messages can be found by meaning even while their job waits or is dead.
            with db.write(job.space_id) as tx:
                save_unchanged(tx, material.spoken, material.encoded_now)
            raise
        finally:
            if window.traces:
                with db.begin() as conn:
                    jobs.add_traces(conn, job.space_id, job.id, window.traces)
        return Pass(origin, start, start, self._with_vectors(verified))

    def _extract(self, db: Database, material: Material, window: Window) -> Extraction:
        """The note taker reads for privacy whichever extractor is set. If that is the built-in, one reading does."""
        is_built_in = type(self.extractor) is LocalExtractor
        read = self._built_in.read(window, only_people=not is_built_in)
        if found := private_words(window, read):
            # This is committed by itself, so that it holds even if the extractor then fails or has to wait.
            with db.write(material.space.id) as tx:
                confiding.seal_found(tx, material.spoken[material.first :], found)
        return self._built_in.extract_from(read, window) if is_built_in else self.extractor.extract(window)

    def _minutes(self, window: Window) -> Extraction:
        taker = self.extractor if isinstance(self.extractor, MinuteTaker) else self._built_in
        return taker.minutes(window)

    def _with_vectors(self, verified: Verified) -> Verified:
        found = verified.findings
        vectors = self.encoder.encode([finding.claim.content for finding in found]) if found else ()
        findings = [replace(f, claim=replace(f.claim, vector=vector)) for f, vector in zip(found, vectors, strict=True)]
        return replace(verified, findings=findings)


def whole_session(conn: Connection, space: SpaceRow, lane: int) -> Material | None:
    session = sessions.get(conn, space.id, lane)
    spoken = [message for message in messages.in_session(conn, space.id, lane) if message.kind == "speech"]
    if session is None or not spoken:
        return None
    return Material(space, session, spoken, 0, messages.encodings(conn, space.id, [message.no for message in spoken]))


def window_of(material: Material, start: int) -> Window:
    return Window(
        turns=material.turns[start:],
        context=material.turns[max(0, start - CONTEXT_TURNS) : start],
        surface=material.session.surface,
        instructions=material.space.config.get("instructions", ""),
        categories=material.space.config.get("categories", ()),
    )


def _known(db: Database, material: Material, start: int) -> list[KnownMemory]:
    """The speakers' active memories that lie closest to these turns.

    Only what all the participants may hear is shown, so that a model cannot work a secret into a new memory.
    """
    space, own = material.space, material.spoken[start:]
    rows = [sentence.vector for turn in material.turns[start:] for sentence in turn.sentences if sentence.own]
    if not rows:
        return []
    with db.read() as conn:
        lookups = {entities.ID_PREFIX + message.speaker_id for message in own} | {entities.name_lookup(TEAM)}
        subjects = [no for _, no in entities.called(conn, space.id, lookups)]
        ids = memories.nearest(conn, space.id, subjects, unit(np.sum(rows, axis=0)), 4 * KNOWN_MEMORIES)
        found = dossiers.load(conn, space.id, ids)
        people = {message.speaker_id for message in material.spoken if message.role == "user"}
        gate = spaces.gate_for(conn, space, people or material.session.speakers)
    shown = (project(found[memory_id], gate, space.name) for memory_id in ids)
    current = [memory for memory in shown if memory and memory.status in ("active", "consolidated")]
    return [KnownMemory(id=m.id, subject=m.subject, key=m.key, content=m.content) for m in current[:KNOWN_MEMORIES]]


def _finish(tx: Transaction, own: Sequence[StoredMessage]) -> None:
    """A message that was edited meanwhile belongs to a later job, and stays pending."""
    now = messages.load(tx.conn, tx.space.id, [message.no for message in own])
    messages.touch(tx, [old.no for old in own if old.no in now and now[old.no].job_id == old.job_id], job_id=None)


def _skip(own: Sequence[StoredMessage], reason: str, tx: Transaction) -> JobResult:
    _finish(tx, own)
    return JobResult("skipped", reason)


def _commit(
    verdicts: Verdicts, material: Material, passes: Sequence[Pass], own: Sequence[StoredMessage], tx: Transaction
) -> JobResult:
    counts = dict.fromkeys(("added", "reinforced", "superseded", "dropped"), 0)
    unsaved = material.encoded_now
    for each in passes:
        unchanged, unsaved = save_unchanged(tx, material.spoken, unsaved), {}
        current = [unchanged.get(message.no) for message in material.spoken]
        reading = Reading(
            origin=each.origin,
            turns=current[each.start :],
            context=current[max(0, each.start - CONTEXT_TURNS) : each.start],
            settled={message.no for message in current[each.settled_from :] if message},
            speaker_ids=material.session.speakers,
            verified=each.verified,
        )
        for name, count in (asdict(merge(tx, reading, verdicts)) | {"dropped": each.verified.dropped}).items():
            counts[name] += count
    _finish(tx, own)
    return JobResult("ok", counts=counts)
