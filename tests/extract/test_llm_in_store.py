"""A model, or a scripted extractor, behind the public API."""

import logging
import os
import threading

import pytest
from model_server import PROVIDERS, Fail, ModelServer, Say, echo, found, memory

import quoth
from quoth.extractors import ProviderPausedError
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")

MARKER = "quillwort"
SAID = {"name": "Mira", "content": f"I grow {MARKER} in a pond."}
GOOD = Say(found(memory(f"i grow {MARKER}", f"Mira grows {MARKER}."), memory("I ski", "Mira skis.")))


@pytest.fixture
def server():
    with ModelServer(default=GOOD) as running:
        yield running


@pytest.fixture
def path(tmp_path):
    return tmp_path / "quoth.db"


def test_a_models_memory_is_cited_and_its_call_counted(server, path):
    with quoth.open(path, **server.settings()) as store:
        store.space().add(SAID)
        [kept] = store.space().memories()
        calls = store.status().calls
    assert (kept.subject, kept.evidence[0].quote) == ("Mira", f"I grow {MARKER}")
    assert (calls["input_tokens"], calls["kept"], calls["dropped"]) == (100, 1, 1)


def test_a_key_in_the_environment_switches_nothing(server, path, monkeypatch):
    for name in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{name}_API_KEY", "ambient")
        monkeypatch.setenv(f"{name}_BASE_URL", server.url)
    with quoth.open(path) as store:
        assert store.space().add(SAID).status == "ok"
    assert not server.calls


def test_credentials_never_reach_the_model(server, path):
    with quoth.open(path, **server.settings()) as store:
        store.space().add("The staging password is tangerine-9-kettle")
    assert "staging" in server.calls[0].texts[0]
    assert "kettle" not in str(server.calls[0].body)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_dead_letter_holds_no_text_and_can_be_replayed(server, path, provider, caplog):
    caplog.set_level(logging.DEBUG)
    server.play(*[Say(found(memory(MARKER, MARKER, confidence=MARKER)))] * 3)
    with quoth.open(path, **server.settings(provider)) as store:
        receipt = store.space().add(SAID)
        assert (receipt.status, store.space().memories()) == ("dead", [])
        assert "broke the schema" in caplog.text
        assert MARKER not in f"{receipt} {store.failures()} {store.status()} {caplog.text}"
        assert store.replay().ok == 1
        assert len(store.space().memories()) == 1


def test_a_bad_key_pauses_the_work_and_uses_no_attempt(server, path):
    server.play(*[Fail(401)] * 7)
    with quoth.open(path, **server.settings()) as store:
        receipt = store.space().add(SAID)
        assert all("refused the key" in store.work().paused for _ in range(6))
        assert (receipt.status, store.job(receipt.job_id).attempts) == ("queued", 0)
        assert store.work().ok == 1


def test_sessions_overlap_and_each_stays_in_order(server, path):
    all_in_flight = threading.Barrier(4, timeout=30)

    def answer(call):
        if call.texts[0].endswith("hall 0"):
            all_in_flight.wait()
        return echo(call)

    server.default = answer
    with quoth.open(path, **server.settings(concurrency=4, retries=0)) as store:
        for hall in range(3):
            for locker in range(4):
                store.space().add(f"I own locker {locker} in hall {hall}", session=f"s{locker}", wait=False)
        assert store.work().dead == 0
    asked = [text for call in server.calls for text in call.texts]
    assert [[text[-1] for text in asked if f"locker {locker}" in text] for locker in range(4)] == [list("012")] * 4


def test_a_scripted_extractor_decides_what_is_remembered(path):
    extractor = ScriptedExtractor({"in a pond": "{speaker} has a pond.", "never said": "{speaker} skis."})
    extractor.on(f"grow {MARKER}", f"{{speaker}} grows {MARKER}.", category="goal").on("I grow", "Ivo grows figs.")
    with quoth.open(path, extractor=extractor) as store:
        store.space().add(SAID)
        kept = {(each.content, each.category) for each in store.space().memories()}
    assert kept == {("Mira has a pond.", "fact"), (f"Mira grows {MARKER}.", "goal")}
    assert [turn.speaker for window in extractor.windows for turn in window.turns] == ["Mira"]


def test_a_scripted_extractor_can_fail(path):
    extractor = ScriptedExtractor().on("in a pond").fail(ProviderPausedError("no credit")).fail()
    with quoth.open(path, extractor=extractor) as store:
        assert store.space().add(SAID).status == "queued"
        assert (store.work().dead, store.replay().ok) == (1, 1)


@pytest.mark.skipif("QUOTH_TEST_LLAMA_URL" not in os.environ, reason="set QUOTH_TEST_LLAMA_URL to a llama.cpp server")
def test_a_real_server_takes_the_schema_and_nothing_unquoted_is_kept(path):
    settings = {"provider": "vllm", "base_url": os.environ["QUOTH_TEST_LLAMA_URL"], "context_tokens": 2400}
    with quoth.open(path, **settings, timeout=900, strict_json=True) as store:
        receipt = store.space().add(SAID)
        # A tiny model may well repeat itself up to the token limit; the grammar must allow it nothing worse.
        assert receipt.status == "ok" or "cut off" in receipt.reason
        assert store.status().calls["output_tokens"] > 0
        assert all(kept.evidence[0].quote in SAID["content"] for kept in store.space().memories())
