"""Briefs of meetings and team chats, through the public API."""

from datetime import date


def hold(chat, surface, *lines):
    for line in lines:
        speaker, text = line.split(": ", 1)
        chat.say(text, by=speaker, surface=surface)


def test_ending_a_meeting_gives_its_brief(chat):
    hold(
        chat,
        "meeting",
        "Ines: Shall we hold the market in the courtyard?",
        "Tariq: Good idea.",
        "Ines: Wim, could you print the price tags by Thursday?",
        "Wim: Will do.",
        "Tariq: Entry should be free.",
        "Wim: I don't agree, entry should cost two euros.",
        "Ines: Let's park that. Is the courtyard insured?",
        "Tariq: I don't know.",
    )
    chat.space.end("main")
    brief = chat.space.brief("main")
    (decision,), (action,), (topic,) = brief.decisions, brief.action_items, brief.unresolved
    assert decision.text == "Hold the market in the courtyard"
    assert [cited.speaker for cited in decision.evidence] == ["Ines", "Tariq"]
    assert (action.owner, action.task, action.deadline) == ("Wim", "Print the price tags", date(2025, 5, 8))
    assert (topic.topic, {side.speaker for side in topic.positions}) == ("Entry", {"Tariq", "Wim"})
    assert [asked.text for asked in brief.next_questions] == ["Is the courtyard insured?"]


def test_a_team_chats_brief_follows_the_chat(chat):
    hold(chat, "team", "Wim: I'll print the price tags.", "Ines: Is the courtyard insured?")
    brief = chat.space.brief("main")
    assert ([action.owner for action in brief.action_items], len(brief.next_questions)) == (["Wim"], 1)
    hold(chat, "team", "Tariq: Yes, it is.", "Tariq: I'll print the price tags instead, Wim.")
    brief = chat.space.brief("main")
    assert ([action.owner for action in brief.action_items], brief.next_questions) == (["Tariq"], [])
    assert chat.one("price tags", category="task").subject == "Tariq"
