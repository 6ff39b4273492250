"""`quoth.mem0.Memory` answers as mem0 does, or refuses by name."""

import inspect
import json
import runpy
from pathlib import Path

import pytest
from kit import stored_bytes
from serving import serving

import quoth
from quoth.cli import main as command
from quoth.mem0 import Memory
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")

HERE = Path(__file__).parent
MEM0 = json.loads((HERE / "answers.json").read_text())
run_program = runpy.run_path(str(HERE / "program.py"))["run"]
ALICE = {"user_id": "alice"}


@pytest.fixture
def memory(sqlite_store):
    return Memory(store=sqlite_store)


def texts(answer):
    return [result["memory"] for result in answer["results"]]


def added(memory, text, **options):
    (result,) = memory.add(text, **ALICE | options)["results"]
    return result["id"]


def test_a_program_gets_mem0s_answers(store):
    assert run_program(Memory(store=store)) == MEM0["answers"]


def test_it_gets_them_through_a_service_too(sqlite_store):
    with serving(sqlite_store) as service:
        assert run_program(Memory(store=service.open("admin"))) == MEM0["answers"]


@pytest.mark.parametrize("call", MEM0["parameters"])
def test_each_of_mem0s_parameters_is_taken_or_refused_by_name(call, memory):
    own = inspect.signature(getattr(memory, call)).parameters
    positional = [name for name, parameter in own.items() if parameter.kind is parameter.POSITIONAL_OR_KEYWORD]
    assert MEM0["parameters"][call][: len(positional)] == positional
    for name in set(MEM0["parameters"][call]) - {*own, "kwargs"}:
        with pytest.raises(ValueError, match=f"does not support mem0's `{name}`"):
            getattr(memory, call)("I keep bees.", **ALICE, **{name: "x"})
    assert memory.store.spaces() == []


def test_what_else_is_not_supported_is_refused_by_name(memory):
    bees = added(memory, "I keep bees.")
    refusals = {
        "config": lambda: Memory(object()),
        "vector_store": lambda: Memory.from_config({"version": "v1.1", "vector_store": {"provider": "qdrant"}}),
        "metadata": lambda: memory.update(bees, "User keeps ants.", metadata={"a": 1}),
        "expiration_date": lambda: memory.update(bees, expiration_date=None),
        "reset": memory.reset,
        r"\*": lambda: memory.get_all(filters={"user_id": "*"}),
        "near": lambda: memory.get_all(filters={"user_id": "nobody", "year": {"near": 3}}),
    }
    for name, call in refusals.items():
        with pytest.raises(quoth.InputError, match=f"does not support .*`{name}`"):
            call()
    with pytest.raises(ImportError, match="`AsyncMemory`"):
        from quoth.mem0 import AsyncMemory  # noqa: F401
    assert texts(memory.get_all(**ALICE)) == ["User keeps bees."]


def test_with_no_arguments_it_opens_the_usual_store_and_takes_mem0s_older_keywords(tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_DB", str(tmp_path / "quoth.db"))
    with Memory() as first:
        first.add("I keep bees. I play the cello.", user_id=7)
    with Memory.from_config({"version": "v1.1"}) as second:
        assert texts(second.search("cello", user_id="7", limit=1)) == ["User plays the cello."]
        assert texts(second.search("cello", user_id="7")) == ["User plays the cello.", "User keeps bees."]


def test_a_change_replaces_the_old_value(memory):
    oslo = added(memory, "I live in Oslo.")
    added(memory, "I moved to Rome.", run_id="later")
    assert texts(memory.get_all(filters=ALICE)) == ["User moved to Rome."]
    assert texts(memory.search("Does the user live in Oslo?", filters=ALICE)) == ["User moved to Rome."]
    assert memory.get(oslo)["memory"] == "User lives in Oslo."


def test_add_reports_only_its_own_memories_when_they_are_dated_earlier(memory):
    added(memory, "I keep bees.")
    old = {"role": "user", "content": "I play the cello.", "at": "2020-01-01T00:00:00Z"}
    assert texts(memory.add(old, **ALICE)) == ["User plays the cello."]


def test_an_id_outlasts_updates_that_return_to_an_earlier_wording(memory):
    home = added(memory, "I live in Oslo.", metadata={"topic": "home"})
    wordings = ["User lives in Rome.", "User lives in Oslo.", "User lives in Rome.", "User lives in Riga."]
    for wording in wordings:
        memory.update(home, wording)
        listed = memory.get_all(filters=ALICE | {"topic": "home"})["results"]
        assert [(result["id"], result["memory"]) for result in listed] == [(home, wording)]
        assert memory.get(home)["memory"] == wording
    assert [event["new_memory"] for event in memory.history(home)] == ["User lives in Oslo.", *wordings]


@pytest.mark.parametrize("ids", [None, ALICE, {"run_id": "r1"}])
def test_deleting_erases_every_wording(ids, memory, tmp_path):
    bees = added(memory, "I keep bumblebees.", run_id="r1")
    memory.update(bees, "User keeps hornets.")
    memory.update(bees, "User keeps termites.")
    memory.delete_all(**ids) if ids else memory.delete(bees)

    assert memory.history(bees) == []
    left = stored_bytes(str(tmp_path / "store" / "quoth.db"))
    assert [word for word in (b"bumblebees", b"hornets", b"termites") if word in left] == []


def test_a_memory_said_in_two_runs_belongs_to_both(memory):
    added(memory, "I keep bees.", run_id="r1")
    assert texts(memory.add("I keep bees.", **ALICE, run_id="r2")) == []
    assert [result["run_id"] for result in memory.get_all(**ALICE, run_id="r2")["results"]] == ["r2"]
    memory.delete_all(run_id="r1")
    assert [result["run_id"] for result in memory.get_all(**ALICE)["results"]] == ["r2"]


def test_ids_of_different_kinds_and_odd_ids_stay_apart(memory):
    owners = [{"user_id": "1"}, {"agent_id": "1"}, {"run_id": "1"}, {"user_id": "a:b#c&run_id=1"}]
    ids = [memory.add(f"I keep {n} hives.", **owner)["results"][0]["id"] for n, owner in enumerate(owners)]
    for n, owner in enumerate(owners):
        assert texts(memory.get_all(filters=owner)) == [memory.get(ids[n])["memory"]] == [f"User keeps {n} hives."]
        memory.delete_all(**owner)
        assert memory.get(ids[n]) is None


def test_an_import_and_the_spaces_own_memories_are_the_users(memory, tmp_path, monkeypatch):
    row = {"id": "m1", "memory": "Plays the cello", **ALICE, "agent_id": "coach", "metadata": {"topic": "music"}}
    (tmp_path / "mem0.json").write_text(json.dumps({"results": [row | {"created_at": "2024-07-01T12:00:00Z"}]}))
    monkeypatch.setattr("sys.argv", ["quoth", "ingest", str(tmp_path / "mem0.json")])
    monkeypatch.setenv("QUOTH_DB", str(tmp_path / "store" / "quoth.db"))
    with pytest.raises(SystemExit, match="0"):
        command()
    memory.store.space("alice").add("I keep bees.")

    cello, bees = memory.get_all(filters=ALICE)["results"]
    assert (cello["agent_id"], cello["created_at"]) == ("coach", "2024-07-01T12:00:00+00:00")
    assert cello["metadata"]["topic"] == "music"
    assert bees["user_id"] == "alice"
    memory.delete_all(agent_id="coach")
    assert texts(memory.get_all(filters=ALICE)) == ["User keeps bees."]


def test_a_bad_message_refuses_the_whole_call(memory):
    for infer in (True, False):
        with pytest.raises(ValueError, match="role"):
            memory.add(["I keep bees.", {"role": "narrator", "content": "Hi"}], **ALICE, infer=infer)
    assert memory.store.spaces() == []


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(None, quoth.ExtractionError), (quoth.ProviderPausedError("no key"), quoth.UnavailableError)],
)
def test_a_failed_extraction_is_raised_and_the_messages_are_kept(failure, raised, tmp_path):
    with quoth.open(tmp_path / "quoth.db", extractor=ScriptedExtractor().fail(failure)) as store:
        with pytest.raises(raised, match="stored"):
            Memory(store=store).add("I keep bees.", **ALICE)
        assert len(store.space("alice").messages()) == 1
