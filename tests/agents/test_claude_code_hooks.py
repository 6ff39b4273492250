import json

import pytest
from hosts import Background, ClaudeSession, Host, through_shell
from kit import eventually, run, stored_bytes

import quoth
from quoth.client.spool import Spool
from quoth.readers import Options
from quoth.readers.ingest import ingest

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture
def host(store, location, tmp_path, monkeypatch):
    return Host(location, tmp_path, monkeypatch)


def test_installed_hooks_carry_a_preference_into_the_next_conversation(tmp_path):
    db, settings = tmp_path / "it's a $store" / "quoth.db", tmp_path / "settings.json"
    assert run("install", "claude-code", "--settings", settings, "--db", db, "--me", "Ines").returncode == 0
    fire = through_shell(json.loads(settings.read_text())["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"])
    first = ClaudeSession(tmp_path / "orchard", fire)
    assert first.event("UserPromptSubmit", prompt="I prefer rebasing over merge commits.") == ""
    eventually(lambda: Spool(str(db)).note("general preferences", "default"))  # with no help from this test
    with Background(db):
        injected = ClaudeSession(first.project, fire).event("UserPromptSubmit", prompt="Should I rebase this branch?")
    assert "Ines" in injected and "rebasing over merge commits" in injected


def test_twenty_rounds_of_injection_change_no_count(host, store):
    space = store.space(host.say("I prefer rebasing over merge commits.").space)
    before = [(memory.id, memory.extraction_count, len(memory.evidence)) for memory in space.memories(status=None)]
    assert [count for _, count, _ in before] == [1]
    for _ in range(20):
        injected = host.session().turn("Should I rebase or merge?", "You prefer rebasing over merge commits.")
        assert "prefers rebasing" in injected
        host.settle()
    assert [(m.id, m.extraction_count) for m in space.memories(status=None)] == [each[:2] for each in before]
    assert len(space.messages()) == 42
    assert not any("quoth-memory" in message.content for message in space.messages())


@pytest.mark.parametrize("settles_each_event", [True, False])
def test_live_turns_the_transcript_and_an_import_store_each_turn_once(host, store, settles_each_event):
    session, fire = host.session(), host.fire
    if settles_each_event:
        session.fire = lambda event: (fire(event), host.settle())[0]
    session.write("user", "Said before the hooks were installed.")
    session.turn("yes", "Done.")
    session.turn("yes", "Done.")
    session.event("Stop", last_assistant_message="Done.")
    session.event("UserPromptSubmit", prompt="One more thing.\r\n")
    session.event("Stop", last_assistant_message="The transcript lags.")
    host.settle()
    session.write("user", "One more thing.")
    session.write("assistant", "Looking.")
    session.write("assistant", "The transcript lags.")
    space = store.space(session.space)
    assert ingest(space, [session.transcript], Options(me="Ines")).stored == 1
    session.event("Stop", last_assistant_message="The transcript lags.")
    session.event("SessionEnd")
    host.settle()
    expected = ["Said before the hooks were installed.", "yes", "Done.", "yes", "Done.", "One more thing."]
    assert sorted(m.content for m in space.messages()) == sorted([*expected, "Looking.", "The transcript lags."])


def test_the_transcript_does_not_bring_back_a_forgotten_prompt(host, store, location):
    session, prompt = host.session(), "My favourite editor is Kakoune."
    session.event("UserPromptSubmit", prompt=prompt)
    host.settle()
    space = store.space(session.space)
    space.forget(space.memories()[0].id)
    session.write("user", prompt)
    session.event("SessionEnd")
    host.settle()
    assert space.memories(status=None) == []
    assert b"kakoune" not in stored_bytes(location)


def test_forgetting_reaches_what_still_waits_in_the_spool(host, store, location):
    session = host.session()
    session.turn("My favourite editor is Kakoune.")
    store.space(session.space).forget(everything=True)
    assert not Spool(location).waiting()
    host.settle()
    assert b"kakoune" not in stored_bytes(location)


def test_only_general_preferences_follow_to_another_project(host):
    host.say("I prefer rebasing over merge commits.")
    host.say("In this repo I prefer squashed history.")
    host.say("For orchard I like verbose logging.")
    host.say("I prefer tabs everywhere in this repo.")
    host.say("We use CockroachDB for the ledger.")
    host.say("My colleague prefers Emacs.")
    host.say("Keep this between us: I love karaoke.")
    injected = host.injected("Which database, logging, editor and history do I like? Karaoke?", "harbour")
    assert "prefers rebasing" in injected
    assert not [word for word in ("squashed", "tabs", "verbose", "Cockroach", "Emacs", "karaoke") if word in injected]


def test_a_followed_preference_obeys_its_source_at_once(host, store, location):
    space = store.space(host.say("My favourite editor is Kakoune.").space)
    corrected = space.correct(space.memories()[0].id, "User's favourite editor is Lapce.")
    injected = host.injected("Hello", "harbour")
    assert "Lapce" in injected and "Kakoune" not in injected
    space.update(corrected.id, visibility="private")
    assert "Lapce" not in host.injected("Hello", "harbour")
    space.update(corrected.id, visibility="trusted")
    space.forget(corrected.id)
    assert "Lapce" not in host.injected("Hello", "harbour")
    assert b"lapce" not in stored_bytes(location)


def test_a_preference_changed_in_another_project_changes_everywhere(host, store):
    first = host.say("My favourite editor is Kakoune.")
    host.say("My favourite editor is Lapce now.", "harbour")
    injected = host.injected("Open the editor.", "quarry")
    assert "Lapce" in injected and "Kakoune" not in injected
    assert store.space(first.space).memories() == []
    assert "Lapce" in host.injected("Open the editor.", "orchard")


def test_subfolders_and_worktrees_share_their_repository_s_space(host, store):
    main = host.session("orchard")
    (main.project / ".git" / "worktrees" / "fix").mkdir(parents=True)
    worktree = host.session("fix")
    (worktree.project / ".git").write_text("gitdir: ../orchard/.git/worktrees/fix\n")
    for session in (main, worktree, host.session("orchard/src")):
        session.event("Stop", last_assistant_message="Finished.")
    host.settle()
    assert [space.name for space in store.spaces()] == [main.space]


def test_a_store_that_cannot_be_opened_costs_no_prompt(tmp_path, monkeypatch):
    db = tmp_path / "quoth.db"
    db.write_bytes(b"not a database" * 100)
    host = Host(str(db), tmp_path, monkeypatch)
    session = host.session()
    assert session.event("UserPromptSubmit", prompt="I keep bees.") == ""
    db.unlink()
    with quoth.open(db) as store:
        store.work()
        assert [message.content for message in store.space(session.space).messages()] == ["I keep bees."]


def test_the_prompt_hook_keeps_only_what_was_typed(host, store):
    session = host.session()
    session.event("UserPromptSubmit", prompt="/fix the tide table")
    session.write("user", "<command-name>/fix</command-name><command-args>the tide table</command-args>")
    call = {"type": "tool_use", "name": "ScheduleWakeup", "input": {"prompt": "Check the build."}}
    with session.transcript.open("a") as file:
        file.write(json.dumps({"type": "assistant", "message": {"content": [call]}}) + "\n")
    for prompt in (
        "Check the build.",
        '<agent-message from="a">Hi</agent-message>',
        '<channel source="b">Hi</channel>',
    ):
        session.event("UserPromptSubmit", prompt=prompt)
    host.settle()
    assert [message.content for message in store.space(session.space).messages()] == ["the tide table"]
