"""Commands that move a store's contents out and in."""

import io
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, AnyOrg, Audience, Db, Json, OneSpace, open_store
from quoth.cli.markdown import markdown_of
from quoth.errors import InputError, LimitError, NotFoundError
from quoth.storage.location import store_location

MAX_LINE = 64 * 2**20


def export(
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Write this file instead of printing.")] = None,
    audience: Audience = None,
    db: Db = None,
    org: AnyOrg = None,
    space: OneSpace = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON array instead of JSON Lines.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Write the active memories, for reading.")] = False,
) -> None:
    """Write the whole store, an org or a space as JSON Lines, for `quoth import`."""
    if markdown and as_json:
        raise InputError("give --markdown or --json, not both")
    with open_store(db) as store:
        if (org, space) != (None, None) and not any(space in (None, found.name) for found in store.spaces(org=org)):
            raise NotFoundError("there is no such org or space to export")
        if audience is not None:
            one = store.space(space or DEFAULT, org=org or DEFAULT)
            lines = markdown_of([one], audience) if markdown else _lines(one.export(audience=audience), as_json)
        elif markdown:
            lines = markdown_of([found for found in store.spaces(org=org) if space in (None, found.name)], None)
        else:
            lines = _lines(store.export(org=org, space=space), as_json)
        if out is None:
            sys.stdout.writelines(lines)
            return
        if _is_part_of_store(out, store_location(db)):
            raise InputError("--out names the store itself or one of its own files; choose another path")
        _write_whole(out, lines)


def _is_part_of_store(path: Path, location: str) -> bool:
    from quoth.client.spool import Spool
    from quoth.storage.sqlite_files import belongs_to

    if path.resolve().is_relative_to(Spool(location).folder.resolve()):
        return True
    file = location.removeprefix("sqlite:///")
    return "://" not in file and belongs_to(Path(file).expanduser().resolve(), path)


def _write_whole(out: Path, lines: Iterable[str]) -> None:
    """Through a new file that only its owner can read, so that a failure leaves an earlier export as it was."""
    descriptor, name = tempfile.mkstemp(".partial", f"{out.name}.", out.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.writelines(lines)
        Path(name).replace(out)
    finally:
        Path(name).unlink(missing_ok=True)


def _lines(records: Iterable[Any], as_array: bool) -> Iterator[str]:
    """An array has a record on each line too, so that it can be read back as a stream."""
    for number, record in enumerate(records):
        yield ("" if not as_array else "," if number else "[") + json.dumps(record) + "\n"
    if as_array:
        yield "]\n"


def import_(
    path: Annotated[str, typer.Argument(help="A file made by `quoth export`, or - for standard input.")] = "-",
    db: Db = None,
    space: Annotated[str | None, typer.Option("--space", help="A new name for the export's one space.")] = None,
    as_json: Json = False,
) -> None:
    """Read an export into the store, whole or not at all."""
    with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file, open_store(db) as store:
        try:
            records = _records(file)
            spaces = store.restore(records if space is None else _renamed(records, space))
        except InputError as error:
            raise type(error)(f"{'standard input' if path == '-' else path}: {error}") from None
    if as_json:
        output.print_json({"spaces": spaces})
    else:
        output.say(f"Imported {output.counted(spaces, 'new space')}.")


def _records(file: Any) -> Iterator[Any]:
    # A shell's redirection on Windows writes UTF-16.
    encoding = "utf-16" if file.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = io.TextIOWrapper(file, encoding, errors="replace")
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
        if len(line) == MAX_LINE:
            raise LimitError(f"line {number} is longer than {MAX_LINE >> 20} MB")
        if record := line.strip().lstrip("[,]"):
            try:
                yield json.loads(record)
            except (ValueError, RecursionError):
                raise InputError(f"line {number} is not a record of a Quoth export; nothing was imported") from None


def _renamed(records: Iterable[Any], name: str) -> Iterator[Any]:
    for record in records:
        is_space = isinstance(record, dict) and record.get("table") == "spaces" and isinstance(record.get("row"), dict)
        yield {**record, "row": {**record["row"], "name": name}} if is_space else record
