"""The parts of an open store, each put together when it is first needed."""

from collections.abc import Callable
from datetime import tzinfo
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from quoth.records.extraction import Extractor
from quoth.records.judging import Judge
from quoth.records.times import SECOND, now_micros
from quoth.settings import Settings, zone
from quoth.storage import facts, forking
from quoth.storage.database import Database
from quoth.storage.spaces import SpaceRow

if TYPE_CHECKING:
    from quoth.jobs.encoding import StoreEncoder
    from quoth.jobs.pipeline import Pipeline
    from quoth.jobs.runner import Runner
    from quoth.recall import Recaller

T = TypeVar("T")


class _Part(cached_property[T]):
    """Making a part takes locks that the whole process shares, so no fork may come in between."""

    @overload
    def __get__(self, instance: None, owner: Any = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: Any = None) -> T: ...
    def __get__(self, instance: Any, owner: Any = None) -> Any:
        with forking.postponed():
            return super().__get__(instance, owner)


class Runtime(forking.Inheritable):
    def __init__(
        self, db: Database, settings: Settings, extractor: Extractor | None = None, judge: Judge | None = None
    ) -> None:
        self.db, self.settings = db, settings
        self._given_extractor, self._given_judge = extractor, judge
        # Takes in what hooks have left on disk, so that working and forgetting reach it.
        self.take_in_spool: Callable[[], object] = lambda: None
        forking.watch(self)

    def after_fork(self) -> None:
        """These hold threads' locks and connections to other services, so the child makes its own."""
        for part in ("extractor", "encoder", "recaller", "pipeline", "runner"):
            vars(self).pop(part, None)

    def zone_of(self, space: SpaceRow) -> tzinfo:
        return zone(space.config.get("timezone", self.settings.timezone))

    def idle_since(self) -> int:
        """A session that has had no message since this time counts as abandoned."""
        return now_micros() - int(self.settings.idle_seconds * SECOND)

    def refresh_terms(self, org: str, name: str) -> None:
        """Make a space's search terms again, if another version of the tokenizer made them."""
        from quoth.reconcile.derived import bring_up_to_date

        with self.db.write((org, name)) as tx:
            bring_up_to_date(tx)

    def drop_cache(self, space_id: int) -> None:
        if "recaller" in vars(self):
            self.recaller.drop(space_id)

    def scrub_if_due(self) -> None:
        with self.db.read() as conn:
            due = facts.get(conn, facts.SCRUB_DUE)
        if due is not None:
            self.db.scrub()
            with self.db.begin() as conn:
                facts.clear(conn, facts.SCRUB_DUE, due)

    @_Part
    def extractor(self) -> Extractor:
        if self._given_extractor is not None:
            return self._given_extractor
        if self.settings.provider == "local":
            from quoth.extract.local import LocalExtractor

            return LocalExtractor()
        from quoth.extract.llm import LlmExtractor

        return LlmExtractor(self.settings)

    @_Part
    def judge(self) -> Judge:
        from quoth.models.judge import LocalJudge

        return LocalJudge() if self._given_judge is None else self._given_judge

    @_Part
    def encoder(self) -> "StoreEncoder":
        from quoth.jobs.encoding import StoreEncoder
        from quoth.models.encoder import encoder_for

        return StoreEncoder(encoder_for(self.settings), self.db)

    @_Part
    def recaller(self) -> "Recaller":
        from quoth.recall import Recaller

        return Recaller(self.encoder)

    @_Part
    def pipeline(self) -> "Pipeline":
        from quoth.jobs.pipeline import Pipeline

        return Pipeline(self.encoder, self.extractor, self.judge)

    @_Part
    def runner(self) -> "Runner":
        from quoth import sync
        from quoth.jobs.delivery import Outbox
        from quoth.jobs.encoding import prepare_encoding
        from quoth.jobs.runner import Handler, Runner

        outbox = Outbox(self.settings)
        handlers = {
            "extract": Handler(outbox.after(self.pipeline.prepare_extraction), self.encoder.load),
            "minutes": Handler(outbox.after(self.pipeline.prepare_minutes), self.encoder.load),
            "encode": Handler(partial(prepare_encoding, self.encoder), self.encoder.load),
            "sync": Handler(lambda db, space, job: sync.prepare(db, space, job, self.encoder)),
            "deliver": Handler(outbox.prepare, outbox.check),
        }
        # The built-in extractor is bound by the CPU, which the encoder's own threads already fill.
        is_local = self.pipeline.is_local
        return Runner(self.db, handlers, 1 if is_local else self.settings.concurrency, jobs_are_short=is_local)
