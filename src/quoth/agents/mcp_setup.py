"""Quoth's MCP server in a coding agent's list of servers, which is JSON, or for Codex TOML."""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from quoth.agents.coding_agents import CODEX, CURSOR, GEMINI_CLI, Agent
from quoth.agents.mcp_extra import has_mcp
from quoth.agents.setup import Change, Json, drop_empty, member, program, read_settings, settings_change, untouched
from quoth.storage.location import is_service

NAME = "quoth"
_TABLE = f"mcp_servers.{NAME}"
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_HEADER = re.compile(r"\s*\[\[?\s*([^\[\],]+?)\s*\]\]?\s*(?:#.*)?\s*")


def server(agent: Agent, hook_options: Sequence[str]) -> Json | None:
    """It has the hooks' store and space. None if this installation cannot serve MCP."""
    if not has_mcp():
        return None
    options = dict(zip(hook_options[::2], hook_options[1::2], strict=True))
    # Cursor does not start a server in the project's folder.
    words = [*program(), "mcp", "--project", "${workspaceFolder}" if agent is CURSOR else "."]
    words += [word for flag, value in options.items() for word in ("--name" if flag == "--me" else flag, value)]
    return {"command": words[0], "args": words[1:], **_passing_on(agent, options.get("--db"))}


def _passing_on(agent: Agent, db: str | None) -> Json:
    """Only Claude Code gives a server its whole environment. The others must be told of a variable with a secret."""
    if db and not is_service(db):
        return {}
    variable = "QUOTH_TOKEN" if db else "QUOTH_DB"
    if agent is CODEX:
        return {"env_vars": [variable]}
    if agent is GEMINI_CLI:
        return {"env": {variable: f"${variable}"}}
    return {"env": {variable: f"${{env:{variable}}}"}} if agent is CURSOR else {}


def changes(path: Path, wanted: Json | None) -> list[Change]:
    """With None, the server is taken out."""
    if path.suffix == ".toml":
        return _toml_changes(path, wanted)
    settings = read_settings(path)
    put(path, settings, wanted)
    return settings_change(path, settings)


def put(path: Path, settings: Json, wanted: Json | None, key: str = "mcpServers") -> None:
    """A server of this name that someone wrote by hand stays, and so does what they added to ours."""
    present = member(path, dict(settings), key, {}).get(NAME)
    if present is not None and not _is_ours(present):
        return
    if wanted:
        merged = {**wanted, **(present or {}), "command": wanted["command"], "args": wanted["args"]}
        settings.setdefault(key, {})[NAME] = merged
    elif present:
        del settings[key][NAME]
        drop_empty(settings, key)


def _is_ours(listed: object) -> bool:
    return isinstance(listed, dict) and isinstance(listed.get("args"), list) and "--project" in listed["args"]


def _toml_changes(path: Path, wanted: Json | None) -> list[Change]:
    """Only the lines of our table are written, so that comments and layout stay. Reading the result checks it."""
    try:
        before = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        expected = tomllib.loads(before)
    except ValueError:
        raise untouched(path, "it is not valid TOML in UTF-8") from None
    put(path, expected, wanted, "mcp_servers")
    if expected == tomllib.loads(before):
        return []
    newline = "\r\n" if "\r\n" in before else "\n"
    table = _table_lines(expected["mcp_servers"][NAME]) if wanted else []
    parts = [_without_table(before).rstrip(), newline.join(table)]
    after = newline.join(part + newline for part in parts if part)
    if not _reads_as(after, expected):
        raise untouched(path, "its `mcp_servers` are not written as one table for each server")
    # What someone added to our table can hold a key, so a preview leaves it out.
    shown = [f"+{line}" for line in _table_lines(wanted)] if wanted else [f"-[{_TABLE}]"]
    return [Change(path, after, shown=shown)]


def _table_lines(table: Json) -> list[str]:
    return [f"[{_TABLE}]", *_pairs(table)]


def _pairs(table: Json) -> list[str]:
    return [f"{key if _BARE_KEY.fullmatch(key) else _toml(key)} = {_toml(value)}" for key, value in table.items()]


def _without_table(text: str) -> str:
    """Comments stay, since one at the end of our table is about the next."""
    kept, is_inside = [], False
    for line in text.splitlines(keepends=True):
        if header := _HEADER.fullmatch(line):
            is_inside = re.sub("[\"' ]", "", header[1]).split(".")[:2] == _TABLE.split(".")
        if not is_inside or line.lstrip().startswith("#"):
            kept.append(line)
    return "".join(kept)


def _reads_as(text: str, expected: Json) -> bool:
    try:
        return {"mcp_servers": {}, **tomllib.loads(text)} == {"mcp_servers": {}, **expected}
    except tomllib.TOMLDecodeError:
        return False


def _toml(value: object) -> str:
    """JSON's strings, numbers and booleans are TOML's too."""
    if isinstance(value, dict):
        return "{ " + ", ".join(_pairs(value)) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)
