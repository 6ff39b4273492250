import pytest

from quoth.language.words import stem


@pytest.mark.parametrize(
    "forms",
    ["fly flies flew", "try tries tried", "bake baker bakes", "run runner ran", "kid kids children", "use used"],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1
