"""The built-in extractor on the real encoder, with its output passed through the verifier."""

import random
from datetime import UTC, datetime

import pytest

from quoth.encoder import onnx_encoder
from quoth.extract.local import LocalExtractor
from quoth.records.extraction import Sentence, Turn, Window
from quoth.text.sentences import passages
from quoth.verify import verify

AT = datetime(2025, 5, 6, 10, tzinfo=UTC)  # a Tuesday
SPEAKERS = {"Wren: ": ("Wren", "assistant"), "Ola: ": ("Ola", "user")}


def turn(line, encode=None):
    speaker, role = next((who for prefix, who in SPEAKERS.items() if line.startswith(prefix)), ("Noor", "user"))
    content = line.removeprefix(f"{speaker}: ")
    spans = passages(content, role)
    vectors = (encode or onnx_encoder().encode)([content[start:end] for start, end, _ in spans])
    sentences = [Sentence(*span, vector) for span, vector in zip(spans, vectors, strict=True)]
    return Turn(role=role, speaker=speaker, content=content, at=AT, sentences=sentences)


def memories(*lines, surface="chat"):
    """What the last line gives, after the others as its context."""
    *context, last = map(turn, lines)
    window = Window(turns=[last], context=context, surface=surface)
    extraction = LocalExtractor().extract(window)
    assert verify(extraction, window).dropped == 0
    return extraction.memories


def contents(*lines):
    return [memory.content for memory in memories(*lines)]


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("I keep geese.", "Noor keeps geese."),
        ("I hate evenings.", "Noor hates evenings."),
        ("I edit the handbook at Sprocket.", "Noor edits the handbook at Sprocket."),
        ("oh btw im allergic to kiwi lol", "Noor is allergic to kiwi."),
        ("fwiw i keep geese", "Noor keeps geese."),
        ("jsyk I'm allergic to kiwi", "Noor is allergic to kiwi."),
        ("I keep geese ngl", "Noor keeps geese."),
        ("Just moved to Bilbao!", "Noor just moved to Bilbao."),
        ("Like I said before, I really do love curling.", "Noor loves curling."),
        ("I'm a huge fan of Sibelius.", "Noor likes Sibelius."),
        ("Strictly between us, I'm interviewing at Sprocket.", "Noor is interviewing at Sprocket."),
        ("I'm selling my flat, please keep that to yourself.", "Noor is selling their flat."),
        ("As noted earlier, I keep geese.", "Noor keeps geese."),
        ("I leave for Accra tomorrow.", "Noor leaves for Accra on 7 May 2025."),
        ("I have a fever today.", "Noor had a fever on 6 May 2025."),
        ("I no longer play the viola.", "Noor no longer plays the viola."),
        (
            "Never force-push to the release branch.",
            "Noor wants the assistant to never force-push to the release branch.",
        ),
        ("We switched to Valkey for the queue.", "Noor's team switched to Valkey for the queue."),
        ("Which tent suits my daughter, who is nine?", "Noor's daughter is nine."),
        ("As a locksmith, which insurance do I need?", "Noor is a locksmith."),
        ("What can I cook, given that I'm vegan?", "Noor is vegan."),
        ("As the treasurer of a rowing club, which forms do I file?", "Noor is the treasurer of a rowing club."),
        (
            "Before you merge, always run mypy.",
            "Noor wants the assistant to always run mypy before the assistant merges.",
        ),
        ("Release notes for our app must be in French.", "Release notes for Noor's team's app must be in French."),
        ("Wren: I've moved the archive to Backblaze.", "Wren has moved the archive to Backblaze."),
    ],
)
def test_a_statement_is_rewritten_to_stand_alone(spoken, written):
    assert contents(spoken) == [written]


@pytest.mark.parametrize(
    "spoken",
    [
        "Cheers, I think that covers it.",
        "How tall is Aconcagua?",
        "I need a rhyme for silver.",
        "If I owned a castle I would keep peacocks.",
        "Suppose I'm a surgeon. I work at Sprocket.",
        "I wish I spoke Basque.",
        'Ola posted: "I breed llamas."',
        "Rewrite this: I breed llamas in Peru.",
        "```\n# I breed llamas\n```",
        "I breed llamas. Only joking!",
        "Ich züchte Lamas und wohne in Graz.",
        "Vivo en Quito con mi hermano.",
        "My PIN is [REDACTED].",
        "I live in ██████.",
        "She sold it there.",
        "Wren: Llamas are camelids. I'd suggest starting with two.",
    ],
)
def test_what_states_nothing_about_anyone_is_left_out(spoken):
    assert contents(spoken) == []


def test_a_role_play_lasts_until_it_is_ended():
    scene = ["Let's role-play a heist.", "Wren: Gladly."]
    assert contents(*scene, "I live in Monaco.") == []
    assert contents(*scene, "Out of character, I live in Hull.") == ["Noor lives in Hull."]


def test_separate_facts_get_separate_quotes():
    found = memories("I live in Hull and work at Sprocket, but my brother lives in Cork.")
    assert [(m.quote, m.subject, m.key, m.value) for m in found] == [
        ("I live in Hull", None, "home", "Hull"),
        ("work at Sprocket", None, "employer", "Sprocket"),
        ("my brother lives in Cork.", "Noor's brother", "home", "Cork"),
    ]


@pytest.mark.parametrize(
    ("question", "answer", "written"),
    [
        ("Where do you work?", "Sprocket.", "Noor works at Sprocket."),
        ("Which town do you shop in mostly?", "Ely, mostly.", "Noor shops in Ely mostly."),
        ("How old are you?", "52", "Noor is 52 years old."),
        ("What's your cat called? I love cats.", "Pilchard!", "Noor's cat is called Pilchard."),
        ("Do you have children?", "Yes, two.", "Noor has two children."),
        ("Do you eat meat?", "Nope.", "Noor does not eat meat."),
        ("Do you prefer trains or planes?", "Trains.", "Noor prefers trains."),
        ("What's your favourite opera?", "Mine is Tosca.", "Noor's favourite opera is Tosca."),
        ("Do you like liquorice?", "I hate it.", "Noor hates liquorice."),
    ],
)
def test_a_short_answer_cites_its_question(question, answer, written):
    (memory,) = memories(f"Wren: {question}", answer)
    assert memory.content == written
    assert [(cited.turn_index, cited.quote in question) for cited in memory.support] == [(-1, True)]


@pytest.mark.parametrize(
    ("question", "answer"),
    [("Shall I go on?", "Yes."), ("What is the largest moon?", "Ganymede."), ("Where do you work?", "Why?")],
)
def test_other_short_replies_state_nothing(question, answer):
    assert contents(f"Wren: {question}", answer) == []


def test_done_reports_the_task_before_it():
    assert contents("I have to return the drill by Friday.", "Done!") == ["Noor returned the drill."]
    assert contents("Could you archive my old invoices?", "Wren: Done.") == ["Wren archived Noor's old invoices."]


def test_a_pronoun_is_filled_in_and_its_source_is_cited():
    _, second = memories("My cousin Edda is a glazier. She lives in Perth.")
    assert (second.content, second.subject) == ("Noor's cousin Edda lives in Perth.", "Edda")
    assert [cited.quote for cited in second.support] == ["My cousin Edda is a glazier."]


@pytest.mark.parametrize(
    ("spoken", "subject", "key", "value", "basis"),
    [
        ("Edda works at Sprocket.", "Edda", "employer", "Sprocket", "hearsay"),
        ("My aunt is a pharmacist.", "Noor's aunt", "occupation", "pharmacist", "firsthand"),
        ("Edda is my manager now.", None, "manager", "Edda", "firsthand"),
        ("My ferret is called Bruce.", None, "name.ferret", "Bruce", "firsthand"),
        ("My favorite color is ochre.", None, "favourite.colour", "ochre", "firsthand"),
        ("I might move to Lviv.", None, "plan", "Lviv", "firsthand"),
    ],
)
def test_subject_key_and_value(spoken, subject, key, value, basis):
    (memory,) = memories(spoken)
    assert (memory.subject, memory.key, memory.value, memory.basis) == (subject, key, value, basis)


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("I adopted a greyhound yesterday.", "Noor adopted a greyhound on 5 May 2025."),
        ("I bought a kayak two months ago.", "Noor bought a kayak two months ago (in March 2025)."),
        ("My birthday is on 9 June.", "Noor's birthday is on 9 June."),
    ],
)
def test_dates_stand_alone(spoken, written):
    assert contents(spoken) == [written]


def test_a_stated_end_is_kept():
    (memory,) = memories("I'm staying in Porto until Friday.")
    assert memory.valid_until == datetime(2025, 5, 10, tzinfo=UTC)


def test_doubt_stays_in_the_words_and_lowers_confidence():
    (sure,), (unsure,) = memories("I'm allergic to latex."), memories("I think I'm allergic to latex.")
    assert unsure.content == "Noor thinks they are allergic to latex."
    assert unsure.confidence < sure.confidence


def test_health_is_private_and_a_passing_illness_is_short_lived():
    (chronic,), (passing,), (other,) = map(memories, ["I have epilepsy.", "I have a fever today.", "I play squash."])
    assert (chronic.private, passing.private, other.private) == (True, True, False)
    assert (chronic.durability, passing.durability) == ("permanent", "ephemeral")


def test_a_teams_decisions_are_left_to_the_minutes():
    decided = "We decided to use Valkey for the queue."
    assert [memory.category for memory in memories(decided)] == ["decision"]
    assert memories(decided, surface="team") == []


def test_another_encoders_vectors_are_not_read():
    window = Window(turns=[turn("I keep geese. What time is it?", lambda texts: [None] * len(texts))])
    assert [memory.content for memory in LocalExtractor("acme/other").extract(window).memories] == ["Noor keeps geese."]


@pytest.mark.parametrize(
    ("written", "subject", "key", "value"),
    [
        ("Edda lives in Perth.", "Edda", "home", "Perth"),
        ("Noor's son is called Ilan.", "Noor", "name.son", "Ilan"),
        ("The user works at Sprocket.", None, "employer", "Sprocket"),
        ("?", None, "other", ""),
    ],
)
def test_a_finished_memory_is_described_and_not_reworded(written, subject, key, value):
    found = LocalExtractor().describe(turn(written))
    assert (found.content, found.subject, found.key, found.value) == (written, subject, key, value)


def test_any_words_in_any_order_give_quotes_that_are_in_the_turn():
    words = """I I my we you it she there that and but so , , . ? ( ) : " am is do not have to in at a the sister Edda
    Edda's called live work like favourite who which what where how many since if yes no done two today""".split()
    chance, extractor = random.Random(7), LocalExtractor("")
    for _ in range(1500):
        lines = [" ".join(chance.choices(words, k=chance.randint(1, 9))) for _ in range(2)]
        before, last = (turn(line, lambda texts: [None] * len(texts)) for line in (f"Ola: {lines[0]}?", lines[1]))
        for memory in extractor.extract(Window(turns=[last], context=[before])).memories:
            assert memory.quote in last.content
        assert extractor.describe(last).content == last.content


GREETING = "Ola: Nice to hear from you."


@pytest.mark.parametrize(
    ("before", "spoken", "written"),
    [
        (GREETING, "What is your lucky charm? I own a mug with a fox on it.", ["Noor owns a mug with a fox on it."]),
        ("Ola: I teach a pottery class.", "I hate it.", []),
        ("Ola: Do you like liquorice?", "I hate it.", ["Noor hates liquorice."]),
        (GREETING, "I have a night shift. I cannot do it anymore.", ["Noor has a night shift."]),
        (GREETING, "I own a sloop. It is scary how much wind there is.", ["Noor owns a sloop."]),
        (
            GREETING,
            "I like playing bridge. I play it every week.",
            ["Noor likes playing bridge.", "Noor plays bridge every week."],
        ),
    ],
)
def test_it_is_filled_in_only_when_its_referent_is_sure(before, spoken, written):
    assert contents(before, spoken) == written


@pytest.mark.parametrize(
    "spoken",
    [
        "Reminds me of my schooldays.",
        "Even though I keep geese.",
        "Plumbing, like my uncle.",
        "Rowing, sketching and walking the hills.",
        "Choir most sundays, not thrilling.",
        "Off to karate!",
        "I have not, sounds too costly.",
        "I'm doing great, pal.",
        "I bet Leeds has lovely parks.",
        "My week is going well.",
        "My folks and I are doing great.",
        "I plan to someday with more practice.",
    ],
)
def test_fragments_and_pleasantries_are_left_out(spoken):
    assert contents(GREETING, spoken) == []


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("I love fell running - getting to the top is the best bit.", "Noor loves fell running."),
        ("I keep bees because the garden was looking so very bare without any.", "Noor keeps bees."),
        ("I cycle to work because my Volvo broke down.", "Noor cycles to work because their Volvo broke down."),
        ("I just found out I'm allergic to walnuts.", "Noor is allergic to walnuts."),
        ("I'm a beekeeper myself.", "Noor is a beekeeper."),
        ("I did teach Latin at a college.", "Noor taught Latin at a college."),
        ("Perhaps some day, but I live in Tromso.", "Noor lives in Tromso."),
        ("I use to breed canaries.", "Noor used to breed canaries."),
        ("Hell yeah I love curling.", "Noor loves curling."),
        ("I rock climb.", "Noor rock climbs."),
        ("anchovies I adore.", "Noor adores anchovies."),
        ("I haven't skied in 4 years.", "Noor has not skied in 4 years."),
        ("They love it when I play the banjo.", "Noor plays the banjo."),
        ("I used to be a ferryman.", "Noor used to be a ferryman."),
    ],
)
def test_the_fact_is_kept_without_its_wrapping(spoken, written):
    assert contents(GREETING, spoken) == [written]


@pytest.mark.parametrize(
    ("question", "answer", "written"),
    [
        ("How many times have you been to Japan?", "Only once.", "Noor has been to Japan only once."),
        ("What's your favourite kind of tea?", "Oolong.", "Noor's favourite kind of tea is Oolong."),
        ("Do you like free jazz?", "Not really into music.", "Noor does not like music."),
    ],
)
def test_an_answer_takes_its_place_in_the_question(question, answer, written):
    assert contents(f"Ola: {question}", answer) == [written]


@pytest.mark.parametrize(
    ("before", "spoken", "written"),
    [
        ("Ola: What instrument do you play?", "Thanks, Ola! Bassoon.", ["Noor plays Bassoon."]),
        (GREETING, "I keep geese, Ola.", ["Noor keeps geese."]),
        (GREETING, "Ola, I keep geese.", ["Noor keeps geese."]),
        (GREETING, "I shared a flat with Edda, Ola and Ilan.", ["Noor shared a flat with Edda, Ola and Ilan."]),
    ],
)
def test_the_listeners_name_is_dropped_where_it_only_calls_them(before, spoken, written):
    assert [text.lower() for text in contents(before, spoken)] == [text.lower() for text in written]


def test_an_opening_turn_is_said_to_whoever_replies():
    window = Window(turns=[turn("Always oil your chain. I bought a tandem from your uncle."), turn(GREETING)])
    assert [m.content for m in LocalExtractor().extract(window).memories] == ["Noor bought a tandem from Ola's uncle."]


@pytest.mark.parametrize(
    "spoken",
    [
        "I keep chasing my dreams.",
        "My friends are my biggest inspiration.",
        "I have faced so many obstacles on this journey.",
        "Here's a picture of my street at dusk.",
        "Love the waistcoat!",
        "Been a hectic fortnight.",
        "Must be a long commute then.",
        "Almost as odd as when I sneeze.",
        "I could pop round with a ladder.",
        "I bet, is it heavy?",
        "I wish my boat were real.",
        "Like a lighthouse keeper!",
        "Sort of how I arrange my spices.",
        "When I do, I always order the mussels.",
        "I haven't had one since Easter.",
        "I have worked in that kind of kitchen for ten years.",
        "It is much cheaper when I fly from Leeds.",
        "I would love to learn.",
    ],
)
def test_chit_chat_is_left_out(spoken):
    assert contents(GREETING, spoken) == []


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How is your loft conversion going?", "That's a good question."),
        ("What did you think when you saw the bill?", "Daylight robbery."),
        ("What do you enjoy most about rowing?", "The early starts."),
        ("What did you paint on that fence?", "On that fence, I ran out of time."),
    ],
)
def test_a_reply_is_not_forced_into_an_open_question(question, answer):
    assert not any(
        text.count("fence") > 1 or answer[:-1].lower() in text.lower() for text in contents(f"Ola: {question}", answer)
    )


def test_nobody_reports_anothers_errand_as_done():
    assert contents("Ola: I have to renew my passport. Did you ever live abroad?", "I did.") == ["Noor lived abroad."]


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("i love the seaside i own a beach hut", ["Noor loves the seaside.", "Noor owns a beach hut."]),
        ("That is grand, I collect stamps.", ["Noor collects stamps."]),
        ("Since we last spoke, I adopted a ferret.", ["Noor adopted a ferret."]),
        ("I'm a welder, maybe that explains it.", ["Noor is a welder."]),
        ("I keep bees too.", ["Noor keeps bees."]),
        ("I climbed Snowdon which was amazing.", ["Noor climbed Snowdon."]),
        ("I love a good thriller.", ["Noor loves thrillers."]),
        ("I ended up buying a moped.", ["Noor bought a moped."]),
        ("I love cheese, especially stilton.", ["Noor loves cheese, especially stilton."]),
        ("I sold my flat for it.", ["Noor sold their flat."]),
        ("Do you like opera? I don't.", ["Noor does not like opera."]),
        ("You should see my greenhouse.", ["Noor has a greenhouse."]),
        ("Probably why I became a beekeeper.", ["Noor became a beekeeper."]),
        ("My shop is going well.", ["Noor has a shop."]),
        (
            "I avoid ferries because I have a very bad case of vertigo.",
            ["Noor avoids ferries.", "Noor has a very bad case of vertigo."],
        ),
    ],
)
def test_each_fact_is_stated_by_itself(spoken, written):
    assert contents(GREETING, spoken) == written


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("I retook my driving test in Hull.", "Noor retook their driving test in Hull."),
        ("i work for the us forest service", "Noor works for the us forest service."),
        ("I read, swim and play darts.", "Noor reads, swims and plays darts."),
        ("I like books, dance and travel.", "Noor likes books, dance and travel."),
        ("I love running and being outside.", "Noor loves running and being outside."),
        ("My aunt, Edda, is a vet.", "Noor's aunt, Edda, is a vet."),
        ("I studying geology.", "Noor is studying geology."),
        ("My goal is to finish my novel.", "Noor's goal is to finish their novel."),
        ("We were classmates at Durham.", "Noor and others were classmates at Durham."),
        ("I can usually knit a jumper in three weeks.", "Noor can usually knit a jumper in three weeks."),
        ("Tomatoes are my thing.", "Noor likes tomatoes."),
    ],
)
def test_the_grammar_holds(spoken, written):
    assert contents(GREETING, spoken) == [written]


@pytest.mark.parametrize(
    "spoken",
    [
        "Watching my daughter win the relay was the best.",
        "Owning a tortoise teaches me patience.",
        "Being a lifeguard at the lido is exhausting.",
        "Love and patience should come first.",
    ],
)
def test_the_speaker_is_not_made_the_subject_of_anothers_verb(spoken):
    assert not any(text.startswith(("Noor is", "Noor loves")) for text in contents(GREETING, spoken))


@pytest.mark.parametrize(
    ("before", "spoken", "written"),
    [
        (GREETING, "I bought a kayak. It was so exciting.", ["Noor bought a kayak."]),
        (GREETING, "I'm a plumber. I cannot afford it.", ["Noor is a plumber."]),
        ("Ola: Have you met my nephew?", "Algebra! I hate it.", []),
        ("Ola: I love pickles.", "I love them too.", ["Noor loves pickles."]),
        (
            "Ola: How long have you had your goat?",
            "I've had her for six years.",
            ["Noor has had their goat for six years."],
        ),
        (GREETING, "We have twins. They love chess.", ["Noor has twins.", "Noor's twins love chess."]),
    ],
)
def test_a_pronoun_gets_the_right_referent_or_none(before, spoken, written):
    assert contents(before, spoken) == written


def test_a_person_is_still_meant_after_the_assistants_reply():
    earlier = ["My aunt has moved in with me.", "Wren: That is kind. Tell me more."]
    assert contents(*earlier, "She is a retired judge.") == ["Noor's aunt is a retired judge."]


def test_a_comma_may_part_two_facts():
    assert contents("I avoid cafes, strong smells give me migraines.")[0] == "Noor avoids cafes."
