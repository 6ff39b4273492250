"""Following a meeting's moves to their outcome. The moves are scripted here, so no model is involved."""

from datetime import UTC, date, datetime

import numpy as np
import pytest

from quoth.extract.minutes import take_minutes
from quoth.models.note_taker.labels import KINDS
from quoth.models.note_taker.notes import Note, TurnNotes
from quoth.models.proofreader import Grades
from quoth.records.extraction import Turn, Window

TUESDAY = datetime(2025, 5, 6, 10, tzinfo=UTC)
KILN = "Ines propose: rent the kiln"
CLAY = "will order the clay by Thursday"


def minutes(*lines, at=TUESDAY, good=0.9):
    """A line is "Speaker kind: wording", and its wording is also what was said."""
    turns, read = [], []
    for line in lines:
        head, _, text = line.partition(": ")
        speaker, kind = head.split()
        turns.append(Turn(role="user", speaker=speaker, content=text or kind, at=at))
        note = Note(
            start=0,
            end=len(text or kind),
            worth=0.95,
            kinds={each: float(each == kind) for each in KINDS},
            durability="long_term",
            key="project",
            changes=0.0,
            text=text,
            sureness=1.0,
            grades=Grades(good=good, garbled=1 - good),
        )
        read.append(TurnNotes([note] if kind in KINDS else []))
    return take_minutes(Window(turns=turns, surface="meeting"), read).memories


def listed(part, *lines, **options):
    return [found for found in minutes(*lines, **options) if found.item and found.item.part == part]


def test_a_decision_cites_the_proposal_then_its_acceptance_then_its_recap():
    (found,) = minutes(KILN, "Tariq yes", "Wim decision: rent the kiln")
    assert (found.subject, found.content) == ("team", "The team decided: Rent the kiln.")
    assert [found.turn_index, *(cited.turn_index for cited in found.support)] == [0, 1, 2]


@pytest.mark.parametrize(
    "replies",
    [
        [],
        ["Ines yes"],
        ["Tariq no"],
        ["Tariq no", "Wim yes"],
        ["Tariq yes", "Wim no"],
        ["Ines withdraw", "Tariq yes"],
        [*["Wim chats"] * 5, "Tariq yes"],
        ["Tariq yes", "Wim task: Wim will sweep the yard", "Ines withdraw: the kiln is off"],
    ],
)
def test_what_was_not_accepted_or_did_not_stand_is_no_decision(replies):
    assert listed("decision", KILN, *replies) == []


def test_an_objection_can_be_taken_back():
    assert listed("decision", KILN, "Tariq no", "Ines chats", "Tariq yes")


@pytest.mark.parametrize(
    ("said", "owner"),
    [
        ([f"Tariq task: Tariq {CLAY}"], "Tariq"),
        ([f"Ines task: beatriz {CLAY}"], "Beatriz"),
        ([f"Ines task: the team {CLAY}"], "team"),
        ([f"Ines request: @tariq {CLAY}", "Wim yes", "Tariq yes"], "Tariq"),
        ([f"Ines request: someone {CLAY}", "Tariq no", "Wim yes"], "Wim"),
        ([f"Ines request: Tariq {CLAY}", "Tariq no", "Wim yes"], "Wim"),
        ([f"Ines request: someone {CLAY}", "Wim task: Wim will order clay"], "Wim"),
        (["Ines request: Wim will order the clay by Wednesday", "Wim yes: Sure, but by Thursday"], "Wim"),
    ],
)
def test_a_task_belongs_to_whoever_takes_it_and_has_the_last_deadline_spoken(said, owner):
    found = [(task.subject, task.item.text, task.item.deadline) for task in listed("action", *said)]
    assert found == [(owner, "Order the clay", date(2025, 5, 8))]


@pytest.mark.parametrize("replies", [[], ["Tariq no"], ["Tariq yes", "Ines withdraw: never mind the clay"]])
def test_a_request_that_was_not_taken_up_is_no_task(replies):
    assert listed("action", f"Ines request: Tariq {CLAY}", *replies) == []


def test_a_date_is_no_deadline_if_it_is_the_matter_or_the_transcript_is_undated():
    (moved,) = listed("action", "Wim task: Wim will move the class to Friday")
    (undated,) = listed("action", f"Wim task: Wim {CLAY}", at=None)
    assert (moved.item.text, moved.item.deadline) == ("Move the class to Friday", None)
    assert (undated.item.text, undated.item.deadline) == ("Order the clay by Thursday", None)


def test_a_disagreement_is_one_topic_until_someone_gives_way():
    said = ["Ines position: Ines thinks the glaze should be matte", "Tariq no"]
    said += ["Tariq position: Tariq thinks the glaze should be glossy"]
    assert {(side.subject, side.item.topic) for side in minutes(*said)} == {("Ines", "Glaze"), ("Tariq", "Glaze")}
    (settled,) = minutes(*said, "Ines yes")
    assert (settled.category, settled.item.text) == ("decision", "The glaze should be glossy")


def test_an_undisputed_view_is_a_memory_but_not_in_the_brief():
    (found,) = minutes("Ines position: Ines thinks the glaze should be matte")
    assert (found.content, found.item) == ("Ines thinks the glaze should be matte.", None)


def test_only_unanswered_questions_and_calls_for_a_volunteer_stay_open():
    asked = "Ines open_question: does the kiln need its own circuit"
    assert [found.item.text for found in minutes(asked, "Tariq park")] == ["Does the kiln need its own circuit?"]
    assert minutes(asked, "Tariq answer") == []
    assert [found.item.text for found in minutes("Ines request: someone will sweep up")] == ["Who will sweep up?"]


def test_an_unsure_wording_gives_way_to_the_words_as_spoken_and_is_not_marked_high():
    (found,) = minutes("Ines decision: rent the kiln", good=0.03)
    assert found.item.text == 'Ines: "rent the kiln"' and found.confidence < 0.75


def test_a_task_that_is_not_worded_with_will_still_has_its_owner():
    (found,) = minutes("Wim yes", "Ines task: Ines is pitching to the deli")
    assert (found.subject, found.content) == ("Ines", "Ines is pitching to the deli.")


def test_nothing_in_a_long_meeting_is_marked_high():
    short, long = (minutes("Ines decision: rent the kiln", *["Wim hm"] * turns)[0] for turns in (5, 200))
    assert long.confidence < 0.75 <= short.confidence


def test_a_plain_decision_is_not_lost_as_a_mention_of_its_neighbour(monkeypatch):
    monkeypatch.setattr("quoth.extract.minutes.weighing._topics", lambda turns: np.ones((len(turns), 1)))
    monkeypatch.setattr("quoth.extract.minutes.weighing.salience_of", lambda turns: np.full((len(turns), 2), 0.01))
    found = minutes("Ines decision: rent the kiln", "Ines decision: sell the wheel", *["Wim hm"] * 200)
    assert sorted(each.item.text for each in found) == ["Rent the kiln", "Sell the wheel"]


def test_a_proposal_in_a_long_meeting_is_remembered_as_a_proposal(monkeypatch):
    monkeypatch.setattr("quoth.extract.minutes.weighing.salience_of", lambda turns: np.full((len(turns), 2), 0.3))
    (found,) = minutes(KILN, "Tariq yes", *["Wim hm"] * 200)
    assert (found.content, found.item.text) == ("Ines proposed: Rent the kiln.", "Rent the kiln")


def test_a_task_for_which_nobody_is_named_is_not_said_to_be_everyones():
    (found,) = minutes("Ines task: someone will sweep the yard")
    assert (found.subject, found.content) == ("team", "Someone will sweep the yard.")


def test_calling_off_a_matter_of_an_earlier_meeting_is_a_decision():
    (found,) = listed("decision", "Ines withdraw: scrap the glaze order, the supplier has closed", good=0.0)
    assert found.content == 'Ines: "scrap the glaze order, the supplier has closed"'
    assert minutes("Ines withdraw: never mind") == []
