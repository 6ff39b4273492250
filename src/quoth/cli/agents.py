"""The commands that put Quoth into an agent."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from quoth.cli import output
from quoth.cli.common import DEFAULT, Audience, Db, Org, SpaceName, open_store
from quoth.errors import InputError, how_to_install

if TYPE_CHECKING:
    from quoth.agents.setup import Change

Host = Annotated[Literal["claude-code", "openclaw"], typer.Argument(metavar="HOST", help="claude-code or openclaw.")]
SettingsFile = Annotated[Path | None, typer.Option("--settings", help="The host's settings, if not its user's own.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes, and make none.")]
FilesOnly = Annotated[bool, typer.Option("--files-only", help="OpenClaw: leave its configuration alone.")]


def mcp(
    audience: Audience = None,
    name: Annotated[str | None, typer.Option(help="Who the model's notes and corrections are cited to.")] = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
) -> None:
    """Serve one space to an MCP client, on standard input and output."""
    from quoth.agents.mcp_extra import has_mcp

    if not has_mcp():
        raise InputError(f"`quoth mcp` needs an extra: {how_to_install('mcp')}")
    from quoth.agents.mcp_tools import Seat, create_server

    with open_store(db) as store:
        seat = Seat.at(store, space, org, audience or None, name)
        create_server(lambda _: seat).run()


def install(
    host: Host,
    settings: SettingsFile = None,
    dry_run: DryRun = False,
    files_only: FilesOnly = False,
    me: Annotated[str | None, typer.Option(help="Claude Code: your name, for what you say.")] = None,
    db: Db = None,
    space: Annotated[
        str | None, typer.Option(help="One space for everything. Without it, Claude Code gets one for each project.")
    ] = None,
    org: Annotated[str | None, typer.Option(envvar="QUOTH_ORG", help="The org that the spaces belong to.")] = None,
) -> None:
    """Give Claude Code or OpenClaw a memory. The rest of its settings stay as they are."""
    from quoth.agents import claude_code_setup, openclaw_setup, setup

    options = setup.hook_options(db, org=org, space=space, me=me)
    if host == "claude-code":
        changes = claude_code_setup.install(settings or claude_code_setup.default_settings(), options)
        next_step = "Claude Code's next session will remember."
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
    """Take Quoth out of Claude Code or OpenClaw. The memories stay."""
    from quoth.agents import claude_code_setup, openclaw_setup

    if host == "claude-code":
        changes = claude_code_setup.uninstall(settings or claude_code_setup.default_settings())
    else:
        changes = [] if files_only else openclaw_setup.disable(settings or openclaw_setup.default_settings())
        changes += openclaw_setup.uninstall_files()
    _make(changes, dry_run, "Uninstalled. The memories stay.", "Not installed.")
    if host == "openclaw" and not dry_run:
        with suppress(OSError):  # it is gone, or holds something of the user's
            openclaw_setup.plugin_folder().rmdir()


def hook() -> None:
    """What a host runs on each turn: message, context or claude-code."""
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
