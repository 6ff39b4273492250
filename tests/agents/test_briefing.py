"""What a coding session is told at its start, and that it is told nothing twice."""

import json
import subprocess
import sys

import pytest
from hosts import Host
from kit import Chat

from quoth.client.spool import Spool

pytestmark = pytest.mark.usefixtures("stand_in_models")

RULE = "Migrations must be reversible."


@pytest.fixture
def host(store, location, tmp_path, monkeypatch):
    return Host(location, tmp_path, monkeypatch)


@pytest.fixture
def space(host, store):
    space = store.space(host.session().space)
    space.remember(RULE, category="constraint")
    return space


def start(session, source="startup"):
    return session.event("SessionStart", source=source)


def test_a_session_starts_with_rules_preferences_tasks_and_the_last_session(host, space):
    host.say("I prefer rebasing over merge commits.", "harbour")
    space.remember("The queue runs on Procrastinate.", category="decision")
    space.remember("Ines will rotate the signing keys.", category="task")
    host.say("An older matter.")
    last = host.session()
    last.turn("Add a tide table.", "Reading the code.")
    last.turn("Go on.", "Halfway.")
    last.turn("Now the tests.", "The table is in. " + "And more. " * 500)
    start(host.session())  # nothing is said in this one
    host.settle()
    told = start(host.session())
    expected = [RULE, "Procrastinate", "prefers rebasing", "signing keys", "tide table", "Now the tests", "table is in"]
    assert sorted(expected, key=told.index) == expected
    assert "older matter" not in told and "Halfway" not in told and len(told) < 1500
    assert RULE not in start(host.session("harbour"))


def test_a_project_with_no_memories_is_told_nothing(host):
    assert start(host.session()) == ""


def test_an_imported_session_can_be_the_last_one(host, space):
    space.add("Add a tide table.", session="codex:imported")
    assert "tide table" in start(host.session())


def test_the_last_session_is_found_behind_other_chats_and_private_sessions(host, space):
    chat = Chat(space)
    chat.say("Add a tide table.", session="codex:imported", on="2025-01-01")
    for number in range(5):
        chat.say("Keep this between us: the demo is faked.", session=f"codex:{number}")
        chat.say("What a day!", session=f"codex-fans:{number}")
    last_session = start(host.session()).partition("[The last session]")[2]
    assert "tide table" in last_session and "What a day" not in last_session


def test_nothing_is_given_twice_until_a_compaction(host, space):
    space.remember("The Zanzibar outage was on a Friday.", category="event")
    session = host.session()
    assert RULE in start(session)
    first = session.turn("Must migrations be reversible? When was the Zanzibar outage?")
    assert "Friday" in first and RULE not in first
    assert session.turn("When was the Zanzibar outage?") == ""
    assert start(session, "resume") == ""
    assert RULE in start(session, "compact")
    assert "Friday" in session.turn("When was the Zanzibar outage?")


def test_a_rule_that_changes_during_a_session_is_given_again(host, space):
    start(session := host.session())
    space.correct(space.memories()[0].id, "Migrations must be reversible within a day.")
    assert "within a day" in session.turn("Must migrations be reversible?")


def test_a_session_that_missed_its_start_is_briefed_with_its_first_prompt(host, space):
    session = host.session()
    assert RULE in session.turn("thanks!")
    assert session.turn("thanks!") == ""


def test_what_is_forgotten_or_private_is_in_no_briefing(host, space):
    space.remember("Ines will meet the buyer.", category="task", visibility="private")
    space.remember("The sale must stay unannounced.", category="constraint", visibility="private")
    host.say("My favourite editor is Kakoune. Open it.")
    space.forget(space.memories(contains="Kakoune")[0].id)
    told = start(host.session())
    assert RULE in told and "Open it" in told
    assert not [word for word in ("buyer", "sale", "Kakoune") if word in told]


def test_a_full_briefing_and_a_prompt_s_block_fit_what_a_host_shows(host, space):
    for n in range(30):
        padding = "in every circumstance whatsoever " * 6
        space.remember(f"Module {n} must log {padding}.", category="constraint")
        space.remember(f"Ines will review module {n} {padding}.", category="task")
    told = host.session().turn("Which module must log?")
    assert "[Still open]" in told and "[For this prompt]" in told and len(told) < 10_000


def test_the_hooks_load_neither_the_note_taker_nor_the_judge(sqlite_store, tmp_path):
    db = str(tmp_path / "store" / "quoth.db")
    sqlite_store.space(f"project:{tmp_path.resolve().as_posix()}").remember(RULE, category="constraint")
    script = (
        "import sys; from quoth.agents.command import HOOKS, Call;"
        "print(HOOKS['codex'](Call(['--db', sys.argv[1]])), *sys.modules)"
    )
    for name, also_unloaded in (("SessionStart", ["onnxruntime"]), ("UserPromptSubmit", [])):
        event = {"hook_event_name": name, "session_id": name, "cwd": str(tmp_path), "prompt": "Add a migration."}
        command = [sys.executable, "-c", script, db]
        printed = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True, check=True).stdout
        assert RULE in printed and not Spool(db).failures(since=0)
        unloaded = {"quoth.models.judge", "quoth.models.note_taker", "quoth.readers.formats.slack", "typer"}
        assert not {*unloaded, *also_unloaded} & set(printed.split())
