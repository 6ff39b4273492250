"""Quoth's hooks and MCP server in a coding agent's settings, among whatever else is there."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from quoth.agents import mcp_setup
from quoth.agents.coding_agents import CLAUDE_CODE, CODEX, CURSOR, GEMINI_CLI, Agent
from quoth.agents.setup import Change, Json, drop_empty, member, program, read_settings, settings_change

TIMEOUT_SECONDS = 20
CODEX_END_SECONDS = 3  # the most that Codex allows at a session's end
ON_WINDOWS = os.name == "nt"
_PLAIN_WORD = re.compile(r"[\w:/.-]+")


class Files(NamedTuple):
    """Where an agent keeps its hooks, and where its MCP servers. They may be one file."""

    hooks: Path
    servers: Path | None


def files_of(agent: Agent, settings: Path | None) -> Files:
    """If a settings file is named, no other is touched."""
    if settings:
        return Files(settings, settings if agent is GEMINI_CLI else None)
    home = Path.home()
    if agent is CLAUDE_CODE:
        chosen = os.environ.get("CLAUDE_CONFIG_DIR")
        return Files(Path(chosen or home / ".claude") / "settings.json", Path(chosen or home) / ".claude.json")
    if agent is CODEX:
        folder = Path(os.environ.get("CODEX_HOME") or home / ".codex")
        return Files(folder / "hooks.json", folder / "config.toml")
    if agent is GEMINI_CLI:
        path = Path(os.environ.get("GEMINI_CLI_HOME") or home) / ".gemini" / "settings.json"
        return Files(path, path)
    return Files(home / ".cursor" / "hooks.json", home / ".cursor" / "mcp.json")


def install(agent: Agent, files: Files, options: Sequence[str]) -> list[Change]:
    """What an earlier installation wrote is replaced."""
    settings = read_settings(files.hooks)
    if agent is CURSOR:
        settings.setdefault("version", 1)
    events = member(files.hooks, settings, "hooks", {})
    for event in agent.moments:
        ours = _listing(agent, event, [*program(), "hook", agent.name, *options])
        if ours not in (listed := member(files.hooks, events, event, [])):
            events[event] = [*_without_ours(agent, listed), ours]
    return _changes(files, settings, mcp_setup.server(agent, options))


def uninstall(agent: Agent, files: Files) -> list[Change]:
    settings = read_settings(files.hooks)
    events = member(files.hooks, dict(settings), "hooks", {})
    for event, listed in list(events.items()):
        if isinstance(listed, list) and (others := _without_ours(agent, listed)) != listed:
            events[event] = others
            drop_empty(events, event)
            drop_empty(settings, "hooks")
    return _changes(files, settings, None)


def _changes(files: Files, settings: Json, server: Json | None) -> list[Change]:
    if files.servers == files.hooks:
        mcp_setup.put(files.hooks, settings, server)
    elif files.servers:
        return settings_change(files.hooks, settings) + mcp_setup.changes(files.servers, server)
    return settings_change(files.hooks, settings)


def _listing(agent: Agent, event: str, words: Sequence[str]) -> Json:
    """What is listed under an event: in Cursor a hook, and in the others a group of hooks."""
    hook = {"type": "command", **_command(agent, words), "timeout": TIMEOUT_SECONDS}
    if agent is CURSOR:
        return hook
    if agent is CODEX and agent.moments[event] == "end":
        hook["timeout"] = CODEX_END_SECONDS
    if agent is GEMINI_CLI:
        hook |= {"name": "quoth", "timeout": TIMEOUT_SECONDS * 1000}
        if agent.moments[event] == "compaction":
            # The `auto` kind comes before every call of the model, whether or not anything is compressed.
            return {"matcher": "manual", "hooks": [hook]}
    return {"hooks": [hook]}


def _command(agent: Agent, words: Sequence[str]) -> Json:
    """On Windows, Claude Code's shell may be Git Bash or PowerShell, but with `args` it uses none."""
    if not ON_WINDOWS:
        return {"command": shlex.join(words)}
    if agent is CLAUDE_CODE:
        return {"command": words[0], "args": list(words[1:])}
    return {"command": "& " + " ".join(map(_for_powershell, words))}


def _for_powershell(word: str) -> str:
    """It takes typographic quotes for plain ones."""
    return word if _PLAIN_WORD.fullmatch(word) else "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"


def _without_ours(agent: Agent, listed: Sequence[Any]) -> list[Json]:
    kept = []
    for item in listed:
        hooks = item.get("hooks") if isinstance(item, dict) else None
        if isinstance(hooks, list) and (others := [hook for hook in hooks if not _is_ours(agent, hook)]) != hooks:
            kept += [{**item, "hooks": others}] if others else []
        elif not _is_ours(agent, item):
            kept.append(item)
    return kept


def _is_ours(agent: Agent, hook: object) -> bool:
    if not isinstance(hook, dict):
        return False
    arguments = hook["args"] if isinstance(hook.get("args"), list) else []
    command = " ".join(map(str, [hook.get("command"), *arguments]))
    return bool(re.search(rf"""\bquoth(?:\.exe)?['"]? hook {agent.name}\b""", command))
