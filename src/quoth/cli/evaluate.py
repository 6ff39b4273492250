"""`quoth eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quoth.cli import output
from quoth.cli.common import BaseUrl, Json, Model, Provider
from quoth.errors import InputError

if TYPE_CHECKING:
    from quoth.evaluation.report import Report


def evaluate(
    gold: Annotated[Path | None, typer.Option(help="Your own gold set, in JSON Lines.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Score only the first conversations.")] = None,
    record: Annotated[Path | None, typer.Option(help="Save the model's replies to this cassette.")] = None,
    cassette: Annotated[Path | None, typer.Option(help="Score a cassette, and call no model.")] = None,
    baseline: Annotated[Path | None, typer.Option(help="Exit 1 on a drop of over 3 points from this report.")] = None,
    save: Annotated[Path | None, typer.Option(help="Save the report, to serve as a baseline.")] = None,
    provider: Provider = None,
    model: Model = None,
    base_url: BaseUrl = None,
    as_json: Json = False,
) -> None:
    """Score an extractor on a gold set."""
    from quoth import evaluation
    from quoth.evaluation.cassette import Cassette
    from quoth.evaluation.gold import SHIPPED, load_gold
    from quoth.evaluation.report import Report
    from quoth.settings import Settings

    if record and cassette:
        raise InputError("give --record or --cassette, not both")
    settings = Settings.load(provider=provider, model=model, base_url=base_url)
    before = Report.load(baseline) if baseline else None
    cases = load_gold(gold or SHIPPED)[:limit]
    with output.progress("Scoring", len(cases)) as advance:
        if cassette:
            report = evaluation.play(settings, cases, Cassette.load(cassette))
        elif record:
            report = evaluation.record(settings, cases, record, advance)
        else:
            report = evaluation.run_live(settings, cases, advance)
    if as_json:
        output.print_json(report.model_dump())
    else:
        output.say(_table(report))
    if save:
        report.save(save)
    _judge(report, before)


def _judge(report: "Report", baseline: "Report | None") -> None:
    problems = report.regressions(baseline) if baseline else []
    if report.counts["failed"] == report.counts["conversations"]:
        problems.append("the extractor failed on every conversation")
    for problem in problems:
        output.note(f"quoth: {problem}")
    if problems:
        raise typer.Exit(1)


def _table(report: "Report") -> str:
    lines = [report.extractor, ", ".join(f"{count} {name}" for name, count in report.counts.items()), ""]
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
