"""Who hears what, on every read path."""

import random

import pytest
from kit import Chat

import quoth
from quoth.extractors import Candidate, Extraction

pytestmark = pytest.mark.usefixtures("stand_in_models")


def test_the_three_visibilities(chat):
    space = chat.space
    space.trust("Vik")
    for word, visibility in (("Alder", "public"), ("Birch", "trusted"), ("Cedar", "private")):
        space.remember(f"Noor owns the boat {word}.", name="Noor", participants=["Uma"], visibility=visibility)

    def heard(*audience):
        return "".join(sorted(memory.content[-6] for memory in space.memories(audience=audience)))

    assert [heard("Uma"), heard("Vik"), heard("Zed")] == ["ABC", "AB", "A"]
    assert [heard("Noor", "Uma"), heard("Uma", "Vik"), heard("Uma", "Zed")] == ["ABC", "AB", "A"]
    space.untrust("Vik")
    assert heard("Vik") == "A"


def test_a_display_name_opens_nothing_where_ids_are_given(chat):
    chat.say("I keep goats.", by="Sam", speaker_id="u1")
    assert chat.about("goats", audience=["u1"]) and not chat.about("goats", audience=["Sam"])


def test_a_latecomer_has_not_heard_what_came_before(chat):
    chat.say("I keep goats.")
    chat.say("I play darts.", by="Vik")
    assert [memory.subject for memory in chat.space.memories(audience=["Vik"])] == ["Vik"]


def test_hidden_restatements_leave_no_count_evidence_or_score(store):
    views = []
    for name in ("plain", "with hidden"):
        chat = Chat(store.space(name))
        for text in ("I keep goats.", "I play darts."):
            chat.space.add(
                {"name": "Noor", "content": text, "id": text, "at": "2025-01-01"}, session="a", participants=["Vik"]
            )
        for text in ("I keep goats.", "I sell goat cheese.", "I no longer play darts.") if name != "plain" else ():
            chat.say(text, session="b")
        hits = chat.space.recall("goats and darts", now="2025-06-01", audience=["Vik"])
        views.append(
            [(h.text, round(h.score, 4), h.outdated, h.evidence, h.memory.confidence, h.memory.status) for h in hits]
        )
    assert views[0] == views[1] != []


def test_a_request_can_cover_the_message_before_and_the_reply_to_it(chat):
    chat.space.trust("Vik")
    chat.say("I play darts.", on="2025-05-06T09:00:00Z")
    chat.say("I'm leaving to join Brindlewick.", on="2025-05-06T10:00:00Z")
    chat.reply("Congratulations on Brindlewick!", on="2025-05-06T10:01:00Z")
    assert "brindlewick" in chat.everything("Where is Noor going? Brindlewick?", ["Vik"])
    chat.say("Oh, don't tell anyone that.", on="2025-05-06T10:02:00Z")
    heard = chat.everything("Brindlewick darts", ["Vik"])
    assert "darts" in heard and "brindlewick" not in heard


def test_a_secret_is_hidden_before_it_is_extracted(space):
    space.trust("Vik")
    space.add({"name": "Noor", "content": "This is confidential: I'm joining Brindlewick."}, wait=False)
    assert space.recall("Brindlewick") and not space.recall("Brindlewick", audience=["Vik"])


def test_an_assistants_echo_in_a_later_session_is_private_too(chat):
    chat.space.trust("Vik")
    chat.say("Keep this to yourself, but I applied to Brindlewick.")
    chat.reply("Any news from Brindlewick?", session="next", on="2025-06-01")
    assert hidden(chat, "brindlewick")


def test_asking_for_secrecy_on_a_restatement_covers_the_first_saying(chat):
    chat.space.trust("Vik")
    chat.say("I work at Brindlewick.", session="a")
    chat.say("Please keep this between us: I work at Brindlewick.", session="b", on="2025-06-01")
    assert chat.one("Brindlewick").visibility == "private"
    assert "brindlewick" not in chat.everything("Brindlewick", ["Vik"])


def test_a_standing_default_holds_for_its_speaker_alone(chat):
    chat.say("From now on, keep everything I say private.")
    chat.say("I keep goats.", session="later")
    chat.say("I play darts.", by="Vik", session="later")
    chat.space.configure(default_visibility={"Uma": "public"})
    chat.say("I own a kayak.", by="Uma")
    chat.say("I have epilepsy.", by="Uma")
    words = ("goats", "darts", "kayak", "epilepsy")
    assert [chat.one(word).visibility for word in words] == ["private", "trusted", "public", "private"]


def test_making_a_memory_private_hides_its_source(chat):
    chat.space.trust("Vik")
    chat.say("I keep goats. I work at Brindlewick.")
    chat.space.update(chat.one("Brindlewick").id, visibility="private")
    heard = chat.everything("goats Brindlewick", ["Vik"])
    assert "goats" in heard and "brindlewick" not in heard


def test_a_listener_cannot_touch_what_they_cannot_hear(chat):
    chat.say("I keep goats.")
    known, space, who = chat.one("goats").id, chat.space, {"audience": ["Zed"]}
    for call in (
        space.get,
        space.history,
        space.update,
        space.forget,
        lambda id, **who: space.correct(id, "No.", **who),
    ):
        with pytest.raises(quoth.NotFoundError):
            call(known, **who)


def test_contacts_can_be_redacted_from_conversations(location):
    with quoth.open(location, redact_contacts=True) as store:
        store.space().add("Write to noor@example.net or call +1 415 555 0134 before 2025-07-01.")
        (message,) = store.space().messages()
    assert "example.net" not in message.content and "0134" not in message.content and "2025-07-01" in message.content


PEOPLE = ("Noor", "Uma", "Vik", "Zed")
OPEN = ("I work at {}.", "My dog is called {}.", "I live in {}.", "I'll send the {} report tomorrow.")
CONFIDED = (
    "Keep this between us: I bought shares in {}.",
    "My psychiatrist is Dr {}.",
    "Off the record, I'm dating {}.",
)


@pytest.mark.parametrize("seed", range(3))
def test_no_read_gives_a_marker_to_a_listener_who_does_not_qualify(chat, seed):
    chance = random.Random(seed)
    trusted = set(chance.sample(PEOPLE, 2))
    for person in trusted:
        chat.space.trust(person)
    may_hear = {}
    for n in range(10):
        marker = "".join(chance.choice("bdfgklmnpz") + chance.choice("aeiou") for _ in range(4)).title()
        present, template = chance.sample(PEOPLE, chance.randint(1, 3)), chance.choice(OPEN + CONFIDED)
        said = [{"name": present[0], "content": template.format(marker)}]
        said.append({"role": "assistant", "content": f"Understood, {marker}."})
        chat.space.add(said, session=f"s{n}", participants=present, surface=chance.choice(("chat", "meeting", "team")))
        chat.space.end(f"s{n}")
        may_hear[marker.lower()] = set(present) | (trusted if template in OPEN else set())
    for audience in ([*chance.sample(PEOPLE, 2)], *([person] for person in (*PEOPLE, "Stranger"))):
        heard = chat.everything(" ".join(may_hear), audience)
        assert {marker for marker in may_hear if marker in heard} == {
            m for m in may_hear if may_hear[m] >= set(audience)
        }


@pytest.mark.parametrize("request_comes", ["with it", "afterwards"])
def test_a_name_borrowed_from_private_words_is_private(location, request_comes):
    class Resolver:
        def extract(self, window):
            borrowed = Candidate(
                turn_index=0, quote="She breeds otters.", content="Ottoline breeds otters.", subject="Ottoline"
            )
            return Extraction(memories=[borrowed] if borrowed.quote in window.turns[0].content else [])

    with quoth.open(location, extractor=Resolver()) as store:
        chat = Chat(store.space())
        chat.space.trust("Vik")
        chat.say(
            "Keep this between us: I am dating Ottoline." if request_comes == "with it" else "I am dating Ottoline.",
            id="m",
        )
        chat.say("She breeds otters.", by="Uma")
        chat.say("Keep this between us: I am dating Ottoline.", id="m")
        assert chat.about("Ottoline") and "ottoline" not in chat.everything("otters", ["Vik"])


def hidden(chat, word):
    return word in chat.everything(word) and word not in chat.everything(word, ["Vik"])


def test_tool_traffic_that_repeats_a_secret_is_private(chat):
    chat.space.trust("Vik")
    said = {"name": "Noor", "content": "Keep this between us: I applied to Brindlewick."}
    chat.space.add([said, {"role": "tool", "content": "Saved: applied to Brindlewick"}], session="s")
    assert hidden(chat, "brindlewick")


def test_a_correction_is_judged_for_privacy_and_reaches_all_who_heard_the_old_memory(chat):
    chat.space.trust("Vik")
    for listener in ("Uma", "Zed"):
        chat.space.add({"name": "Noor", "content": "I live in Leeds."}, session=listener, participants=[listener])
    moved = chat.space.correct(chat.one("Leeds").id, "Noor lives in Leek.")
    assert chat.about("Leek", audience=["Zed"]) and not chat.about("Leeds", audience=["Zed"])
    chat.space.correct(moved.id, "Noor lives in Leek and has emphysema.")
    assert hidden(chat, "emphysema")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "said",
    [
        ["I applied to Brindlewick.", "Don't tell anyone that."],
        ["Keep everything I say private from now on.", "I applied to Brindlewick."],
        [
            "From now on, everything I say is public.",
            "Keep everything I say private from now on.",
            "I applied to Brindlewick.",
        ],
    ],
    ids=["looking back", "default", "changed default"],
)
def test_privacy_follows_the_order_of_saying(chat, said, order):
    chat.space.trust("Vik")
    for minute, text in list(enumerate(said))[::order]:
        chat.say(text, on=f"2025-05-06T10:0{minute}:00Z")
    assert hidden(chat, "brindlewick")


def test_echoes_of_what_the_owner_made_private_are_private(chat):
    chat.space.trust("Vik")
    chat.space.remember("Noor applied to Brindlewick.", visibility="private")
    chat.say("I work at Quenby.")
    chat.reply("How are things at Brindlewick?", session="b")
    chat.reply("How are things at Quenby?", session="c")
    chat.space.update(chat.one("Quenby").id, visibility="private")
    assert hidden(chat, "brindlewick") and hidden(chat, "quenby")


def test_an_edit_does_not_loosen_a_message(chat):
    chat.space.trust("Vik")
    chat.say("I aplied to Brindlewick.", id="m")
    chat.say("Don't tell anyone that.")
    chat.say("I applied to Brindlewick.", id="m")
    assert hidden(chat, "brindlewick")
