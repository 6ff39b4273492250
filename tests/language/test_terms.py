import pytest

from quoth.language.terms import MAX_WORD, term_ids, terms


@pytest.mark.parametrize(
    "family",
    [
        "bake bakes baked baking",
        "allergy allergies allergic",
        "study studies studied studying",
        "plan plans planned planning",
        "adopt adopted adoption",
        "buy bought buying",
        "child children",
        "favourite favorite",
        "Málaga MALAGA málaga",
        "Tromsø tromso",
        "Straße strasse",
        "ＡＢＣ abc",
    ],
)
def test_forms_of_a_word_share_a_term(family):
    assert len(set(terms(family))) == 1


@pytest.mark.parametrize("pair", ["car care", "plan plane", "C++ C#", "C C++", "news new", "14 15", "かき かぎ"])
def test_different_words_stay_apart(pair):
    assert len(set(terms(pair))) == 2


def test_stop_words_and_clitics_are_left_out():
    assert terms("I don’t think it's Noor's, and we won't.") == ["think", "noor"]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("她去年搬到了成都", "成都"),
        ("うちの猫はよく寝ます", "猫"),
        ("週末はラーメンを食べました", "ラーメン"),
        ("저는 부산에서 일합니다", "부산"),
        ("ฉันชอบกินมะม่วงมาก", "มะม่วง"),
        ("मैं दिल्ली में रहता हूँ", "दिल्ली"),
        ("Я живу в Казани", "казани"),
        ("我用Rust写代码", "rust"),
    ],
)
def test_a_word_is_found_within_text_of_any_script(text, word):
    assert terms(word) and set(terms(word)) <= set(terms(text))


def test_ids_are_the_ones_that_stores_hold():
    assert term_ids("Sailing, C++ and 京都").hex() == "e48ce0e142a81c6fa9a190629f08e09084360cfc"


def test_an_endless_word_is_cut():
    assert terms("z" * 1_000_000) == ["z" * MAX_WORD]
