"""`quoth eval`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.errors import InputError

if TYPE_CHECKING:
    from quoth.evaluation.report import Report
    from quoth.settings import Settings


def evaluate(
    gold: Annotated[Path | None, typer.Option(help="Your own gold set, in JSON Lines.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Score only the first conversations.")] = None,
    record: Annotated[Path | None, typer.Option(help="Save the model's replies to this cassette.")] = None,
    cassette: Annotated[Path | None, typer.Option(help="Score a cassette, and call no model.")] = None,
    baseline: Annotated[Path | None, typer.Option(help="Exit 1 on a drop of over 3 points from this report.")] = None,
    save: Annotated[Path | None, typer.Option(help="Save the report, to serve as a baseline.")] = None,
    provider: Annotated[str | None, typer.Option(help="local, anthropic, openai, vllm or ollama.")] = None,
    model: Annotated[str | None, typer.Option(help="The provider's model.")] = None,
    base_url: Annotated[str | None, typer.Option(help="The provider's address.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score an extractor on a gold set."""
    from quoth.evaluation.report import Report
    from quoth.settings import Settings

    if record and cassette:
        raise InputError("give --record or --cassette, not both")
    settings = Settings.load(provider=provider, model=model, base_url=base_url)
    before = Report.load(baseline) if baseline else None
    report = _run(settings, gold, limit, record, cassette)
    if save:
        report.save(save)
    typer.echo(report.model_dump_json() if as_json else _table(report))
    problems = report.regressions(before) if before else []
    if report.counts["failed"] == report.counts["conversations"]:
        problems.append("the extractor failed on every conversation")
    for problem in problems:
        typer.echo(f"quoth: {problem}", err=True)
    if problems:
        raise typer.Exit(1)


def _run(
    settings: "Settings", gold: Path | None, limit: int | None, record: Path | None, tape: Path | None
) -> "Report":
    from rich.console import Console
    from rich.progress import Progress

    from quoth import evaluation
    from quoth.evaluation.cassette import Cassette
    from quoth.evaluation.gold import SHIPPED, load_gold

    cases = load_gold(gold or SHIPPED)[:limit]
    if tape:
        return evaluation.play(settings, cases, Cassette.load(tape))
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Scoring", total=len(cases))
        if record:
            return evaluation.record(settings, cases, record, lambda: bar.advance(task))
        return evaluation.run_live(settings, cases, lambda: bar.advance(task))


def _table(report: "Report") -> str:
    from quoth.text.clean import printable

    lines = [printable(report.extractor), ", ".join(f"{count} {name}" for name, count in report.counts.items()), ""]
    lines += [f"{name:<18}{_shown(figure):>10}" for name, figure in report.figures.items()]
    lines += ["", f"{'label':<18}{'precision':>10}{'recall':>10}{'expected':>10}"]
    lines += [
        f"{label:<18}{_shown(score.precision):>10}{_shown(score.recall):>10}{score.expected:>10}"
        for label, score in report.labels.items()
    ]
    lines += [f"failed on {count}: {reason}" for reason, count in report.failures.items()]
    return "\n".join(lines)


def _shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}"
