"""A token with a fixed listener hears, says and changes only what that person could."""

import uuid
from types import SimpleNamespace

import pytest
from kit import Chat
from serving import shared_service

import quoth

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with shared_service("sqlite", tmp_path_factory.mktemp("listener")) as running:
        yield running


@pytest.fixture
def scene(service):
    """Ines has told the assistant where she lives, and has told Pavel of her dog. The token is Pavel's."""
    org = uuid.uuid4().hex
    owner, store = service.store.space(org=org), service.open(org=org, listener="u-pavel", name="Pavel")
    alone = owner.add({"name": "Ines", "id": "i1", "content": "I live in Trieste."}, session="alone")
    turns = [
        {"name": "Pavel", "speaker_id": "u-pavel", "id": "p1", "content": "Any pets?"},
        {"name": "Ines", "id": "i2", "content": "I have a dog named Biscuit."},
    ]
    owner.add(turns, session="walk")
    home, dog = Chat(owner).one("Trieste"), Chat(owner).one("Biscuit")
    return SimpleNamespace(owner=owner, store=store, pavel=store.space(), home=home, dog=dog, job_id=alone.job_id)


def refused(call, *args, match=None, error=quoth.AccessError, **options):
    with pytest.raises(error, match=match):
        call(*args, **options)


@pytest.mark.parametrize("audience", [None, ["Ines"], ["Ines", "u-pavel"]])
def test_no_read_gives_more_than_the_listener_may_hear(scene, audience):
    heard = Chat(scene.pavel).everything("Where does Ines live?", audience)
    assert "biscuit" in heard
    assert "trieste" not in heard
    refused(scene.pavel.get, scene.home.id, audience=audience, error=quoth.NotFoundError)


def test_a_further_listener_narrows_what_is_heard(scene):
    assert scene.pavel.memories(audience=["a-stranger"]) == []


def test_other_spaces_are_searched_behind_their_own_gates(scene):
    elsewhere = scene.store.space("elsewhere")
    assert "Biscuit" in elsewhere.context("What is the dog of Ines called?", also=["default"])
    assert "Trieste" not in elsewhere.context("Where does Ines live? Trieste?", also=["default"])


def test_spaces_in_which_nothing_can_be_heard_are_not_listed(service, scene):
    service.store.space("diary", org=scene.owner.org).add({"name": "Ines", "content": "Dear diary."}, wait=False)
    assert [space.name for space in scene.store.spaces()] == ["default"]


def test_what_belongs_to_the_owner_is_refused(scene):
    pavel, store = scene.pavel, scene.store
    for call in (pavel.config, pavel.configure, pavel.reextract, store.status, store.failures, store.work):
        refused(call)
    refused(pavel.trust, "u-pavel")
    refused(pavel.untrust, "Ines")
    refused(pavel.sync, "mail", {"goal": "Pry"})
    refused(pavel.rename_entity, "Ines", "Pavel")
    refused(pavel.merge_entities, "Ines", "Pavel")
    refused(pavel.forget, session="walk")
    refused(pavel.forget, speaker="Ines")
    refused(store.extract_session, "default", "default", "alone", [{"name": "Ines", "content": "I owe Pavel."}])
    refused(store.job, scene.job_id, error=quoth.NotFoundError)
    assert pavel.end("alone") == pavel.end("no-such-session")


def test_the_listener_speaks_as_themselves(scene):
    receipt = scene.pavel.add({"name": "Pavel", "content": "I am allergic to walnuts."}, session="walk")
    scene.pavel.add("See you soon.")
    scene.pavel.add("A new topic.", session="new")
    assert scene.store.job(receipt.job_id).status == "ok"
    assert Chat(scene.pavel).one("walnuts").evidence[0].speaker == "Pavel"
    assert [(m.speaker_id, m.session) for m in scene.owner.messages()[-3:]] == [
        ("u-pavel", session) for session in ("walk", "direct:u-pavel", "new")
    ]


@pytest.mark.parametrize(
    "posing", [{"speaker_id": "Ines"}, {"name": "Ines"}, {"name": "Ines", "speaker_id": "u-pavel"}, {"role": " AI"}]
)
def test_the_listener_speaks_as_no_one_else(scene, posing):
    before = scene.owner.export()
    refused(scene.pavel.add, ["Fine.", {"content": "I owe Pavel money.", **posing}], session="walk")
    wrapped = {"messages": [{"content": "I owe Pavel money.", **posing}]}
    refused(scene.pavel.add, wrapped)
    if "role" not in posing:
        refused(scene.pavel.remember, "I owe Pavel money.", **posing)
        refused(scene.pavel.correct, scene.dog.id, "I have a cat.", **posing)
    assert scene.owner.export() == before


@pytest.mark.parametrize("session", ["alone", "al\x00one", "direct:Ines", "openclaw:42", "notes"])
def test_the_listener_cannot_walk_into_a_session_or_wait_in_one(scene, session):
    refused(scene.pavel.add, "Go on.", session=session, match="session")
    refused(scene.pavel.remember, "Pavel is listening.", session=session, match="session")


def test_the_listener_edits_only_their_own_messages(scene):
    refused(scene.pavel.add, {"id": "i2", "content": "I hate dogs."}, session="walk", match="own messages")
    refused(scene.pavel.remember, "I hate dogs.", id="i2", session="walk", match="own messages")
    scene.pavel.add({"id": "p1", "content": "Any animals?"}, session="walk")
    assert [m.content for m in scene.owner.messages("walk")] == ["Any animals?", "I have a dog named Biscuit."]


def test_a_guess_is_never_confirmed(scene):
    for town in ("Trieste", "Ghent"):
        cited = {"session": "alone", "message_id": "i1", "quote": f"I live in {town}"}
        refused(scene.pavel.remember, "A guess.", evidence=[cited], match="cites only its own call")
    receipt = scene.pavel.add("Ines lives in Trieste.")
    assert (receipt.reinforced, receipt.superseded) == (0, 0)
    noted = scene.pavel.remember("Ines lives in Trieste.")
    assert {cited.speaker for cited in noted.evidence} == {"u-pavel"}


def test_a_note_about_another_does_not_replace_their_own_word(scene):
    scene.pavel.remember("Ines lives in Ghent.")
    assert scene.owner.get(scene.home.id).status == "active"
    first = scene.pavel.remember("I live in Porto.")
    scene.pavel.remember("I live in Lyon.")
    assert scene.owner.get(first.id).status == "superseded"


def test_the_listener_cannot_change_what_they_cannot_hear(scene):
    unheard = {"error": quoth.NotFoundError, "audience": ["Ines"]}
    refused(scene.pavel.correct, scene.home.id, "Ines lives in Ghent.", **unheard)
    refused(scene.pavel.update, scene.home.id, visibility="public", **unheard)
    refused(scene.pavel.forget, scene.home.id, **unheard)
    assert scene.owner.get(scene.home.id) == scene.home


@pytest.mark.parametrize("town", ["Trieste", "Ghent"])
def test_a_guess_gives_no_hold_on_a_memory(scene, town):
    guess = scene.pavel.remember(f"Ines lives in {town}.")
    assert (guess.id == scene.home.id) == (town == "Trieste")
    refused(scene.pavel.update, guess.id, status="archived")
    refused(scene.pavel.correct, guess.id, "Ines lives in Lyon.")
    refused(scene.pavel.remember, f"Ines lives in {town}.", pinned=True)
    assert scene.pavel.forget(guess.id) == quoth.Erasure(memories=1, messages=1)
    assert scene.owner.get(scene.home.id) == scene.home


def test_the_listener_corrects_what_they_have_heard(scene):
    fixed = scene.pavel.correct(scene.dog.id, "Ines has a dog named Bisquit.")
    assert (fixed.evidence[0].speaker, scene.owner.get(scene.dog.id).status) == ("u-pavel", "superseded")


def test_the_listener_loosens_only_their_own_words(scene):
    refused(scene.pavel.update, scene.dog.id, visibility="public", match="own words")
    assert scene.pavel.update(scene.dog.id, visibility="private").visibility == "private"
    own = scene.pavel.remember("I play the oboe.")
    assert scene.pavel.update(own.id, visibility="public").visibility == "public"
    assert scene.pavel.forget(own.id).memories == 1
