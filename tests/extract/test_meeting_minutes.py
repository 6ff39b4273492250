"""Briefs of meetings and team chats, through the public API."""

from datetime import date

import pytest
from kit import Chat


def hold(chat, surface, *lines, session="main"):
    for line in lines:
        speaker, text = line.split(": ", 1)
        chat.say(text, by=speaker, surface=surface, session=session)


@pytest.mark.usefixtures("stand_in_models")
def test_a_meeting_gets_its_brief_when_it_ends(chat):
    hold(chat, "meeting", "Ines: Let's hold the market in the courtyard.", "Wim: I'll print the tags by Thursday.")
    assert (chat.space.brief("main").decisions, chat.space.brief("main").action_items) == ([], [])
    chat.space.end("main")
    brief = chat.space.brief("main")
    (decision,), (action,) = brief.decisions, brief.action_items
    assert (decision.text, decision.evidence[0].speaker) == ("hold the market in the courtyard", "Ines")
    assert (action.owner, action.task, action.deadline) == ("Wim", "print the tags", date(2025, 5, 8))


@pytest.mark.usefixtures("stand_in_models")
def test_a_team_chats_brief_follows_the_chat_and_counts_each_item_once(chat):
    hold(chat, "team", "Wim: I'll print the tags.")
    assert [action.owner for action in chat.space.brief("main").action_items] == ["Wim"]
    hold(chat, "team", "Ines: Thanks.", "Tariq: I'll hire the stalls.")
    assert sorted(action.owner for action in chat.space.brief("main").action_items) == ["Tariq", "Wim"]
    assert [memory.extraction_count for memory in chat.space.memories(category="task")] == [1, 1]


# The lines of a meeting, a word of its decision, and the owner and a word of its task.
MEETINGS = [
    (
        [
            "Ines: Shall we hold the market in the courtyard?",
            "Tariq: Good idea.",
            "Ines: Wim, could you print the price tags by Thursday?",
            "Wim: Will do.",
        ],
        "courtyard",
        ("Wim", "tags"),
    ),
    (
        ["Ida: Let's go with Kafka.", "Raj: Agreed.", "Raj: I'll draft the rollout plan by Friday."],
        "kafka",
        ("Raj", "plan"),
    ),
    (
        ["Uma: We decided to move the launch to June.", "Vik: Fine. I'll tell the printers tomorrow."],
        "launch",
        ("Vik", "printers"),
    ),
    (
        [
            "Oda: I think we should drop the night ferry.",
            "Lev: Yes, let's do that.",
            "Oda: I will update the timetable.",
        ],
        "ferry",
        ("Oda", "timetable"),
    ),
]


def test_the_built_in_model_minutes_most_plain_decisions_and_tasks(sqlite_store):
    missed = []
    for number, (lines, decided, (owner, task)) in enumerate(MEETINGS):
        chat = Chat(sqlite_store.space(str(number)))
        hold(chat, "meeting", *lines)
        chat.space.end("main")
        brief = chat.space.brief("main")
        if not any(decided in decision.text.lower() for decision in brief.decisions):
            missed.append(decided)
        if not any(action.owner == owner and task in action.task for action in brief.action_items):
            missed.append(task)
    assert len(missed) <= 3, missed  # of 8
