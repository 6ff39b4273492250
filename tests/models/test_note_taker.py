"""The built-in extractor, through the verifier. A model is held to a share of each list, never to every case."""

import random
from datetime import UTC, date, datetime

from quoth.extract.local import LocalExtractor, describe
from quoth.language.sentences import passages
from quoth.records.extraction import Sentence, Turn, Window
from quoth.verify import verify

AT = datetime(2025, 5, 6, 10, tzinfo=UTC)  # a Tuesday
SPEAKERS = {"Wren: ": ("Wren", "assistant"), "Ola: ": ("Ola", "user")}
HELLO = "Ola: Nice to hear from you."


def turn(line):
    speaker, role = next((who for prefix, who in SPEAKERS.items() if line.startswith(prefix)), ("Noor", "user"))
    content = line.removeprefix(f"{speaker}: ")
    sentences = [Sentence(*span, None) for span in passages(content, role)]
    return Turn(role=role, speaker=speaker, content=content, at=AT, sentences=sentences)


def read(*lines, surface="chat"):
    """What the last line gives, after the others as its context."""
    *context, last = map(turn, lines)
    window = Window(turns=[last], context=context, surface=surface)
    return verify(LocalExtractor().extract(window), window)


def claims(*lines):
    return [finding.claim for finding in read(*lines).findings]


def contents(*lines):
    return [claim.content for claim in claims(*lines)]


def holds_for(share, cases, check):
    missed = [case for case in cases if not check(*case)]
    assert len(missed) <= (1 - share) * len(cases) + 1e-9, missed


def test_plain_statements_are_put_into_the_third_person():
    cases = [
        ("I keep geese.", "Noor keeps geese."),
        ("I edit the handbook at Sprocket.", "Noor edits the handbook at Sprocket."),
        ("oh btw im allergic to kiwi lol", "Noor is allergic to kiwi."),
        ("fwiw i keep geese", "Noor keeps geese."),
        ("Strictly between us, I'm interviewing at Sprocket.", "Noor is interviewing at Sprocket."),
        ("I'm selling my flat, please keep that to yourself.", "Noor is selling their flat."),
        ("I no longer play the viola.", "Noor no longer plays the viola."),
        ("As a locksmith, which insurance do I need?", "Noor is a locksmith."),
        ("What can I cook, given that I'm vegan?", "Noor is vegan."),
        ("I retook my driving test in Hull.", "Noor retook their driving test in Hull."),
        ("I used to be a ferryman.", "Noor used to be a ferryman."),
        ("I rock climb.", "Noor rock climbs."),
        ("My goal is to finish my novel.", "Noor's goal is to finish their novel."),
        ("I adopted a greyhound yesterday.", "Noor adopted a greyhound on 5 May 2025."),
        ("My birthday is on 9 June.", "Noor's birthday is on 9 June."),
    ]
    holds_for(0.8, cases, lambda spoken, written: contents(spoken) == [written])


def test_what_a_coding_prompt_settles_in_passing_is_kept():
    cases = [
        ("hmm no, I think we should be keying the thumbnails by hash, not by path. can you check?", "thumbnails hash"),
        ("ok then let's run the importer from a scratch dir", "importer scratch"),
        ("looks like the flush hook fires before the socket is closed 😬", "flush socket"),
        ("yes please, and answer each review remark in its own thread", "review thread"),
        ("can we add a guard there? the exporter should never write an empty manifest", "exporter never manifest"),
        ("we tried lerna and it was a mess so dont bring it up again", "not lerna"),
    ]

    def is_kept(spoken, words):
        return any(all(word in content.lower() for word in words.split()) for content in contents(spoken))

    holds_for(0.6, cases, is_kept)


def test_a_rare_past_tense_is_left_as_it_is():
    cases = [
        ("I overwrote my thesis last spring.", "overwrote"),
        ("I outran my old record in the county race.", "outran"),
        ("I slew my first bug at Sprocket.", "slew"),
        ("I rewound a motor for my boat.", "rewound"),
        ("I undid my knee surgery by skiing.", "undid"),
    ]
    holds_for(0.8, cases, lambda spoken, verb: not any(f"{verb}s" in content for content in contents(spoken)))


def test_each_fact_gets_a_memory_that_stands_alone():
    """Each entry is words that one memory must hold, and no two entries may share a memory."""
    cases = [
        (["I live in Hull and work at Sprocket, but my brother lives in Cork."], ["Hull", "Sprocket", "brother Cork"]),
        (["My cousin Edda is a glazier. She lives in Perth."], ["Edda glazier", "Edda Perth"]),
        (["Wren: Where do you work?", "Sprocket."], ["works Sprocket"]),
        (["Wren: How old are you?", "52"], ["Noor 52"]),
        (["Wren: Do you prefer trains or planes?", "Trains."], ["prefers rains"]),
        (["Ola: Do you like liquorice?", "I hate it."], ["hates liquorice"]),
        (["Ola: How long have you had your goat?", "I've had her for six years."], ["goat six"]),
        ([HELLO, "i love the seaside i own a beach hut"], ["hut"]),
        ([HELLO, "We have twins. They love chess."], ["has twins", "twins chess"]),
        (["Never force-push to the release branch."], ["ever force-push"]),
        (["We switched to Valkey for the queue."], ["Valkey queue"]),
        (["from now on run `tox -e py3{11,12}` before you say it's done"], ["`tox py3{11,12}`"]),
        (["all fixtures live in tests/data/v2/ by the way"], ["fixtures tests/data/v2/"]),
        (["my neighbour Ζωή is a midwife"], ["Ζωή midwife"]),
        (["Wren: I've moved the billing archive to Backblaze."], ["Wren Backblaze"]),
    ]

    def check(lines, wanted):
        found = contents(*lines)
        places = {next((text for text in found if all(w in text for w in entry.split())), None) for entry in wanted}
        return None not in places and len(places) == len(wanted)

    holds_for(0.8, cases, check)


def test_what_states_nothing_lasting_is_left_out():
    cases = [
        ["Cheers, I think that covers it."],
        ["How tall is Aconcagua?"],
        ["I need a rhyme for silver."],
        ["If I owned a castle I would keep peacocks."],
        ["I wish I spoke Basque."],
        ["Rewrite this: I breed llamas in Peru."],
        ["```\n# I breed llamas\n```"],
        ["Ich züchte Lamas und wohne in Graz."],
        ["Vivo en Quito con mi hermano."],
        ["She sold it there."],
        ["rename that variable and rerun the tests"],
        ["Wren: Llamas are camelids. I'd suggest starting with two."],
        ["Wren: Let me look at the failing test first."],
        ["Wren: Shall I go on?", "Yes."],
        ["Wren: What is the largest moon?", "Ganymede."],
        [HELLO, "I'm doing great, pal."],
        [HELLO, "I bet Leeds has lovely parks."],
        [HELLO, "Been a hectic fortnight."],
        [HELLO, "I could pop round with a ladder."],
        [HELLO, "I keep chasing my dreams."],
    ]
    holds_for(0.85, cases, lambda *lines: contents(*lines) == [])


def test_a_statement_with_removed_words_is_never_kept():
    assert contents("I live in Hull.") and not contents("I live in ██████.")
    assert not contents("My locker code is [REDACTED:pin].")


def test_words_from_an_earlier_turn_are_cited():
    cases = [("Where do you work?", "Sprocket."), ("Do you like liquorice?", "I hate it."), ("Any pets?", "a ferret")]
    cases += [("What instrument do you play?", "Bassoon."), ("Which town do you live in?", "Ely")]

    def check(question, answer):
        return [span.turn_index for each in read(f"Wren: {question}", answer).findings for span in each.support] == [-1]

    holds_for(0.6, cases, check)


def test_subject_key_and_value():
    cases = [
        ("I live in Hull.", "Noor", "home", "Hull"),
        ("I work at Sprocket.", "Noor", "employer", "Sprocket"),
        ("I'm a pharmacist.", "Noor", "occupation", "pharmacist"),
        ("I'm allergic to latex.", "Noor", "allergy", "latex"),
        ("Edda works at Sprocket.", "Edda", "employer", "Sprocket"),
        ("My aunt lives in Cork.", "Noor's aunt", "home", "Cork"),
        ("My cousin Edda is a glazier.", "Edda", "occupation", "glazier"),
        ("I drive a Saab.", "Noor", "vehicle", "Saab"),
    ]
    holds_for(0.75, cases, lambda said, *fields: [(c.subject, c.key, c.value) for c in claims(said)] == [fields])


def test_dates_are_resolved_and_a_stated_end_is_kept():
    (adopted,), (staying,) = claims("I adopted a greyhound yesterday."), claims("I'm staying in Porto until Friday.")
    assert adopted.occurred_at.date() == date(2025, 5, 5)
    assert staying.valid_until == datetime(2025, 5, 10, tzinfo=UTC)


def test_health_is_private_and_an_allergy_never_fades():
    assert [finding.private for said in ("I have epilepsy.", "I play squash.") for finding in read(said).findings] == [
        True,
        False,
    ]
    assert [claim.durability for claim in claims("I'm allergic to latex.")] == ["permanent"]


def test_a_teams_decisions_are_left_to_the_minutes():
    decided = "We decided to use Valkey for the queue."
    assert [claim.category for claim in claims(decided)] == ["decision"]
    assert read(decided, surface="team").findings == []


def test_a_finished_memory_is_described_and_not_reworded():
    cases = [
        ("Edda lives in Perth.", "Edda", "home"),
        ("The user works at Sprocket.", None, "employer"),
        ("Ilan is allergic to wasps.", "Ilan", "allergy"),
        ("Tariq drives a Saab.", "Tariq", "vehicle"),
    ]

    def check(written, subject, key):
        found, _ = describe(turn(written))
        return (found.content, found.subject, found.key) == (written, subject, key)

    holds_for(0.75, cases, check)
    assert describe(turn(" "))[0].key == "other"


def test_names_have_kinds_and_people_their_relation():
    cases = [
        ("My cousin Ilka rang.", {("Ilka", "person", "cousin")}),
        ("I saw my plumber, Victor.", {("Victor", "person", "plumber")}),
        ("Tariq Haddad is my landlord.", {("Tariq Haddad", "person", "landlord")}),
        ("my daughter rose starts school soon", {("Rose", "person", "daughter")}),
        ("I work at Quillet and live in Ely.", {("Quillet", "organization", None), ("Ely", "place", None)}),
        ("Jordan is lending me a tent.", {("Jordan", "person", None)}),
        ("We flew to Jordan in April.", {("Jordan", "place", None)}),
        ("Open src/Main.py and fix getUserName, then run `FooBar`.", set()),
        ("Will you send it on Tuesday or in June?", set()),
        ("Wren: Ask Ilka about Quillet.", set()),
    ]
    holds_for(0.8, cases, lambda said, names: {(m.name, m.kind, m.relation) for m, _ in read(said).entities} == names)


def test_a_mishearing_is_learned_and_a_corrected_fact_is_none():
    cases = [
        ("It's Kelvora, not kelp aura.", ["kelp aura"]),
        ("No, I said Kelvora not kelp aura", ["kelp aura"]),
        ("You keep transcribing Kelvora as kelp aura.", ["kelp aura"]),
        ('The transcript says "kelp aura" but I meant Kelvora.', ["kelp aura"]),
        ("It's spelled Kelvora (not kelp aura).", ["kelp aura"]),
        ("It's Kelvora, not Dunmore.", []),
        ("It's Tuesday, not Thursday.", []),
    ]
    holds_for(0.7, cases, lambda said, wrong: [w for use, _ in read(said).words for w in use.misheard_as] == wrong)


def test_a_turn_reads_the_same_alone_or_in_a_batch():
    lines = ["Ola: Do you row?", "I used to. I keep geese now", "Ola: I live in Hull.", "My aunt is a vet in Perth."]
    turns = [turn(line) for line in lines * 3]
    together = LocalExtractor().extract(Window(turns=turns)).memories
    alone = [LocalExtractor().extract(Window(turns=[one], context=turns[:n])).memories for n, one in enumerate(turns)]
    assert together and [(m.content, m.confidence) for m in together] == [
        (m.content, m.confidence) for memories in alone for m in memories
    ]


def test_any_words_in_any_order_give_quotes_that_are_in_the_turn():
    words = """I I my we you it she there and but , . ? ( ) : " ` am is not have to in at a the sister Edda Edda's
    live work like favourite yes no done two today 界 🙂 \n src/a.py""".split(" ")
    chance, kept = random.Random(7), 0
    for _ in range(200):
        lines = [" ".join(chance.choices(words, k=chance.randint(1, 9))) for _ in range(2)]
        before, last = turn(f"Ola: {lines[0]}?"), turn(lines[1] + chance.choice(["", ". I keep geese"]))
        for memory in LocalExtractor().extract(Window(turns=[last], context=[before])).memories:
            assert memory.quote in last.content
            kept += 1
    assert kept
