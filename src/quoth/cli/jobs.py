"""Commands that run and inspect the background work."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import output
from quoth.cli.common import (
    DEFAULT,
    AnyOrg,
    BaseUrl,
    Db,
    Json,
    Model,
    NoWait,
    OneSpace,
    Org,
    Provider,
    SpaceName,
    Yes,
    confirm,
    open_space,
    open_store,
)
from quoth.cli.names import VocabularyFormat
from quoth.errors import StoreUnavailableError

if TYPE_CHECKING:
    from quoth import Space

VOCABULARY_SECONDS = 5
# Every command takes --space, so that a script can pass the same flags to all.
Unused = Annotated[str | None, typer.Option("--space", hidden=True)]


def work(
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep going, with upkeep on its schedule, until stopped.")
    ] = False,
    concurrency: Annotated[
        int | None, typer.Option(help="Sessions at once with an LLM. [env: QUOTH_CONCURRENCY]")
    ] = None,
    vocabulary_file: Annotated[Path | None, typer.Option(help="Keep the vocabulary of --space in this file.")] = None,
    vocabulary_format: Annotated[VocabularyFormat, typer.Option(help="That file's format.")] = "whisper",
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Run the queued jobs of every space."""
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    if watch:
        signal.signal(signal.SIGINT, lambda *_: stop.set())
        logging.basicConfig(format="%(asctime)s %(name)s %(message)s")
        logging.getLogger("quoth").setLevel(logging.INFO)
    with (
        open_store(db, provider=provider, model=model, base_url=base_url, concurrency=concurrency) as store,
        _keeping_current(store.space(space, org=org), vocabulary_file, vocabulary_format),
        output.progress("Working", None if watch else store.status().jobs["queued"]) as advance,
    ):
        done = store.work(watch=watch, stop=stop, on_job=advance)
    output.work_report(done, as_json, strict=not watch)


@contextmanager
def _keeping_current(space: "Space", path: Path | None, format_: VocabularyFormat) -> Iterator[None]:
    if path is None:
        yield
        return
    from quoth.vocabulary import write_file

    def refresh() -> None:
        while not done.wait(VOCABULARY_SECONDS):
            try:
                write_file(path, space.vocabulary(), format_)
            except (StoreUnavailableError, OSError) as error:
                logging.getLogger("quoth.worker").warning("the vocabulary file was not refreshed: %s", error)

    done, refresher = threading.Event(), threading.Thread(target=refresh)
    write_file(path, space.vocabulary(), format_)
    refresher.start()
    try:
        yield
    finally:
        done.set()
        refresher.join()
    write_file(path, space.vocabulary(), format_)


def status(db: Db = None, org: AnyOrg = None, space: OneSpace = None, as_json: Json = False) -> None:
    """Count the messages, memories, jobs and model calls."""
    with open_store(db) as store:
        counts = store.status(org=org, space=space)
    if as_json:
        output.print_json(counts)
        return
    lines: dict[str, object] = {"spaces": counts.spaces, "messages": f"{counts.messages:,}"}
    for name, group in {"memories": counts.memories, "jobs": counts.jobs, "model": counts.calls}.items():
        lines[name] = (
            ", ".join(f"{count:,} {what.replace('_', ' ')}" for what, count in group.items() if count) or "none"
        )
    if counts.oldest_queued_at:
        lines["queued since"] = f"{counts.oldest_queued_at:%Y-%m-%d %H:%M} UTC"
    if counts.paused:
        lines["waiting for"] = counts.paused
    for name, value in lines.items():
        output.say(f"{name:<13}{value}")


def failures(db: Db = None, org: AnyOrg = None, space: OneSpace = None, as_json: Json = False) -> None:
    """List the dead jobs with their reasons."""
    with open_store(db) as store:
        dead = [job for job in store.failures(org=org) if space in (None, job.space)]
    if as_json:
        output.print_json(dead)
        return
    rows = ((j.id, j.space, j.session or j.kind, len(j.message_ids), j.attempts, j.reason) for j in dead)
    headers = ("job", "space", "session", "messages", "attempts", "reason")
    output.table(headers, rows, empty="No dead jobs.", wrap=("space", "session", "reason"))


def replay(
    job: Annotated[int | None, typer.Argument(help="One job, however many attempts it has had.")] = None,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    org: AnyOrg = None,
    space: OneSpace = None,
    as_json: Json = False,
) -> None:
    """Retry the dead jobs, with their messages' own times and speakers."""
    with open_store(db, provider=provider, model=model, base_url=base_url) as store:
        done = store.replay(job, org=org, space=space)
        left = [dead for dead in store.failures(org=org) if job is None and space in (None, dead.space)]
    if len(left) > done.dead:
        output.note(
            f"{output.counted(len(left) - done.dead, 'job')} had five attempts; `quoth replay JOB` retries one anyway."
        )
    output.work_report(done, as_json)


def maintain(
    now: Annotated[str | None, typer.Option(help="Run it as of this ISO time.")] = None,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    org: AnyOrg = None,
    space: OneSpace = None,
    as_json: Json = False,
) -> None:
    """Decay, archive and consolidate memories, and apply the retention period."""
    with open_store(db, provider=provider, model=model, base_url=base_url) as store:
        done = store.maintain(now, org=org, space=space)
    if as_json:
        output.print_json(done)
    else:
        summaries, expired = output.counted(done.summaries, "summary"), output.counted(done.messages_expired, "message")
        output.say(
            f"{done.archived:,} archived, {done.consolidated:,} consolidated into {summaries}, {expired} expired"
        )


def reextract(
    yes: Yes = False,
    no_wait: NoWait = False,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Derive a space's memories again with the current extractor. Corrections and forgetting hold."""
    with open_space(db, space, org, provider=provider, model=model, base_url=base_url) as target:
        calls = target.reextract(dry_run=True).calls
        cost = f"This takes {output.counted(calls, 'call')} to a model."
        if yes or not calls:
            output.note(cost)
        else:
            confirm(cost, yes)
        with output.progress("Extracting", None):
            done = target.reextract(wait=not no_wait)
    output.receipt(done, as_json)


def reencode(db: Db = None, space: Unused = None, as_json: Json = False) -> None:
    """Make all of a store's vectors again, with the encoder now set."""
    with open_store(db) as store, output.progress("Encoding", None):
        done = store.reencode()
    output.work_report(done, as_json)


def doctor(
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    space: Unused = None,
    as_json: Json = False,
) -> None:
    """Check the store, the encoder, the provider and the hooks, and say what to fix."""
    from quoth.cli.doctor import examine

    checks = examine(db, provider=provider, model=model, base_url=base_url)
    if as_json:
        output.print_json(checks)
    else:
        for check in checks:
            output.say(f"{'ok' if check.ok else 'FIX':<4}{check.part:<10}{check.detail}")
    if not all(check.ok for check in checks):
        raise typer.Exit(1)
