"""The profile, with a scripted extractor and judge."""

import pytest
from kit import Chat

import quoth
from quoth.recall.tokens import estimate_tokens
from quoth.storage import candidates
from quoth.testing import ScriptedExtractor, ScriptedJudge

SCRIPT = [
    ("like figs", "Noor likes figs.", {"category": "preference", "key": "like"}),
    ("work at Nordlys", "Noor works at Nordlys.", {"key": "employer"}),
    ("had a sandwich", "Noor had a sandwich.", {"category": "event", "durability": "ephemeral"}),
    ("have a sister who is a vet", "Noor's sister is a vet.", {"subject": "Noor's sister", "key": "family"}),
    ("never fly", "Noor never flies.", {"category": "constraint"}),
    ("am allergic to walnuts", "Noor is allergic to walnuts.", {"key": "allergy"}),
    ("now work at Fjellstad", "Noor now works at Fjellstad.", {"category": "event", "key": "employer"}),
]
NOW = [SCRIPT[number][1] for number in (5, 4, 6, 3, 0)]


@pytest.fixture
def known(location):
    extractor = ScriptedExtractor({"keep goats": "{speaker} keeps goats."})
    for quote, content, fields in SCRIPT:
        extractor.on(quote, content, **fields)
    with quoth.open(
        location, extractor=extractor, judge=ScriptedJudge().on("Nordlys", "Fjellstad", "replaces")
    ) as store:
        chat = Chat(store.space())
        for day, (quote, _, _) in enumerate(SCRIPT, 1):
            chat.say(f"I {quote}.", on=f"2025-05-0{day}")
        chat.say("I keep goats.", by="Teo", session="other")
        yield chat


def contents(chat, *subject, **options):
    return [memory.content for memory in chat.space.profile(*subject, **options).memories]


@pytest.mark.parametrize("few", [0, candidates.FEW_STATEMENTS])  # as if every key were common, or rare
def test_it_is_who_the_main_speaker_is_with_constraints_first(known, monkeypatch, few):
    monkeypatch.setattr(candidates, "FEW_STATEMENTS", few)
    assert contents(known) == NOW
    assert contents(known, "Teo") == ["Teo keeps goats."]
    assert known.space.profile("Nobody") == quoth.Profile(text="", memories=[])
    assert contents(known, as_of="2025-05-03") == ["Noor works at Nordlys.", "Noor likes figs."]
    assert contents(known, budget=50) == NOW[:2]
    assert estimate_tokens(known.space.profile(budget=70).text) <= 70


def test_of_two_who_say_as_much_the_first_is_the_main_speaker(known):
    for _ in range(len(SCRIPT) - 1):
        known.say("Hello.", by="Teo", session="other")
    assert contents(known) == NOW
    known.say("Hello.", by="Teo", session="other")
    assert contents(known) == ["Teo keeps goats."]


def test_it_changes_only_when_something_in_it_does(known):
    before = known.space.profile().text
    known.say("I like figs. I had a sandwich.", on="2025-06-01")
    assert known.space.profile().text == before
    known.say("I keep goats.", on="2025-06-02")
    assert contents(known) == [*NOW, "Noor keeps goats."]
    known.space.update(known.one("figs").id, pinned=True)
    known.space.forget(known.one("sister").id)
    assert contents(known) == [NOW[4], *NOW[:3], "Noor keeps goats."]


def test_where_only_the_latest_are_read_an_older_one_returns_when_a_later_one_ends(location, monkeypatch):
    monkeypatch.setattr("quoth.recall.profile.FEWEST_READ", 2)
    monkeypatch.setattr("quoth.recall.profile.SHORTEST_LINE", 250)
    extractor = ScriptedExtractor()
    for fruit in ("figs", "plums", "limes", "dates"):
        extractor.on(fruit, f"Noor likes {fruit}.", category="goal")
    with quoth.open(location, extractor=extractor, judge=ScriptedJudge()) as store:
        chat = Chat(store.space())
        for day, fruit in enumerate(("figs", "plums", "limes"), 1):
            chat.say(f"I like {fruit}.", on=f"2025-05-0{day}")
        assert contents(chat, budget=370) == ["Noor likes plums.", "Noor likes limes."]
        chat.say("I like dates.", on="2025-05-04")
        assert contents(chat, budget=370) == ["Noor likes limes.", "Noor likes dates."]
        chat.space.update(chat.one("limes").id, status="archived")
        assert contents(chat, budget=370) == ["Noor likes plums.", "Noor likes dates."]


def test_a_private_change_leaves_no_trace_for_a_listener(known):
    known.space.trust("Ben")
    assert NOW[2] in contents(known, audience=["Ben"])
    known.space.update(known.one("Fjellstad").id, visibility="private")
    heard = known.space.profile(audience=["Ben"]).text
    assert "Nordlys" in heard and "Fjellstad" not in heard
    assert contents(known, "Noor", audience=["Stranger"]) == []


def test_a_context_block_starts_with_it_and_repeats_none_of_it(known):
    profile = known.space.profile().text
    block = known.space.context("Who keeps goats, and who likes figs?", profile=True)
    assert block.startswith(profile.rpartition("\n")[0]) and "goats" in block
    assert block.count("Noor likes figs.") == 1
    assert known.space.context("figs", profile=True, where={"app": "other"}) == ""


def test_a_projects_profile_has_everyones_rules_and_nobodys_life(sqlite_store):
    extractor = ScriptedExtractor().on("use Postgres", "The project uses Postgres.", category="decision", key="project")
    extractor.on("Migrations must be reversible", category="constraint", key="project")
    extractor.on("live in Oslo", "{speaker} lives in Oslo.", key="home")
    with quoth.open(sqlite_store._runtime.db.path, extractor=extractor, judge=ScriptedJudge()) as store:
        chat = Chat(store.space("project:shop"))
        chat.say("We use Postgres. I live in Oslo.")
        chat.say("Migrations must be reversible.", by="Teo")
        assert contents(chat) == ["Migrations must be reversible", "The project uses Postgres."]
