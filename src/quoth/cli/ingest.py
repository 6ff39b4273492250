"""`quoth ingest`: files, folders and zips."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, BaseUrl, Db, Json, Model, NoWait, Org, Provider, open_store
from quoth.cli.output import counted, one_line
from quoth.errors import InputError

if TYPE_CHECKING:
    from datetime import datetime

    from quoth.readers import Report

LISTED = 10


def ingest(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders, zips, or - for standard input.")
    ],
    me: Annotated[str | None, typer.Option(help='The name of the person whom a file only calls "user".')] = None,
    timezone: Annotated[str | None, typer.Option(help="The zone of times that have none, as in Europe/Oslo.")] = None,
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 03/04/26.")] = None,
    date: Annotated[str | None, typer.Option(help="When a meeting or undated conversation began, in ISO 8601.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The text's encoding, if the detected one is wrong.")] = None,
    session: Annotated[str | None, typer.Option(help="Put everything in this session.")] = None,
    surface: Annotated[Literal["chat", "team", "meeting"] | None, typer.Option(help="The kind of session.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Keep running, and read files as they change.")] = False,
    no_wait: NoWait = False,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    db: Db = None,
    space: Annotated[
        str | None,
        typer.Option(
            envvar="QUOTH_SPACE", help="The space. Default: `default`, and for a mem0 export each user's own."
        ),
    ] = None,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Read conversations from exports, transcripts and tables. A second run stores only what is new."""
    from quoth.intake.limits import checked_name
    from quoth.readers import Options
    from quoth.readers import ingest as importing
    from quoth.settings import zone

    options = Options(
        me=None if me is None else checked_name(me, "--me"),
        timezone=None if timezone is None else zone(timezone),
        date_order=date_order,
        date=_start(date),
        encoding=_text_encoding(encoding),
        session=None if session is None else checked_name(session, "--session"),
        surface=surface,
    )
    _check_paths(paths, watch)
    with open_store(db, provider=provider, model=model, base_url=base_url) as store:
        target = store.space(DEFAULT if space is None else space, org=org)
        space_of = partial(store.space, org=org) if space is None else None
        if watch:
            watched = [Path(path) for path in paths]
            _watch(importing.watch(target, watched, options, wait=not no_wait, space_of=space_of), as_json)
            return
        origins = [sys.stdin.buffer if path == "-" else path for path in paths]
        with _progress() as advance:
            report = importing.ingest(target, origins, options, wait=not no_wait, progress=advance, space_of=space_of)
    if as_json:
        output.print_json(report.as_json())
    else:
        _summarise(report)
    _warn(report)
    if report.errors:
        raise typer.Exit(1)


def _start(date: str | None) -> "datetime | None":
    from datetime import datetime

    from quoth.records.times import parse_time

    if date is None:
        return None
    parse_time(date, "--date")
    return datetime.fromisoformat(date.strip().upper())  # with no offset of its own, it is local to the meeting


def _text_encoding(name: str | None) -> str | None:
    try:
        if name is not None:
            "a".encode(name)
    except (LookupError, ValueError):
        raise InputError("--encoding is not one that Python knows; try one such as cp1250 or shift_jis") from None
    return name


def _check_paths(paths: list[str], watch: bool) -> None:
    """Before a store is made for nothing."""
    if watch and "-" in paths:
        raise InputError("--watch takes files and folders, not standard input")
    for path in paths:
        if path != "-" and not (path and Path(path).exists()):
            raise InputError(f"{path}: no such file or directory")


def _watch(passes: Iterator["Report"], as_json: bool) -> None:
    for report in passes:
        if as_json:
            print(json.dumps(report.as_json()))
        elif report.stored:
            _summarise(report)
        _warn(report)
        sys.stdout.flush()


@contextmanager
def _progress() -> Iterator[Callable[["Report"], None] | None]:
    """Files are streamed, so there is a running count and no total."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)

        def advance(report: "Report") -> None:
            name = one_line(Path(report.files[-1].file).name)
            bar.update(task, description=f"{counted(report.stored + report.known, 'message')}, {name}")

        yield advance


def _summarise(report: "Report") -> None:
    read = [file for file in report.files if file.messages]
    if not read:
        return
    for kind in dict.fromkeys(file.format for file in read):
        files = [file for file in read if file.format == kind]
        source = files[0].file if len(files) == 1 else counted(len(files), "file")
        output.say(one_line(f"Read {counted(sum(file.messages for file in files), 'message')} from {source} ({kind})."))
    if report.skipped:
        reasons = ", ".join(f"{count:,} {reason.replace('_', ' ')}" for reason, count in report.skipped.most_common())
        output.say(f"Skipped: {reasons}.")
    _say_some([f"Passed over {file.file}: {file.passed_over}." for file in report.files if file.passed_over])
    output.say(f"Stored {report.stored:,} new; {report.known:,} already known.")
    if report.added or report.reinforced or (report.stored and not report.queued):
        output.say(
            f"Memories: {report.added:,} added, {report.reinforced:,} reinforced, {report.superseded:,} superseded."
        )
    if report.queued:
        output.say("Extraction is queued: `quoth work` runs it.")
    _say_some([f"For this user's memories: --space {name}" for name in report.spaces])
    _say_some([f"For the brief: quoth brief {session}" for session in report.briefs])


def _say_some(lines: list[str]) -> None:
    for line in lines[:LISTED]:
        output.say(one_line(line))
    if len(lines) > LISTED:
        output.say(f"  and {len(lines) - LISTED:,} more, which --json lists.")


def _warn(report: "Report") -> None:
    lines = []
    for file in report.files:
        lines += [f"{file.file}, {problem}; skipped" for problem in file.problems]
        if file.problems and (unlisted := file.skipped["broken"] - len(file.problems)):
            lines.append(f"{file.file}: {unlisted:,} more were broken and skipped")
        lines += [f"{file.file}: {warning}" for warning in file.warnings if not file.error]
    if report.waiting_for:
        lines.append(f"waiting: {report.waiting_for}")
    for line in (*lines, *report.errors):
        output.note(one_line(f"quoth: {line}"))
