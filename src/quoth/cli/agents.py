"""The commands that put Quoth into an agent."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, Audience, Db, Org, open_store
from quoth.errors import InputError, how_to_install

if TYPE_CHECKING:
    from quoth import Store
    from quoth.agents.setup import Change

Host = Annotated[
    Literal["claude-code", "codex", "gemini-cli", "cursor", "openclaw"],
    typer.Argument(metavar="HOST", help="claude-code, codex, gemini-cli, cursor or openclaw."),
]
SettingsFile = Annotated[Path | None, typer.Option("--settings", help="The host's settings, if not its user's own.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")]
FilesOnly = Annotated[bool, typer.Option("--files-only", help="OpenClaw: leave its configuration alone.")]


def project(
    folder: Annotated[Path, typer.Argument(help="A folder of the project.")] = Path(),
    db: Db = None,
    org: Org = DEFAULT,
) -> None:
    """Print the name of the space that coding agents use for a project."""
    with open_store(db) as store:
        print(_project_space(store, db, org, folder))


def _project_space(store: "Store", db: str | None, org: str, folder: Path, chosen: str | None = None) -> str:
    from quoth.agents import projects
    from quoth.client.spool import Spool
    from quoth.storage.location import store_location

    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    if projects.has_opted_out(folder):
        raise InputError(f"this project has opted out of memory, with a {projects.OPT_OUT} file")
    return chosen or projects.space_of(folder, Spool(store_location(db)), org, partial(projects.is_in, store, org))


def mcp(
    audience: Audience = None,
    name: Annotated[str | None, typer.Option(help="Who the model's notes and corrections are cited to.")] = None,
    project: Annotated[Path | None, typer.Option(help="Serve the space of the project in this folder.")] = None,
    db: Db = None,
    space: Annotated[
        str | None, typer.Option(envvar="QUOTH_SPACE", help="The space. Without it, the project's, or `default`.")
    ] = None,
    org: Org = DEFAULT,
) -> None:
    """Serve one space to an MCP client, on standard input and output."""
    from quoth.agents.mcp_extra import has_mcp

    if not has_mcp():
        raise InputError(f"`quoth mcp` needs an extra: {how_to_install('mcp')}")
    from quoth.agents.mcp_tools import Seat, create_server

    with open_store(db) as store:
        seat = Seat.at(store, DEFAULT if space is None else space, org, audience or None, name)

        def seat_now(_: object) -> Seat:
            """A project can opt out while its server runs."""
            if project is None:
                return seat
            return Seat.at(store, _project_space(store, db, org, project, space), org, audience or None, name)

        create_server(seat_now).run()


def install(
    host: Host,
    settings: SettingsFile = None,
    dry_run: DryRun = False,
    files_only: FilesOnly = False,
    me: Annotated[str | None, typer.Option(help="Coding agents: your name, for what you say.")] = None,
    db: Db = None,
    space: Annotated[
        str | None, typer.Option(help="One space for everything. Without it, each project gets its own.")
    ] = None,
    org: Annotated[str | None, typer.Option(envvar="QUOTH_ORG", help="The org that the spaces belong to.")] = None,
) -> None:
    """Give a coding agent or OpenClaw a memory. The rest of its settings stay as they are."""
    from quoth.agents import coding_setup, openclaw_setup, setup
    from quoth.agents.coding_agents import AGENTS, CODEX
    from quoth.agents.mcp_extra import has_mcp

    options = setup.hook_options(db, org=org, space=space, me=me)
    if agent := AGENTS.get(host):
        files = coding_setup.files_of(agent, settings)
        changes = coding_setup.install(agent, files, options)
        next_step = f"{agent.title}'s next session will remember."
        if agent is CODEX:
            next_step = "Start Codex and trust the new hooks under /hooks: it runs none until then."
        if not has_mcp():
            output.note(f"The MCP server is not registered, since it needs an extra: {how_to_install('mcp')}")
        elif files.servers is None:
            output.note("The MCP server is not registered, since --settings leaves every other file alone.")
    elif files_only:
        changes = openclaw_setup.install_files(options)
        next_step = f"Now run `{'` and `'.join(openclaw_setup.ENABLING)}`."
        next_step += f" For WhatsApp, also run `openclaw config set {openclaw_setup.WHATSAPP_SWITCH} true`."
    else:
        settings = settings or openclaw_setup.default_settings()
        changes = openclaw_setup.install_files(options) + openclaw_setup.enable(settings)
        if note := openclaw_setup.whatsapp_note(settings):
            output.note(note)
        next_step = "Restart OpenClaw's gateway to load the plugin."
    _make(changes, dry_run, f"Installed. {next_step}", "Already installed.")
    if "--db" not in options:
        output.note("The store's URL holds a password, so it is not written down: set QUOTH_DB where the host runs.")


def uninstall(
    host: Host, settings: SettingsFile = None, dry_run: DryRun = False, files_only: FilesOnly = False, db: Db = None
) -> None:
    """Take Quoth out of a coding agent or OpenClaw. The memories stay."""
    from quoth.agents import coding_setup, openclaw_setup
    from quoth.agents.coding_agents import AGENTS

    if agent := AGENTS.get(host):
        changes = coding_setup.uninstall(agent, coding_setup.files_of(agent, settings))
    else:
        changes = [] if files_only else openclaw_setup.disable(settings or openclaw_setup.default_settings())
        changes += openclaw_setup.uninstall_files()
    _make(changes, dry_run, "Uninstalled. The memories stay.", "Not installed.")
    if host == "openclaw" and not dry_run:
        with suppress(OSError):  # it is gone, or holds something of the user's
            openclaw_setup.plugin_folder().rmdir()


def hook() -> None:
    """What a host runs on each turn: message, context, or a coding agent's event."""
    from quoth.agents.command import USAGE

    print(USAGE)


def _make(changes: Sequence["Change"], dry_run: bool, done: str, needless: str) -> None:
    for change in changes:
        if dry_run:
            output.say("\n".join(change.preview()))
        else:
            change.apply()
            output.say(f"{'removed' if change.text is None else 'wrote'} {change.path}")
    output.say(needless if not changes else "Nothing was changed." if dry_run else done)
