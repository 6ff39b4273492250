"""An embeddings endpoint on loopback, with the limits and habits of real ones."""

import numpy as np
import pytest
from kit import Parrot
from model_server import Fail, Json, ModelServer, Raw

import quoth
from quoth.models.encoder import encoder_for, onnx_encoder
from quoth.settings import Settings

TEXTS = [f"Crate {number}." for number in range(70)]


def vector_of(text):
    return np.random.default_rng(list(text.encode())).normal(size=32)


def rows_of(call):
    return [{"index": n, "embedding": vector_of(text).tolist()} for n, text in enumerate(call.body["input"])]


def embed(call):
    return Json({"data": rows_of(call)})


def rejecting(is_bad, status=400, otherwise=embed):
    return lambda call: Fail(status, str(call.body)) if is_bad(call.body["input"]) else otherwise(call)


def are_vectors_of(rows, texts):
    return np.allclose(rows, [vector / np.linalg.norm(vector) for vector in map(vector_of, texts)], atol=1e-6)


@pytest.fixture
def server():
    with ModelServer(default=embed) as running:
        yield running


@pytest.fixture
def encode(server):
    def run(texts, **settings):
        settings = {"encoder": "scripted", "encoder_url": f"{server.url}/v1", **settings}
        return encoder_for(Settings(**settings)).encode(texts)

    return run


def test_texts_go_in_batches_of_32_with_the_key_and_the_query(server, encode):
    assert are_vectors_of(encode(TEXTS, encoder_url=f"{server.url}/v1/?api-version=1", encoder_key="sesame"), TEXTS)
    assert [len(call.body["input"]) for call in server.calls] == [32, 32, 6]
    call = server.calls[0]
    assert (call.body["model"], call.query, call.headers["authorization"]) == (
        "scripted",
        "api-version=1",
        "Bearer sesame",
    )


@pytest.mark.parametrize("status", [400, 413, 422])
def test_a_lower_limit_is_met_by_halving(server, encode, status):
    server.default = rejecting(lambda texts: len(texts) > 10, status)
    assert are_vectors_of(encode(TEXTS), TEXTS)


@pytest.mark.parametrize(
    "arrange",
    [
        lambda rows: rows[::-1],
        lambda rows: [*rows[1:], {"embedding": rows[0]["embedding"]}],
        lambda rows: [{"embedding": row["embedding"]} for row in rows],
    ],
    ids=["reversed", "no zero", "no index"],
)
def test_each_vector_finds_its_text(server, encode, arrange):
    server.default = lambda call: Json({"data": arrange(rows_of(call))})
    assert are_vectors_of(encode(TEXTS[:33]), TEXTS[:33])


def test_a_text_that_is_too_long_is_known_by_its_start(server, encode):
    server.default = rejecting(lambda texts: max(map(len, texts)) > 600, 500)
    long = "nets and maps " * 100
    assert are_vectors_of(encode(["Jam.", long]), ["Jam.", long[:500]])


def test_a_chance_failure_costs_no_vector(server, encode):
    server.play(Fail(500))
    assert are_vectors_of(encode(["Jam."]), ["Jam."])


@pytest.mark.parametrize(
    "step",
    [
        *(Fail(status, "Crate") for status in (307, 400, 401, 429, 503)),
        Raw(),
        Json({"data": []}),
        Json({"error": {"message": "Crate"}}),
        Json({"data": [{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [1, 2]}]}),
        Json({"data": [{"index": 0, "embedding": [1]}, {"index": 1, "embedding": [None]}]}),
    ],
)
def test_a_fault_of_the_service_gives_no_vectors_and_quotes_no_text(server, encode, step):
    server.default = step
    with pytest.raises(quoth.EncoderError, match="QUOTH_ENCODER_URL") as raised:
        encode(TEXTS[:2])
    assert "Crate" not in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "sent"),
    [
        ({"encoder": "intfloat/multilingual-e5-large"}, "query: Jam."),
        ({"encoder": "intfloat/multilingual-e5-large-instruct"}, "Jam."),
        ({"encoder": "intfloat/e5-small-v2", "encoder_prefix": ""}, "Jam."),
        ({"encoder_prefix": "clustering: "}, "clustering: Jam."),
    ],
)
def test_a_model_gets_its_prefix(server, encode, settings, sent):
    encode(["Jam."], **settings)
    assert server.calls[0].body["input"] == [sent]


def test_one_rejected_text_stalls_nothing_and_is_found_by_keyword(server, location, caplog):
    def embed_for_real(call):
        return Json({"data": [{"embedding": row} for row in onnx_encoder().encode(call.body["input"]).tolist()]})

    server.default = rejecting(lambda texts: "wolfsbane" in str(texts), otherwise=embed_for_real)
    with quoth.open(location, extractor=Parrot(), encoder="scripted", encoder_url=f"{server.url}/v1") as store:
        space = store.space()
        for text in ("I grow wolfsbane.", "I keep goats.", "My aunt dries wolfsbane."):
            assert space.add({"name": "Ana", "content": text}).added == 1
        assert "wolfsbane" in space.context("wolfsbane")
        assert "goats" in space.context("Which farm animals does Ana have?")
    assert "rejects one text" in caplog.text and "wolfsbane" not in caplog.text


def test_an_endpoint_is_not_taken_for_the_default_encoder(server, tmp_path):
    with quoth.open(tmp_path / "q.db", extractor=Parrot()) as store:
        store.space().add("I keep goats.")
    with quoth.open(tmp_path / "q.db", extractor=Parrot(), encoder_url=f"{server.url}/v1") as store:
        assert "quoth reencode" in store.space().add("I play darts.").reason
