"""`Store` and `Space` for asyncio. Each call runs the blocking method of the same name in a thread.

Cancelling a call stops the wait and not the work: a write that has begun still commits.
"""

import asyncio
import os
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from itertools import islice
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

import quoth
from quoth.api.space import Space
from quoth.api.store import DEFAULT_ORG, Store
from quoth.records import WorkReport
from quoth.settings import Settings

__all__ = ["AsyncSpace", "AsyncStore", "open"]

P = ParamSpec("P")
R = TypeVar("R")
_EXPORT_BATCH = 500


def _threaded(method: Callable[Concatenate[Any, P], R]) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]:
    @wraps(method)
    async def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> R:
        # By name, so that a remote or a token's store runs its own version.
        own: Callable[P, R] = getattr(self.blocking, method.__name__)
        return await asyncio.to_thread(own, *args, **kwargs)

    return call


class AsyncSpace:
    """`blocking` is the `Space` beneath."""

    def __init__(self, blocking: Space) -> None:
        self.blocking, self.name, self.org = blocking, blocking.name, blocking.org

    def __repr__(self) -> str:
        return f"AsyncSpace({self.name!r}, org={self.org!r})"

    add = _threaded(Space.add)
    end = _threaded(Space.end)
    remember = _threaded(Space.remember)
    correct = _threaded(Space.correct)
    update = _threaded(Space.update)
    forget = _threaded(Space.forget)
    sync = _threaded(Space.sync)
    reextract = _threaded(Space.reextract)
    trust = _threaded(Space.trust)
    untrust = _threaded(Space.untrust)
    configure = _threaded(Space.configure)
    config = _threaded(Space.config)
    rename_entity = _threaded(Space.rename_entity)
    merge_entities = _threaded(Space.merge_entities)
    recall = _threaded(Space.recall)
    context = _threaded(Space.context)
    explain = _threaded(Space.explain)
    profile = _threaded(Space.profile)
    tasks = _threaded(Space.tasks)
    memories = _threaded(Space.memories)
    get = _threaded(Space.get)
    history = _threaded(Space.history)
    messages = _threaded(Space.messages)
    sessions = _threaded(Space.sessions)
    brief = _threaded(Space.brief)
    digest = _threaded(Space.digest)
    entities = _threaded(Space.entities)
    listeners = _threaded(Space.listeners)
    vocabulary = _threaded(Space.vocabulary)
    working_memory = _threaded(Space.working_memory)
    export = _threaded(Space.export)


class AsyncStore:
    """Get one from `quoth.aio.open`, or wrap an open `Store`, which is then its `blocking`."""

    def __init__(self, blocking: Store) -> None:
        self.blocking = blocking

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def settings(self) -> Settings:
        return self.blocking.settings

    def space(self, name: str = "default", *, org: str = DEFAULT_ORG) -> AsyncSpace:
        return AsyncSpace(self.blocking.space(name, org=org))

    async def spaces(self, *, org: str | None = None) -> list[AsyncSpace]:
        return [AsyncSpace(space) for space in await asyncio.to_thread(self.blocking.spaces, org=org)]

    async def with_token(self, secret: str) -> "AsyncStore":
        return AsyncStore(await asyncio.to_thread(self.blocking.with_token, secret))

    async def work(self, *, watch: bool = False, on_job: Callable[[], object] | None = None) -> WorkReport:
        """Cancelling it stops the worker after the jobs in hand."""
        stop = threading.Event()
        try:
            return await asyncio.to_thread(self.blocking.work, watch=watch, stop=stop, on_job=on_job)
        finally:
            stop.set()

    async def export(self, *, org: str | None = None, space: str | None = None) -> AsyncIterator[dict[str, Any]]:
        """One thread reads all of it, because the snapshot is one connection's."""

        def read() -> Generator[dict[str, Any], None, None]:
            yield from self.blocking.export(org=org, space=space)

        records, reader, loop = read(), ThreadPoolExecutor(1), asyncio.get_running_loop()
        try:
            while batch := await loop.run_in_executor(reader, lambda: list(islice(records, _EXPORT_BATCH))):
                for record in batch:
                    yield record
        finally:
            reader.submit(records.close)
            reader.shutdown(wait=False)

    close = _threaded(Store.close)
    job = _threaded(Store.job)
    failures = _threaded(Store.failures)
    replay = _threaded(Store.replay)
    extract_session = _threaded(Store.extract_session)
    maintain = _threaded(Store.maintain)
    status = _threaded(Store.status)
    forget = _threaded(Store.forget)
    restore = _threaded(Store.restore)
    reencode = _threaded(Store.reencode)
    create_token = _threaded(Store.create_token)
    tokens = _threaded(Store.tokens)
    revoke_token = _threaded(Store.revoke_token)
    ping = _threaded(Store.ping)


class _Opening:
    """Can be awaited, or used in `async with`."""

    def __init__(self, open_store: Callable[[], Store]) -> None:
        self._open_store = open_store

    def __await__(self) -> Generator[Any, None, AsyncStore]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> AsyncStore:
        self._store = AsyncStore(await asyncio.to_thread(self._open_store))
        return self._store

    async def __aexit__(self, *_: object) -> None:
        await self._store.close()


def open(db: "str | os.PathLike[str] | None" = None, **options: Any) -> _Opening:
    """`quoth.open`, for `await` or `async with`."""
    return _Opening(lambda: quoth.open(db, **options))
