import pytest

from quoth.language.sentences import (
    MAX_BORROWED,
    MAX_CHARACTERS,
    MAX_OWN,
    MAX_OWN_OF_ASSISTANT,
    passages,
    sentence_spans,
)


def own(text, role="user"):
    return [text[start:end] for start, end, is_own in passages(text, role) if is_own]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Hello!", "We saw Dr. Achebe at St. Olav's.", "Was it 3.5 km?"],
        ["Bring fruit, e.g. plums.", "J. R. Hartley agrees."],
        ["I take vitamin D.", "It helps."],
        ["今日は雨です。", "傘がありません！", "どうしよう"],
        ["See example.org/a.b for more.", "ok"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_lines_are_sentences_unless_they_were_wrapped():
    wrapped = "For the last eleven years I have been restoring a wooden boat that my\ngrandfather built"
    assert own(f"shopping list\n{wrapped}") == ["shopping list", wrapped]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Why does this fail?\n```\nI = 1\n```\nI use zsh.", ["Why does this fail?", "I use zsh."]),
        ("Proofread this: I am a goat. I eat hats.", ["Proofread this:"]),
        ("> I am a goat.\nWho said that?", ["Who said that?"]),
        ("<file>I am a goat.</file> I use zsh.", ["I use zsh."]),
        ('Ola texted "Hi. I am a goat." I laughed.', ['Ola texted "Hi.', "I laughed."]),
        ("Help me reply.\nDear Noor,\nI am a goat.", ["Help me reply."]),
        ("Remember this note: I use zsh.", ["Remember this note: I use zsh."]),
    ],
)
def test_code_and_pasted_text_are_not_the_speakers_own(text, expected):
    assert own(text) == expected


@pytest.mark.parametrize("text", ["👍", "...", "```\n```", "x" * 5000, "字" * 5000, '"Only a quotation."'])
def test_any_message_gives_something_short_enough_to_encode(text):
    found = passages(text, "user")
    assert found
    assert all(0 < end - start <= MAX_CHARACTERS for start, end, _ in found)


def test_long_messages_give_a_bounded_selection_that_keeps_the_speakers_part():
    essay = "Rivers carry silt to the sea. " * 500
    assert "I rebuilt the index." in own(f"{essay}I rebuilt the index.", "assistant")
    assert len(passages("I did one more thing. " * 500, "assistant")) == MAX_OWN_OF_ASSISTANT
    assert len(passages("I did one more thing. " * 500, "user")) == MAX_OWN
    assert len(passages(f"```\n{essay}```", "user")) == MAX_BORROWED
