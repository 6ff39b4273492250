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
_OURS = re.compile(r"""\bquoth(?:\.exe)?['"]? hook claude-code\b""")


def default_settings() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "settings.json"


def install(path: Path, options: Sequence[str]) -> list[Change]:
    """Hooks of an earlier installation are replaced."""
    settings = read_settings(path)
    events = member(path, settings, "hooks", {})
    command = shlex.join([*program(), "hook", "claude-code", *options])
    group = {"hooks": [{"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}]}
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
    return isinstance(hook, dict) and bool(_OURS.search(str(hook.get("command"))))
