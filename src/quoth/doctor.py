"""Checking an installation, part by part."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import quoth
from quoth.errors import QuothError, StoreError
from quoth.location import is_service, store_location
from quoth.runtime import Runtime
from quoth.settings import Settings
from quoth.storage.database import connect
from quoth.store import Store


@dataclass(frozen=True)
class Check:
    part: str
    ok: bool
    detail: str


def examine(db: str | None, **keywords: Any) -> list[Check]:
    location, settings = store_location(db), Settings.load(**keywords)
    if is_service(location):
        with quoth.open(location) as service:
            return [_check("service", partial(_contents, service)), _check("jobs", partial(_jobs, service))]
    try:
        runtime = Runtime(connect(location), settings)
    except QuothError as error:
        return [Check("store", False, str(error))]
    with Store(runtime) as store:
        parts = {"store": partial(_store, runtime, store), "jobs": partial(_jobs, store)}
        parts |= {"encoder": partial(_encoder, runtime), "provider": partial(_provider, runtime)}
        return [_check(part, look) for part, look in parts.items()]


def _check(part: str, look: Callable[[], str]) -> Check:
    try:
        return Check(part, True, look())
    except QuothError as error:
        return Check(part, False, str(error))


def _contents(store: Store) -> str:
    counts = store.status()
    return f"{counts.spaces:,} spaces, {counts.messages:,} messages, {sum(counts.memories.values()):,} memories"


def _store(runtime: Runtime, store: Store) -> str:
    return f"{runtime.db.check()}: {_contents(store)}"


def _jobs(store: Store) -> str:
    counts = store.status()
    if counts.jobs["dead"]:
        raise StoreError(f"{counts.jobs['dead']:,} dead: `quoth failures` says why, and `quoth replay` retries them")
    waiting = counts.jobs["queued"]
    return f"{waiting:,} queued: `quoth work` runs them" if waiting else "none waiting"


def _encoder(runtime: Runtime) -> str:
    return f"{runtime.encoder.name}, {runtime.encoder.encode(['hello']).shape[1]} dimensions"


def _provider(runtime: Runtime) -> str:
    settings = runtime.settings
    if settings.provider == "local":
        return "local: the built-in extractor, which needs no key"
    from quoth.extract.llm import LlmExtractor

    LlmExtractor(settings).check()
    return f"{settings.provider} answers in the agreed format"
