import json
import os
import shlex
import shutil
import stat
import subprocess
import tomllib
from pathlib import Path

import pytest
from hosts import Background
from typer.testing import CliRunner

from quoth import InputError
from quoth.agents import coding_setup
from quoth.cli.app import app

THEIRS = {
    "version": 1,
    "env": {"SOME_KEY": "sesame-ü"},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "say done"}]}], "PreToolUse": []},
    "plugins": {"allow": ["telegram"], "entries": {"telegram": {"enabled": True}}},
}
PATHS = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini-cli": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
    "openclaw": ".openclaw/openclaw.json",
}
SERVERS = {"claude-code": ".claude/.claude.json", "gemini-cli": ".gemini/settings.json", "cursor": ".cursor/mcp.json"}
DRIVER = """
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
const hooks = {}, answers = [];
(await import(pathToFileURL(process.argv[1]))).default.register({ on: (name, handler) => (hooks[name] = handler) });
for (const [name, ...given] of JSON.parse(readFileSync(0, "utf8"))) answers.push(await hooks[name](...given));
console.log(JSON.stringify(answers.map((answer) => answer?.prependContext ?? "")));
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """The encoder's cache stays where it is."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / ".claude"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / ".codex"))
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / ".openclaw"))
    monkeypatch.delenv("OPENCLAW_CONFIG_PATH", raising=False)
    return tmp_path


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0
    return done.output


def settings_of(host, home, text):
    (path := home / PATHS[host]).parent.mkdir()
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize("host", PATHS)
def test_installing_keeps_what_is_there_and_uninstalling_restores_it(host, home):
    path = settings_of(host, home, json.dumps(THEIRS))
    path.chmod(0o640)
    shown = command("install", host, "--dry-run")
    assert "quoth" in shown and "sesame" not in shown
    assert list(path.parent.iterdir()) == [path] and path.read_text() == json.dumps(THEIRS)
    command("install", host, "--db", "elsewhere.db")
    command("install", host)
    assert "Already" in command("install", host)
    installed = json.loads(path.read_text())
    assert installed != THEIRS and installed["env"] == THEIRS["env"] and "elsewhere" not in str(installed)
    command("uninstall", host)
    assert json.loads(path.read_text()) == THEIRS and stat.S_IMODE(path.stat().st_mode) == 0o640
    assert not (home / ".openclaw/extensions/quoth").exists()
    assert "Not installed" in command("uninstall", host)


def test_claude_code_runs_this_installation_and_a_linked_file_stays_linked(home):
    (home / ".claude").mkdir()
    (link := home / PATHS["claude-code"]).symlink_to(home / "dotfiles.json")
    command("install", "claude-code", "--db", "it's here.db")
    (group,) = json.loads((home / "dotfiles.json").read_text())["hooks"]["Stop"]
    program, *rest = shlex.split(group["hooks"][0]["command"])
    assert link.is_symlink() and Path(program).is_absolute() and os.access(program, os.X_OK)
    assert rest == ["hook", "claude-code", "--db", str(Path("it's here.db").resolve())]


def test_on_windows_the_hook_runs_with_no_shell(home, monkeypatch):
    path = settings_of("claude-code", home, "{}")
    command("install", "claude-code")
    monkeypatch.setattr(coding_setup, "ON_WINDOWS", True)
    command("install", "claude-code", "--me", "Ines O'Neill $x")
    (group,) = json.loads(path.read_text())["hooks"]["Stop"]
    (hook,) = group["hooks"]
    assert os.access(hook["command"], os.X_OK)
    assert hook["args"][:2] + hook["args"][-2:] == ["hook", "claude-code", "--me", "Ines O'Neill $x"]
    command("uninstall", "claude-code")
    assert json.loads(path.read_text()) == {}


def test_on_windows_the_other_hooks_are_quoted_for_powershell(home, monkeypatch):
    monkeypatch.setattr(coding_setup, "ON_WINDOWS", True)
    command("install", "cursor", "--me", "Ines O'Neill $x")
    (hook,) = json.loads((home / PATHS["cursor"]).read_text())["hooks"]["sessionStart"]
    assert hook["command"].startswith("& ") and hook["command"].endswith(" --me 'Ines O''Neill $x'")
    command("uninstall", "cursor")
    assert json.loads((home / PATHS["cursor"]).read_text()) == {"version": 1}


@pytest.mark.parametrize("host", SERVERS)
def test_the_mcp_server_is_registered_beside_the_others(host, home):
    theirs = {"mcpServers": {"tides": {"command": "tides"}}}
    (path := home / SERVERS[host]).parent.mkdir()
    path.write_text(json.dumps(theirs))
    command("install", host, "--db", home / "q.db", "--me", "Ines")
    servers = json.loads(path.read_text())["mcpServers"]
    folder = "${workspaceFolder}" if host == "cursor" else "."
    assert servers["quoth"]["args"] == ["mcp", "--project", folder, "--db", str(home / "q.db"), "--name", "Ines"]
    command("uninstall", host)
    assert json.loads(path.read_text()) == theirs


def test_a_server_that_was_registered_by_hand_stays(home):
    (path := home / SERVERS["cursor"]).parent.mkdir()
    path.write_text(theirs := '{"mcpServers": {"quoth": {"command": "quoth", "args": ["mcp", "--space", "ines"]}}}')
    command("install", "cursor")
    command("uninstall", "cursor")
    assert path.read_text() == theirs


def test_no_server_is_registered_without_the_extra_or_beside_named_settings(home, monkeypatch):
    assert "not registered" in command("install", "codex", "--settings", home / "mine.json")
    monkeypatch.setattr("quoth.agents.mcp_setup.has_mcp", lambda: False)
    command("install", "codex")
    assert [path.name for path in (home / ".codex").iterdir()] == ["hooks.json"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_codex_s_configuration_keeps_its_comments_and_what_was_added_since(home, newline):
    theirs = '# Mine\nmodel = "m"\n\n[mcp_servers.tides]\ncommand = "tides"  # a comment\n'.replace("\n", newline)
    (path := home / ".codex/config.toml").parent.mkdir()
    path.write_bytes(theirs.encode())
    command("install", "codex")
    command("uninstall", "codex")
    assert path.read_bytes() == theirs.encode()

    command("install", "codex")
    with path.open("a") as file:
        file.write('[mcp_servers.quoth.env]\nKEY = "sesame"\n\n# Later\n[tui]\ntheme = "dark"\n')
    assert "sesame" not in command("install", "codex", "--me", 'I "N" é\\', "--dry-run")
    command("install", "codex", "--me", 'I "N" é\\')
    ours = tomllib.loads(path.read_text())["mcp_servers"]["quoth"]
    assert ours["args"][-1] == 'I "N" é\\' and ours["env"] == {"KEY": "sesame"}
    command("uninstall", "codex")
    assert "quoth" not in path.read_text() and "# Later\n[tui]" in path.read_text()


@pytest.mark.parametrize("text", ["model = ", 'mcp_servers = { tides = { command = "t" } }', "mcp_servers = 3"])
def test_a_codex_configuration_that_cannot_be_extended_is_left_untouched(home, text):
    (path := home / ".codex/config.toml").parent.mkdir()
    path.write_text(text)
    with pytest.raises(InputError, match="left untouched"):
        command("install", "codex")
    assert path.read_text() == text and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(("chosen", "note"), [(None, "every plugin"), (False, "is off"), (True, "Installed")])
def test_whatsapp_is_told_to_pass_messages_on_unless_its_user_has_chosen(home, chosen, note):
    theirs = {"channels": {"whatsapp": {} if chosen is None else {"pluginHooks": {"messageReceived": chosen}}}}
    path = settings_of("openclaw", home, json.dumps(theirs))
    assert note in command("install", "openclaw")
    assert json.loads(path.read_text())["channels"]["whatsapp"]["pluginHooks"] == {
        "messageReceived": chosen is not False
    }
    assert "Already" in command("install", "openclaw")
    command("uninstall", "openclaw")
    assert json.loads(path.read_text()) == theirs and not (home / ".openclaw/extensions/quoth").exists()


@pytest.mark.parametrize("host", PATHS)
@pytest.mark.parametrize("text", ['{"a": 1,, }', "[]", b"\xff\xfe{", '{"hooks": 3, "plugins": []}'])
def test_an_unreadable_settings_file_is_reported_and_left_untouched(host, home, text):
    path = settings_of(host, home, text)
    before = path.read_bytes()
    for verb in ("install", "uninstall"):
        with pytest.raises(InputError, match="left untouched"):
            command(verb, host)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_password_is_never_written_into_a_command(home, monkeypatch):
    url = "postgresql://quoth:sesame@127.0.0.1/quoth"
    with pytest.raises(InputError, match="QUOTH_DB"):
        command("install", "claude-code", "--db", url)
    monkeypatch.setenv("QUOTH_DB", url)
    command("install", "claude-code")
    command("install", "codex")
    assert not [path for path in home.glob(".c*/*") if "sesame" in path.read_text()]
    assert 'env_vars = ["QUOTH_DB"]' in (home / ".codex/config.toml").read_text()


@pytest.fixture
def plugin(home):
    """Fires events at the installed plugin, and returns what each would add to the prompt."""
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("the OpenClaw plugin needs Node.js")
    command("install", "openclaw", "--db", db := home / "store" / "quoth.db")

    def fire(*events):
        driver = [node, "--input-type=module", "-e", DRIVER, home / ".openclaw/extensions/quoth/index.js"]
        done = subprocess.run(driver, input=json.dumps(events), capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    with Background(db):
        yield fire


MAIN, CLUB = "agent:main:main", "agent:main:telegram:group:-100"


def received(text, key=MAIN, chat="11", origin="telegram:11"):
    event = {"from": origin, "content": text, "timestamp": 1743575400000, "senderId": "11", "sessionKey": key}
    context = {"channelId": "telegram", "conversationId": f"telegram:{chat}"}
    return ["message_received", {**event, "metadata": {"senderName": "Ines"}}, context]


def prompted(key=MAIN, chat="11", sender="11", **context):
    context |= {"sessionKey": key, "channel": "telegram", "chatId": chat, "senderId": sender}
    return ["before_prompt_build", {"prompt": "What is the dog or the parrot called?", "messages": []}, context]


def test_the_plugin_captures_and_recalls_for_each_audience(plugin, sqlite_store):
    reply = {"to": "telegram:11", "content": "A fine name.", "success": True, "sessionKey": MAIN}
    plugin(
        received("My dog is called Biscuit."),
        ["message_sent", reply, {"channelId": "telegram"}],
        ["message_sent", {**reply, "content": "Never arrived.", "success": False}, {"channelId": "telegram"}],
        received("My parrot is called Admiral.", CLUB, "-100", "telegram:group:-100"),
    )
    sqlite_store.work()
    messages = sorted(sqlite_store.space().messages(), key=lambda message: message.content)
    assert [(m.name, m.speaker_id, m.session, m.metadata["is_group"]) for m in messages] == [
        ("Assistant", "Assistant", f"openclaw:{MAIN}:telegram:11", False),
        ("Ines", "telegram:11", f"openclaw:{MAIN}:telegram:11", False),
        ("Ines", "telegram:11", f"openclaw:{CLUB}", True),
    ]
    assert [m.metadata["conversation"] for m in messages] == ["telegram:11", "telegram:11", "telegram:-100"]
    assert messages[1].at.isoformat() == "2025-04-02T06:30:00+00:00"

    in_main_session = received("Hello", MAIN, "-200", "telegram:group:-200")
    blocks = plugin(
        prompted(), prompted(CLUB, "-100"), prompted(chat="22", sender="22"), in_main_session, prompted(chat="-200")
    )
    assert [("Biscuit" in block, "Admiral" in block) for block in blocks] == [(True, True), (False, True)] + [
        (False, False)
    ] * 3


def test_the_plugin_holds_a_message_until_the_command_works_again(plugin, sqlite_store, home):
    path = home / ".openclaw/extensions/quoth/command.json"
    working = path.read_text()
    path.write_text(json.dumps({**json.loads(working), "program": [str(home / "gone")]}))
    assert plugin(received("My dog is called Biscuit."), prompted()) == ["", ""]
    (held,) = (home / ".openclaw/quoth-held").iterdir()
    assert stat.S_IMODE(held.stat().st_mode) == 0o600
    path.write_text(working)
    plugin(["gateway_start", {}])
    sqlite_store.work()
    assert not held.exists() and [m.content for m in sqlite_store.space().messages()] == ["My dog is called Biscuit."]
