"""The way of a message: load, extract, verify, judge, commit. Only the last runs in a transaction."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from quoth.extract.local import LocalExtractor
from quoth.extract.local.privacy import private_words
from quoth.jobs.encoding import StoreEncoder, save_unchanged
from quoth.jobs.material import CONTEXT_TURNS, Material, known_memories, whole_session, window_of, with_earlier
from quoth.reconcile.merging import Reading, merge
from quoth.reconcile.private import confiding
from quoth.reconcile.verdicts import Verdicts
from quoth.records.extraction import Extraction, Extractor, MinuteTaker, Verified, Window
from quoth.records.judging import Judge
from quoth.records.stored import StoredMessage
from quoth.storage import jobs, messages, sessions
from quoth.storage.database import Database, Transaction
from quoth.storage.jobs import JobResult, JobRow
from quoth.storage.spaces import SpaceRow
from quoth.verify import verify

# A team chat is minuted as it goes: this many earlier turns are read again, and the oldest of them only set the scene.
TEAM_TURNS, TEAM_SCENE = 45, 15

Commit = Callable[[Transaction], JobResult]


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
        self.is_local = isinstance(extractor, LocalExtractor)
        self._built_in = extractor if isinstance(extractor, LocalExtractor) else LocalExtractor()

    def prepare_extraction(self, db: Database, space: SpaceRow, job: JobRow) -> Commit:
        with db.read() as conn:
            own = [
                message for message in messages.load(conn, space.id, job.targets).values() if message.job_id == job.id
            ]
            session = sessions.get(conn, space.id, job.lane)
            # The built-in extractor costs nothing to call, so it also minutes a team chat as it goes.
            is_minuted = self.is_local and session is not None and session.surface == "team"
            earlier = TEAM_TURNS if is_minuted else CONTEXT_TURNS
            material = with_earlier(conn, space, session, own, earlier) if session else None
        if material is None:
            return partial(_skip, own, "nothing_to_extract" if own else "no_unprocessed_turns")
        passes = [self._read(db, job, material, "turn", material.first, partial(self._extract, db, material))]
        if is_minuted:
            minutes = self._read(db, job, material, "minutes", 0, self._minutes)
            passes.append(replace(minutes, settled_from=TEAM_SCENE if material.first == TEAM_TURNS else 0))
        return partial(_commit, Verdicts(self.judge), material, passes, own)

    def prepare_minutes(self, db: Database, space: SpaceRow, job: JobRow) -> Commit:
        with db.read() as conn:
            material = whole_session(conn, space, job.lane)
        if material is None:
            return partial(_skip, [], "nothing_to_extract")
        minutes = self._read(db, job, material, "minutes", 0, self._minutes)
        return partial(_commit, Verdicts(self.judge), material, [minutes], [])

    def _read(
        self,
        db: Database,
        job: JobRow,
        material: Material,
        origin: str,
        start: int,
        read: Callable[[Window], Extraction],
    ) -> Pass:
        """Encode, extract and verify the turns from `start` on."""
        material.encode(self.encoder, start)
        window = replace(window_of(material, start), known=partial(known_memories, db, material, start))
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
    """If `merge` meets a pair with no verdict, this is rolled back, the judge is asked, and it runs again."""
    counts = Counter[str]()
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
        counts.update(asdict(merge(tx, reading, verdicts)), dropped=each.verified.dropped)
    _finish(tx, own)
    return JobResult("ok", counts=dict(counts))
