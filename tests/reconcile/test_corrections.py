"""Corrections, notes, expiry and renames, with a scripted extractor and judge."""

import re
from datetime import UTC, date, datetime

import pytest
from kit import Chat

import quoth
from quoth.extractors import BriefItem, Candidate, Extraction
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")


class Minuting(ScriptedExtractor):
    def minutes(self, window):
        item = BriefItem(part="action", text="Print the tags", deadline=date(2025, 5, 8))
        task = Candidate(
            turn_index=0,
            quote=window.turns[0].content,
            content="Wim will print the tags.",
            subject="Wim",
            category="task",
            item=item,
        )
        return Extraction(memories=[task])


@pytest.fixture
def judge():
    return ScriptedJudge().on("Quillet", "Dunmore", "replaces").on("Dunmore", "Quillet", "replaces")


@pytest.fixture
def chat(location, judge):
    extractor = Minuting({"Quillet": "{speaker} works at Quillet.", "Dunmore": "{speaker} works at Dunmore."})
    extractor.on("renew my passport by 9 May", "{speaker} will renew a passport.", category="task", when="9 May")
    with quoth.open(location, extractor=extractor, judge=judge) as store:
        yield Chat(store.space())


def active(chat, **filters):
    return [memory.content for memory in chat.space.memories(**filters)]


@pytest.mark.parametrize("news_on", ["2025-09-01", "2025-03-01"])
@pytest.mark.parametrize("wording", ["Noor works at Quillet as a midwife.", "Noor works at Kwilet."])
def test_correcting_the_past_leaves_the_present(chat, news_on, wording):
    chat.say("I work at Quillet.", on="2025-03-01")
    chat.say("I work at Dunmore.", on=news_on)
    fixed = chat.space.correct(chat.one("Quillet", status=None).id, wording)
    assert (fixed.status, fixed.superseded_by) == ("superseded", chat.one("Dunmore").id)
    chat.space.reextract()
    assert active(chat) == ["Noor works at Dunmore."]


def test_news_that_arrives_after_a_correction_still_replaces_it(chat):
    chat.say("I work at Quillet.", on="2025-03-01")
    fixed = chat.space.correct(chat.one("Quillet").id, "Noor works at Quillet as a midwife.")
    chat.say("I work at Dunmore.", on="2025-09-01")
    assert active(chat) == ["Noor works at Dunmore."]
    assert active(chat, as_of="2025-05-01") == [fixed.content]
    assert datetime.fromisoformat(fixed.evidence[0].metadata["corrected_at"]).year > 2025


def test_each_correction_replaces_the_one_before(chat):
    chat.say("I work at Quillet.")
    first = chat.one("Quillet").id
    for name in ("Kwilet", "Quilt", "Quillet", "Quill"):
        last = chat.space.correct(first, f"Noor works at {name}.")
        assert active(chat) == [f"Noor works at {name}."]
    assert chat.space.history(first)[-1].id == last.id


def test_a_correction_leaves_a_later_note(chat):
    old = chat.space.remember("Noor works at Quillet.", at="2025-03-01")
    chat.space.remember("Noor works at Dunmore.", at="2025-09-01")
    chat.space.correct(old.id, "Noor works at Kwilet.")
    assert active(chat) == ["Noor works at Dunmore."]


def meet(chat):
    chat.say("Wim will print the tags by Thursday.", by="Ines", surface="meeting")
    chat.say("Will do.", by="Wim", surface="meeting")
    chat.space.end("main")


@pytest.mark.parametrize(
    ("ending", "day"), [("", 8), (" by Thursday", 8), (" by 20 May", 20), (" by Friday", 9)], ids=str
)
def test_a_corrected_task_keeps_its_deadline_unless_it_names_another(chat, ending, day):
    meet(chat)
    first = chat.one("tags").id
    chat.space.correct(first, "Wim will print the labels.")
    chat.space.correct(first, f"Wim will print the badges{ending}.")
    (item,) = chat.space.brief("main").action_items
    assert "badges" in item.task and item.deadline == date(2025, 5, day)


def test_a_corrected_task_keeps_its_date_and_stays_done(chat):
    chat.say("I must renew my passport by 9 May.")
    old = chat.space.update(chat.one("passport").id, status="completed")
    fixed = chat.space.correct(old.id, "Noor will renew a visa.")
    assert old.occurred_at and (fixed.occurred_at, fixed.status) == (old.occurred_at, "completed")


@pytest.mark.parametrize("merge", [False, True])
def test_a_renamed_owner_keeps_their_task_through_reextraction(chat, merge):
    meet(chat)
    if merge:
        chat.say("Hello.", by="Willem", session="other")
    (chat.space.merge_entities if merge else chat.space.rename_entity)("Wim", "Willem")
    before = chat.one("tags")
    chat.space.reextract()
    assert [item.owner for item in chat.space.brief("main").action_items] == ["Willem"]
    assert chat.one("tags") == before


def test_minutes_that_are_taken_after_a_rename_use_the_new_name(chat):
    chat.say("Wim will print the tags by Thursday.", by="Ines", surface="meeting")
    chat.say("Will do.", by="Wim", surface="meeting")
    chat.space.rename_entity("Wim", "Willem")
    chat.space.end("main")
    chat.space.reextract()
    assert [item.owner for item in chat.space.brief("main").action_items] == ["Willem"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("run make check", "run make verify"), ("keep caching on", "keep caching off"), ("use C", "use C++")],
)
def test_remember_keeps_a_new_value_that_the_judge_takes_for_a_repeat(chat, judge, first, second):
    judge.on("", "", "same")
    chat.space.remember(f"In this project we {first}.")
    kept = chat.space.remember(f"In this project we {second}.")
    assert second in kept.content
    assert chat.space.remember(f"In this project, we {second}").id == kept.id


@pytest.mark.parametrize("pinned", [False, True])
def test_an_expired_memory_is_marked_outdated(chat, pinned):
    until = datetime(2025, 6, 1, tzinfo=UTC)
    chat.space.remember("Noor uses the staging endpoint.", at="2025-05-01", valid_until=until, pinned=pinned)
    for when in ({"now": "2025-05-20"}, {"as_of": "2025-05-20"}):
        assert [hit.outdated for hit in chat.space.recall("staging endpoint", **when)] == [False]
    for when in ({"now": "2025-07-01"}, {"as_of": "2025-07-01"}, {}):
        assert [hit.outdated for hit in chat.space.recall("staging endpoint", **when)] == [True]
        assert re.search(r"\[outdated|\[archived", chat.space.context("staging endpoint", **when))
