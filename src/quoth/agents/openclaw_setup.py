"""Quoth's plugin in OpenClaw's folder, and the entry in its configuration that lets the plugin run."""

import json
import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from quoth.agents.setup import Change, Json, drop_empty, member, program, read_settings, settings_change

PLUGIN = "quoth"
SHIPPED = ("package.json", "openclaw.plugin.json", "index.js", "chats.js", "courier.js")
COMMAND_FILE = "command.json"
WHATSAPP_SWITCH = "channels.whatsapp.pluginHooks.messageReceived"
WHATSAPP_MARK = "whatsapp-switched-on"  # a file that tells `uninstall` that the switch is ours to take back
_BY_HAND = ". If it is JSON5, pass --files-only, and leave the configuration to the `openclaw` command"
ENABLING = (
    f"openclaw plugins enable {PLUGIN}",
    f"openclaw config set plugins.entries.{PLUGIN}.hooks.allowConversationAccess true",
)


def _state_folder() -> Path:
    home = Path(os.environ.get("OPENCLAW_HOME") or Path.home()).expanduser()
    return Path(os.environ.get("OPENCLAW_STATE_DIR") or home / ".openclaw").expanduser()


def default_settings() -> Path:
    return Path(os.environ.get("OPENCLAW_CONFIG_PATH") or _state_folder() / "openclaw.json").expanduser()


def plugin_folder() -> Path:
    return _state_folder() / "extensions" / PLUGIN


def held_folder() -> Path:
    """Where the plugin holds messages while Quoth's command cannot run: beside OpenClaw's own copy of them."""
    return _state_folder() / "quoth-held"


def install_files(options: Sequence[str]) -> list[Change]:
    texts = {name: (files("quoth.agents") / "openclaw_plugin" / name).read_text("utf-8") for name in SHIPPED}
    command = {"program": program(), "options": options, "held": str(held_folder().absolute())}
    texts[COMMAND_FILE] = json.dumps(command, indent=2) + "\n"
    changes = (Change(plugin_folder() / name, text, is_ours=True) for name, text in texts.items())
    return [change for change in changes if change.text != change.before]


def uninstall_files() -> list[Change]:
    paths = (plugin_folder() / name for name in (*SHIPPED, COMMAND_FILE, WHATSAPP_MARK))
    return [Change(path, None, is_ours=True) for path in paths if path.exists()]


def enable(path: Path) -> list[Change]:
    settings = read_settings(path, _BY_HAND)
    plugins = member(path, settings, "plugins", {})
    entry = member(path, member(path, plugins, "entries", {}), PLUGIN, {})
    entry["enabled"] = member(path, entry, "hooks", {})["allowConversationAccess"] = True
    # A list that we started would shut out every other plugin, so only one that is there already is added to.
    if plugins.get("allow") and PLUGIN not in member(path, plugins, "allow", []):
        plugins["allow"].append(PLUGIN)
    marks = _switch_whatsapp_on(path, settings)
    return marks + settings_change(path, settings)


def whatsapp_note(path: Path) -> str | None:
    """What someone who uses WhatsApp should know before `enable`."""
    hooks = _whatsapp_hooks(path, read_settings(path, _BY_HAND))
    if hooks is None or hooks.get("messageReceived"):
        return None
    if "messageReceived" in hooks:
        return f"{WHATSAPP_SWITCH} is off, so what WhatsApp receives will not be remembered."
    return f"This sets {WHATSAPP_SWITCH}, which shows what WhatsApp receives to every plugin."


def _whatsapp_hooks(path: Path, settings: Json) -> Json | None:
    channels = member(path, dict(settings), "channels", {})
    if "whatsapp" not in channels:
        return None
    hooks: Json = member(path, member(path, channels, "whatsapp", {}), "pluginHooks", {})
    return hooks


def _switch_whatsapp_on(path: Path, settings: Json) -> list[Change]:
    """WhatsApp alone keeps received messages from plugins by default. A choice that was made already stands."""
    hooks = _whatsapp_hooks(path, settings)
    if hooks is None or "messageReceived" in hooks:
        return []
    hooks["messageReceived"] = True
    return [Change(plugin_folder() / WHATSAPP_MARK, "", is_ours=True)]


def _switch_whatsapp_back(path: Path, settings: Json) -> None:
    if (plugin_folder() / WHATSAPP_MARK).exists() and (hooks := _whatsapp_hooks(path, settings)) is not None:
        if hooks.get("messageReceived") is True:
            del hooks["messageReceived"]
        drop_empty(settings["channels"]["whatsapp"], "pluginHooks")


def disable(path: Path) -> list[Change]:
    settings = read_settings(path, _BY_HAND)
    plugins = member(path, settings, "plugins", {})
    if member(path, plugins, "entries", {}).pop(PLUGIN, None) is None:
        return []
    # An empty list would let every plugin in.
    if others := [name for name in member(path, dict(plugins), "allow", []) if name != PLUGIN]:
        plugins["allow"] = others
    drop_empty(plugins, "entries")
    drop_empty(settings, "plugins")
    _switch_whatsapp_back(path, settings)
    return settings_change(path, settings)
