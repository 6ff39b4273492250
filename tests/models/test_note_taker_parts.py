"""The code around the note taker: its words, its passages, and how steps spell a sentence."""

import pytest

from quoth.models.note_taker.edits import Step, in_form, spell
from quoth.models.note_taker.passages import CONTEXT, LEAD_IN, STRETCH, Voice, passages_of
from quoth.models.note_taker.words import words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("run `make a b` first!!", ["run", "`make a b`", "first", "!!"]),
        ("see ./src/a_b.py, --dry-run", ["see", "./src/a_b.py", ",", "--dry-run"]),
        ("Ana's C++ isn't $1,200.50", ["Ana", "'s", "C++", "isn't", "$1,200.50"]),
        ("wait...so हिन्दी", ["wait", "...", "so", "हिन्दी"]),
        ("a\n```\nx = 1\n```", ["a", "\n", "```\nx = 1\n```"]),
    ],
)
def test_code_paths_and_numbers_are_single_words(text, words):
    assert [word.text for word in words_of(text)] == words


@pytest.mark.parametrize(
    ("word", "form", "changed"),
    [
        ("Teach", "add_s", "teaches"),
        ("study", "add_s", "studies"),
        ("play", "add_s", "plays"),
        ("don’t", "add_s", "doesn't"),
        ("sisters", "drop_s", "sister"),
        ("łódź", "title", "Łódź"),
        ("iOS", "lower", "iOS"),
        ("src/app.py", "title", "src/app.py"),
        ("`lint`", "add_s", "`lint`"),
    ],
)
def test_only_plain_words_change_form(word, form, changed):
    assert in_form(word, form) == changed


def test_steps_spell_a_sentence_with_the_spacing_of_what_was_said():
    words = words_of("my cat (a manx) like check_{a,b}")
    steps = [Step(link="@"), Step(link="'s"), *map(Step, range(1, 6)), Step(6, form="add_s")]
    steps += map(Step, range(7, len(words)))
    assert spell(steps, words, "Noor", "") == "Noor's cat (a manx) likes check_{a,b}"


def test_a_long_turn_is_read_whole_in_bounded_passages_that_end_with_sentences():
    turn = Voice("Noor", "user", "I keep geese, and they are loud in spring. " * 60)
    passages = list(passages_of(turn, [Voice("Ola", "user", "So many words. " * 500)], meeting=False))
    assert [word for passage in passages for word in passage.words[passage.first :]] == words_of(turn.content)
    assert all(passage.words[-1].text == "." for passage in passages)
    assert max(len(passage.ids) for passage in passages) <= STRETCH + CONTEXT + LEAD_IN + 8
    assert passages[0].words[0].back == 1
