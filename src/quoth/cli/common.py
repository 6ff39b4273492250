"""The options that commands share, and the store that they name."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import quoth
from quoth.errors import InputError, LimitError

if TYPE_CHECKING:
    from quoth import Space, Store

MAX_INPUT_BYTES = 64 * 2**20

Db = Annotated[
    str | None, typer.Option("--db", help="A SQLite path, or a postgresql:// or http(s):// URL. [env: QUOTH_DB]")
]
SpaceName = Annotated[str, typer.Option("--space", envvar="QUOTH_SPACE", help="The space.")]
Org = Annotated[str, typer.Option("--org", envvar="QUOTH_ORG", help="The org that the space belongs to.")]
AnyOrg = Annotated[str | None, typer.Option("--org", envvar="QUOTH_ORG", help="Only this org.")]
OneSpace = Annotated[str | None, typer.Option("--space", help="Only this space.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
Audience = Annotated[
    list[str] | None, typer.Option("--audience", help="Show only what this speaker id may hear. Repeatable.")
]
Provider = Annotated[str | None, typer.Option(help="local, anthropic, openai, vllm or ollama. [env: QUOTH_PROVIDER]")]
Model = Annotated[str | None, typer.Option(help="The provider's model. [env: QUOTH_MODEL]")]
BaseUrl = Annotated[str | None, typer.Option(help="The provider's address. [env: QUOTH_BASE_URL]")]
NoWait = Annotated[bool, typer.Option("--no-wait", help="Only store; leave the extraction to `quoth work`.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
AsOf = Annotated[str | None, typer.Option(help="As things stood at this ISO date or time.")]
MemoryId = Annotated[str, typer.Argument(metavar="ID", help="A memory's id.")]
SessionName = Annotated[str, typer.Argument(metavar="SESSION", help="The session's name.")]

DEFAULT = "default"
_OPERATORS = {"=": "in", "!=": "nin", ">": "gt", ">=": "gte", "<": "lt", "<=": "lte"}


def open_store(db: str | None, **settings: Any) -> "Store":
    return quoth.open(db, **settings)


@contextmanager
def open_space(db: str | None, space: str, org: str, **settings: Any) -> Iterator["Space"]:
    with open_store(db, **settings) as store:
        yield store.space(space, org=org)


def pairs(given: list[str] | None, flag: str) -> dict[str, Any] | None:
    """KEY=VALUE arguments. A whole number, `true` and `false` are read as JSON reads them."""
    found: dict[str, Any] = {}
    for pair in given or ():
        key, equals, value = pair.partition("=")
        if not equals or not key:
            raise InputError(f"{flag} takes KEY=VALUE")
        found[key] = _typed(value)
    return found or None


def conditions(given: list[str] | None) -> dict[str, Any] | None:
    """`--where` arguments, such as `repo=web` and `n>=3`. A key with several `=` may have any of those values."""
    found: dict[str, dict[str, Any]] = {}
    for condition in given or ():
        if not (parts := re.fullmatch(r"([^=<>]+?)(!=|>=|<=|=|>|<)(.*)", condition, re.DOTALL)):
            raise InputError("--where takes KEY=VALUE, or !=, >, >=, < or <= in place of =")
        key, sign, value = parts.groups()
        # `--meta` keeps 1.10 as text, and a program may have stored it as a number.
        readings = [_typed(value), *([float(value)] if re.fullmatch(r"-?[0-9]{1,18}\.[0-9]+", value) else [])]
        tests, name = found.setdefault(key, {}), _OPERATORS[sign]
        tests[name] = [*tests.get(name, []), *readings] if name in ("in", "nin") else readings[-1]
    return found or None


def _typed(value: str) -> Any:
    import json

    return json.loads(value) if re.fullmatch(r"true|false|0|-?[1-9][0-9]{0,17}", value) else value


def read_text(source: str) -> str:
    """A file's text, or standard input's for `-`."""
    from quoth.readers.decoding import decode

    if source == "-":
        data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    else:
        with Path(source).open("rb") as file:
            data = file.read(MAX_INPUT_BYTES + 1)
    if len(data) > MAX_INPUT_BYTES:
        raise LimitError(f"{source} is larger than {MAX_INPUT_BYTES >> 20} MB")
    return decode(data)


def read_json(source: str) -> Any:
    import json

    text = read_text(source)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: not valid JSON ({error.msg})") from None
    except (RecursionError, ValueError):
        raise LimitError(f"{source} is nested too deeply, or holds an absurdly long number") from None


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise InputError(f"{question} Pass --yes to go ahead.")
    typer.confirm(question, abort=True, err=True)
