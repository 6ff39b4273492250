import random

import pytest
from kit import Chat, Parrot, stored_bytes

import quoth
from quoth.extractors import Candidate, Extraction

pytestmark = pytest.mark.usefixtures("stand_in_models")


def test_the_rest_of_a_message_keeps_its_offsets(chat, location):
    chat.say("My lawyer is Ottoline Prewitt. I keep goats.", id="m")
    chat.reply("I hope Ottoline Prewitt serves you well. Goats are fine animals.")
    chat.reply("Have you called Prewitt yet?", session="later", on="2025-07-01")
    assert chat.space.forget(chat.one("Prewitt").id) == quoth.Erasure(memories=1, messages=3)
    (cited,) = chat.one("goats").evidence
    first, reply, _ = (message.content for message in chat.space.messages())
    assert first[cited.start : cited.end] == cited.quote and "I keep goats" in cited.quote
    assert reply.endswith("fine animals.")
    assert b"prewitt" not in stored_bytes(location) and "prewitt" not in chat.everything("Prewitt lawyer")


def test_it_does_not_return_unless_a_person_says_it_afresh(chat):
    history = [{"name": "Noor", "content": "I own a zither."}, {"role": "assistant", "content": "Nice."}]
    chat.space.add(history, session="s")
    chat.space.forget(chat.one("zither").id)
    chat.space.add(history, session="s")
    chat.space.reextract()
    assert "zither" not in chat.everything("zither")
    chat.say("I own a zither.")
    assert chat.one("zither").extraction_count == 1


def test_forgetting_revives_no_predecessor(chat):
    chat.say("I live in Leeds.", on="2024-01-01")
    chat.say("I live in Graz.", on="2025-01-01", session="b")
    chat.space.forget(chat.one("Graz").id)
    chat.space.reextract()
    old = chat.one("Leeds", status=None)
    assert (old.status, old.superseded_by) == ("superseded", None)


def test_a_queued_restatement_goes_too(store, chat, location):
    chat.say("I own a zither.")
    chat.space.add({"name": "Noor", "content": "As you know, a zither is what I own."}, session="b", wait=False)
    chat.space.forget(chat.one("zither").id)
    store.work()
    assert b"zither" not in stored_bytes(location)


def test_a_job_in_flight_does_not_bring_it_back(location):
    def forget_meanwhile(window):
        if "zither" in window.turns[0].content:
            store.space().forget(session="s")

    with quoth.open(location, extractor=Parrot(forget_meanwhile)) as store:
        assert store.space().add("I own a zither.", session="s").status == "skipped"
        assert b"zither" not in stored_bytes(location)


def test_of_two_memories_in_one_sentence_the_other_stays(location):
    class Both:
        def extract(self, window):
            contents = ("User owns a zither.", "User owns a kayak.")
            return Extraction(
                memories=[Candidate(turn_index=0, quote=window.turns[0].content, content=c) for c in contents]
            )

    with quoth.open(location, extractor=Both()) as store:
        chat = Chat(store.space())
        chat.space.add("I own a zither and a kayak.")
        chat.space.forget(chat.one("zither").id)
        assert chat.one("kayak").evidence[0].quote == "I own a ██████ and a kayak."
        assert b"zither" not in stored_bytes(location)


def test_a_session_goes_but_what_was_also_said_elsewhere_stays(chat, location):
    chat.say("I keep goats. I own a zither.", session="pellucid", id="m")
    chat.say("I keep goats.", session="b", on="2025-06-01")
    chat.space.forget(session="pellucid")
    assert chat.say("I keep goats. I own a zither.", session="pellucid", id="m").stored == 0
    assert chat.one("goats").extraction_count == 1
    assert not any(word in stored_bytes(location) for word in (b"zither", b"pellucid"))


def test_a_speaker_goes_from_every_space_of_one_org(store, location):
    for org, name in (("acme", "a"), ("acme", "b"), ("other", "a")):
        chat = Chat(store.space(name, org=org))
        who = {"by": "Thessaly", "speaker_id": "u-7731"} if org == "acme" else {"by": "Uma", "speaker_id": "u-7731x"}
        chat.say("I own a zither." if org == "acme" else "I play darts.", **who)
        chat.space.add({"name": who["by"], "speaker_id": who["speaker_id"], "content": "Hello."})
        chat.say("I keep goats.")
        chat.space.trust(who["speaker_id"])
    assert store.forget(speaker="u-7731", org="acme").memories == 2
    data = stored_bytes(location).replace(b"u-7731x", b"")
    assert not any(word in data for word in (b"zither", b"thessaly", b"u-7731"))
    assert [len(space.memories()) for space in store.spaces()] == [1, 1, 2]


def test_everything_goes_from_one_space_only(store, location):
    doomed, other = Chat(store.space("a")), Chat(store.space("b"))
    doomed.say("I own a zither.", id="m")
    doomed.space.sync("notes", {"goals": ["Learn the zither"]})
    other.say("I keep goats.")
    assert doomed.space.recall("zither")
    doomed.space.forget(everything=True)
    doomed.say("I own a zither.", id="m")
    assert not doomed.space.recall("zither") and b"zither" not in stored_bytes(location) and other.about("goats")


TEMPLATES = ("My accountant is {} Olsen.", "I bought a {} bicycle.", "I volunteer at {}.", "My cousin {} is a pilot.")


@pytest.mark.parametrize("seed", range(2))
def test_after_forgetting_the_marker_is_in_no_file(chat, location, seed):
    chance = random.Random(seed)
    markers = [
        "".join(chance.choice("bdfgklmnpz") + chance.choice("aeiou") for _ in range(5)).title() for _ in range(24)
    ]
    for n, marker in enumerate(markers):
        filler = " ".join(chance.choices(("Well.", "Right then.", "Let me think."), k=chance.randint(0, 40)))
        said = [{"name": f"P{n}", "content": f"{chance.choice(TEMPLATES).format(marker)} {filler}"}]
        chat.space.add([*said, {"role": "assistant", "content": f"Tell me more about {marker}."}], session=f"s{n}")
    gone = chance.sample(range(len(markers)), 6)
    for n, how in zip(gone, ("memory", "session", "speaker") * 2, strict=True):
        target = {
            "memory": {"id": chat.one(markers[n]).id},
            "session": {"session": f"s{n}"},
            "speaker": {"speaker": f"P{n}"},
        }
        chat.space.forget(**target[how])
    data = stored_bytes(location)
    assert [n for n, marker in enumerate(markers) if marker.lower().encode() not in data] == sorted(gone)


def test_the_question_and_the_assistants_follow_up_go_with_the_answer(chat, location):
    chat.reply("Is your lawyer still Prewitt?", on="2025-05-06T09:00:00Z")
    chat.say("Yes, my lawyer is Prewitt.", on="2025-05-06T09:01:00Z")
    chat.reply("I added Prewitt to the contacts database.", on="2025-05-06T09:02:00Z")
    chat.space.forget(chat.one("Prewitt", subject="Noor").id)
    assert b"prewitt" not in stored_bytes(location)


def test_queued_words_about_a_forgotten_speaker_go_too(store, chat, location):
    chat.say("I own a zither.", by="Thessaly")
    chat.space.add({"name": "Noor", "content": "Thessaly lives in Narvik. I keep goats."}, wait=False)
    chat.space.forget(speaker="Thessaly")
    store.work()
    assert chat.about("goats") and b"thessaly" not in stored_bytes(location)


def test_neither_metadata_nor_a_later_edit_keeps_forgotten_words(chat, location):
    text = "I lvoe tea. I own a zither."
    chat.say(text, id="m", metadata={"event": {"text": text}})
    chat.space.forget(chat.one("zither").id)
    assert b"zither" not in stored_bytes(location)
    chat.say("Oops, I love tea. I own a zither.", id="m")
    assert chat.about("loves tea") and b"zither" not in stored_bytes(location)
