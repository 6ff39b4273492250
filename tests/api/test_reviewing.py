"""The calls beneath the review page, on a store and through the service."""

import pytest
from kit import Chat
from serving import serving

import quoth
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture(params=["direct", "served"])
def caller(request, store, space):
    if request.param == "direct":
        yield space
        return
    with serving(store) as service:
        yield service.open().space(space.name)


def test_a_title_holds_only_words_that_are_heard_and_not_forgotten(chat, caller):
    chat.say("Hello.", by="Ben", session="older", on="2025-01-01")
    chat.say("Hi.", by="Ben")
    chat.say("Keep this between us: I work at Brightwater.")
    chat.say("I keep goats on the hill " + "far " * 30 + "away.", session="main")
    chat.space.trust("Cy")
    assert [session.title for session in caller.sessions()] == [
        "Keep this between us: I work at Brightwater.",
        "Hello.",
    ]
    assert [session.id for session in caller.sessions(limit=1)] == ["main"] and caller.sessions(id="none") == []
    (heard,) = caller.sessions(id="main", audience=["Cy"])
    assert "Brightwater" not in heard.title and heard.messages < 3
    assert caller.sessions(id="main", audience=["Eve"]) == []
    caller.forget(chat.one("Brightwater").id)
    title = caller.sessions(id="main")[0].title
    assert title.startswith("I keep goats") and title.endswith("far…") and len(title) <= 81


def test_sessions_by_how_their_ids_start(chat, caller):
    for day, session in enumerate(("mail:1", "chat:1", "Mail:2", "m_il:3", "mail:4"), 1):
        chat.say("Hello.", session=session, on=f"2025-01-0{day}")

    def ids(**options):
        return [session.id for session in caller.sessions(**options)]

    assert ids(prefixes=["mail:", "chat"]) == ["mail:4", "chat:1", "mail:1"]
    assert ids(prefixes=["m_"]) == ["m_il:3"]
    assert ids(prefixes=["chat"], limit=1) == ids(prefixes=["chat"], id="chat:1") == ["chat:1"]
    assert ids(prefixes=["chat"], id="mail:1") == ids(prefixes=["chat"], audience=["Eve"]) == []
    with pytest.raises(quoth.InputError, match="prefixes must be a list"):
        chat.space.sessions(prefixes="mail")


def test_listeners_and_the_first_entities(chat, caller):
    chat.say("I live in Porto.", speaker_id="U1")
    chat.say("I work at Quorvex.", speaker_id="U1")
    chat.reply("Nice.")
    chat.space.trust("ben")
    chat.space.rename_entity("U1", "Nur")  # each of her messages now holds two names
    assert caller.listeners() == [
        quoth.Listener(id="ben", name="ben", trusted=True),
        quoth.Listener(id="U1", name="Nur", trusted=False),
    ]
    for audience in (None, ["ben"]):
        everyone = caller.entities(audience=audience)
        assert [(entity.name, entity.aliases, entity.mentions) for entity in everyone[:1]] == [("Nur", ["Noor"], 2)]
        assert caller.entities(limit=2, audience=audience) == everyone[:2]


def test_memories_by_entity_and_by_whole_name(chat, caller):
    chat.say("I keep goats.", by="Sam", speaker_id="one")
    chat.say("I sell samovars to 王明明.", by="Joe")
    chat.say("I play the oboe.", by="Sam", speaker_id="two")
    first = next(entity for entity in caller.entities() if entity.speaker_ids == ["one"])
    assert [memory.content for memory in caller.memories(entity=first.id)] == ["Sam keeps goats."]
    assert [len(caller.memories(naming=name)) for name in ("sam", "王明", "Sam goats")] == [2, 1, 0]
    with pytest.raises(quoth.InputError, match="id of an entity"):
        caller.memories(entity="Sam")


def test_several_memories_are_forgotten_together_or_not_at_all(chat, caller):
    chat.say("I keep goats. I play the oboe.")
    chat.say("Keep this between us: I work at Brightwater.")
    chat.space.trust("Ben")
    ids = [chat.one(word).id for word in ("goats", "oboe", "Brightwater")]
    assert caller.forget(ids=ids[:2], dry_run=True).contents == ["Noor keeps goats.", "Noor plays the oboe."]
    for options in ({"ids": [*ids, "unknown"]}, {"ids": ids, "audience": ["Ben"]}):
        with pytest.raises(quoth.NotFoundError):
            caller.forget(**options)
    for options in ({"ids": []}, {"ids": ids[0]}, {"ids": ids, "session": "main"}):
        with pytest.raises(quoth.InputError):
            caller.forget(**options)
    erased = caller.forget(ids=ids)
    assert (erased.memories, erased.messages, erased.contents, caller.memories()) == (3, 2, [], [])


def test_a_block_is_explained_line_by_line(chat, caller):
    chat.say("I live in Ghent.", on="2024-01-05", session="winter")
    chat.say("I live in Porto.")
    explained = caller.explain("Ghent")
    assert explained.text == caller.context("Ghent")
    assert [line.text for line in explained.lines] == explained.text.splitlines()[2:-1]
    assert {line.reason: (line.memory_ids, line.words, line.session) for line in explained.lines} == {
        "match": ([chat.one("Ghent", status=None).id], ["Ghent"], "winter"),
        "successor": ([chat.one("Porto").id], [], "main"),
    }
    assert caller.explain("Ghent", audience=["Eve"]) == quoth.Explanation(text="", lines=[])


def test_a_restored_memory_can_be_corrected_and_corrected_back(space, chat):
    chat.say("I keep goats.")
    for status in ("archived", "active"):
        memory = space.update(chat.one("goats", status=None).id, status=status)
    for wording in ("Noor keeps sheep.", "Noor keeps goats."):
        memory = space.correct(memory.id, wording)
        assert [each.content for each in space.memories()] == [wording]


def test_closing_a_task_that_news_has_moved_can_be_taken_back(location):
    extractor = ScriptedExtractor().on("I will send the mockups", "Noor will send the mockups.", category="task")
    extractor.on("The mockups slip to Friday.")
    judge = ScriptedJudge().on("send the mockups", "slip", "replaces")
    with quoth.open(location, extractor=extractor, judge=judge) as store:
        chat = Chat(space := store.space())
        chat.say("I will send the mockups.")
        chat.say("The mockups slip to Friday.", on="2025-05-07")
        (task,) = space.tasks()
        space.update(task.id, status="completed")
        assert task.deadline and space.tasks() == []
        space.update(task.id, status="superseded")
        assert space.tasks() == [task]
        with pytest.raises(quoth.InputError):
            space.update(chat.one("slip").id, status="superseded")
