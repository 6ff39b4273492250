"""Reinforcement, supersession and corrections, as the store records them."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from kit import Chat

import quoth
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")


def test_each_restatement_is_a_vote_with_a_smaller_gain(chat):
    confidences = []
    for month in (1, 2, 3):
        chat.say("I play the bassoon.", on=f"2025-0{month}-01")
        confidences.append(chat.one("bassoon").confidence)
    memory = chat.one("bassoon")
    assert (memory.extraction_count, len(memory.evidence), memory.last_confirmed_at.month) == (3, 3, 3)
    assert confidences[0] < confidences[1] <= confidences[2] <= 1


def test_an_assistants_repetition_is_no_vote(chat):
    chat.say("I play the bassoon.")
    chat.reply("Got it, Noor plays the bassoon.")
    chat.reply("As I recall, Noor plays the bassoon.", session="later", on="2025-06-01")
    assert [memory.extraction_count for memory in chat.space.memories()] == [1]


def test_history_and_as_of_follow_the_order_of_saying(chat):
    for city, on in (("Leeds", "2023-06-01"), ("Cork", "2025-06-01"), ("Graz", "2024-06-01")):
        chat.say(f"I live in {city}.", on=on)
    chain = chat.space.history(chat.one("Cork").id)
    assert [(m.value, m.status) for m in chain] == [("Leeds", "superseded"), ("Graz", "superseded"), ("Cork", "active")]
    assert [m.superseded_by for m in chain] == [chain[1].id, chain[2].id, None]
    assert chain[0].valid_until == chain[1].valid_from
    days = (date(2023, 1, 1), "2024-05-31", "2024-06-01", "2030-01-01")
    assert [[m.value for m in chat.space.memories(as_of=day)] for day in days] == [[], ["Leeds"], ["Graz"], ["Cork"]]


def test_the_value_that_stands_is_judged_however_many_retired_ones_are_closer(chat):
    towns = ["Newport", "Newbury", "Newark", "Newquay", "Newry", "Ouagadougou", "Newton"]
    for month, town in enumerate(towns, 1):
        chat.say(f"I live in {town}.", on=f"2025-0{month}-01")
    assert [memory.value for memory in chat.space.memories()] == ["Newton"]


def test_a_private_correction_hides_only_what_it_corrected(chat):
    chat.space.trust("Vik")
    chat.say("I live in Leeds.", on="2023-01-01")
    chat.space.update(chat.one("Leeds").id, pinned=True)
    chat.say("I live in Cork.", on="2024-01-01")
    corrected = chat.space.correct(chat.one("Cork").id, "Noor lives in York.")
    chat.space.update(corrected.id, visibility="private")
    assert [memory.value for memory in chat.space.memories(status=None, audience=["Vik"])] == ["Leeds"]


def test_hearsay_neither_overrules_nor_revives(chat):
    chat.say("I live in Leeds.", on="2023-01-01")
    chat.say("I live in Cork.", on="2024-01-01")
    chat.say("Noor lives in Leeds.", by="Vik", on="2025-01-01")
    chat.say("Noor lives in Graz.", by="Vik", on="2025-02-01")
    assert chat.one("Leeds", status="superseded").extraction_count == 2
    assert chat.about("Cork") and chat.about("Graz")


def test_a_correction_keeps_the_history_and_can_itself_be_superseded(chat):
    chat.say("I work at Halvard.")
    old = chat.space.update(chat.one("Halvard").id, pinned=True)
    new = chat.space.correct(old.id, "Noor works at Halvorsen.")
    assert (new.subject, new.pinned, new.evidence[0].quote) == ("Noor", True, "Noor works at Halvorsen.")
    assert [memory.id for memory in chat.space.history(new.id)] == [old.id, new.id]
    chat.say("I work at Quenby now.", on="2099-01-01")
    assert [memory.value for memory in chat.space.memories()] == ["Quenby"]


def test_a_task_is_completed_by_saying_so_or_by_update(location):
    extractor = ScriptedExtractor({"renewed my passport": "Noor renewed the passport."})
    extractor.on("renew my passport", "Noor needs to renew the passport.", category="task")
    extractor.on("book the boiler service", "Noor needs to book the boiler service.", category="task")
    with quoth.open(location, extractor=extractor, judge=ScriptedJudge().on("to renew", "renewed", "ends")) as store:
        chat = Chat(store.space())
        chat.say("I need to renew my passport. I need to book the boiler service.", on="2025-01-01")
        chat.say("I renewed my passport today.", on="2025-01-09")
        boiler = chat.space.update(chat.one("boiler").id, status="completed")
        assert len(chat.space.memories(status="completed")) == 2 and boiler.valid_until is not None
        assert chat.space.update(boiler.id, status="active").status == "active"


def test_remember_is_idempotent_and_cites_itself_or_its_evidence(chat):
    space = chat.space
    first, again = (space.remember("The staging database is Postgres 17.", id="k", labels=["procedural"]) for _ in "ab")
    assert first == again and (first.labels, first.evidence[0].quote) == (["procedural"], first.content)
    chat.say("well, tuesdays suit me", id="m")
    cited = {"session": "main", "message_id": "m", "quote": "Tuesdays suit me"}
    (evidence,) = space.remember("Noor prefers Tuesdays.", evidence=[cited]).evidence
    assert (evidence.speaker, evidence.quote) == ("Noor", "tuesdays suit me")
    with pytest.raises(quoth.InputError, match="not in the message"):
        space.remember("Noor prefers Fridays.", evidence=[cited | {"quote": "Fridays suit me"}])
    space.forget(first.id)
    with pytest.raises(quoth.ForgottenError):
        space.remember(first.content, id="k")


@pytest.mark.parametrize(
    "call",
    [
        lambda space, known: space.get("nope"),
        lambda space, known: space.correct("nope", "Noor is 40."),
        lambda space, known: space.correct(known, "  "),
        lambda space, known: space.update(known, pinned=True, visibility="secret"),
        lambda space, known: space.update(known, pinned=True, status="superseded"),
        lambda space, known: space.forget("nope"),
        lambda space, known: space.forget(),
        lambda space, known: space.forget(known, everything=True),
        lambda space, known: space.forget(session="nope"),
        lambda space, known: space.memories(as_of="soon"),
        lambda space, known: space.memories(status="gone"),
        lambda space, known: space.memories(audience=[]),
        lambda space, known: space.recall("x", audience="Vik"),
        lambda space, known: space.recall("x", k=0),
        lambda space, known: space.brief("nope"),
        lambda space, known: space.remember("x y z", confidence=2),
        lambda space, known: space.configure(timezone="Mars/Olympus"),
    ],
)
def test_a_mistake_is_an_error_that_changes_nothing(sqlite_store, call):
    space = sqlite_store.space()
    known = space.remember("Noor is 39.").id
    before = space.export()
    with pytest.raises(quoth.QuothError):
        call(space, known)
    assert space.export() == before


STORY = [
    "I live in Leeds.",
    "I work at Halvard.",
    "I love mushrooms.",
    "I'm allergic to kiwi.",
    "I moved to Graz.",
    "I work at Halvard.",
    "I hate mushrooms now.",
    "My brother lives in Turku.",
    "I'm allergic to latex.",
    "I work at Quenby now.",
    "I live in Leeds again.",
    "I no longer work at Quenby.",
]


@pytest.mark.parametrize("seed", range(4))
def test_any_arrival_order_and_any_duplication_give_the_same_memories(store, seed):
    dated = [(f"m{n}", text, f"2024-{n + 1:02}-15") for n, text in enumerate(STORY)]
    chance = random.Random(seed)
    jumbled = dated + chance.choices(dated, k=6)
    chance.shuffle(jumbled)
    outcomes = []
    for name, arrivals in (("in order", dated), ("jumbled", jumbled)):
        chat = Chat(store.space(name))
        for message_id, text, on in arrivals:
            chat.say(text, id=message_id, on=on, session=on[:7])
        found = chat.space.memories(status=None)
        outcomes.append({(m.content, m.status, m.extraction_count, m.confidence, m.valid_until) for m in found})
    assert outcomes[0] == outcomes[1]
    assert {status for _, status, *_ in outcomes[0]} == {"active", "superseded"}


def test_sessions_that_state_one_fact_at_once_give_one_memory(chat):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: chat.say("I play the bassoon.", session=f"room-{n}"), range(6)))
    assert chat.one("bassoon").extraction_count == 6


def test_a_short_dated_plan_is_kept_with_its_date(chat):
    chat.say("I fly to Riga tomorrow.")
    assert chat.one("Riga").occurred_at.date() == date(2025, 5, 7)
