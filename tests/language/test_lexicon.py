import pytest

from quoth.language import lexicon


@pytest.mark.parametrize("word", ["carried", "baking", "stopped", "boxes", "cities", "happily", "probably", "swam"])
def test_an_inflected_everyday_word_is_everyday(word):
    assert lexicon.is_everyday(word)


@pytest.mark.parametrize("word", ["runners", "unkindness", "rehydration", "prioritised", "biologists", "otters"])
def test_a_regularly_made_word_is_ordinary_but_not_everyday(word):
    assert lexicon.is_ordinary(word)
    assert not lexicon.is_everyday(word)


@pytest.mark.parametrize("word", ["peter", "james", "andy", "chester", "kelvora", "und", "", "re" * 20 + "do"])
def test_a_name_or_a_foreign_word_is_not_ordinary(word):
    assert not lexicon.is_ordinary(word)


def test_places_have_ranks_under_any_of_their_names():
    names = ["africa", "holland", "kerala", "bombay", "tartu", "norfolk", "kelvora"]
    assert list(map(lexicon.place_rank, names)) == ["region", "region", "region", "city", "town", "region", None]
