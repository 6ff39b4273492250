import pytest

from quoth.storage import listing

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.mark.parametrize("few", [1, 2048], ids=["many matches", "few matches"])
def test_filters_agree_whichever_way_they_are_narrowed(chat, monkeypatch, few):
    monkeypatch.setattr(listing, "LARGEST_PAGE", few)
    chat.say("I live in Århus. I keep goats.", on="2024-01-01")
    chat.say("I live in Porto now.", on="2025-01-01", session="b")
    chat.say("I love jazz.", by="Teo", session="c")

    def last_words(**filters):
        return {memory.content.split()[-1] for memory in chat.space.memories(status=None, **filters)}

    assert last_words(contains="ÅRHUS") == {"Århus."} and last_words(contains="%") == set()
    assert last_words(subject="Noor", contains="lives", audience=["Noor"]) == {"Århus.", "now."}
    assert last_words(as_of="2024-06-01") == {"Århus.", "goats."} and last_words(session="b") == {"now."}
    assert last_words(audience=["Teo"]) == last_words(category="preference") == {"jazz."}


@pytest.mark.parametrize("newest_first", [False, True])
def test_pages_follow_each_other_without_gap_or_overlap(chat, newest_first):
    for thing in ("kayak", "piano", "telescope", "tractor", "loom"):
        chat.say(f"I own a {thing}.")
    first = chat.space.memories(limit=2, newest_first=newest_first)
    rest = chat.space.memories(after=first[-1].id, newest_first=newest_first)
    assert len(rest) == 3 and first + rest == chat.space.memories()[:: -1 if newest_first else 1]


def test_memories_said_at_one_time_keep_their_order(chat):
    things = ["kayak", "piano", "telescope", "tractor", "loom"]
    chat.say(" ".join(f"I own a {thing}." for thing in things))
    assert [memory.content.split()[-1][:-1] for memory in chat.space.memories()] == things
