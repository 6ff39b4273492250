"""A long meeting's points are weighed by where they stand. Only the notes are scripted."""

import pytest

from quoth.extract.minutes import take_minutes
from quoth.extract.minutes.moves import LONG_MEETING
from quoth.models.encoder import onnx_encoder
from quoth.models.note_taker.labels import KINDS
from quoth.models.note_taker.notes import Note, TurnNotes
from quoth.models.proofreader import Grades
from quoth.records.extraction import Sentence, Turn, Window

CHATTER = ["Yeah.", "Um I think this pen is not working.", "Mm-hmm.", "Can you see the screen from there?", "Okay."]
ASIDE = "I'll just move my chair a bit."
HANDING_OUT = "For the next meeting, Wim, you will be working on the design of the stall."
CHOICE = "So we decided that we are going to use a wooden roof for the stall."
RECAP = "And the stall gets the wooden roof."
NOTES = {
    ASIDE: ("task", "Ines will move the chair"),
    HANDING_OUT: ("task", "Wim will work on the design of the stall"),
    CHOICE: ("decision", "Use a wooden roof for the stall"),
}


def notes_on(said):
    if said not in NOTES:
        return TurnNotes()
    kind, text = NOTES[said]
    kinds = {each: float(each == kind) for each in KINDS}
    sure = {"worth": 0.8, "sureness": 1.0, "grades": Grades(good=1.0), "changes": 0.0}
    return TurnNotes(
        [Note(start=0, end=len(said), kinds=kinds, durability="short_term", key="todo", text=text, **sure)]
    )


def minutes(length, surface="meeting"):
    said = [CHATTER[n % len(CHATTER)] for n in range(length)]
    said[length // 3], said[-60], said[-20], said[-6] = ASIDE, CHOICE, RECAP, HANDING_OUT
    heard = {text: [Sentence(0, len(text), True, onnx_encoder().encode([text])[0])] for text in set(said)}
    turns = [
        Turn(role="user", speaker=("Ines", "Wim", "Tariq")[n % 3], content=text, sentences=heard[text])
        for n, text in enumerate(said)
    ]
    found = take_minutes(Window(turns=turns, surface=surface), [notes_on(text) for text in said])
    return {item.quote: [cited.quote for cited in item.support] for item in found.memories}


def test_work_that_is_handed_out_outweighs_an_aside():
    listed = minutes(400)
    assert HANDING_OUT in listed
    assert ASIDE not in listed


def test_a_decision_cites_its_recap():
    assert minutes(400)[CHOICE][0] == RECAP


@pytest.mark.parametrize(("length", "surface"), [(LONG_MEETING - 1, "meeting"), (400, "team")])
def test_a_short_meeting_and_a_team_chat_are_left_as_the_note_taker_read_them(length, surface):
    assert minutes(length, surface) == {ASIDE: [], CHOICE: [], HANDING_OUT: []}
