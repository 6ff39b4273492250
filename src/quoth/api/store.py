"""A store of spaces, with the ledger of their jobs."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

from quoth.api import arguments
from quoth.api.runtime import Runtime
from quoth.api.space import Space
from quoth.errors import InputError, NotFoundError
from quoth.intake.limits import checked_count, checked_name
from quoth.records import Erasure, Job, Receipt, StoreStatus, UpkeepReport, WorkReport
from quoth.records.times import When, micros, now_micros, parse_time
from quoth.records.tokens import READ, WRITE, NewToken, Scope, Token
from quoth.settings import Settings
from quoth.storage import facts, jobs, sessions, spaces, tokens, totals

if TYPE_CHECKING:
    from quoth.api.access.granted_store import GrantedStore

DEFAULT_ORG = "default"


class Store:
    """Get one from `quoth.open`. It may be shared by threads. Where a method takes `org`, None means every org."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connections. Queued jobs stay queued."""
        self._runtime.db.close()

    @property
    def settings(self) -> Settings:
        """What the store was opened with."""
        return self._runtime.settings

    def space(self, name: str = "default", *, org: str = DEFAULT_ORG) -> Space:
        """A space by name. It need not exist yet."""
        return Space(self._runtime, name, org)

    def spaces(self, *, org: str | None = None) -> list[Space]:
        """The spaces that have been written to."""
        with self._runtime.db.read() as conn:
            return [self.space(row.name, org=row.org) for row in spaces.listed(conn, org)]

    def work(
        self, *, watch: bool = False, stop: threading.Event | None = None, on_job: Callable[[], object] | None = None
    ) -> WorkReport:
        """Run the jobs that are due. With `watch`, go on, and run upkeep on its schedule, until `stop` is set."""
        from quoth.api import worker

        return worker.work(self._runtime, watch=watch, stop=stop or threading.Event(), on_job=on_job)

    def job(self, id: int, *, org: str | None = None) -> Job:
        """One job of the ledger."""
        from quoth.jobs.receipts import describe

        with self._runtime.db.read() as conn:
            found = [describe(conn, row) for row in jobs.get(conn, [checked_count(id, "the job's id", 2**63 - 1)])]
        if not found or org not in (None, found[0].org):
            raise NotFoundError("there is no job with that id")
        return found[0]

    def failures(self, *, org: str | None = None) -> list[Job]:
        """The dead jobs, those with the fewest attempts first."""
        from quoth.jobs.receipts import describe

        with self._runtime.db.read() as conn:
            return [describe(conn, row) for row in jobs.dead(conn, org)]

    def replay(
        self, id: int | None = None, *, org: str | None = None, space: str | None = None, wait: bool = True
    ) -> WorkReport:
        """Retry the dead jobs with fewer than five attempts, or the one with this id however many it has had."""
        from quoth.jobs import requeue
        from quoth.jobs.runner import MAX_ATTEMPTS, Progress

        if id is not None and self.job(id, org=org).status != "dead":
            raise InputError("that job is not dead")
        with self._runtime.db.read() as conn:
            dead = [
                job
                for job in jobs.dead(conn, org, space)
                if (job.attempts < MAX_ATTEMPTS if id is None else job.id == id)
            ]
        progress = Progress()
        for lane in requeue.revive(self._runtime.db, dead):
            if wait:
                self._runtime.runner.run_lane(lane, progress, wait=True)
        return progress.report()

    def extract_session(
        self, org_id: str, agent_id: str, session_id: str, turns: Sequence[Mapping[str, Any]] | None = None
    ) -> Receipt:
        """Extract a completed session of the space `agent_id`. Turns given here are stored, and complete it."""
        space, name = self.space(agent_id, org=org_id), checked_name(session_id, "session_id")
        if turns is not None:
            taken = space.add(arguments.indexed_turns(turns), session=name, wait=False)
            return replace(space.end(name), stored=taken.stored, known=taken.known)
        with self._runtime.db.read() as conn:
            session = sessions.find(conn, spaces.find_or_blank(conn, space.org, space.name).id, name)
        if session and not session.ended and session.received_at > self._runtime.idle_since():
            return Receipt(status="skipped", reason="session_not_ready")
        return space.end(name)

    def maintain(self, now: When | None = None, *, org: str | None = None, space: str | None = None) -> UpkeepReport:
        """Upkeep: decay, archive what has faded, consolidate, and apply the retention period."""
        from quoth.api import worker

        return worker.maintain(
            self._runtime, now_micros() if now is None else micros(parse_time(now, "now")), org, space
        )

    def status(self, *, org: str | None = None, space: str | None = None) -> StoreStatus:
        """Counts of spaces, messages, memories and jobs."""
        with self._runtime.db.read() as conn:
            return totals.status(conn, org, space)

    def forget(self, *, speaker: str, org: str = DEFAULT_ORG) -> Erasure:
        """Erase a speaker from every space of an org."""
        from quoth.api.writer import Writer

        speaker = checked_name(speaker, "speaker")
        self._runtime.take_in_spool()  # it may hold a space that is not listed yet
        writers = [Writer(self._runtime, org, space.name) for space in self.spaces(org=checked_name(org, "org"))]
        erased = [erasure for writer in writers if (erasure := writer.forget("speaker", speaker, None, scrub=False))]
        self._runtime.scrub_if_due()
        if not erased:
            raise NotFoundError("this org has no such speaker")
        return Erasure(
            memories=sum(each.memories for each in erased),
            messages=sum(each.messages for each in erased),
            doubtful=[cited for each in erased for cited in each.doubtful],
        )

    def export(self, *, org: str | None = None, space: str | None = None) -> Iterator[dict[str, Any]]:
        """One snapshot of the whole store, an org or a space, as a stream of JSON records for `restore`."""
        from quoth.api import transfer

        with self._runtime.db.read() as conn:
            chosen = [row for row in spaces.listed(conn, org) if space in (None, row.name)]
            yield from transfer.export(conn, chosen, whole_store=org is None and space is None)

    def restore(self, records: Iterable[Mapping[str, Any]]) -> int:
        """Import an export, whole or not at all. Returns the number of spaces that were new to this store."""
        from quoth.api import transfer

        return transfer.restore(self._runtime.db, records)

    def reencode(self) -> WorkReport:
        """Make every vector again with the configured encoder, which then is the store's."""
        from quoth.jobs import requeue

        self._runtime.encoder.check_reachable()
        with self._runtime.db.read() as conn:
            rows = spaces.listed(conn)
        for row in rows:
            requeue.queue_encoding(self._runtime.db, row)
        self._runtime.encoder.adopt()
        return self.work()

    def create_token(
        self,
        *,
        org: str = DEFAULT_ORG,
        scopes: Iterable[Scope] = (READ, WRITE),
        spaces: Iterable[str] | None = None,
        listener: str | None = None,
        name: str | None = None,
    ) -> NewToken:
        """A token for the service. Only its digest is stored, so its `secret` cannot be shown again."""
        from quoth.api.access import keys

        return keys.create(self._runtime.db, org, scopes, spaces, listener, name)

    def tokens(self, *, org: str | None = None) -> list[Token]:
        """The service's tokens, oldest first, revoked ones included."""
        with self._runtime.db.read() as conn:
            return tokens.listed(conn, org)

    def revoke_token(self, id: str, *, org: str | None = None) -> Token:
        """Refuse this token from now on."""
        from quoth.api.access import keys

        return keys.revoke(self._runtime.db, id, org)

    def with_token(self, secret: str) -> "GrantedStore":
        """This store as the token's holder may use it."""
        from quoth.api.access import keys
        from quoth.api.access.granted_store import GrantedStore

        return GrantedStore(self._runtime, keys.check(self._runtime.db, secret))

    def ping(self) -> None:
        """Raise `StoreError` unless the database answers."""
        with self._runtime.db.read() as conn:
            facts.get(conn, facts.ENCODER)
