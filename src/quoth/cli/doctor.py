"""Checking an installation, part by part."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import quoth
from quoth.agents.openclaw_setup import held_folder
from quoth.api.runtime import Runtime
from quoth.api.store import Store
from quoth.client.spool import Spool
from quoth.errors import QuothError, StoreError
from quoth.settings import Settings
from quoth.storage.database import connect
from quoth.storage.location import is_service, store_location

STUCK_MINUTES, RECENT_HOURS = 10, 24


@dataclass(frozen=True)
class Check:
    part: str
    ok: bool
    detail: str


def examine(db: str | None, **keywords: Any) -> list[Check]:
    location, settings = store_location(db), Settings.load(**keywords)
    return [*_store_checks(location, settings), _check("hooks", partial(_hooks, Spool(location)))]


def _store_checks(location: str, settings: Settings) -> list[Check]:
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
        from quoth.extract.local import describe
        from quoth.records.extraction import Turn

        describe(Turn(role="user", speaker="User", content="The models load."))
        return "local: the built-in note taker, which needs no key; `quoth reextract` renews memories from an older one"
    from quoth.extract.llm import LlmExtractor

    LlmExtractor(settings).check()
    return f"{settings.provider} answers in the agreed format"


def _hooks(spool: Spool) -> str:
    faults, waiting = [], spool.waiting()
    if waiting and (minutes := (time.time() - spool.put_at(waiting[0])) // 60) >= STUCK_MINUTES:
        faults.append(f"{len(waiting):,} stuck in the spool for {minutes:,.0f} minutes: `quoth work` takes them in")
    if failures := spool.failures(since=time.time() - RECENT_HOURS * 3600):
        faults.append(
            f"{len(failures):,} failed in {RECENT_HOURS} hours, the last at {failures[-1]} "
            f"(all are in {spool.log}; delete it to clear this)"
        )
    if held := list(held_folder().glob("*.json")):
        faults.append(f"OpenClaw holds {len(held):,} that it could not hand over: run `quoth install openclaw` again")
    if faults:
        raise StoreError("; ".join(faults))
    return f"{len(waiting):,} in the spool" if waiting else "no failures, and nothing in the spool"
