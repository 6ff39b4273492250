"""The token's org at a service. An `org` of None or "default" means that one."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from quoth.api.operations import OF_STORE
from quoth.api.space import Space
from quoth.api.store import DEFAULT_ORG, Store
from quoth.client.calls import gathered, over_http, request, send
from quoth.client.remote_space import RemoteSpace
from quoth.errors import AccessError
from quoth.records import Erasure, WorkReport
from quoth.records.tokens import Grant
from quoth.records.wire import SpaceName
from quoth.settings import Settings
from quoth.storage.service import Connection


@over_http(OF_STORE)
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
        found = gathered(self, OF_STORE["spaces"], {"org": org}, SpaceName)
        return [self.space(each.name, org=each.org) for each in found]

    def forget(self, *, speaker: str, org: str = DEFAULT_ORG) -> Erasure:
        self._take_in_spool()
        erasure: Erasure = send(self, OF_STORE["forget"], speaker=speaker, org=org)
        return erasure

    def ping(self) -> None:
        """Also raises `AccessError` if the service does not know the token."""
        request(self, OF_STORE["ping"], {}, Grant)

    def work(self, *, watch: bool = False, **_: Any) -> WorkReport:
        """Have the service run the org's jobs that are due."""
        if watch:
            raise AccessError("a worker needs the database itself, and not a service's URL")
        self._take_in_spool()
        report: WorkReport = request(self, OF_STORE["work"], {}, WorkReport)
        return report

    def export(self, *, org: str | None = None, space: str | None = None) -> Iterator[dict[str, Any]]:
        yield from map(json.loads, self._connection.lines("/v1/org/export", {"org": org, "space": space}))
