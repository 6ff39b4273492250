"""The minute taker on short meetings, through the real encoder and the verifier."""

import random
from dataclasses import replace
from datetime import UTC, date, datetime

import numpy as np
import pytest
from quoth.extract.minutes.speech import tidy

from quoth.encoder import onnx_encoder
from quoth.extract.minutes import take_minutes
from quoth.records.extraction import Sentence, Turn, Window
from quoth.text.sentences import passages
from quoth.verify import verify

TUESDAY = datetime(2025, 5, 6, 10, tzinfo=UTC)
CHATTER = ["Wim: Um, yeah.", "Ines: Uh, let's see, um, the other one.", "Tariq: Mm-hmm.", "Wim: Okay."]


def turn_of(line, at=TUESDAY):
    speaker, text = line.split(": ", 1)
    spans = passages(text, "user")
    vectors = onnx_encoder().encode([text[start:end] for start, end, _ in spans])
    sentences = [Sentence(*span, vector) for span, vector in zip(spans, vectors, strict=True)]
    return Turn(role="user", speaker=speaker, content=text, at=at, sentences=sentences)


def minutes(*lines, category=None):
    window = Window(turns=[turn_of(line) for line in lines], surface="meeting")
    taken = take_minutes(window)
    assert verify(taken, window).dropped == 0
    return [found for found in taken.memories if category in (None, found.category)]


def decisions(*lines):
    return [found.item.text for found in minutes(*lines, category="decision")]


def tasks(*lines):
    return sorted((found.subject, found.item.text, found.item.deadline) for found in minutes(*lines, category="task"))


def questions(*lines):
    return [found.item.text for found in minutes(*lines, category="open_question")]


def test_a_decision_cites_the_proposal_and_then_its_acceptance():
    (found,) = minutes("Ines: Why don't we rent the kiln?", "Tariq: Works for me.")
    assert (found.subject, found.content) == ("team", "The team decided to rent the kiln.")
    assert (found.turn_index, [cited.turn_index for cited in found.support]) == (0, [1])


@pytest.mark.parametrize(
    "replies",
    [
        [],
        ["Tariq: No, that's too expensive."],
        ["Tariq: Let's not.", "Ines: Okay."],
        ["Tariq: Yeah, but we can't afford it."],
        ["Tariq: That won't work.", "Wim: Agreed."],
        ["Ines: Actually, forget that.", "Tariq: Okay."],
        ["Tariq: Sounds good.", "Wim: I'm against it."],
        ["Tariq: Is the studio free?", "Ines: Yes."],
        ["Tariq: Agreed.", "Wim: I'll sweep the yard.", "Ines: Bad news. We can't rent the kiln."],
    ],
)
def test_what_was_not_accepted_or_did_not_stand_is_no_decision(replies):
    assert decisions("Ines: I suggest we rent the kiln.", *replies) == []


def test_no_objections_is_acceptance():
    assert decisions("Ines: Let's rent the kiln. Any objections?", "Tariq: No.") == ["Rent the kiln"]


def test_a_later_decision_replaces_the_one_it_overturns():
    opening = ["Ines: Let's fire the pots on Monday.", "Tariq: Agreed."]
    change = "Wim: Let's fire the pots on Thursday instead."
    assert decisions(*opening, change, "Ines: Good idea.") == ["Fire the pots on Thursday"]
    assert decisions(*opening, change, "Ines: No.") == ["Fire the pots on Monday"]


def test_an_amendment_takes_the_words_of_the_proposal():
    said = ["Ines: I propose we order 40 mugs.", "Tariq: That's too few. Make it 60.", "Ines: Fine."]
    assert decisions(*said) == ["Order 60 mugs"]


def test_a_recap_is_support_and_no_second_item():
    said = ["Ines: Let's rent the kiln.", "Tariq: Agreed.", "Wim: To recap, we decided to rent the kiln."]
    (found,) = minutes(*said)
    assert [cited.turn_index for cited in found.support] == [1, 2]


@pytest.mark.parametrize(
    ("said", "owner"),
    [
        (["Tariq: I'll order the clay by Thursday."], "Tariq"),
        (["Ines: Tariq, could you order the clay by Thursday?", "Tariq: Sure."], "Tariq"),
        (["Ines: Can someone order the clay by Thursday?", "Tariq: Not me.", "Wim: I can do it."], "Wim"),
        (["Ines: Beatriz will order the clay by Thursday."], "Beatriz"),
        (["Ines: We need to order the clay by Thursday.", "Wim: I'll handle it."], "Wim"),
        (["Tariq: I'll order the clay by Thursday.", "Wim: You're busy, I'll do that instead."], "Wim"),
        (["Ines: Tariq, can you order the clay by Thursday?", "Tariq: I can't.", "Ines: Wim?", "Wim: Yes."], "Wim"),
        (["Ines: Can you order the clay by Wednesday?", "Wim: Sure, but by Thursday."], "Wim"),
        (["Wim: um so I'll I'll uh order the the clay by Thursday"], "Wim"),
    ],
)
def test_a_task_has_its_owner_and_deadline(said, owner):
    assert tasks(*said) == [(owner, "Order the clay", date(2025, 5, 8))]


@pytest.mark.parametrize(
    "said",
    [
        ["Ines: Tariq, can you order the clay?"],
        ["Ines: Tariq, can you order the clay?", "Tariq: Sorry, I'm snowed under."],
        ["Ines: Tariq, please order the clay.", "Tariq: Okay.", "Ines: Never mind the clay, it came."],
        ["Tariq: I'll order the clay.", "Ines: Thanks.", "Tariq: I can't order the clay after all."],
        ["Tariq: I ordered the clay yesterday."],
        ["Tariq: I might order the clay at some point."],
        ["Tariq: Here is the script:\n```\nI will order the clay.\n```"],
    ],
)
def test_what_was_declined_cancelled_or_never_promised_is_no_task(said):
    assert tasks(*said) == []


def test_a_date_that_is_the_subject_of_a_task_is_not_its_deadline():
    assert tasks("Wim: I'll move the class to Friday.") == [("Wim", "Move the class to Friday", None)]


def test_an_undated_transcript_gets_no_deadline():
    (found,) = take_minutes(Window(turns=[turn_of("Wim: I'll order the clay by Thursday.", at=None)])).memories
    assert (found.item.text, found.item.deadline) == ("Order the clay by Thursday", None)


def test_a_disagreement_is_one_topic_until_someone_gives_way():
    said = ["Ines: I think the glaze should be matte.", "Tariq: No, the glaze should be glossy."]
    sides = minutes(*said)
    assert [(side.subject, side.item.topic) for side in sides] == [("Ines", "Glaze"), ("Tariq", "Glaze")]
    (settled,) = minutes(*said, "Ines: You're right.")
    assert (settled.category, settled.item.text) == ("decision", "The glaze should be glossy")


def test_an_undisputed_view_is_a_memory_but_not_in_the_brief():
    (found,) = minutes("Ines: I think the glaze should be matte.")
    assert (found.content, found.item) == ("Ines thinks that the glaze should be matte.", None)


def test_only_unanswered_questions_stay_open():
    asked = "Ines: Does the kiln need its own circuit?"
    assert questions(asked, "Tariq: No idea.") == questions(asked) == ["Does the kiln need its own circuit?"]
    assert questions(asked, "Tariq: Yes, a 32 amp one.") == []


def test_a_lesson_is_kept_for_its_speaker():
    (found,) = minutes("Wim: Turns out the clay cracks when it dries too fast.")
    assert (found.category, found.content) == ("learning", "Wim learned that the clay cracks when it dries too fast.")


def test_small_talk_gives_nothing():
    said = ["Ines: Hello! Is my mic working?", "Wim: Yes. I'll share my screen.", "Ines: Let's begin.", "Wim: Sure."]
    assert minutes(*said) == minutes() == []


@pytest.mark.parametrize("width", [384, 768])
def test_another_encoders_vectors_are_ignored(width):
    draw = np.random.default_rng(0)
    turns = [turn_of(line) for line in ("Ines: Let's rent the kiln.", "Tariq: Agreed. I'll order the clay.")]
    foreign = [
        replace(turn, sentences=[replace(part, vector=draw.normal(size=width) / width**0.5) for part in turn.sentences])
        for turn in turns
    ]
    assert take_minutes(Window(turns=foreign)) == take_minutes(Window(turns=turns))


def test_long_loose_talk_is_sifted():
    chatter = [
        "Wim: Um, yeah.",
        "Ines: Uh, let's see, we could try, um, the other one.",
        "Tariq: Mm-hmm.",
        "Wim: Okay.",
    ]
    plain = ["Ines: Tariq, can you order the clay by Thursday?", "Tariq: Sure."]
    found = minutes(*chatter * 20, *plain, *chatter * 20)
    assert [(each.category, each.subject) for each in found] == [("task", "Tariq")]


def test_tasks_handed_out_in_a_row_stay_apart():
    round_up = [
        "Ines: Um, so for the next meeting, the potter, you'll be working on, uh, the glaze design,",
        "Ines: uh the buyer, you're gonna be working on the supplier requirements,",
        "Ines: and um marketing, you will be working on the spring catalogue.",
    ]
    tasks = minutes(*CHATTER * 60, *round_up, *CHATTER * 2, category="task")
    assert sorted(task.turn_index for task in tasks) == [240, 241, 242]


def test_most_tasks_in_the_middle_of_loose_talk_are_found():
    tasks = [
        "Ines: and um I'd like you to, uh, find out what the gallery charges",
        "Ines: uh you'll be looking into the insurance for the stall",
        "Ines: and you're gonna work on, um, the price list",
        "Ines: um the apprentice is going to prepare the samples for next time",
        "Ines: so you two will work together on the window display",
    ]
    found = [minutes(*CHATTER * 60, task, *CHATTER * 60, category="task") for task in tasks]
    assert [[task.turn_index for task in each] for each in found].count([240]) >= 3


def test_any_jumble_of_meeting_words_quotes_its_turns_exactly():
    draw = random.Random(1)
    pieces = (
        "I'll|let's|no,|okay|Wim,|can you|do it|order clay|by Friday|?|.|instead|and|forget that|I think|um|—|界|\n"
    )
    for _ in range(150):
        texts = [" ".join(draw.choices(pieces.split("|"), k=draw.randint(1, 7))) for _ in range(8)]
        turns = [
            Turn(role="user", speaker=draw.choice(["Wim", "Ines", "K. (2)"]), content=text, at=TUESDAY)
            for text in texts
        ]
        for found in take_minutes(Window(turns=turns)).memories:
            assert all(cited.quote in texts[cited.turn_index] for cited in (found, *found.support))


@pytest.mark.parametrize(
    ("spoken", "tidied"),
    [
        ("Um, we we should, you know, pro- promote it", "we should promote it"),
        ("im gonna order 20 20 times", "I am going to order 20 20 times"),
        ("Do you know the price?", "Do you know the price?"),
        ("Cut it to 5 mm", "Cut it to 5 mm"),
        ("Use plan b for now", "Use plan b for now"),
    ],
)
def test_tidying_drops_only_what_carries_no_meaning(spoken, tidied):
    assert tidy(spoken) == tidied
