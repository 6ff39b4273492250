"""`quoth ingest` as people and scripts run it."""

import json
from datetime import datetime

import pytest
from export_files import captions, gpt_chat, lines, write
from kit import run
from typer.testing import CliRunner

import quoth
from quoth.cli.app import app
from quoth.errors import ExtractionError

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture
def db(tmp_path):
    return tmp_path / "store" / "q.db"


def quoth_command(db, *arguments, **options):
    return CliRunner().invoke(app, [*map(str, arguments), "--db", str(db)], **options)


def test_the_report_names_the_broken_line_and_holds_no_content(tmp_path, db):
    good = lines([{"role": "user", "content": "I keep ferrets"}, {"role": "tool", "content": "ferrets"}])
    path = write(tmp_path, "m.jsonl", good + '{"content": "ferrets\n')
    done = quoth_command(db, "ingest", path, "--no-wait", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["stored"], report["skipped"]) == (0, 1, {"tool": 1, "broken": 1})
    assert "m.jsonl, line 3" in done.stderr and "ferrets" not in done.output


def test_messages_printed_as_json_read_back_from_standard_input(tmp_path, db):
    path = write(tmp_path, "c.json", [gpt_chat("a", "One", "Two"), gpt_chat("b", "Three")])
    quoth_command(db, "ingest", path, "--no-wait", "--me", "Ines", "--timezone", "Asia/Tokyo")
    printed = quoth_command(db, "messages", "--json").stdout
    assert quoth_command(db, "ingest", "-", "--no-wait", "--space", "copy", input=printed).exit_code == 0
    assert json.loads(quoth_command(db, "messages", "--json", "--space", "copy").stdout) == json.loads(printed)
    assert json.loads(printed)[0]["at"].endswith("+09:00") and json.loads(printed)[0]["name"] == "Ines"


def test_a_meeting_takes_its_date_and_session_from_the_options(tmp_path, db):
    path = write(tmp_path, "crew.vtt", captions("Mo: Ready?", "Lea: Yes."))
    options = ["--date", "2026-03-25T09:00", "--timezone", "Europe/Oslo", "--session", "crew", "--no-wait"]
    assert "quoth brief crew" in quoth_command(db, "ingest", path, *options).stdout
    with quoth.open(db) as store:
        assert store.space("default").messages("crew")[1].at == datetime.fromisoformat("2026-03-25T08:00:02Z")


def test_an_unreadable_file_exits_1_with_one_line_and_the_others_go_in(tmp_path, db):
    bad, good = write(tmp_path, "stock.json", {"rope": 3}), write(tmp_path, "chat.txt", "Mo: Ahoy\n")
    done = run("ingest", bad, good, "--db", db, "--no-wait")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "stock.json" in line and "Stored 1 new" in done.stdout


def test_a_dead_job_exits_1_and_names_the_file(tmp_path, db, monkeypatch):
    class Failing:
        def extract(self, window):
            raise ExtractionError("the model refused")

    opened = quoth.open
    monkeypatch.setattr(quoth, "open", lambda db, **settings: opened(db, extractor=Failing()))
    done = quoth_command(db, "ingest", write(tmp_path, "chat.txt", "Mo: I keep ferrets.\n"))
    assert done.exit_code == 1 and "chat.txt" in done.stderr and "quoth replay" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--date", "soon"], "--date"),
        (["--timezone", "Mars"], "time zone"),
        (["--encoding", "rot13"], "--encoding"),
        (["--watch", "-"], "--watch"),
        (["gone.txt"], "gone.txt"),
    ],
)
def test_bad_arguments_are_refused_before_a_store_is_made(tmp_path, db, arguments, cause):
    done = quoth_command(db, "ingest", write(tmp_path, "chat.txt", "Mo: Ahoy\n"), *arguments)
    assert isinstance(done.exception, quoth.QuothError) and cause in str(done.exception) and not db.exists()


def test_each_user_of_a_mem0_export_gets_a_space_unless_one_is_named(tmp_path, db):
    rows = [{"id": user, "memory": "Keeps goats", "user_id": user, "metadata": {"source": "app"}} for user in "ab"]
    path = write(tmp_path, "mem0.json", {"results": rows})
    assert "--space b" in quoth_command(db, "ingest", path).stdout
    quoth_command(db, "ingest", path, "--space", "default")
    with quoth.open(db) as store:
        assert {space.name: len(space.messages()) for space in store.spaces()} == {"a": 1, "b": 1, "default": 2}
        assert store.space("a").messages()[0].metadata["source"] == "app"


def test_notes_go_in_once_and_come_out_as_markdown_that_is_not_learned_again(tmp_path, db):
    path = write(
        tmp_path, "CLAUDE.md", "# Rules\n\n- Inès bans <b> tags.\n- <private>The loft is for sale.</private>\n"
    )
    assert "Stored 2 new" in quoth_command(db, "ingest", path).stdout
    assert "Stored 0 new" in quoth_command(db, "ingest", path).stdout
    out = tmp_path / "MEMORY.md"
    assert quoth_command(db, "export", "--markdown", "--out", out).exit_code == 0
    assert "- Inès bans \\<b> tags.\n  > " in out.read_text("utf-8") and "loft" in out.read_text("utf-8")
    assert "not learned again" in quoth_command(db, "ingest", out).stderr
    with quoth.open(db) as store:
        store.space("default").trust("Ben")
    heard = quoth_command(db, "export", "--markdown", "--audience", "Ben").stdout
    assert "bans" in heard and "loft" not in heard
