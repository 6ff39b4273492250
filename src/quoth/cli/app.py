"""The list of commands."""

from typing import Annotated

import typer

import quoth
from quoth.cli import (
    agents,
    evaluate,
    fixing,
    ingest,
    jobs,
    meetings,
    names,
    reading,
    serve,
    tokens,
    transfer,
    ui,
    writing,
)

# Plain help, because rendering it with Rich would double the time it takes.
app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"quoth {quoth.__version__}")
        raise typer.Exit


@app.callback()
def quoth_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Long-term memory for AI agents, where every memory cites who said it and in which words."""


for command in (
    ingest.ingest,
    writing.add,
    writing.remember,
    writing.end,
    writing.sync,
    reading.recall,
    reading.context,
    reading.profile,
    reading.tasks,
    reading.memories,
    reading.show,
    reading.history,
    reading.messages,
    reading.sessions,
    reading.working_memory,
    meetings.brief,
    meetings.digest,
    names.entities,
    names.vocabulary,
    fixing.correct,
    fixing.update,
    fixing.forget,
    fixing.trust,
    fixing.untrust,
    fixing.configure,
    jobs.work,
    jobs.status,
    jobs.failures,
    jobs.replay,
    jobs.maintain,
    writing.extract,
    jobs.reextract,
    jobs.reencode,
    jobs.doctor,
    transfer.export,
    agents.project,
    agents.mcp,
    agents.install,
    agents.uninstall,
    agents.hook,
):
    app.command()(command)
app.command("import")(transfer.import_)
app.command("eval")(evaluate.evaluate)
app.command()(ui.ui)
app.command()(serve.serve)
app.add_typer(tokens.app, name="token")
