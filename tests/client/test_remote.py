"""`quoth.open("http://...")` gives the same calls, records and errors as a store of one's own."""

import inspect
import subprocess
import sys
import uuid
from datetime import UTC, date, datetime

import pytest
from kit import Chat
from serving import shared_service

import quoth
from quoth.client import calls
from quoth.client.remote_space import RemoteSpace
from quoth.client.remote_store import RemoteStore
from quoth.server import running

pytestmark = pytest.mark.usefixtures("stand_in_models")

ODD = "../a/b?c=%2F#d &ü\n"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with shared_service("sqlite", tmp_path_factory.mktemp("remote")) as started:
        yield started


@pytest.fixture(scope="module")
def admin(service):
    return service.open("admin")


@pytest.fixture
def both(service, admin):
    """One space, through the client and directly."""
    name = uuid.uuid4().hex + ODD
    return admin.space(name), service.store.space(name)


@pytest.mark.parametrize(("remote", "local"), [(RemoteSpace, quoth.Space), (RemoteStore, quoth.Store)])
def test_every_public_method_goes_over_the_wire(remote, local):
    public = {name for name, _ in inspect.getmembers(local) if not name.startswith("_")}
    assert public <= vars(remote).keys()


def test_reads_give_the_same_records(both, monkeypatch):
    monkeypatch.setattr(calls, "MAX_PAGE", 2)
    remote, local = both
    chat = Chat(remote)
    chat.say("I live in Trieste.", session=ODD, id=ODD, metadata={"n": [1, 2.5, None]})
    chat.say("I moved to Ghent.", on="2025-06-01T09:00:00+05:30", session=ODD)
    chat.say("My sister Mirela is a vet. I love kayaking. \ud800", session="later")
    chat.say("I'll send the Zephyrine report by Friday.", by="Teo", session="stand-up", surface="meeting")
    remote.end("stand-up")
    assert remote.sync("planner", {"goals": ["Finish the thesis"], "when": date(2025, 5, 6)}).status == "ok"
    ghent = chat.one("Ghent").id
    for method, args, options in [
        ("memories", (), {"status": None}),
        ("memories", (), {"limit": 3, "newest_first": True, "subject": "Noor"}),
        ("memories", (), {"as_of": date(2025, 5, 6), "contains": "trieste"}),
        ("memories", (), {"after": local.memories()[0].id}),
        ("messages", (), {"offset": 1, "limit": 3}),
        ("messages", (ODD,), {"audience": {"Noor"}}),
        ("get", (ghent,), {}),
        ("history", (ghent,), {}),
        ("recall", ("Where does Noor live?",), {"k": 2, "now": datetime(2025, 7, 1, tzinfo=UTC)}),
        ("context", ("Where does Noor live?",), {"budget": 200, "now": "2025-07-01"}),
        ("profile", ("Noor",), {"budget": 100}),
        ("tasks", (), {"status": None, "due_by": date(2030, 1, 1)}),
        ("brief", ("stand-up",), {}),
        ("digest", (ODD,), {}),
        *((name, (), {}) for name in ("sessions", "entities", "vocabulary", "working_memory", "config", "export")),
    ]:
        expected = getattr(local, method)(*args, **options)
        assert expected, method
        assert getattr(remote, method)(*args, **options) == expected, method
    assert remote.get(ghent).evidence[0].at.isoformat() == "2025-06-01T09:00:00+05:30"
    assert len(remote.messages(audience=iter(["Noor"]))) == 3


def test_writes_have_the_same_effects(both):
    remote, local = both
    assert remote.add(iter(["I play the oboe."]), session=7, participants={"User"}).added == 1
    noted = remote.remember("Noor likes figs.", labels=("preference",), valid_until=date(2999, 1, 1))
    assert noted == local.get(noted.id)
    fixed = remote.correct(noted.id, "Noor likes dates.")
    assert remote.update(fixed.id, pinned=True) == local.get(fixed.id)
    remote.trust("Teo")
    assert remote.configure(timezone="Asia/Tokyo").trusted == ["Teo"]
    remote.untrust("Teo")
    remote.rename_entity("Noor", "Nora")
    assert "Nora likes dates." in [memory.content for memory in local.memories()]
    assert remote.reextract().status == "ok"
    assert remote.forget(fixed.id).memories == 2
    remote.forget(everything=True)
    assert (local.messages(), local.config().trusted) == ([], [])


def test_store_calls_are_those_of_the_tokens_org(service, tmp_path):
    store, local = service.open("admin", org="acme"), service.store
    turns = [{"turn_index": 0, "name": "Noor", "content": "I live in Trieste."}]
    assert store.extract_session("acme", ODD, "s", turns).added == 1
    queued = store.space().add("I play the oboe.", wait=False)
    assert store.work() == quoth.WorkReport(ok=1)
    assert store.job(queued.job_id) == local.job(queued.job_id)
    assert [(space.org, space.name) for space in store.spaces()] == [("acme", ODD), ("acme", "default")]
    assert store.status() == local.status(org="acme")
    assert (store.failures(), store.replay(), store.maintain()) == ([], quoth.WorkReport(), quoth.UpkeepReport())
    with quoth.open(tmp_path / "copy.db") as copy:
        assert copy.restore(store.export()) == 2
        assert copy.space(ODD, org="acme").memories() == store.space(ODD).memories()
    assert store.forget(speaker="Noor").memories == 1
    with pytest.raises(quoth.NotFoundError, match="org"):
        store.space(org="another").add("Hello.")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda space: space.get(ODD),
        lambda space: space.get(".."),
        lambda space: space.get("x/history"),
        lambda space: space.brief("nowhere"),
        lambda space: space.messages(audience=[]),
        lambda space: space.entities(audience="Noor"),
        lambda space: space.memories(limit=-1),
        lambda space: space.memories(status="lost"),
        lambda space: space.add(None),
        lambda space: space.add(b"bytes"),
        lambda space: space.add({"content": "Hi", "metadata": {"a": object()}}),
        lambda space: space.add("x" * 1_000_001),
        lambda space: space.add("x" * 20_000_000),
        lambda space: space.recall("Hi", k=0),
        lambda space: space.remember(""),
        lambda space: space.forget(),
    ],
)
def test_a_mistake_raises_the_same_error(both, mistake):
    raised = []
    for space in both:
        with pytest.raises(quoth.QuothError) as caught:
            mistake(space)
        raised.append(caught.type)
    assert raised[0] is raised[1]


def test_opening_says_what_is_wrong(service):
    with pytest.raises(quoth.AccessError, match="QUOTH_TOKEN"):
        quoth.open(service.url)
    with pytest.raises(quoth.InputError, match="redact_contacts is set where the service runs"):
        quoth.open(service.url, token="t", redact_contacts=True)
    with (
        running.listen("127.0.0.1", 0) as silent,
        quoth.open(running.url_of(silent), token="t", timeout=0.05) as store,
        pytest.raises(quoth.StoreUnavailableError, match="cannot be reached"),
    ):
        store.space().add("Hello.")


def test_the_client_needs_nothing_of_the_server_extra(service):
    script = f"""import sys, quoth
sys.modules.update(dict.fromkeys(["fastapi", "starlette", "uvicorn", "prometheus_client"]))
assert quoth.open({service.url!r}, token=sys.argv[1]).space("empty").memories() == []"""
    subprocess.run([sys.executable, "-c", script, service.token()], check=True)


def test_filters_and_synced_entries_cross_the_wire(both):
    remote, local = both
    remote.add({"content": "Is the build broken?", "metadata": {"on": "2026-03-10"}}, wait=False)
    assert remote.recall("build", where={"on": {"gte": date(2026, 3, 10), "nin": {"x"}}})
    with pytest.raises(quoth.InputError, match="unknown operator"):
        remote.recall("build", where={"on": {"after": 3}})
    for name in ("Carlos Vega", "Carlos Ruiz"):
        remote.remember(f"{name} keeps bees.", subject=name)
    with pytest.raises(quoth.InputError, match="part of 2 names"):
        remote.memories(subject="Carlos")
    assert remote.sync("todo", [{"title": "Wax the skis", "due": "2027-01-08"}]).entries == 1
    assert remote.recall("skis") == local.recall("skis") and remote.recall("skis")[0].evidence[0].json_path
