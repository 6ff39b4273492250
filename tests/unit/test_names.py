import pytest
from quoth.extract.names import find_names

from quoth.records.extraction import Sentence, Turn, Window
from quoth.text.sentences import passages


def found(text, role="user", surface="chat"):
    sentences = [Sentence(start, end, own, None) for start, end, own in passages(text, role)]
    return find_names(Window(turns=[Turn(role=role, speaker="Mo", content=text, sentences=sentences)], surface=surface))


@pytest.mark.parametrize(
    ("text", "name", "relation"),
    [
        ("My cousin Ilka rang.", "Ilka", "cousin"),
        ("Ilka, my oldest friend, rang.", "Ilka", "friend"),
        ("I saw my plumber, Victor.", "Victor", "plumber"),
        ("Tariq Haddad is my landlord.", "Tariq Haddad", "landlord"),
        ("I have a daughter named Rose.", "Rose", "daughter"),
        ("I met Ilka, my sister's friend.", "Ilka", None),
    ],
)
def test_people_come_with_their_relation(text, name, relation):
    assert [(m.name, m.kind, m.relation) for m in found(text).entities] == [(name, "person", relation)]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Yesterday Tom and I met Dr. Amadi in New York.", {"Tom": "person", "Amadi": "person", "New York": "place"}),
        ("I work at Quillet and live in Brackenby.", {"Quillet": "organization", "Brackenby": "place"}),
        ("The Bank of Ireland called.", {"Bank of Ireland": "organization"}),
        ("I asked ChatGPT about Peru.", {"ChatGPT": "ai", "Peru": "place"}),
    ],
)
def test_kinds_follow_from_context_and_lexicon(text, kinds):
    assert {m.name: m.kind for m in found(text).entities} == kinds


@pytest.mark.parametrize(
    "text",
    [
        "Open src/Main.py and fix getUserName, then run `FooBar` with MAX_SIZE = 12.",
        "Will you send it on Tuesday or in June?",
        "Definately going tomorow. Sounds good.",
        "Ask the Manager or the Admin.",
        "THIS IS REALLY BAD",
        "Ich wohne seit Jahren in einer Wohnung mit Garten.",
        "```\nI work at Quillet\n```",
    ],
)
def test_code_dates_roles_and_plain_words_are_no_names(text):
    extraction = found(text)
    assert not extraction.entities and not extraction.words


def test_an_assistants_reply_adds_names_only_in_a_team():
    reply = "I will ask Ilka about Quillet."
    assert not found(reply, "assistant").entities and not found(reply, "assistant").words
    assert [m.name for m in found(reply, "assistant", "team").entities] == ["Ilka"]


def test_rare_words_are_vocabulary():
    words = found("We moved Quillet to Kubernetes on Friday with Aoife.").words
    assert {w.word: w.kind for w in words} == {"Quillet": "brand", "Kubernetes": "technical", "Aoife": "name"}


@pytest.mark.parametrize(
    "text",
    [
        "It's Kelvora, not kelp aura.",
        "No, I said Kelvora not kelp aura",
        "Not kelp aura, it's Kelvora.",
        'The product is called Kelvora, not "kelp aura".',
        "You keep transcribing Kelvora as kelp aura.",
        "Kelvora often comes out as kelp aura.",
        "Kelvora is often misheard as 'kelp aura'.",
        'The transcript says "kelp aura" but I meant Kelvora.',
        '"kelp aura" should be Kelvora.',
        "It's spelled Kelvora (not kelp aura).",
    ],
)
def test_a_mishearing_is_learned_in_many_wordings(text):
    assert [(w.word, list(w.misheard_as)) for w in found(text).words] == [("Kelvora", ["kelp aura"])]


@pytest.mark.parametrize("text", ["It's Kelvora, not Dunmore.", "It's Tuesday, not Thursday.", "It is big, not bag."])
def test_a_corrected_fact_is_no_mishearing(text):
    assert not any(w.misheard_as for w in found(text).words)


def test_a_huge_message_gives_a_bounded_number():
    text = " ".join(f"I met Zor{a}{b}{c}x, not Vex." for a in "abcdefghij" for b in "klmnopqrst" for c in "aeiou")
    assert 0 < len(found(text).words) <= 40
