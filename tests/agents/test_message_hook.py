import io
import json
import os
import stat
import subprocess
import sys
import threading

import pytest
from hosts import Background, message_hook
from kit import run
from serving import serving

import quoth
from quoth.agents import background, messaging
from quoth.agents.call import Call
from quoth.cli.doctor import examine
from quoth.client.spool import Spool
from quoth.server import running

pytestmark = pytest.mark.usefixtures("stand_in_models")

INES = {"SENDER_NAME": "Ines", "SENDER_ID": "u1", "SOURCE_SESSION_ID": "main"}
KOFI = {"SENDER_NAME": "Kofi", "SENDER_ID": "u2", "SOURCE_SESSION_ID": "main"}
CLUB = {"IS_GROUP": "true", "SOURCE_SESSION_ID": "club"}


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(tmp_path / "openclaw"))
    with Background(path := str(tmp_path / "store" / "quoth.db")):
        yield path


@pytest.fixture
def hook(db, monkeypatch):
    """In this process."""
    monkeypatch.setattr("quoth.agents.call.RECALL_SECONDS", 300)

    def call(text, verb=messaging.capture, location=db, **variables):
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
            for name, value in variables.items():
                patch.setenv(name, value)
            return verb(Call(["--db", location]))

    return call


def hooks_check(db):
    return next(check for check in examine(db) if check.part == "hooks")


def test_a_message_is_kept_with_its_sender_session_and_time_once(db, sqlite_store):
    text = 'I keep bees. $(touch pwned) `id` "quoted"'
    given = {**INES, "SOURCE_TIMESTAMP": "2025-04-02T08:30:00+02:00", "SOURCE_CHANNEL_TRANSCRIPT_ID": "m7"}
    for _ in range(2):
        done = message_hook(db, text, **given)
        assert done.stdout == done.stderr == ""
    sqlite_store.work()
    (message,) = sqlite_store.space().messages()
    assert (message.id, message.session, message.name, message.speaker_id) == ("m7", "main", "Ines", "u1")
    assert (message.content, message.at.isoformat()) == (text, given["SOURCE_TIMESTAMP"])
    assert "bees" in message_hook(db, "What does Ines keep?", verb="context", **INES).stdout
    assert hooks_check(db).ok


def test_capture_loads_nothing_but_the_standard_library(db):
    command = [sys.executable, "-X", "importtime", "-m", "quoth", "hook", "message", "--db", db]
    done = subprocess.run(command, input="I keep bees.", capture_output=True, text=True, timeout=300)
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "quoth" in loaded and not loaded & {"typer", "sqlalchemy", "numpy", "pydantic", "rich", "filelock"}
    assert len(Spool(db).waiting()) == 1


def test_the_spool_is_private_and_holds_no_credentials(db, hook):
    hook("Use the key sk-ant-api03-" + "Zq7x" * 12, **INES)
    hook("What's the wifi password?", SENDER_ROLE="assistant", SOURCE_SESSION_ID="main")
    hook("plum4Tree!9", **INES)
    spool = Spool(db)
    paths = [spool.folder, *(path for path in spool.folder.rglob("*") if path.suffix != ".lock")]
    assert not [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077]
    kept = b"".join(path.read_bytes() for path in paths if path.is_file())
    assert b"wifi" in kept and b"Zq7x" not in kept and b"plum4" not in kept


def test_each_listener_hears_only_what_they_may(hook, sqlite_store):
    hook("My dog is called Biscuit.", **INES)
    hook("My cat is called Mango.", **KOFI)
    hook("Hello all", **KOFI | CLUB)
    hook("My parrot is called Admiral.", **INES | CLUB)
    sqlite_store.work()

    def pets(**who):
        block = hook("What is the dog, cat or parrot called?", messaging.context, **who)
        return {name for name in ("Biscuit", "Mango", "Admiral") if name in block}

    assert pets(**INES) == {"Biscuit", "Admiral"}
    assert pets(**KOFI) == {"Mango", "Admiral"}
    assert pets(**INES | CLUB) == {"Admiral"}
    assert pets(**INES | {"IS_GROUP": "perhaps", "SOURCE_SESSION_ID": "elsewhere"}) == pets() == set()
    sqlite_store.space().trust("group:club")
    assert pets(**INES | CLUB) == {"Biscuit", "Mango", "Admiral"}


def test_a_recall_that_hangs_is_given_up(db, monkeypatch):
    monkeypatch.setattr("quoth.agents.call.RECALL_SECONDS", 0)
    released = threading.Event()
    assert Call(["--db", db]).read(lambda store: released.wait() and "late") is None
    released.set()
    assert "no answer" in Spool(db).failures(since=0)[0]


def test_an_unreadable_time_does_not_cost_the_message(hook, sqlite_store):
    hook("First.", SOURCE_TIMESTAMP="teatime", **INES)
    hook("Second.", SOURCE_TIMESTAMP="1743575400000", **INES)
    sqlite_store.work()
    times = {message.content: message.at for message in sqlite_store.space().messages()}
    assert times["Second."].isoformat() == "2025-04-02T06:30:00+00:00" and times["First."] > times["Second."]


def test_malformed_input_is_logged_without_its_words_and_ignored(db):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": ["quince"]}
    bad = [("claude-code", text) for text in ('{"prompt": "quince', "[]", "[" * 10**5, json.dumps(event))]
    for verb, text in (*bad, ("quince", ""), ("message", "quince " * 200_000)):
        done = run("hook", verb, "--db", db, input=text)
        assert (done.returncode, done.stdout) == (0, "")
    spool = Spool(db)
    assert not spool.waiting() and len(spool.failures(since=0)) == 6
    assert "quince" not in spool.log.read_text()
    check = hooks_check(db)
    assert not check.ok and "6 failed" in check.detail


def test_a_hook_that_cannot_write_exits_with_0_and_does_not_claim_the_message(tmp_path):
    (tmp_path / "file").touch()
    done = run("hook", "message", "--json", "--db", tmp_path / "file" / "quoth.db", input="I keep bees.")
    assert (done.returncode, done.stdout) == (0, "") and "Not a directory" in done.stderr


def test_a_stuck_spool_is_reported_and_a_damaged_entry_blocks_no_other(db, hook, sqlite_store):
    hook("Lost.", **INES)
    hook("I keep bees.", **INES)
    first = Spool(db).waiting()[0]
    first.write_text('{"org": ')
    os.utime(first, (0, 0))
    assert "2 stuck" in hooks_check(db).detail
    sqlite_store.work()
    assert [message.content for message in sqlite_store.space().messages()] == ["I keep bees."]
    assert "damaged" in hooks_check(db).detail and not Spool(db).waiting()


def test_a_message_waits_while_the_service_is_down(hook, sqlite_store, monkeypatch):
    monkeypatch.setenv("QUOTH_TOKEN", sqlite_store.create_token(scopes=["admin"]).secret)
    with running.listen("127.0.0.1", 0) as ours:
        url, port = running.url_of(ours), ours.getsockname()[1]
    hook("I keep bees.", location=url, **INES)
    hook("I keep goats.", location=url, **KOFI)
    background.run(Spool(url))
    assert len(Spool(url).waiting()) == 2 and "cannot be reached" in Spool(url).failures(since=0)[0]
    with serving(sqlite_store, port=port), quoth.open(url) as remote:
        remote.space().forget(speaker="u2")
    assert [message.content for message in sqlite_store.space().messages()] == ["I keep bees."]
    assert not Spool(url).waiting()
