import json

import pytest

from quoth import InputError
from quoth.records import Word
from quoth.vocabulary import as_json, correct_transcript, hotwords, whisper_prompt, write_file


def word(text, count=1, heard=()):
    return Word(word=text, kind="name", count=count, misheard_as=list(heard))


WORDS = [word("Kelvora", 5, ["kelp aura"]), word("Claude", 9, ["cloud"]), word("Dunmarrow"), word("Notion")]


def test_the_most_used_word_is_first_of_the_hotwords_and_last_in_the_prompt():
    assert hotwords([*WORDS, word("kelvora")]) == ["Claude", "Kelvora", "Dunmarrow", "Notion"]
    assert whisper_prompt(WORDS) == "Notion, Dunmarrow, Kelvora, Claude."
    assert whisper_prompt([]) == ""


@pytest.mark.parametrize("stem", ["Xqzvk", "京都府", "🙂"])
def test_the_prompt_fits_even_at_a_token_a_byte(stem):
    prompt = whisper_prompt([word(f"{stem}{n}", n) for n in range(500)])
    assert prompt.endswith(f"{stem}499.")
    assert 190 < len(prompt.replace(" X", "X").encode()) <= 223


def test_a_word_stays_on_its_line():
    assert hotwords([word("Kel\nvora")]) == ["Kel vora"]


def test_json_keeps_counts_and_mishearings():
    assert json.loads(as_json(WORDS))[1] == {
        "word": "Kelvora",
        "kind": "name",
        "count": 5,
        "misheard_as": ["kelp aura"],
    }


def test_a_file_is_rewritten_only_when_it_changes(tmp_path):
    path = tmp_path / "words.txt"
    assert write_file(path, WORDS, "hotwords")
    path.chmod(0o640)
    before = path.stat().st_ino
    assert not write_file(path, WORDS, "hotwords") and path.stat().st_ino == before
    assert write_file(path, WORDS[:1], "hotwords") and path.read_text() == "Kelvora\n"
    assert path.stat().st_mode & 0o777 == 0o640 and list(tmp_path.iterdir()) == [path]


def test_a_bad_format_or_folder_is_a_clear_error(tmp_path):
    with pytest.raises(InputError, match="whisper, hotwords, json"):
        write_file(tmp_path / "words", WORDS, "yaml")
    with pytest.raises(InputError, match="cannot write"):
        write_file(tmp_path / "missing" / "words", WORDS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("We sold Kelp Aura's shares.", "We sold Kelvora's shares."),
        ("Ask kelvora.", "Ask Kelvora."),
        ("Is Kelvorra up?", "Is Kelvora up?"),
        ("The Kelvor I met.", "The Kelvora I met."),
        ("Go to Dun Marro today.", "Go to Dunmarrow today."),
    ],
)
def test_mishearings_and_sound_alikes_are_put_right(heard, meant):
    assert correct_transcript(heard, WORDS) == meant


@pytest.mark.parametrize(
    "text",
    [
        "The cloud has no notion of a done marrow.",
        "I like kelp. Aura is another matter.",
        "See kelvora.example.org or mail me@kelvorra.org",
        "Two Kelvoras, a zeitgeber,  and\n3 more.",
        "",
    ],
)
def test_ordinary_words_and_addresses_are_left_alone(text):
    assert correct_transcript(text, WORDS) == text


def test_an_unlisted_word_must_sound_closer_in_lower_case():
    words = [word("Pangolia")]
    assert correct_transcript("We saw a pangolin.", words) == "We saw a pangolin."
    assert correct_transcript("We bill through Pangolin.", words) == "We bill through Pangolia."
    assert correct_transcript("we bill through pangollia", words) == "we bill through Pangolia"
