"""Tasks across sessions: what closes, moves and hands them over, and how they reach a context block."""

import json
from datetime import date

import numpy as np
import pytest
from kit import Chat

import quoth
from quoth.extractors import BriefItem
from quoth.recall import agenda
from quoth.testing import ScriptedExtractor, ScriptedJudge

WEDNESDAY, FRIDAY = date(2026, 3, 4), date(2026, 3, 6)


class Team(Chat):
    def __init__(self, store, extractor, judge):
        super().__init__(store.space())
        self.extractor, self.judge = extractor, judge

    def minute(self, owner, work, due=None, *, on="2026-03-02", by=None):
        item = BriefItem(part="action", text=work, deadline=due)
        self.extractor.on(f"will {work}", f"{owner} will {work}.", subject=owner, category="task", item=item)
        self.say(f"{owner} will {work}.", by=by or owner, on=on, session=on, surface="meeting")

    def news(self, text, earlier, verdict, *, by="Nadia", on="2026-03-03", **more):
        self.extractor.on(text, category="event")
        self.judge.on(earlier, text, verdict)
        self.say(text, by=by, on=on, session=f"chat {on}", **more)

    def open(self, **filters):
        return [(task.owner, task.deadline) for task in self.space.tasks(**filters)]


@pytest.fixture
def team(location):
    extractor, judge = ScriptedExtractor(), ScriptedJudge()
    with quoth.open(location, extractor=extractor, judge=judge) as store:
        team = Team(store, extractor, judge)
        team.minute("Yuki", "draw the mockups", WEDNESDAY)
        team.minute("Priya", "book the venue for the offsite")
        yield team


def test_anothers_later_chat_closes_a_task_and_its_brief_says_so(team):
    assert team.open() == [("Yuki", WEDNESDAY), ("Priya", None)]
    team.news("The offsite is cancelled.", "venue", "ends")
    assert team.open() == [("Yuki", WEDNESDAY)]
    assert team.open(status="completed") == team.open(owner="Priya", as_of="2026-03-02") == [("Priya", None)]
    brief = {item.id: item.status for item in team.space.brief("2026-03-02").action_items}
    assert brief == {task.id: task.status for task in team.space.tasks(status=None)}


def test_a_moved_task_keeps_its_owner_and_can_still_be_closed(team):
    team.news("The mockups slip from Wednesday to Friday.", "draw the mockups", "replaces")
    assert team.open(due_by="2026-03-06") == [("Yuki", FRIDAY)]
    assert team.open(due_by="2026-03-05") == []
    assert "slip" in team.space.tasks()[0].evidence[-1].quote
    team.news("The mockups are done.", "draw the mockups", "ends", on="2026-03-05")
    assert team.open() == [("Priya", None)]


def test_a_task_that_is_handed_over_keeps_its_deadline(team):
    team.judge.on("draw the mockups", "take over", "replaces")
    team.minute("Bea", "take over the mockups from Yuki", on="2026-03-03", by="Nadia")
    assert team.open() == [("Bea", WEDNESDAY), ("Priya", None)]
    assert team.open(owner="Yuki") == []
    team.space.forget(team.one("draw", status=None).id)
    assert team.open(owner="Bea") == [("Bea", None)]


def test_a_task_is_handed_over_in_a_chat(team):
    team.news("Bea is drawing the mockups instead.", "draw the mockups", "replaces", by="Bea")
    assert team.open(owner="Bea") == [("Bea", WEDNESDAY)]


def test_a_meeting_reaches_a_task_from_a_chat_by_naming_its_owner(team):
    team.extractor.on("renew the lease", "{speaker} will renew the lease.", category="task")
    team.say("I will renew the lease.", by="Omar", on="2026-03-02", session="own")
    team.news("I renewed the lease.", "renew the lease", "ends", by="Ben")
    assert team.open(owner="Omar") == [("Omar", None)]
    team.judge.on("renew the lease", "take over", "replaces")
    team.minute("Bea", "take over the lease from Omar", on="2026-03-04", by="Nadia")
    assert team.open(owner="Omar") == []


def test_a_later_chat_overturns_a_decision(team):
    item = BriefItem(part="decision", text="Hold the market in the courtyard")
    team.extractor.on(item.text, f"The team decided: {item.text}.", subject="team", category="decision", item=item)
    team.say(f"{item.text}.", by="Ines", on="2026-03-02", session="plan", surface="meeting")
    team.news("The market is moving to the town hall.", "courtyard", "replaces")
    (decision,) = team.space.brief("plan").decisions
    assert decision.status == team.space.get(decision.id).status == "superseded"


def test_a_listener_sees_no_trace_of_private_news(team):
    team.space.trust("Ben")
    team.news("The offsite is cancelled.", "venue", "ends")
    team.news("The mockups slip to Friday.", "draw the mockups", "replaces")
    for word in ("cancelled", "slip"):
        team.space.update(team.one(word).id, visibility="private")
    assert team.open() == [("Yuki", FRIDAY)]
    assert team.open(audience=["Ben"]) == [("Yuki", WEDNESDAY), ("Priya", None)]
    assert team.open(audience=["Stranger"]) == []


def test_a_query_for_tasks_gets_them_in_its_context(team):
    def listed(query, **options):
        return [line for line in team.space.context(query, now="2026-03-10", **options).splitlines() if "] " in line]

    assert listed("What is overdue?") == ["- 2026-03-02 Yuki: [overdue] Yuki: draw the mockups (due 2026-03-04)"]
    assert len(listed("what's still to be done around here")) == 2
    assert ["venue" in line for line in listed("What are Priya's open tasks?")] == [True]
    assert listed("Where does Priya live?") == listed("open tasks", where={"app": "other"}) == []


def test_the_shipped_fit_is_that_of_the_examples(sqlite_store):
    shipped, fitted = json.loads(agenda.SHIPPED_FIT.read_text()), agenda.fit(sqlite_store._runtime.encoder)
    assert np.corrcoef(np.ravel(shipped), fitted.ravel())[0, 1] > 0.98, "run training/agenda.py"


@pytest.mark.parametrize("wrong", [{"status": "open"}, {"due_by": "soon"}, {"owner": ""}])
def test_bad_arguments_are_refused(sqlite_store, wrong):
    with pytest.raises(quoth.InputError, match=next(iter(wrong))):
        sqlite_store.space().tasks(**wrong)


def test_a_deadline_in_a_chat_looks_ahead(team):
    said = "I have to sign the form I got before they close on the 20th."
    team.extractor.on(said, "Nadia has to sign the form.", category="task", when="the 20th")
    team.say(said, by="Nadia", on="2026-04-07", session="chat")
    assert team.open(owner="Nadia") == [("Nadia", date(2026, 4, 20))]
