"""A prompt gets what bears on it, and nothing else."""

import pytest
from kit import Chat

import quoth
from quoth.errors import InputError
from quoth.models.encoder import onnx_encoder
from quoth.models.encoder.files import model_files
from quoth.models.encoder.signature import is_default
from quoth.recall import ranking, recaller
from quoth.settings import DEFAULT_ENCODER
from quoth.testing import ScriptedExtractor

SAID = {
    "allergy": "Macadamias give me anaphylaxis.",
    "flying": "Nothing would get me onto an aeroplane.",
    "dog": "I have a poodle called Fennel.",
    "lizard": "My iguana is called Boris.",
    "job": "I'm an actuary at Lindow.",
    "lunch": "I had a pasty on the platform.",
    "morning": "Good morning! Thanks for waiting.",
}


def filled(store):
    space = store.space()
    for id, text in SAID.items():
        space.add({"name": "Noor", "content": text, "id": id, "at": "2025-05-06"}, session=id)
    return space


@pytest.fixture
def known(tmp_path):
    with quoth.open(tmp_path / "q.db", extractor=ScriptedExtractor()) as store:
        yield filled(store)


def shown(block):
    return {id for id, text in SAID.items() if text in block}


def ids(hits):
    return [hit.evidence[0].message_id for hit in hits]


@pytest.mark.parametrize("largest_field", [ranking.LARGEST_FIELD, 0])
def test_a_request_brings_the_constraint_that_it_shares_no_word_with(known, monkeypatch, largest_field):
    monkeypatch.setattr(ranking, "LARGEST_FIELD", largest_field)
    assert ids(known.recall("Could you find us a bistro?"))[0] == "allergy"
    assert ids(known.recall("What's the best way for me to reach Palermo?"))[0] == "flying"


def test_a_question_by_kind_gets_all_of_the_kind_and_no_more(known):
    assert shown(known.context("Which pets have I told you about?")) == {"dog", "lizard"}


@pytest.mark.parametrize("prompt", ["Thanks!", "good morning", "Inline this helper and rerun the type checker"])
def test_small_talk_and_unrelated_work_get_nothing(known, prompt):
    assert known.context(prompt) == ""


def test_a_search_still_finds_the_words_of_small_talk(known):
    assert ids(known.recall("thanks")) == ["morning"]


@pytest.mark.parametrize("wait", [True, False])
def test_a_stored_prompt_changes_nothing_in_its_own_block(known, wait):
    for prompt in ("Could you find us a bistro?", "Explain  how glaciers move"):
        before = known.context(prompt)
        known.add({"name": "Noor", "content": prompt}, session="job", wait=wait)
        assert shown(after := known.context(prompt)) == shown(before)
        assert "bistro" not in after and "glaciers" not in after


def test_a_search_finds_a_statement_by_its_own_words_but_not_a_question(known):
    assert ids(known.recall(SAID["dog"]))[0] == "dog"
    known.add({"name": "Noor", "content": "Where is the poodle?", "id": "asked"})
    assert "asked" not in ids(known.recall("Where is the poodle?"))
    assert "asked" in ids(known.recall("where the poodle is"))


def test_a_question_asked_again_brings_the_reply_that_it_got(known):
    chat, question = Chat(known), "Which shelf has the spare fuses?"
    chat.say(question)
    chat.say("Top left, I think.", by="Teo")
    chat.say(question, on="2025-06-01")
    block = known.context(question)
    assert "Top left" in block and "fuses" not in block


def test_a_threshold_leaves_out_the_weaker_hits(known):
    query = "Which pets have I told you about?"
    best, next_best = known.recall(query)[:2]
    assert known.recall(query, min_score=best.score) == [best]
    assert shown(known.context(query, min_score=best.score)) == set(ids([best]))
    assert shown(known.context(query, min_score=next_best.score)) == {"dog", "lizard"}


@pytest.mark.parametrize("threshold", [-0.1, 50, float("nan"), "0.5", True, None])
def test_a_threshold_must_be_a_score(sqlite_store, threshold):
    with pytest.raises(InputError, match="min_score"):
        sqlite_store.space().recall("poodle", min_score=threshold)


def test_a_copy_of_the_default_encoder_has_the_head(tmp_path):
    copy = str(model_files(DEFAULT_ENCODER)[0].parent)
    with quoth.open(tmp_path / "q.db", encoder=copy, extractor=ScriptedExtractor()) as store:
        assert filled(store).context("good morning") == ""


class Mirrored:
    """Another encoder of the same width, whose cosines are the default's."""

    name = "mirrored"

    def load(self):
        pass

    def encode(self, texts):
        return onnx_encoder().encode(texts)[:, ::-1].copy()


def test_another_encoder_goes_by_likeness_alone(tmp_path, monkeypatch):
    assert not is_default(Mirrored())
    monkeypatch.setattr("quoth.models.encoder.encoder_for", lambda settings: Mirrored())
    monkeypatch.setattr(recaller, "need_of", lambda *_, **__: pytest.fail("the head read another encoder's vector"))
    with quoth.open(tmp_path / "q.db", extractor=ScriptedExtractor()) as store:
        assert ids(filled(store).recall("any dogs?"))[0] == "dog"
