from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.errors import ExtractionError
from quoth.extractors import BriefItem, Candidate, Citation, Extraction, Mention, Sentence, Turn, Window, WordUse
from quoth.verify import verify

TUESDAY = datetime(2026, 5, 12, 23, 30, tzinfo=timezone(timedelta(hours=-7)))


def turn(content, speaker="Mira", at=TUESDAY, **fields):
    return Turn(
        role="assistant" if speaker == "assistant" else "user", speaker=speaker, content=content, at=at, **fields
    )


def check(said, content, quote=None, before=(), **fields):
    """The one finding, or None if the candidate was dropped and counted."""
    said = turn(said) if isinstance(said, str) else said
    candidate = Candidate(turn_index=0, quote=said.content if quote is None else quote, content=content)
    context = [turn(earlier, "assistant") if isinstance(earlier, str) else earlier for earlier in before]
    verified = verify(Extraction(memories=[replace(candidate, **fields)]), Window(turns=[said], context=context))
    assert len(verified.findings) + verified.dropped == 1
    return verified.findings[0] if verified.findings else None


@pytest.mark.parametrize(
    ("said", "quote", "stored"),
    [
        ("Well, I ROW on  the\nriver.", "i row on the river", "I ROW on  the\nriver"),
        ("I’m told I row “properly” now", 'I\'m told I row "properly" now', "I’m told I row “properly” now"),
        ("I row, mostly at dawn", "I row.", "I row"),
        ("İİİ Straße: I row", "STRASSE: i row", "Straße: I row"),
        ("I rowed once, now I row daily", "I row", "I row"),
        ("I row past the cafe\u0301 daily", "I row past the café daily", "I row past the cafe\u0301 daily"),
    ],
)
def test_the_quote_kept_is_the_turns_own_span(said, quote, stored):
    finding = check(said, "Mira rows.", quote)
    assert finding.claim.quote == stored == said[finding.span.start : finding.span.end]


@pytest.mark.parametrize("quote", ["", " ", ".", "I", "on the", "ow on", "I row on the lake", "I row ... river", "███"])
def test_a_missing_trivial_or_blanked_quote_is_dropped(quote):
    assert check("Yes I row on the river. ███", "Mira rows on the river.", quote) is None


@pytest.mark.parametrize(
    ("said", "content"),
    [
        ("I've got three ferrets", "Mira has 3 ferrets."),
        ("I have 21 tomato plants", "Mira has twenty-one tomato plants."),
        ("I walk two hundred and forty five steps", "Mira walks 245 steps."),
        ("my salary is 85k", "Mira's salary is 85,000."),
        ("The rent is 1.250 euros", "Mira's rent is 1250 euros."),
        ("I swim twice a week", "Mira swims 2 times a week."),
        ("Standup is at 3pm", "Standup is at 15:00."),
        ("i live in lisbon", "Mira lives in Lisbon."),
        ("I was born in Zürich", "Mira was born in Zurich."),
        ("I come from Italy", "Mira is Italian."),
        ("we run on postgres", "Mira's team runs on PostgreSQL."),
        ("I moved to NYC", "Mira moved to New York City."),
        ("we deploy on fridays", "Deployments happen on Friday."),
        ("I sold the boat yesterday", "Mira sold the boat on 11 May 2026."),
        ("I sold the boat yesterday", "On May 11, 2026, Mira sold the boat."),
        ("I sold the boat yesterday", "Mira sold the boat (2026-05-11)."),
        ("I sold the boat", "Mira no longer has the boat."),
        ("I don't like olives", "Mira dislikes olives."),
        ("I can't stand olives", "Mira hates olives."),
        ("I can't eat gluten", "Mira is allergic to gluten."),
        ("I gave up sugar", "Mira does not eat sugar."),
        ("I don't drive, but I love trains", "Mira loves trains."),
        ("I like rugby, not cricket", "Mira does not like cricket."),
        ("No, I teach maths", "Mira teaches maths."),
        ("no i teach maths", "Mira teaches maths."),
        ("I can't wait to visit Kyoto", "Mira plans to visit Kyoto."),
        ("I can't live without coffee", "Mira loves coffee."),
        ("I can't find a sitter for my beagle Otto", "Mira has a beagle named Otto."),
        ("Don't forget that I'm diabetic", "Mira is diabetic."),
        ("Its my favourite thing to do", "It is Mira's favourite thing to do."),
        ("I don't live in Riga, I'm in Tartu now", "Mira lives in Tartu."),
        ("I moved from Riga to Tartu", "Mira no longer lives in Riga."),
        ("I have no kids", "Mira does not have children."),
        ("the choir meets on Thurs", "The choir meets on Thursday."),
        ("i love hiking", "Enjoys hiking."),
        ("What if we closed the kiosk?", "Close the kiosk."),
        ("I own a van.", "Mira owns a van."),
        ("I mine.", "Mira mines."),
        ("I'm 41", "Mira is 41 years old."),
        ("Tengo dos gatos y no fumo", "Mira tiene 2 gatos."),
        ("Tengo dos gatos y no fumo", "Mira no fuma."),
        ("Tengo dos gatos", "Mira has two cats."),
        ("Eu trabalho no hospital", "Mira trabalha em um hospital."),
        ("Я живу в Москве", "Mira живёт в городе Москва."),
        ("Ich bin Tischlerin", "Mira hat den Beruf Tischlerin."),
        ("我有三只猫", "Mira有3只猫"),
        ("मैं दिल्ली में रहती हूँ", "Mira दिल्ली में रहती है"),
    ],
)
def test_a_faithful_restatement_is_kept(said, content):
    assert check(said, content).claim.content == content


@pytest.mark.parametrize(
    ("said", "content"),
    [
        ("I work in a bank", "Mira works in a bank in Geneva."),
        ("My friend Daniel cooks", "Mira's friend Daniela cooks."),
        ("I grew up in Austria", "Mira grew up in Australia."),
        ("I teach maths", "Gregor teaches maths."),
        ("I have three ferrets", "Mira has 4 ferrets."),
        ("I have 3 ferrets", "Mira has four ferrets."),
        ("I paid 150 for the desk", "Mira paid 15 for the desk."),
        ("I paid 1,500 for the desk", "Mira paid 500 for the desk."),
        ("I ran 2.5 miles", "Mira ran 5 miles."),
        ("Vivo en Quito con mi madre", "Mira es cirujana."),
        ("I have 2 goats and 3 hens", "Mira has 3 goats."),
        ("I have three goats", "Mira has one goat."),
        ("I have a goat", "Mira has a hundred goats."),
        ("I was born in 1990", "Mira was born in 2026."),
        ("I moved house last week", "Mira moved house on 6 May 2026."),
        ("I have a tablet", "Mira has an iPad tablet."),
        ("I'm not allergic to soy", "Mira is allergic to soy."),
        ("I'm allergic to soy", "Mira is not allergic to soy."),
        ("I'm not from Tartu", "Mira is from Tartu."),
        ("I stopped jogging", "Mira jogs."),
        ("I used to paint", "Mira paints."),
        ("I own a scooter", "Mira owns a van."),
        ("I live with my brother", "Mira lives with her brother Dan."),
        ("We use Python 3.11", "Mira's team uses Python 3.12."),
        ("I sold the boat yesterday", "Mira sold the boat on 3 May 2026."),
        ("I sold the boat yesterday", "Mira sold 11 boats."),
        ("I don't eat pork", "Mira eats pork."),
        ("i dont eat pork", "Mira eats pork."),
        ("I eat pork", "Mira does not eat pork."),
        ("I never learned to swim", "Mira learned to swim."),
        ("I love olives", "Mira dislikes olives."),
        ("I hate olives", "Mira loves olives."),
        ("I like rugby, not cricket", "Mira likes cricket."),
        ("I like rugby, not cricket", "Mira likes cricket, not rugby."),
        ("I don't drive, but I love trains", "Mira does not love trains."),
        ("I don't like my job", "Mira likes her job."),
        ("I don't think I will move to Bern", "Mira will move to Bern."),
        ("I like tea", "Mira likes skydiving."),
        ("The soup was lovely", "Mira is a surgeon."),
        ("My cousin is a pilot", "Mira is a pilot."),
        ("Yo no como carne", "Mira come carne."),
        ("Ich esse Fleisch", "Mira isst kein Fleisch."),
        ("Vivo en Quito", "Mira vive en Lima."),
        ("我不吃肉", "Mira吃肉"),
        ("我有三只猫", "Mira有5只猫"),
    ],
)
def test_an_unsupported_statement_is_dropped(said, content):
    assert check(said, content) is None


def test_a_quote_cannot_leave_out_its_negation():
    assert check("I do not keep chickens", "Mira keeps chickens.", "keep chickens") is None


def test_a_name_or_number_from_elsewhere_cannot_replace_the_quotes_own():
    before = ["Bergen has 7 hills."]
    assert check("I live in Tartu", "Mira lives in Bergen.", before=before) is None
    assert check("I have 2 bikes", "Mira has 7 bikes.", before=before) is None
    assert check("I climbed them all", "Mira climbed all 7 hills of Bergen.", before=before)


@pytest.mark.parametrize(
    ("answer", "kept", "dropped"), [("No.", "does not smoke", "smokes"), ("Yep", "smokes", "never smokes")]
)
def test_a_bare_answer_takes_its_meaning_from_the_question(answer, kept, dropped):
    assert check(answer, f"Mira {kept}.", before=["Do you smoke?"])
    assert check(answer, f"Mira {dropped}.", before=["Do you smoke?"]) is None


def test_context_can_support_a_memory_but_not_give_one():
    before = ["We could use Redis or Valkey.", "Take your time."]
    support = [Citation(turn_index=-2, quote="use redis or valkey"), Citation(turn_index=-1, quote="never said")]
    finding = check("The latter, please", "Mira chose Valkey.", before=before, support=support)
    assert [span.turn_index for span in finding.support] == [-2]
    assert check("Fine", "Redis could be used.", "We could use Redis", before=before, turn_index=-2) is None


@pytest.mark.parametrize("subject", [None, "", "mira", "Mira Voss", "I", "the user"])
def test_the_speaker_comes_from_the_turn(subject):
    finding = check(turn("I weave", "Mira Voss"), "Mira weaves.", subject=subject)
    assert (finding.about_speaker, finding.claim.subject) == (True, "Mira Voss")


def test_another_subject_must_have_been_named():
    finding = check("my uncle weaves", "Mira's uncle weaves.", subject="my uncle")
    assert (finding.about_speaker, finding.claim.subject) == (False, "Mira's uncle")
    assert check("my uncle weaves", "Mira's uncle weaves.", subject="Horst") is None


def test_digits_in_a_speakers_name_are_no_claim():
    assert check(turn("I weave", "Speaker 2"), "Speaker 2 weaves.")


def test_one_speakers_words_are_not_filed_under_another():
    before = [turn("Hello", "Tom")]
    assert check("I am colour-blind", "Tom is colour-blind.", before=before, subject="Tom") is None
    assert check("I am colour-blind", "Tom is colour-blind.", before=before) is None
    assert check("I think Tom is colour-blind", "Tom is colour-blind.", before=before, subject="Tom")


def test_borrowed_words_are_not_the_speakers():
    pasted = turn("From Lee: I fly gliders", sentences=[Sentence(10, 23, False, np.zeros(1, np.float32))])
    assert check(pasted, "Mira flies gliders.", "I fly gliders") is None
    assert check(pasted, "Lee flies gliders.", "I fly gliders", subject="Lee")
    assert check('Lee said "I fly gliders" again', "Mira flies gliders.", "I fly gliders") is None


@pytest.mark.parametrize(
    "fields",
    [
        {"category": "gossip"},
        {"labels": ()},
        {"labels": "factual"},
        {"labels": ("factual", "spicy")},
        {"durability": "forever"},
        {"basis": "rumour"},
        {"confidence": float("nan")},
        {"confidence": 1.5},
        {"confidence": "high"},
        {"turn_index": 1},
        {"turn_index": "0"},
        {"key": None},
        {"subject": 7},
        {"valid_from": "2026-01-01"},
        {"valid_from": TUESDAY, "valid_until": TUESDAY - timedelta(days=1)},
        {"support": ["I weave"]},
        {"item": BriefItem(part="aside", text="weave")},
    ],
    ids=str,
)
def test_a_bad_field_drops_the_item(fields):
    assert check("I weave", "Mira weaves.", **fields) is None


def test_a_spaces_own_category_is_allowed():
    window = Window(turns=[turn("I weave")], categories=["craft"])
    candidate = Candidate(turn_index=0, quote="I weave", content="Mira weaves.", category="craft")
    assert verify(Extraction(memories=[candidate, None], dropped=2), window).dropped == 3


def test_anything_but_an_extraction_is_a_failure():
    with pytest.raises(ExtractionError, match="NoneType"):
        verify(None, Window(turns=[turn("I weave")]))


def test_content_is_cleaned_and_redacted():
    said = "my wifi password is plumtree-otter"
    claim = check(said, "Mira's\x00 wifi password is plumtree-otter", value="plumtree-otter").claim
    assert claim.content.startswith("Mira's wifi")
    assert "plumtree" not in claim.content + claim.value


def test_an_invented_value_is_left_out():
    assert check("I live in Tartu", "Mira lives in Tartu.", value="Riga").claim.value == ""


@pytest.mark.parametrize(
    ("said", "when", "day"),
    [
        ("I repotted the fig yesterday", None, date(2026, 5, 11)),
        ("I repotted the fig yesterday", "2020-01-01", date(2026, 5, 11)),
        ("Today I recall that I repotted the fig two days ago", "two days ago", date(2026, 5, 10)),
        ("I repotted the fig", "yesterday", None),
        ("I repotted the fig", None, None),
        (turn("I repotted the fig yesterday", at=None), "yesterday", None),
        (turn("I repotted the fig on 4 July 2021", at=None), None, date(2021, 7, 4)),
        ("Ayer trasplanté la higuera de mi patio", "yesterday", date(2026, 5, 11)),
    ],
)
def test_dates_are_resolved_in_code_in_the_turns_own_offset(said, when, day):
    occurred_at = check(said, "Mira repotted the fig.", category="event", when=when).claim.occurred_at
    assert (occurred_at and occurred_at.date()) == day


def test_a_time_with_no_offset_takes_the_turns():
    naive = datetime(2026, 6, 1, tzinfo=UTC).replace(tzinfo=None)
    assert check("I weave", "Mira weaves.", valid_until=naive).claim.valid_until.tzinfo == TUESDAY.tzinfo


def test_an_actions_deadline_is_resolved_forwards():
    item = BriefItem(part="action", text="Send the deck")
    finding = check("I'll send the deck by Friday", "Mira will send the deck.", when="by Friday", item=item)
    assert finding.claim.item.deadline == date(2026, 5, 15)


def test_entities_and_words_must_stand_in_their_turn():
    window = Window(turns=[turn("My aunt Ilka uses Qdrant, not quadrant"), turn("Hello")])
    entities = [
        Mention(turn_index=0, name="Ilka", kind="person", relation="wife"),
        Mention(turn_index=1, name="Ilka", kind="person"),
        Mention(turn_index=0, name="Ilk", kind="person"),
        Mention(turn_index=0, name="Ilka", kind="wizard"),
    ]
    words = [
        WordUse(turn_index=0, word="Qdrant", kind="brand", misheard_as=["quadrant", "cue drant"]),
        WordUse(turn_index=0, word="Milvus", kind="brand"),
    ]
    verified = verify(Extraction(entities=entities, words=words), window)
    assert [(mention.name, mention.relation) for mention, _ in verified.entities] == [("Ilka", None)]
    assert [(use.word, use.misheard_as) for use, _ in verified.words] == [("Qdrant", ("quadrant",))]
    assert verified.dropped == 4


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=40), st.text(max_size=20), st.text(max_size=8), st.integers(0, 20), st.integers(0, 40))
def test_any_text_gives_a_true_span_or_a_drop(said, noise, speaker, start, end):
    quote = said[start:end]
    if finding := check(turn(said, speaker), quote + noise, quote.upper(), when=noise):
        assert finding.claim.quote == said[finding.span.start : finding.span.end] != ""
