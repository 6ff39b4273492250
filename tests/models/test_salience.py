"""A long meeting's statements are weighed by where they stand. Only the notes are scripted."""

from quoth.extract.minutes.weighing import LONG_MEETING, weighed
from quoth.models.note_taker.labels import KINDS
from quoth.models.note_taker.notes import Note, TurnNotes
from quoth.records.extraction import Turn, Window

CHATTER = ["Yeah.", "Um I think this pen is not working.", "Mm-hmm.", "Can you see the screen from there?", "Okay."]
ASIDE = "I'll just move my chair a bit."
HANDING_OUT = "For the next meeting, Wim, you will be working on the design of the stall."


def meeting(length, surface="meeting"):
    said = [CHATTER[n % len(CHATTER)] for n in range(length)]
    said[length // 3], said[-6] = ASIDE, HANDING_OUT
    kinds = {kind: float(kind == "task") for kind in KINDS}
    task = Note(start=0, end=1, worth=0.8, kinds=kinds, durability="short_term", key="todo", changes=0.0)
    turns = [Turn(role="user", speaker=("Ines", "Wim", "Tariq")[n % 3], content=text) for n, text in enumerate(said)]
    return Window(turns=turns, surface=surface), [TurnNotes([task] * (text not in CHATTER)) for text in said]


def worths(window, read):
    return [note.worth for turn in weighed(window, read) for note in turn.notes]


def test_work_that_is_handed_out_outweighs_an_aside():
    aside, handed_out = worths(*meeting(400))
    assert aside < 0.5 < handed_out


def test_a_short_meeting_and_a_team_chat_are_left_as_the_note_taker_read_them():
    assert worths(*meeting(LONG_MEETING - 1)) == worths(*meeting(400, "team")) == [0.8, 0.8]
