import re
from dataclasses import replace

import pytest
from kit import Chat

import quoth
from quoth.extractors import Mention
from quoth.readers import Options
from quoth.readers.ingest import ingest
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")


def named(space, **options):
    return {entity.name: entity for entity in space.entities(**options)}


class Introducing(ScriptedExtractor):
    def extract(self, window):
        mentions = [
            Mention(turn_index=index, name="Anselm", kind="person", relation=found[1])
            for index, turn in enumerate(window.turns)
            if (found := re.search(r"(?:My (\w+) )?Anselm", turn.content))
        ]
        return replace(super().extract(window), entities=mentions)


@pytest.fixture
def knows_anselm(location):
    extractor = Introducing().on(
        "My brother lives in Turku", "Noor's brother lives in Turku.", subject="Noor's brother"
    )
    for news in ("is a pilot", "works at Quenby", "plays the tuba", "is moving away"):
        extractor.on(f"Anselm {news}.", subject="Anselm")
    with quoth.open(location, extractor=extractor) as store:
        yield Chat(store.space())


@pytest.mark.parametrize("order", [1, -1])
def test_a_relation_and_a_name_meet(knows_anselm, order):
    chat = knows_anselm
    for text in ["My brother lives in Turku.", "My brother Anselm is a pilot."][::order]:
        chat.say(text)
    chat.say("Anselm works at Quenby.")
    assert named(chat.space)["Anselm"].aliases == ["Noor's brother"]
    assert len(chat.space.memories(subject="Anselm")) == 3


def test_namesakes_with_different_ids_stay_apart(chat):
    chat.say("I live in Leeds.", by="Sam", speaker_id="u1", session="a")
    chat.say("I live in Graz.", by="Sam", speaker_id="u2", session="b", on="2025-06-01")
    assert [e.speaker_ids for e in chat.space.entities() if e.name == "Sam"] == [["u1"], ["u2"]]
    assert [memory.value for memory in chat.space.memories(subject="u2")] == ["Graz"]
    assert len(chat.space.memories(subject="Sam")) == 2
    with pytest.raises(quoth.InputError, match="several entities"):
        chat.space.rename_entity("Sam", "Samuel")


def test_a_rename_reaches_messages_memories_briefs_and_later_turns(chat):
    meeting = {"by": "Speaker 1", "surface": "meeting"}
    chat.say("I'll send the budget to finance by Thursday.", **meeting)
    chat.say("I keep goats.", by="Speaker 10", surface="meeting")
    chat.space.end("main")
    chat.space.rename_entity("Speaker 1", "Priya")
    chat.say("I play darts.", **meeting)
    chat.space.end("main")
    assert [message.name for message in chat.space.messages()] == ["Priya", "Speaker 10", "Priya"]
    assert [item.owner for item in chat.space.brief("main").action_items] == ["Priya"]
    assert chat.one("darts").content == "Priya plays darts." and chat.one("goats").subject == "Speaker 10"
    assert "budget" in chat.space.recall("What will Priya send?")[0].text


def test_merging_lets_memories_reinforce_and_supersede_each_other(chat):
    chat.say("I live in Leeds. I keep goats.", by="Bob", on="2024-01-01")
    chat.say("I live in Graz. I keep goats.", by="Robert", on="2025-01-01")
    chat.space.merge_entities("Bob", "Robert")
    assert named(chat.space)["Robert"].speaker_ids == ["Bob", "Robert"] and "Bob" not in named(chat.space)
    assert chat.one("goats").extraction_count == 2
    assert chat.one("Leeds", status="superseded").content == "Robert lives in Leeds."


def test_a_hidden_alias_finds_nothing(knows_anselm):
    chat = knows_anselm
    chat.space.trust("Vik")
    chat.say("Anselm plays the tuba.", session="a")
    chat.say("My psychiatrist Anselm is moving away.", session="b")
    assert named(chat.space)["Anselm"].aliases and not named(chat.space, audience=["Vik"])["Anselm"].aliases
    assert not chat.space.memories(subject="Noor's psychiatrist", audience=["Vik"])


def test_a_digest_is_bounded_and_never_padded(chat):
    chat.say("I keep goats.", session="short")
    for thing in ("kayak", "piano", "telescope", "tractor", "loom", "canoe", "drone", "kiln", "trumpet"):
        chat.say(f"I own a {thing}.", session="long")
    assert [len(chat.space.digest(session)) for session in ("short", "long")] == [1, 6]


def test_a_numbered_speaker_is_another_person_in_each_recording(sqlite_store, tmp_path):
    for city in ("Leeds", "Graz"):
        (tmp_path / f"{city}.txt").write_text(
            f"Speaker 1: I live in {city}.\nSpeaker 2: {city} is nice.\nSpeaker 1: It is.\n"
        )
        ingest(sqlite_store.space(), [tmp_path / f"{city}.txt"], Options(), wait=True)
    assert len(sqlite_store.space().memories(subject="Speaker 1")) == 2


def test_a_rename_leaves_another_persons_longer_name_alone(chat):
    chat.say("I keep goats.", by="Ann")
    chat.say("I play darts.", by="Ann Lee")
    chat.space.rename_entity("Ann", "Annika")
    assert chat.one("goats").content == "Annika keeps goats."
    assert (chat.one("darts").subject, chat.one("darts").content) == ("Ann Lee", "Ann Lee plays darts.")
