"""Quoth's hooks in Claude Code's settings, among whatever else is there."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from quoth.agents.claude_code import EVENTS
from quoth.agents.setup import Change, Json, drop_empty, member, program, read_settings, settings_change

TIMEOUT_SECONDS = 20
ON_WINDOWS = os.name == "nt"
_OURS = re.compile(r"""\bquoth(?:\.exe)?['"]? hook claude-code\b""")


def default_settings() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "settings.json"


def install(path: Path, options: Sequence[str]) -> list[Change]:
    """Hooks of an earlier installation are replaced."""
    settings = read_settings(path)
    events = member(path, settings, "hooks", {})
    command = _command([*program(), "hook", "claude-code", *options])
    group = {"hooks": [{"type": "command", **command, "timeout": TIMEOUT_SECONDS}]}
    for event in EVENTS:
        if group not in (groups := member(path, events, event, [])):
            events[event] = [*_without_ours(groups), group]
    return settings_change(path, settings)


def uninstall(path: Path) -> list[Change]:
    settings = read_settings(path)
    events = member(path, settings, "hooks", {})
    ours = [event for event, groups in events.items() if isinstance(groups, list) and _without_ours(groups) != groups]
    for event in ours:
        events[event] = _without_ours(events[event])
    drop_empty(events, *ours)
    drop_empty(settings, "hooks")
    return settings_change(path, settings) if ours else []


def _command(words: Sequence[str]) -> Json:
    """On Windows a hook's shell may be Git Bash or PowerShell, which quote differently. With `args` there is none."""
    if ON_WINDOWS:
        return {"command": words[0], "args": list(words[1:])}
    return {"command": shlex.join(words)}


def _without_ours(groups: Sequence[Any]) -> list[Json]:
    kept = []
    for group in groups:
        hooks = group.get("hooks") if isinstance(group, dict) else None
        if not isinstance(hooks, list) or not any(map(_is_ours, hooks)):
            kept.append(group)
        elif others := [hook for hook in hooks if not _is_ours(hook)]:
            kept.append({**group, "hooks": others})
    return kept


def _is_ours(hook: object) -> bool:
    if not isinstance(hook, dict):
        return False
    arguments = hook["args"] if isinstance(hook.get("args"), list) else []
    return bool(_OURS.search(" ".join(map(str, [hook.get("command"), *arguments]))))
