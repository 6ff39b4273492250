"""Secrets that only their neighbours give away, and redeliveries that outlive a change of the redactor."""

import json

import pytest
from kit import stored_bytes

import quoth
from quoth.api import writer
from quoth.intake import identity, log
from quoth.privacy.credentials import redact_as_first_released
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")

PASSWORD = "Gl4cier&Fox"
TOKEN = "gho" + "_" + "Zq7Lm2Xv9" * 4
UNSEEN_AT_FIRST = f"I keep goats. echo 'kit:{PASSWORD}' | chpasswd"


@pytest.fixture
def space(location):
    extractor = ScriptedExtractor({"I keep goats": "{speaker} keeps goats."})
    with quoth.open(location, extractor=extractor, judge=ScriptedJudge()) as store:
        yield store.space("s")


def said(content, **more):
    return {"name": "Kit", "content": content, **more}


def reply(content, **more):
    return {"role": "assistant", "content": content, **more}


def add(space, turns, together):
    for call in [turns] if together else turns:
        space.add(call, session="s", wait=False)


def contents(space):
    return [message.content for message in space.messages()]


@pytest.mark.parametrize("together", [True, False], ids=["one call", "many calls"])
@pytest.mark.parametrize(
    "turns",
    [
        [said("Here is my password:"), said(PASSWORD, metadata={"raw": {"text": PASSWORD}})],
        [said("I'll paste the admin password next."), reply("Go ahead."), said(PASSWORD)],
        [said("My password is"), said(f"{PASSWORD} and " + "then some more, " * 10)],
        [reply("What's the password?"), said("One moment."), said(PASSWORD)],
        [said(f"My password is {PASSWORD}"), reply(f"I'll log in with `{PASSWORD}`.", metadata={"raw": PASSWORD})],
        [said("Here is my password:"), said(PASSWORD), reply(f"Using {PASSWORD}.")],
        [said(f"My password is {PASSWORD}"), *map(said, "abcdef"), reply(f"I tried kit:{PASSWORD} again.")],
        [said(f"My password is {PASSWORD}. Remember, {PASSWORD}!")],
        [said("My password is [REDACTED:password]"), reply(f"I'll use {PASSWORD} then.")],
    ],
    ids=["announced", "reply between", "long", "pause", "repeated", "both", "much later", "twice", "after a hook"],
)
def test_a_password_with_no_cue_of_its_own_never_lands(space, location, turns, together):
    add(space, turns, together)
    assert len(contents(space)) == len(turns)
    assert PASSWORD.lower().encode() not in stored_bytes(location)


@pytest.mark.parametrize("together", [True, False], ids=["one call", "many calls"])
@pytest.mark.parametrize(
    ("first", "then", "secret"),
    [("My PIN is 4821.", "Entering 4821.", "4821"), ("My password is marmalade.", 'Typing "marmalade".', "marmalade")],
)
def test_a_pin_or_a_quoted_word_goes_just_after_it_was_given(space, first, then, secret, together):
    add(space, [said(first), reply(then)], together)
    assert secret not in " ".join(contents(space))


@pytest.mark.parametrize("together", [True, False], ids=["one call", "many calls"])
def test_other_words_near_a_secret_stay(space, together):
    kept = [
        reply("Cool"),
        said("Actually, never mind."),
        reply("Then upgrade to TLSv1.3, Base64Codec and utf8mb4, at 9fceb02."),
        *map(said, "abcd"),
        said("I ate marmalade in room 4821."),
    ]
    add(space, [said("My PIN is 4821. My password is marmalade."), said("Here is my token:"), *kept], together)
    assert contents(space)[2:] == [turn["content"] for turn in kept]


def test_other_fields_hold_no_credentials(space, location):
    metadata = {"pin": 48213377, "env": [{"name": "DB_PASSWORD", "value": "marmalade"}], "max_tokens": 4096}
    space.remember("It deploys the site.", subject=f"key {TOKEN}", name=TOKEN, metadata=metadata)
    assert space.messages()[0].metadata["max_tokens"] == 4096
    assert not [word for word in (TOKEN, "48213377", "marmalade") if word.lower().encode() in stored_bytes(location)]


DELIVERIES = {
    "id": lambda text: [said(text, id="1")],
    "time": lambda text: [said(text, at="2026-01-05T09:00Z")],
    "history": lambda text: [said(text), reply("Done.")],
}


@pytest.mark.parametrize("delivery", DELIVERIES.values(), ids=DELIVERIES)
@pytest.mark.parametrize("redact", [str, lambda text: text.replace("kit:", "[REDACTED:name]")], ids=["less", "other"])
def test_a_redelivery_is_known_whatever_the_redactor_found(space, monkeypatch, delivery, redact):
    with monkeypatch.context() as earlier:
        earlier.setattr(writer, "redact_secrets", redact)
        space.add(delivery(UNSEEN_AT_FIRST), session="s")
    space.forget(session="s")
    assert space.add(delivery(UNSEEN_AT_FIRST), session="s").stored == 0


@pytest.mark.parametrize("delivery", DELIVERIES.values(), ids=DELIVERIES)
def test_what_the_first_release_took_in_is_known(space, monkeypatch, delivery):
    text = f"{UNSEEN_AT_FIRST} # {TOKEN}"
    with monkeypatch.context() as released:
        released.setattr(writer, "redact_secrets", redact_as_first_released)
        released.setattr(identity, "record_cuts", lambda *_: None)
        released.setattr(log, "note_outlines", lambda *_: None)
        space.add(delivery(text), session="s")
    assert PASSWORD in contents(space)[0] and TOKEN not in contents(space)[0]
    space.forget(space.memories()[0].id)
    assert space.add(delivery(text), session="s").stored == 0
    assert space.memories() == []


def test_a_redelivery_is_known_after_contacts_are_no_longer_removed(location):
    message = said("Write to kit@example.org today.", id="1")
    for redact_contacts, stored in ((True, 1), (False, 0)):
        with quoth.open(location, redact_contacts=redact_contacts) as store:
            assert store.space().add(message, session="s", wait=False).stored == stored


def test_the_digests_cannot_tell_the_password_from_a_guess(space, tmp_path):
    space.add(said("Hello."), session="s", wait=False)
    exports = []
    for n, password in enumerate((PASSWORD, "Wr0ngly&Put")):
        with quoth.open(tmp_path / f"{n}.db") as copy:  # with the same key
            copy.restore(space.export())
            copy.space("s").add(said(f"My password is {password}", id="1"), session="s", wait=False)
            exports.append([json.dumps(row) for row in copy.space("s").export() if "seen" in row.values()])
    assert len(exports[0]) > 1 and exports[0] == exports[1]


def test_a_message_as_long_as_a_secret_is_not_taken_for_it(space):
    space.add([reply("What's the password?"), said(PASSWORD)], session="s", wait=False)
    assert space.add([said("I am a vet."), reply("Good.")], session="s", wait=False).stored == 2
    assert "I am a vet." in contents(space)
