import pytest

from quoth.extract.local.rewrite import third_person


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("I study Greek and teach Latin.", "Noor studies Greek and teaches Latin."),
        ("im tired and i dont cook", "Noor is tired and they do not cook"),
        ("I never watch films", "Noor never watches films"),
        ("I've sold my boat", "Noor has sold their boat"),
        ("I'd seen it, and I'd go again", "Noor had seen it, and they would go again"),
        ("I like to cook and read poems", "Noor likes to cook and read poems"),
        ("I want to travel and have kids", "Noor wants to travel and have kids"),
        ("I have a cat and fish", "Noor has a cat and fish"),
        ("I can't swim but love boats", "Noor cannot swim but loves boats"),
        ("I read every night", "Noor reads every night"),
        ("I read Emma last week", "Noor read Emma last week"),
        ("When I was six I broke my arm", "When Noor was six they broke their arm"),
        ("My wife and I run a shop", "Noor and their wife run a shop"),
        ("Ola and I play chess", "Ola and Noor play chess"),
        ("My parents sold my piano", "Noor's parents sold Noor's piano"),
        ("We have a garden", "Noor has a garden"),
        ("We met in Riga", "Noor and others met in Riga"),
        ("I taught myself Polish in the US", "Noor taught themselves Polish in the US"),
        ('I love "I Am Legend"', 'Noor loves "I Am Legend"'),
        ("I study World War I", "Noor studies World War I"),
        ("I sent you the keys, so you have your own", "Noor sent Wren the keys, so Wren has Wren's own"),
    ],
)
def test_speech_is_retold_about_its_speaker(spoken, written):
    assert third_person(spoken, "Noor", "Wren") == written


def test_a_group_can_be_named_and_you_can_be_left():
    assert third_person("We owe you", "Noor", group="the team") == "the team owes you"
