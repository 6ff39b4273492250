"""Writes the reference pages in docs/ from the code. A test fails when they are out of date."""

from dataclasses import fields
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import python_reference
from typer.main import get_command

from quoth.cli.app import app
from quoth.settings import Settings

DOCS = Path(__file__).parents[1] / "docs"
SHARED = ("--db", "--space", "--org", "--json", "--audience", "--provider", "--model", "--base-url")
COMMANDS = """# Commands

<!-- Made by `make docs`. -->

Options follow the verb. Exit 0 means done, also when nothing was new or some records were skipped with a warning.
Exit 1 is a failure with one line that names its cause, or a dead job. Exit 2 is a mistake in the command line.

| Shared option | Meaning |
| --- | --- |
| `--db` | A SQLite path, or a `postgresql://` or `http(s)://` URL. Default: `QUOTH_DB`, else `quoth.db` in the user's data folder. |
| `--space`, `--org` | Default: `QUOTH_SPACE` and `QUOTH_ORG`, else `default`. Commands about the whole store take them as filters. |
| `--json` | Print JSON, for programs. Lists are arrays. |
| `--audience` | Show only what this speaker id may hear. Repeat it for several listeners. |
| `--provider`, `--model`, `--base-url` | The [settings](settings.md) of the same names. |
"""
SETTINGS = """# Settings

<!-- Made by `make docs`. -->

Each is a keyword of `quoth.open`, or an environment variable in capitals after `QUOTH_`. A keyword wins.
`QUOTH_DB` names the store, and `QUOTH_TOKEN` is the token for a [service](service.md), and `QUOTH_UI_HOSTS` lists further
host names for the [review page](review-page.md). A space's own instructions,
categories, time zone and standing visibilities are set with `Space.configure` or `quoth configure`.

| Setting | Default | Meaning |
| --- | --- | --- |
"""


def command_sections(name: str, command: Any) -> str:
    if commands := getattr(command, "commands", None):
        return "".join(
            command_sections(f"{name} {verb}", inner) for verb, inner in commands.items() if not inner.hidden
        )
    shown = [param for param in command.params if not getattr(param, "hidden", False)]
    shared = [f"`{param.opts[0]}`" for param in shown if param.opts[0] in SHARED]
    rows = [f"| `{spelling(param)}` | {meaning(param)} |\n" for param in shown if param.opts[0] not in SHARED]
    text = f"\n## {name}\n\n{' '.join(command.help.split())}" + (f" Takes {', '.join(shared)}.\n" if shared else "\n")
    return text + ("\n| Argument | Meaning |\n| --- | --- |\n" + "".join(rows) if rows else "")


def spelling(param: Any) -> str:
    names = [*param.opts, *param.secondary_opts]
    return ", ".join(names) if names[0].startswith("-") else names[0].strip("_").upper()


def meaning(param: Any) -> str:
    shape = param.type_descriptor.annotation
    choices = [choice for form in (shape, *get_args(shape)) if get_origin(form) is Literal for choice in get_args(form)]
    text = (param.help or "") + (f" One of {', '.join(map(str, choices))}." if choices else "")
    return (text + (f" Default: {param.default}." if param.default else "")).replace("|", "\\|").strip()


def pages() -> dict[Path, str]:
    settings = "".join(
        f"| `{field.name}` | {'' if field.default is None else f'`{field.default}`'} | {field.metadata['meaning']} |\n"
        for field in fields(Settings)
    )
    return {
        DOCS / "commands.md": COMMANDS + command_sections("quoth", get_command(app)),
        DOCS / "reference.md": python_reference.page(),
        DOCS / "settings.md": SETTINGS + settings,
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
