"""Printing for people and for programs. Stored text reaches a terminal only as inert characters."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, is_dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

import typer

from quoth.records.clean import printable

if TYPE_CHECKING:
    from quoth import Memory, Receipt, WorkReport

PIPE_WIDTH = 160
ROWS_AT_ONCE = 500


def _jsonable(value: object) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(type(value).__name__)


def print_json(value: object) -> None:
    print(json.dumps(value, default=_jsonable, indent=2))


def say(text: str) -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def day(at: datetime | None) -> str:
    return at.date().isoformat() if at else "undated"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun[:-1] + 'ies' if noun.endswith('ry') else noun + 's'}"


def console() -> Any:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else PIPE_WIDTH)


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, empty: str, wrap: Sequence[str] = ()) -> None:
    """The columns named in `wrap` give way when the terminal is narrow."""
    from rich import box
    from rich.table import Column, Table

    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    if not cells:
        note(empty)
    for start in range(0, len(cells), ROWS_AT_ONCE):
        columns = (Column(header, no_wrap=header not in wrap, overflow="fold") for header in headers)
        shown = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in cells[start : start + ROWS_AT_ONCE]:
            shown.add_row(*row)
        console().print(shown)


def memory_table(memories: Sequence["Memory"], as_json: bool, empty: str) -> None:
    if as_json:
        print_json(memories)
        return
    rows = ((m.id, day(m.evidence[0].at), m.category, m.content, _marks(m)) for m in memories)
    table(("id", "said", "category", "memory", "notes"), rows, empty=empty, wrap=("memory", "notes"))


def one_memory(memory: "Memory", as_json: bool) -> None:
    if as_json:
        print_json(memory)
    else:
        say(one_line(f"{memory.id}  {memory.content}  {_marks(memory)}"))


def _marks(memory: "Memory") -> str:
    marks: list[str | bool] = [
        memory.status != "active" and memory.status,
        memory.visibility != "trusted" and memory.visibility,
    ]
    marks += [memory.pinned and "pinned", memory.extraction_count > 1 and f"×{memory.extraction_count}"]
    return " ".join(mark for mark in marks if isinstance(mark, str))


def receipt(done: "Receipt", as_json: bool) -> None:
    """A dead job is a failure. A job that has to wait is not: its message is safe."""
    if as_json:
        print_json(done)
    else:
        counts = {"stored": done.stored, "already known": done.known}
        parts = [f"{counted(count, 'message')} {what}" for what, count in counts.items() if count]
        counts = {"added": done.added, "reinforced": done.reinforced, "superseded": done.superseded}
        parts += [f"{counted(count, 'memory')} {what}" for what, count in counts.items() if count]
        parts += [f"{done.dropped} unverified dropped"] if done.dropped else []
        reason = f" ({done.reason})" if done.status == "skipped" else ""
        say(f"{done.status}{reason}" + (": " if parts else "") + ", ".join(parts))
    if done.status == "dead":
        note(f"quoth: job {done.job_id} is dead: {done.reason}. Retry it with `quoth replay`.")
        raise typer.Exit(1)
    if done.status == "queued" and done.reason:
        note(f"quoth: the extraction is waiting: {done.reason}")


def work_report(done: "WorkReport", as_json: bool, *, strict: bool = True) -> None:
    if as_json:
        print_json(done)
    else:
        say(f"jobs: {done.ok:,} ok, {done.skipped:,} skipped, {done.dead:,} dead")
    if done.paused:
        note(f"quoth: jobs are waiting: {done.paused}")
    elif done.dead:
        note("quoth: some jobs are dead; `quoth failures` says why")
    if strict and (done.paused or done.dead):
        raise typer.Exit(1)


@contextmanager
def progress(what: str, total: int | None) -> Iterator[Callable[[], None]]:
    """Gives the function that advances the bar, which shows only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(what, total=total)
        yield lambda: bar.advance(task)
