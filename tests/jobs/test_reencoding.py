"""Moving a store to another encoder."""

import pytest
from kit import Chat

import quoth
from quoth.models.encoder.onnx import OnnxEncoder
from quoth.settings import DEFAULT_ENCODER

pytestmark = pytest.mark.usefixtures("stand_in_models")

MIRRORED = "mirrored"
QUESTIONS = {"Which car is hers?": "Volvo", "any cats?": "Miso"}  # no keyword finds these


@pytest.fixture(autouse=True)
def _another_encoder(monkeypatch):
    """It ranks as well as the default one, but neither can read the other's vectors."""
    default, encode, load = OnnxEncoder(DEFAULT_ENCODER), OnnxEncoder.encode, OnnxEncoder.load

    def mirrored(encoder, texts):
        return -encode(default, texts) if encoder.name == MIRRORED else encode(encoder, texts)

    monkeypatch.setattr(OnnxEncoder, "encode", mirrored)
    monkeypatch.setattr(OnnxEncoder, "load", lambda encoder: encoder.name == MIRRORED or load(encoder))


@pytest.fixture
def filled(location):
    with quoth.open(location) as store:
        Chat(store.space()).say("I drive an old Volvo.")
        Chat(store.space()).say("Has anyone seen Miso the tabby?", session="other")
        assert found_by_meaning(store) == list(QUESTIONS.values())
        return store.space().memories()


def found_by_meaning(store):
    return [word for query, word in QUESTIONS.items() if any(word in hit.text for hit in store.space().recall(query))]


def test_another_encoder_waits_until_every_vector_is_made_again(location, filled):
    with quoth.open(location, encoder=MIRRORED) as store:
        receipt = store.space().add("I speak Catalan.")
        assert receipt.status == "queued" and "quoth reencode" in receipt.reason
        assert found_by_meaning(store) == []
        assert store.reencode().dead == 0 and store.job(receipt.job_id).status == "ok"
        assert found_by_meaning(store) == list(QUESTIONS.values())
        assert store.space().memories()[:-1] == filled
    with quoth.open(location) as store:
        assert MIRRORED in store.space().add("I keep goats.").reason


def test_an_encoder_that_cannot_be_loaded_costs_no_vector(location, filled, tmp_path):
    with quoth.open(location, encoder=str(tmp_path / "nowhere")) as store, pytest.raises(quoth.EncoderError):
        store.reencode()
    with quoth.open(location) as store:
        assert found_by_meaning(store) == list(QUESTIONS.values())
