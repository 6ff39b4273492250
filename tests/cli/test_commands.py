"""The command line. Most cases call its entry point in this process; a few run the installed command."""

import io
import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from kit import run

from quoth.cli import main
from quoth.extractors import Extraction

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture
def quoth(tmp_path, monkeypatch, capsys):
    def call(*arguments, stdin="", db="q.db"):
        monkeypatch.setattr(sys, "argv", ["quoth", *map(str, arguments), "--db", str(tmp_path / db)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin.encode()))))
        with pytest.raises(SystemExit) as exited:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=exited.value.code, out=out, err=err, json=lambda: json.loads(out))

    monkeypatch.setattr("signal.signal", lambda *_: None)
    return call


def test_from_a_message_to_its_highlighted_quote(quoth):
    assert "1 memory added" in quoth("add", "Hello! I keep goats. Any tips?", "--name", "Noor", "--meta", "n=7").out
    (memory,) = quoth("memories", "--json").json()
    assert "Noor keeps goats." in quoth("memories").out
    assert "Hello! ⟦I keep goats.⟧ Any tips?" in quoth("show", memory["id"]).out
    assert "“I keep goats.” — Noor" in quoth("recall", "goats", "--where", "n=7").out
    assert quoth("recall", "goats", "--where", "n=8", "--json").json() == []
    assert quoth("recall", "goats", "--min-score", "1", "--json").json() == []
    assert quoth("context", "goats", "--min-score", "1").out == ""
    assert "goats" in quoth("context", "goats").out and quoth("context", "goats", "--audience", "Zed").out == ""
    assert {"id", "session", "role", "name", "content", "at"} <= quoth("messages", "--json").json()[0].keys()


def test_queued_work_shows_in_the_status_until_it_is_done(quoth, tmp_path):
    quoth("add", "-", "--no-wait", stdin="I deploy Vextrel with Oisin.\n")
    assert quoth("status", "--json").json()["jobs"]["queued"] == 1
    assert quoth("work", "--vocabulary-file", tmp_path / "words.txt").out == "jobs: 1 ok, 0 skipped, 0 dead\n"
    assert "Vextrel" in (tmp_path / "words.txt").read_text() and "Vextrel" in quoth("vocabulary").out
    assert quoth("failures", "--json").json() == [] and quoth("replay").code == quoth("maintain").code == 0


def test_a_pipe_gets_utf_8_whatever_the_code_page(quoth, monkeypatch):
    quoth("add", "Łucja lives in 東京.", "--no-wait")
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert quoth("messages").code == 0
    assert "Łucja lives in 東京." in pipe.buffer.getvalue().decode()


def test_correcting_and_forgetting(quoth):
    quoth("add", "I live in Leeds.", "--name", "Noor", "--session", "s")
    old = quoth("memories", "--json").json()[0]["id"]
    new = quoth("correct", old, "Noor lives in Leek.", "--json").json()["id"]
    assert [line.split()[0] for line in quoth("history", new).out.splitlines()[2:]] == [old, new]
    assert "pinned" in quoth("update", new, "--pin").out
    refused = quoth("forget", "--session", "s")
    assert refused.code == 1 and "--yes" in refused.err and "Leeds" in quoth("messages").out
    assert quoth("forget", "--session", "s", "--yes").code == quoth("forget", new).code == 0
    assert quoth("memories", "--status", "all", "--json").json() == []


def test_entities_are_listed_shown_renamed_and_merged(quoth):
    quoth("add", "I keep goats.", "--name", "Speaker 1")
    quoth("add", "I play darts.", "--name", "Priya")
    quoth("entities", "rename", "Speaker 1", "Pri")
    quoth("entities", "merge", "Pri", "Priya")
    assert [entity["name"] for entity in quoth("entities", "--json").json()] == ["Priya"]
    assert "Priya keeps goats." in quoth("entities", "show", "Priya").out


def test_a_brief_is_markdown_in_which_speech_stays_text(quoth):
    said = ("--session", "standup", "--surface", "meeting", "--at", "2025-05-06", "--meta", "offset=75")
    quoth("add", "I'll send the <b>budget</b> to finance by Thursday.", "--name", "Uma", *said)
    assert "quoth end" in quoth("brief", "standup").err
    quoth("end", "standup")
    brief = quoth("brief", "standup").out
    assert "## Action items" in brief and "(due 2025-05-08)" in brief and "Uma at 1:15" in brief and "<b>" not in brief


def test_sessions_are_listed_and_digested(quoth):
    quoth("add", "I keep goats.", "--name", "Noor", "--session", "farm", "--at", "2025-05-06")
    quoth("add", "I play darts.", "--name", "Uma", "--session", "pub", "--at", "2025-05-07")
    assert [session["id"] for session in quoth("sessions", "--json").json()] == ["pub", "farm"]
    assert "farm" in quoth("sessions").out and "farm" not in quoth("sessions", "--audience", "Uma").out
    digest = quoth("digest", "farm").out
    assert "Noor keeps goats." in digest and "darts" not in digest


def test_a_sync_shows_in_the_working_memory(quoth):
    assert quoth("sync", "planner", stdin='{"goals": ["Finish the thesis"]}').code == 0
    assert "Finish the thesis" in quoth("working-memory").out
    assert quoth("forget", "--skill", "planner", "--yes").code == 0 and "thesis" not in quoth("working-memory").out


def test_trust_opens_and_untrust_closes(quoth):
    quoth("add", "I keep goats.", "--name", "Noor")
    heard = []
    for command in ("trust", "untrust"):
        assert quoth(command, "Vik").code == 0
        heard.append(len(quoth("memories", "--audience", "Vik", "--json").json()))
    assert heard == [1, 0]


def test_a_spaces_settings_are_kept_and_take_effect(quoth):
    quoth("configure", "--timezone", "Asia/Tokyo", "--category", "recipe", "--default-visibility", "Noor=public")
    config = quoth("configure", "--json").json()
    assert (config["timezone"], config["categories"]) == ("Asia/Tokyo", ["recipe"])
    quoth("add", "I keep goats.", "--name", "Noor", "--at", "2025-05-06T10:00")
    (memory,) = quoth("memories", "--audience", "a stranger", "--json").json()
    assert memory["evidence"][0]["at"] == "2025-05-06T10:00:00+09:00"


def test_extract_takes_a_completed_session_once(quoth):
    turns = json.dumps([{"turn_index": 0, "role": "user", "content": "I keep goats."}])
    first, again = (quoth("extract", "s", "--turns", "-", "--json", stdin=turns).json() for _ in "ab")
    assert (first["stored"], first["added"], again["stored"], again["added"]) == (1, 1, 0, 0)


def test_reextract_finds_what_an_earlier_extractor_missed(quoth, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("stand_ins.extract", lambda window: Extraction())
        quoth("add", "I keep goats.", "--name", "Noor")
    assert quoth("memories", "--json").json() == []
    assert quoth("reextract", "--yes").code == 0 and "Noor keeps goats." in quoth("memories").out


def test_reencode_runs_a_job_for_what_is_stored(quoth):
    quoth("add", "I drive an old Volvo.", "--name", "Noor")
    report = quoth("reencode", "--json").json()
    assert report["ok"] >= 1 and report["dead"] == 0 and "Volvo" in quoth("recall", "Which car?").out


def test_the_profile_and_the_tasks_are_printed(quoth):
    quoth("remember", "Uma never flies.", "--category", "constraint")
    quoth("remember", "Uma will sweep the yard.", "--category", "task")
    assert "never flies" in quoth("profile").out and "never flies" in quoth("context", "thanks", "--profile").out
    assert "sweep" in quoth("tasks").out and quoth("tasks", "--status", "completed", "--json").json() == []


def test_stored_text_cannot_steer_the_terminal(quoth):
    memory = quoth("remember", "Noor likes \x1b[2J [bold]goats[/bold] \x9b.", "--name", "\x1b]0;x\x07", "--json").json()
    for command in (["memories"], ["messages"], ["show", memory["id"]], ["recall", "goats"], ["context", "goats"]):
        out = quoth(*command).out
        assert "[bold]goats" in out and not set(out) & set("\x1b\x07\x9b")


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_an_export_is_imported_without_loss(quoth, form):
    quoth("add", "I keep goats.", "--name", "Noor")
    exported = quoth("export", *form).out
    assert quoth("import", stdin=exported, db="copy.db").out == "Imported 1 new space.\n"
    assert quoth("export", *form, db="copy.db").out == exported


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["show", "nope"], "", "no memory with that id"),
        (["add", "x", "--at", "noon"], "", "not a time"),
        (["recall", "x", "--where", "oops"], "", "KEY=VALUE"),
        (["sync", "app"], '{"a": 1,\n oops', "line 2"),
        (["sync", "app"], "[" * 100_000, "nested too deeply"),
        (["sync", "app", "missing.json"], "", "missing.json: No such file"),
        (["import"], '{"quoth_export": 1}\nnot json\n', "line 2"),
        (["add", "x", "--provider", "psychic"], "", "QUOTH_PROVIDER"),
        (["entities", "rename", "x"], "", "takes 2 names"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_fault_is_one_line_that_names_its_cause(quoth, arguments, stdin, cause):
    done = quoth(*arguments, stdin=stdin)
    assert done.code == 1 and done.err.count("\n") == 1 and cause in done.err


def test_doctor_says_what_to_fix(quoth, monkeypatch, tmp_path):
    assert quoth("doctor").code == 0
    monkeypatch.setenv("QUOTH_ENCODER", str(tmp_path / "nowhere"))
    sick = quoth("doctor")
    assert sick.code == 1 and "FIX encoder" in sick.out and "tokenizer.json" in sick.out


def test_help_loads_nothing_heavy():
    assert "recall" in run("--help").stdout
    script = "import sys, quoth.cli.app; print(*{'numpy', 'sqlalchemy', 'pydantic', 'rich'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_where_compares_and_a_synced_entry_shows_its_path(quoth):
    for n in (1, 2, 3):
        quoth("add", f"Is build {n} broken?", "--meta", f"n={n}", "--no-wait")

    def found(*conditions):
        hits = quoth("recall", "build broken", "--json", *(f"--where={each}" for each in conditions)).json()
        return sorted(hit["evidence"][0]["metadata"]["n"] for hit in hits)

    assert found("n>1.5") == found("n!=1") == found("n=2", "n=3") == [2, 3]
    assert found("n>=2", "n<3") == [2]
    assert "1 to recall" in quoth("sync", "todo", stdin='[{"title": "Wax the skis", "due": "2027-01-08"}]').out
    assert ", $[0].title" in quoth("recall", "skis").out
