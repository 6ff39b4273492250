"""A worker that is given a memory service delivers each memory there, once."""

import uuid

import pytest
from kit import Chat
from serving import serving
from starlette.responses import Response

import quoth
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")

HOME, DOG = "I live in Trieste.", "I have a dog named Biscuit."


class Door:
    """Stands before the service. It counts deliveries, and can be shut, or lose the answer to one that got in."""

    def __init__(self):
        self.keys, self.state = [], "open"

    def around(self, app):
        async def guarded(scope, receive, send):
            async def lose(_):
                pass

            if scope["type"] != "http":
                await app(scope, receive, send)
                return
            if self.state != "shut":
                self.keys.append(dict(scope["headers"])[b"idempotency-key"])
                await app(scope, receive, send if self.state == "open" else lose)
            if self.state != "open":
                await Response(status_code=502)(scope, receive, send)

        return guarded


@pytest.fixture(scope="module")
def receiver(tmp_path_factory):
    door = Door()
    with (
        quoth.open(tmp_path_factory.mktemp("there") / "quoth.db") as store,
        serving(store, wrap=door.around) as service,
    ):
        yield service, door


@pytest.fixture
def door(receiver):
    receiver[1].keys, receiver[1].state = [], "open"
    return receiver[1]


@pytest.fixture
def there(receiver):
    return receiver[0].store.space("noor", org=uuid.uuid4().hex)


@pytest.fixture
def settings(receiver, there):
    return {"memory_url": receiver[0].url, "memory_token": receiver[0].token("memory:write", org=there.org)}


@pytest.fixture
def worker(location, settings):
    with quoth.open(location, **settings) as opened:
        yield opened


def summary(space, **filters):
    return sorted(
        (m.content, m.subject, m.status, m.labels, m.visibility, [(e.speaker, e.at, e.quote) for e in m.evidence])
        for m in space.memories(status=None, **filters)
    )


def test_each_memory_arrives_with_its_evidence_and_its_audience(worker, there, door):
    here = worker.space("noor")
    here.add({"name": "Noor", "content": f"{HOME} {DOG}"}, session="a/b", participants=["Noor", "Teo"])
    Chat(here).say("Between us, I am allergic to walnuts.", session="alone")
    assert there.memories() == []
    assert worker.work().ok == len(set(door.keys)) == len(door.keys) == 3
    for audience, count in ((None, 3), (["Noor"], 3), (["Teo"], 2), (["Eve"], 0)):
        assert summary(there, audience=audience) == summary(here, audience=audience)
        assert len(there.memories(audience=audience)) == count


def test_a_repetition_is_not_delivered_but_a_return_is(worker, there, door):
    chat = Chat(worker.space("noor"))
    for month, text in enumerate((HOME, HOME, "I live in Ghent.", HOME), 1):
        chat.say(text, on=f"2025-0{month}-01")
    worker.space("noor").reextract()
    worker.work()
    assert len(door.keys) == 3
    assert [memory.content for memory in there.memories()] == ["Noor lives in Trieste."]


def test_hearsay_arrives_as_hearsay(tmp_path, settings, there, door):
    extractor = ScriptedExtractor().on("live in Trieste", "Noor lives in Trieste.", key="home", value="Trieste")
    extractor.on("lives in Ghent", "Noor lives in Ghent.", subject="Noor", key="home", value="Ghent", basis="hearsay")
    with quoth.open(tmp_path / "quoth.db", extractor=extractor, **settings) as store:
        Chat(store.space("noor")).say(HOME)
        Chat(store.space("noor")).say("Noor lives in Ghent.", by="Teo", on="2025-06-01")
        store.work()
    assert [memory.status for memory in there.memories(status=None)] == ["active", "active"]


def test_none_is_lost_or_doubled_while_the_service_is_down(worker, there, door):
    Chat(worker.space("noor")).say(f"{HOME} {DOG}")
    for door.state in ["shut"] * 6 + ["losing answers"] * 2:
        assert "wait to be delivered" in worker.work().paused
    assert worker.failures() == []
    door.state = "open"
    assert worker.work() == quoth.WorkReport(ok=2)
    assert [memory.extraction_count for memory in there.memories()] == [1, 1]


def test_forgetting_reaches_the_outbox(worker, there, door):
    chat = Chat(worker.space("noor"))
    chat.say(f"{HOME} {DOG}")
    chat.space.forget(chat.one("Trieste").id)
    assert worker.work() == quoth.WorkReport(ok=1, skipped=1)
    assert "trieste" not in Chat(there).everything("Where does Noor live?")


def test_keys_come_from_the_memory_and_not_its_position(tmp_path, settings, there, door):
    script = [("live in Trieste", "Noor lives in Trieste."), ("a dog named Biscuit", "Noor has a dog named Biscuit.")]
    for name, lines in (("a.db", script[1:]), ("b.db", script)):
        with quoth.open(tmp_path / name, extractor=ScriptedExtractor(dict(lines)), **settings) as store:
            Chat(store.space("noor")).say(f"{HOME} {DOG}", id="m1")
            store.work()
    assert (len(door.keys), len(set(door.keys))) == (3, 2)
    assert [memory.extraction_count for memory in there.memories()] == [1, 1]


def test_a_bad_token_waits_and_a_refusal_is_dead_until_replayed(tmp_path, settings, there, door):
    extractor = ScriptedExtractor().on("order 4471", "Noor placed order 4471.", category="order")
    with quoth.open(tmp_path / "quoth.db", extractor=extractor, **settings | {"memory_token": "stale"}) as store:
        store.space("noor").configure(categories=["order"])
        Chat(store.space("noor")).say("I placed order 4471.")
        assert "unknown or revoked" in store.work().paused
    with quoth.open(tmp_path / "quoth.db") as store:
        assert "QUOTH_MEMORY_URL" in store.work().paused
    with quoth.open(tmp_path / "quoth.db", **settings) as store:
        assert store.work().dead == 1
        assert "category" in store.failures()[0].reason
        there.configure(categories=["order"])
        assert store.replay().ok == 1
    assert there.memories()[0].category == "order"
