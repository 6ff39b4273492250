import pytest

from quoth.privacy.secrecy import read_privacy
from quoth.reconcile.private.secrecy import Echoes

SECRET = "I'm moving to Brindlewood"


def private(text):
    return " ".join(text[start:end] for start, end in read_privacy(text).spans)


@pytest.mark.parametrize(
    "wording",
    [
        "Between you and me, {}.",
        "just between us {}",
        "Off the record: {}.",
        "Confidentially, {}.",
        "In confidence, {}.",
        "This is confidential: {}.",
        "This stays between us, but {}.",
        "Please keep this to yourself. {}.",
        "Keep it under your hat, {}.",
        "Don’t tell anyone, but {}.",
        "Don't tell my sister that {}.",
        "Please don't share this with anybody: {}.",
        "Promise you won't tell anyone. {}.",
        "Can you keep a secret? {}.",
        "For your eyes only: {}.",
        "Private: {}.",
        "Keep this between us: {}.",
        "I'd prefer if this stayed private: {}.",
        "I don't want this shared, but {}.",
        "{}. I trust you to be discreet.",
        "Nobody knows this yet, but {}.",
        "I haven't told anyone, but {}.",
        "{}, but keep that quiet.",
        "{} (don't mention this to Priya).",
        "{}. Don't tell a soul.",
        "{}. Please don't repeat that.",
        "{}. That's a secret, by the way.",
        "{}. I'd rather nobody knew.",
        "{}. I'd like that kept private.",
        "{}. I don't want my colleagues to find out.",
        "{}. Nobody else can know.",
        "{}. This goes no further.",
        "{}. Mum's the word!",
        "{}. Don't let it slip.",
        "{}. Please treat this as confidential.",
        "{}. My boss mustn't know.",
    ],
)
def test_a_request_covers_its_secret_and_not_what_stands_beside_it(wording):
    text = "I play the oboe. " + wording.format(SECRET)
    assert "Brindlewood" in private(text) and "oboe" not in private(text)
    assert read_privacy(text).requested and not read_privacy(text).refers_back


@pytest.mark.parametrize(
    "text",
    [
        "I pushed it to a private repo.",
        "Create the repo and keep it private.",
        "The secret ingredient is miso.",
        "The contract between us and the client is signed.",
        "We split the bill between us.",
        "Between us we have twenty years of experience.",
        "Don't tell me the ending!",
        "I can't tell the difference.",
        "I can't tell Kit and Sam apart.",
        "Don't share state between threads.",
        "Don't mention it.",
        "No need to keep this secret.",
        "It's not a secret that I love jazz.",
        "I keep my desk quiet and tidy.",
        "Nobody knows why the build fails.",
        "I have confidence in the team.",
        "I'm a nurse on a cancer ward.",
        "I'm sick of this bug, it's a real pain.",
        "What causes diabetes?",
        "Insulin is made in the pancreas.",
        "I research Alzheimer's for a living.",
        "My sister is a therapist.",
        "I had a cold brew and broke the build.",
        "We won a trophy in April, pure nostalgia.",
        "I took up baking during covid.",
    ],
)
def test_look_alikes_are_not_private(text):
    assert private(text) == ""


def test_a_secret_runs_on_until_the_subject_changes():
    text = "Between us, I got an offer. They pay double. I might go in June. Anyway, I bought a kayak."
    assert private(text) == "Between us, I got an offer. They pay double. I might go in June."
    assert "offer" in private("I got an offer. They pay double. Don't tell anyone.")
    assert "oboe" not in private(f"{SECRET}, but keep it quiet. I play the oboe.")
    assert "oboe" not in private(f"I play the oboe, and between you and me, {SECRET}.")


@pytest.mark.parametrize(
    "text",
    [
        "Oh, and please don't tell anyone that.",
        "Keep that to yourself, okay? Thanks.",
        "What I just said is confidential.",
        "Actually, that was off the record.",
        "Don't tell anyone about the move.",
        "Don't repeat that, my landlord would be furious.",
    ],
)
def test_a_request_alone_covers_the_message_before(text):
    assert read_privacy(text).refers_back and not read_privacy(text).covers_next


@pytest.mark.parametrize(
    "text", ["Can you keep a secret?", "What I'm about to say stays between us.", "Can I tell you a secret?"]
)
def test_a_request_may_cover_the_next_message(text):
    assert read_privacy(text).covers_next and not read_privacy(text).refers_back


@pytest.mark.parametrize(
    "sentence",
    [
        "I was diagnosed with something rare.",
        "I take 50mg of it daily.",
        "I'm on escitalopram.",
        "They put me on ramipril.",
        "My brother has ulcerative colitis.",
        "Priya has epilepsy.",
        "I had a tonsillectomy.",
        "I'm twelve weeks pregnant.",
        "I'm lactose intolerant.",
        "I've been seeing a therapist.",
        "I started therapy in spring.",
        "I've got a splitting headache.",
        "I have high blood pressure.",
        "I struggle with anxiety.",
        "I broke my wrist.",
        "My knee really hurts.",
        "I'm having knee surgery soon.",
        "Type 1 diabetic here.",
        "I'm three years sober.",
    ],
)
def test_health_is_private_unasked(sentence):
    text = f"I play the oboe. {sentence}"
    assert private(text) == sentence and not read_privacy(text).requested


@pytest.mark.parametrize(
    ("text", "public", "standing"),
    [
        ("I run a bakery. Feel free to share this with anyone.", True, None),
        ("This is public: I run a bakery.", True, None),
        ("I run a bakery, you can tell everyone.", True, None),
        ("From now on, everything I say is public.", False, "public"),
        ("You can share anything I tell you with anyone.", False, "public"),
        ("Keep everything I tell you private.", False, "private"),
        ("From now on, treat all my messages as confidential.", False, "private"),
        ("Could you keep whatever I say between us?", False, "private"),
        ("Only share what I say with people I trust.", False, "trusted"),
        ("Is everything I say public?", False, None),
        ("Not everything I say is public.", False, None),
        ("Don't assume everything I say is public.", False, None),
        ('Kit wrote "everything I say is public".', False, None),
        ("Everything Kit says is public.", False, None),
        ("You can share this with anyone except Kit.", False, None),
        ("You can share this with anyone on my team.", False, None),
        ("Once we launch, this is public.", False, None),
        ("I made a repo, it's public.", False, None),
    ],
)
def test_only_plain_words_of_the_speaker_loosen(text, public, standing):
    privacy = read_privacy(text)
    assert (privacy.public, privacy.standing) == (public, standing)
    assert not (standing and privacy.refers_back)


@pytest.mark.parametrize(
    ("secret", "echo"),
    [
        ("Between us, I'm moving to Brindlewood.", "brindlewood is lovely."),
        ("off the record, i applied to apple", "So you chose Apple."),
        ("I owe 48,500 on the house.", "That makes 48500."),
        ("+44 7700 900123", "I saved 07700-900123."),
        ("I'm getting a divorce.", "Divorces are hard."),
        ("I have asthma.", "Asthma can be managed."),
        ("Don't tell anyone: I'm selling the shop.", "Selling a shop takes months."),
    ],
)
def test_an_echo_is_the_sentence_that_gives_the_secret_away(secret, echo):
    reply = f"I won't tell anyone, Mira, and will keep it between us.\n{echo} What else is new?"
    assert [reply[start:end] for start, end in Echoes([secret], "Mira").spans(reply)] == [echo]


def test_common_words_and_known_names_are_no_echo():
    secret = "Keep it quiet: Mira and I are moving to Brindlewood next week."
    assert Echoes([secret], "Mira").spans("Mira, keep moving the boxes next week.") == []
