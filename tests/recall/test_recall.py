"""What recall finds, in which order, and what stands for each message."""

import random

import pytest
from kit import Chat

import quoth
from quoth.recall import ranking
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")

FACTS = ("I drive an old Volvo.", "I teach chemistry at a college.", "I have a tabby called Miso.", "I speak Catalan.")
CHORES = ("invoice", "spreadsheet", "printer", "parcel", "agenda", "stapler", "calendar", "envelope")


@pytest.fixture
def local(sqlite_store):
    return Chat(sqlite_store.space())


def ids(hits):
    return [hit.evidence[0].message_id for hit in hits]


def chores(count):
    chance = random.Random(1)
    texts = (f"Is the {chance.choice(CHORES)} near the {chance.choice(CHORES)}?" for _ in range(count))
    return [{"name": "Teo", "content": text, "id": f"chore-{n}", "at": "2025-04-01"} for n, text in enumerate(texts)]


def test_a_paraphrase_is_found_and_an_unrelated_question_is_not(chat):
    for text in FACTS:
        chat.say(text)
    assert "Volvo" in chat.space.recall("Which car is hers?")[0].text
    assert "Miso" in chat.space.recall("any cats?")[0].text
    for query in ("How do volcanoes erupt?", "Prove that there are infinitely many primes"):
        assert chat.space.recall(query) == [] and chat.space.context(query) == ""


def test_two_stages_find_what_one_does(local, monkeypatch):
    local.space.add(chores(1200), session="office")
    for text in FACTS:
        local.say(text, id=text)
    queries = ("any cats?", "Volvo", "What does Noor teach?", "How do volcanoes erupt?")
    in_one = [ids(local.space.recall(query, k=1)) for query in queries]
    monkeypatch.setattr(ranking, "LARGEST_FIELD", 0)
    assert (
        [ids(local.space.recall(query, k=1)) for query in queries] == in_one == [[FACTS[2]], [FACTS[0]], [FACTS[1]], []]
    )


@pytest.mark.parametrize(
    "query", ["", " \n", "?!", "\x00\ud800", "'; DROP TABLE x;--", "%_\\", "NEAR(a* b)", "🙂" * 9000]
)
def test_any_query_is_safe(local, query):
    local.say(FACTS[0])
    assert local.space.recall(query) == [] and local.space.context(query) == ""


def test_a_long_query_is_read_at_its_end(local):
    local.say(FACTS[0])
    noise = "\n".join(f"worker {n} exited with status 0" for n in range(20_000))
    assert "Volvo" in local.space.recall(f"{noise}\nWhat car does Noor drive, was it a Volvo?")[0].text


@pytest.mark.parametrize(
    ("query", "found"), [("成都", 0), ("ラーメン", 1), ("부산", 2), ("มะม่วง", 3), ("c#", 4), ("Malaga", 6)]
)
def test_words_of_any_script_are_found(local, query, found):
    texts = ["她去年搬到了成都", "週末はラーメンを食べました", "저는 부산에서 일합니다", "ฉันชอบกินมะม่วงมาก"]
    texts += ["The client is in C#.", "The engine is in C++.", "Nos vemos en Málaga."]
    local.space.add([{"content": text, "id": str(n)} for n, text in enumerate(texts)], session="s")
    assert ids(local.space.recall(query))[0] == str(found)


def test_a_message_is_found_by_keyword_before_it_is_encoded(chat, store):
    chat.say(FACTS[0])
    chat.space.add({"name": "Noor", "content": "I have a tabby called Miso."}, session="main", wait=False)
    assert chat.space.recall("Miso")[0].memory is None
    store.work()
    (hit,) = [hit for hit in chat.space.recall("Miso") if "Miso" in hit.text]
    assert hit.memory.subject.startswith("Noor")


def test_keywords_work_with_no_encoder(tmp_path):
    (tmp_path / "empty").mkdir()
    with quoth.open(tmp_path / "q.db", encoder=str(tmp_path / "empty")) as store:
        store.space().add([{"content": text} for text in FACTS], session="s")
        assert [hit.text for hit in store.space().recall("Who was teaching chemistry?")] == [FACTS[1]]
        assert "Catalan" in store.space().context("catalan") and store.space().recall("volcano") == []


def test_system_prompts_and_tool_output_are_not_searched(local):
    local.say("The codeword is marzipan.", role="system", by="system")
    local.say("marzipan: 3 files changed", role="tool", by="tool")
    local.say("I love marzipan.")
    assert [hit.text for hit in local.space.recall("marzipan")] == ["Noor loves marzipan."]


def test_a_memory_said_often_is_one_hit(chat):
    chat.space.add([{"name": "Noor", "content": FACTS[0], "id": str(n)} for n in range(60)], session="s")
    chat.say("Is the Volvo due for a service?", by="Teo", id="other")
    hits = chat.space.recall("Volvo")
    assert [bool(hit.memory) for hit in hits].count(True) == 1 and len(hits) == 2 and "other" in ids(hits)


def test_the_best_matching_words_stand_for_a_message(local):
    local.say(text := "I drive an old Volvo. I have a tabby called Miso. Could someone find the allen key?")
    for query, word in (("What car does Noor drive?", "Volvo"), ("tabby", "Miso")):
        (hit,) = local.space.recall(query)
        assert word in hit.memory.content and hit.text == hit.memory.content and word in hit.evidence[0].quote
    (hit,) = local.space.recall("allen key")
    assert (hit.memory, hit.text, hit.evidence[0].quote) == (None, text, "Could someone find the allen key?")


def test_words_deep_in_a_long_reply_are_found(local):
    steps = " ".join(f"Step {n} is to check the {CHORES[n % 8]} again." for n in range(200))
    local.reply(f"{steps} Then tighten the flange with a torque wrench. {steps}")
    (hit,) = local.space.recall("flange torque")
    assert hit.text.startswith("Then tighten the flange") and len(hit.text) <= 600


def test_a_memory_is_found_by_its_own_wording(tmp_path):
    extractor = ScriptedExtractor().on("Ich spiele seit Jahren Geige", "Noor has played the violin for years (Geige).")
    with quoth.open(tmp_path / "q.db", extractor=extractor) as store:
        Chat(store.space()).say("Ich spiele seit Jahren Geige.")
        for query in ("violin", "Which musical instrument?"):
            assert store.space().recall(query)[0].evidence[0].quote.startswith("Ich spiele")


def test_an_answer_is_found_through_its_question(local):
    local.say("What is the door code for the workshop?", by="Teo")
    local.say("Try 4471.", id="answer")
    assert "answer" in ids(local.space.recall("workshop door code"))


def test_the_speaker_who_is_named_comes_first(local):
    local.say("I drive a Volvo.", by="Noor Haddad", id="noor")
    local.say("I drive a Fiat.", by="Will", id="will")
    assert ids(local.space.recall("What does Noor drive?"))[0] == "noor"
    assert ids(local.space.recall("What is Will's car?"))[0] == "will"
    assert ids(local.space.recall("what will noor drive?"))[0] == "noor"


def test_dates_in_the_query_choose_among_like_messages(local):
    local.say("I went swimming in the lake.", on="2024-06-12", id="june")
    local.say("I went swimming in the harbour.", on="2024-09-03", id="september")
    local.say("I saw the dentist yesterday.", on="2024-11-20", id="dentist")
    assert ids(local.space.recall("Where did Noor swim in June?"))[0] == "june"
    assert ids(local.space.recall("Where did Noor swim last week?", now="2024-09-11"))[0] == "september"
    assert ids(local.space.recall("What happened on 19 November 2024?")) == ["dentist"]
    assert "september" in ids(local.space.recall("swimming", now="2024-01-01"))


def test_a_question_about_a_person_alone_lists_what_they_said(local):
    local.say(FACTS[0], id="noor")
    local.say(FACTS[3], by="Teo")
    assert ids(local.space.recall("What do you know about Noor?")) == ["noor"]


def test_the_current_value_leads_and_the_old_one_is_marked(chat):
    chat.say("I live in Ghent.", on="2024-02-01")
    chat.say("I moved to Turin.", on="2025-02-01")
    for query in ("Where does Noor live?", "Does Noor live in Ghent?"):
        new, old = chat.space.recall(query)
        assert ("Turin" in new.text, new.outdated, "Ghent" in old.text, old.outdated) == (True, False, True, True)
        assert new.score > old.score
    (then,) = chat.space.recall("Where does Noor live?", as_of="2024-06-01")
    assert "Ghent" in then.text and not then.outdated and then.memory.status == "active"


def test_a_source_message_with_an_old_value_is_marked(local):
    local.say("I live in Ghent. Could someone find the allen key?", on="2024-02-01")
    local.say("I moved to Turin.", on="2025-02-01")
    hit = local.space.recall("allen key")[0]
    assert hit.memory is None and hit.outdated
    assert "Ghent" not in local.space.context("allen key")


def test_an_archived_memory_leaves_only_its_source(local):
    local.say(FACTS[0])
    local.space.update(local.one("Volvo").id, status="archived")
    assert [(hit.memory, hit.text) for hit in local.space.recall("Volvo")] == [(None, FACTS[0])]


def test_importance_and_recency_break_ties_only(local):
    local.space.remember("The boiler is serviced by Ravi.", confidence=0.3, at="2020-01-01", session="a", id="old")
    local.space.remember("The kitchen tap is dripping.", confidence=1.0, session="b")
    assert ids(local.space.recall("Who services the boiler?"))[0] == "old"
    for day in ("2025-01-10", "2024-01-10"):
        local.say("Is the boiler noisy again?", on=day, session=day, id=day)
    assert ids(local.space.recall("noisy boiler", now="2025-01-11"))[:2] == ["2025-01-10", "2024-01-10"]


def test_changing_a_hit_does_not_change_the_next(local):
    local.say(FACTS[0], metadata={"ticket": 7})
    (hit,) = local.space.recall("Volvo")
    hit.evidence[0].metadata.clear()
    hit.memory.evidence.clear()
    assert local.space.recall("Volvo")[0].memory.evidence[0].metadata == {"ticket": 7}


def test_several_spaces_merge_into_one_ranking(store):
    store.space("home").add("Is the car insured?")
    store.space("garage").add("I changed the brake pads on the car.")
    hits = store.space("home").recall("car brake pads", also=["garage", "nowhere"])
    assert [hit.space for hit in hits] == ["garage", "home"]


def test_a_speaker_is_known_by_a_nickname_and_by_the_name_they_gave(local):
    local.say("I drive a Volvo.", by="Alexandra", id="alexandra")
    local.say("I drive a Fiat.", by="u-17", id="priya")
    local.say("I drive a Skoda.", by="Teo")
    local.say("My name is Priya.", by="u-17")
    assert ids(local.space.recall("What does Alex drive?"))[0] == "alexandra"
    assert ids(local.space.recall("What does Priya drive?"))[0] == "priya"


def test_the_word_user_is_a_topic_unless_it_is_asked_about(local):
    local.say("Is the order table too wide?", by="user", id="order")
    local.say("Is the user table too wide?", by="user", id="user", on="2025-01-01")
    assert ids(local.space.recall("user table"))[0] == "user"
    assert len(local.space.recall("What do you know about the user?")) == 2


def test_consolidated_parts_give_their_summary_once(local, sqlite_store):
    for n, chore in enumerate(CHORES * 3):
        local.space.remember(f"Shelf {n} holds the {chore}.", subject=f"shelf {n}")
    for when in ("at dawn", "before work", "on holidays"):
        local.space.remember(f"Noor swims in the cold lake {when}.", subject="Noor", id=when, at="2025-05-01")
    assert sqlite_store.maintain(now="2025-05-02").summaries == 1
    (hit,) = local.space.recall("swims in the lake on holidays")
    assert "dawn" in hit.text and hit.memory.status == "active" and ids([hit]) == ["on holidays"]
    assert len(local.space.recall("swims in the lake", as_of="2025-05-03")) == 3
