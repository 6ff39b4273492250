"""The token's org at a service. An `org` of None or "default" means that one."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn

from quoth.connection import Connection
from quoth.errors import AccessError
from quoth.records import Erasure, WorkReport
from quoth.remote.calls import gathered, over_http, request
from quoth.remote.space import RemoteSpace
from quoth.settings import Settings
from quoth.space import Space
from quoth.store import DEFAULT_ORG, Store
from quoth.tokens import Grant
from quoth.wire import SpaceName


class RemoteStore(Store):
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection, self._settings = connection, settings
        self._take_in_spool: Callable[[], object] = lambda: None

    @property
    def _where(self) -> Mapping[str, str]:
        return {}

    @property
    def settings(self) -> Settings:
        """This process's own. The service does not tell its settings."""
        return self._settings

    def close(self) -> None:
        self._connection.close()

    def space(self, name: str = "default", *, org: str = DEFAULT_ORG) -> Space:
        return RemoteSpace(self._connection, name, org, self._take_in_spool)

    def spaces(self, *, org: str | None = None) -> list[Space]:
        found = gathered(self, "GET", "/v1/spaces", {"org": org}, SpaceName)
        return [self.space(each.name, org=each.org) for each in found]

    job = over_http(Store.job, "GET", "/v1/jobs/{id}")
    failures = over_http(Store.failures, "GET", "/v1/failures", paged=True)
    replay = over_http(Store.replay, "POST", "/v1/replay")
    extract_session = over_http(Store.extract_session, "POST", "/v1/sessions/extract")
    maintain = over_http(Store.maintain, "POST", "/v1/maintain")
    status = over_http(Store.status, "GET", "/v1/status")
    _forget = over_http(Store.forget, "POST", "/v1/org/forget")
    create_token = over_http(Store.create_token, "POST", "/v1/tokens")
    tokens = over_http(Store.tokens, "GET", "/v1/tokens", paged=True)
    revoke_token = over_http(Store.revoke_token, "DELETE", "/v1/tokens/{id}")

    def forget(self, *, speaker: str, org: str = DEFAULT_ORG) -> Erasure:
        self._take_in_spool()
        return self._forget(speaker=speaker, org=org)

    def ping(self) -> None:
        """Also raises `AccessError` if the service does not know the token."""
        request(self, "GET", "/v1/token", {}, Grant)

    def work(self, *, watch: bool = False, **_: Any) -> WorkReport:
        """Have the service run the org's jobs that are due."""
        if watch:
            _only_on_the_database("a worker")
        self._take_in_spool()
        report: WorkReport = request(self, "POST", "/v1/work", {}, WorkReport)
        return report

    def export(self, *, org: str | None = None, space: str | None = None) -> Iterator[dict[str, Any]]:
        yield from map(json.loads, self._connection.lines("/v1/org/export", {"org": org, "space": space}))

    def restore(self, records: Iterable[Mapping[str, Any]]) -> int:
        _only_on_the_database("an import")

    def reencode(self) -> WorkReport:
        _only_on_the_database("re-encoding")

    def with_token(self, secret: str) -> NoReturn:
        _only_on_the_database("checking another's token")


def _only_on_the_database(what: str) -> NoReturn:
    raise AccessError(f"{what} reaches beyond one org, so it needs the database itself and not a service's URL")
