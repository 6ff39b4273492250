"""A store that holds every call to what a grant allows. The org is the grant's, whatever a caller passes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from quoth.api.access.granted_space import GrantedSpace
from quoth.api.access.guard import guarded
from quoth.api.operations import OF_STORE
from quoth.api.runtime import Runtime
from quoth.api.space import Space
from quoth.api.store import DEFAULT_ORG, Store
from quoth.errors import AccessError, NotFoundError
from quoth.jobs.runner import Progress
from quoth.records import Erasure, Job, Receipt, StoreStatus, UpkeepReport, WorkReport
from quoth.records.times import When
from quoth.records.tokens import READ, Grant, NewToken, Token
from quoth.storage import jobs, sessions, spaces


@guarded(OF_STORE)
class GrantedStore(Store):
    """Get one from `Store.with_token`. To name another org is to name something that does not exist."""

    def __init__(self, runtime: Runtime, grant: Grant) -> None:
        super().__init__(runtime)
        self.grant, self._whole = grant, Store(runtime)

    def _org(self, named: str | None) -> str:
        if named not in (None, DEFAULT_ORG, self.grant.org):
            raise NotFoundError("org: this token has no such org")
        return self.grant.org

    def _reach(self, org: str | None, space: str | None) -> dict[str, Any]:
        """The keywords for a call on one of the grant's spaces, or with no `space`, on the whole org."""
        if space is None:
            self.grant.require_whole_org()
        return {"org": self._org(org), "space": None if space is None else self.space(space).name}

    def close(self) -> None:
        """The connections belong to the store that this one came from."""

    def space(self, name: str = "default", *, org: str = DEFAULT_ORG) -> Space:
        self._org(org)
        return GrantedSpace(self._runtime, name, self.grant)

    def spaces(self, *, org: str | None = None) -> list[Space]:
        """A listener is shown only those in which they can hear something."""
        own = [self.space(each.name) for each in self._whole.spaces(org=self._org(org)) if self.grant.covers(each.name)]
        return [space for space in own if self.grant.listener is None or space.messages(limit=1)]

    def job(self, id: int, *, org: str | None = None) -> Job:
        job = self._whole.job(id, org=self._org(org))
        if not self.grant.covers(job.space) or (self.grant.listener is not None and not self._listener_spoke_in(job)):
            raise NotFoundError("there is no job with that id")
        if not self.grant.allows(READ):
            return replace(job, session=None, message_ids=[])  # job ids can be guessed, and these names may tell much
        return job if self.grant.listener is None else replace(job, message_ids=[])

    def _listener_spoke_in(self, job: Job) -> bool:
        with self._runtime.db.read() as conn:
            session = sessions.find(conn, spaces.find_or_blank(conn, job.org, job.space).id, job.session or "")
        return session is not None and self.grant.listener in session.speakers

    def failures(self, *, org: str | None = None) -> list[Job]:
        return [job for job in self._whole.failures(org=self._org(org)) if self.grant.covers(job.space)]

    def replay(
        self, id: int | None = None, *, org: str | None = None, space: str | None = None, wait: bool = True
    ) -> WorkReport:
        if id is not None:
            space = self.job(id).space
        return self._whole.replay(id, wait=wait, **self._reach(org, space))

    def work(self, *, watch: bool = False, **_: Any) -> WorkReport:
        """Run the jobs of this grant's spaces that are due now."""
        if watch:
            raise AccessError("a token cannot be a worker; run `quoth work` on the database itself")
        with self._runtime.db.read() as conn:
            own = {row.id for row in spaces.listed(conn, self.grant.org) if self.grant.covers(row.name)}
            lanes = [lane for state in jobs.OPEN_STATES for lane in jobs.lanes_with_work(conn, state) if lane[0] in own]
        progress = Progress()
        for lane in lanes:
            self._runtime.runner.run_lane(lane, progress, wait=True)
        return progress.report()

    def extract_session(
        self, org_id: str, agent_id: str, session_id: str, turns: Sequence[Mapping[str, Any]] | None = None
    ) -> Receipt:
        space = self.space(agent_id, org=org_id)
        return self._whole.extract_session(space.org, space.name, session_id, turns)

    def maintain(self, now: When | None = None, *, org: str | None = None, space: str | None = None) -> UpkeepReport:
        return self._whole.maintain(now, **self._reach(org, space))

    def status(self, *, org: str | None = None, space: str | None = None) -> StoreStatus:
        return self._whole.status(**self._reach(org, space))

    def forget(self, *, speaker: str, org: str = DEFAULT_ORG) -> Erasure:
        return self._whole.forget(speaker=speaker, org=self._org(org))

    def export(self, *, org: str | None = None, space: str | None = None) -> Iterator[dict[str, Any]]:
        return self._whole.export(**self._reach(org, space))

    def create_token(self, *, org: str = DEFAULT_ORG, **options: Any) -> NewToken:
        return self._whole.create_token(org=self._org(org), **options)

    def tokens(self, *, org: str | None = None) -> list[Token]:
        return self._whole.tokens(org=self._org(org))

    def revoke_token(self, id: str, *, org: str | None = None) -> Token:
        return self._whole.revoke_token(id, org=self._org(org))
