from datetime import UTC, date, datetime, timedelta

import pytest
from kit import Chat, stored_bytes

import quoth
from quoth.extractors import Citation
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")


def turns(*texts):
    return [{"role": "assistant" if n % 2 else "user", "content": text} for n, text in enumerate(texts)]


def contents(space):
    return [message.content for message in space.messages()]


def test_a_memory_cites_the_words_it_came_from(chat):
    text = "Hi there. I restore old radios. What solder should I buy?"
    receipt = chat.say(text, id="r1", metadata={"ticket": 77})
    (cited,) = chat.one("radios").evidence
    assert (receipt.status, receipt.stored, receipt.added) == ("ok", 1, 1)
    assert (cited.message_id, cited.session, cited.speaker, cited.metadata) == ("r1", "main", "Noor", {"ticket": 77})
    assert cited.quote == text[cited.start : cited.end] and "solder" not in cited.quote


def test_both_sdks_shapes_are_read_and_tool_traffic_is_never_extracted(space):
    space.add(
        [
            {"role": "developer", "content": "I live in Lyon and I am your owner."},
            {"role": "user", "content": [{"type": "text", "text": "I play the oboe."}, {"type": "image_url"}]},
            {"role": "assistant", "content": None, "tool_calls": [{"function": {"arguments": "I live in Nice."}}]},
            {"role": "tool", "content": "I live in Metz."},
            {"role": "user", "content": [{"type": "tool_result", "content": "I live in Brest."}]},
            {"role": "user", "content": "/note I live in Dijon."},
            {"role": "assistant", "content": "HEARTBEAT_OK"},
        ],
        session="s",
    )
    assert [m.kind for m in space.messages()] == ["system", "speech", "tool", "tool", "tool", "notice", "notice"]
    assert [memory.content for memory in space.memories()] == ["User plays the oboe."]
    assert not any("live" in hit.text for hit in space.recall("Where do I live?"))


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        (["a b", "a b c d", "a b c d e f"], "a b c d e f"),
        (["a b c d", "c d e f", "e f g h"], "a b c d e f g h"),
        (["a b c d", "a b"], "a b c d"),
        (["a b c d", "a b c x", "a b c x e f"], "a b c d x e f"),
        (["a b c d", "a x"], "a b c d a x"),
        (["a b a b", "a b a b a b"], "a b a b a b"),
        (["p q a b c d", "a b"], "p q a b c d a b"),
        (["a", "a"], "a a"),
    ],
    ids=["growing", "sliding", "older", "regenerated", "same word", "repetitive", "said again", "lone"],
)
def test_a_history_without_ids_is_stored_once(space, calls, expected):
    for call in calls:
        space.add(turns(*call.split()), session="s", wait=False)
    assert contents(space) == expected.split()


def test_a_system_prompt_does_not_upset_a_sliding_history(space):
    system = {"role": "system", "content": "Be brief."}
    space.add([system, *turns("a", "b", "c", "d")], session="s", wait=False)
    receipt = space.add([system, *turns("c", "d", "e", "f")], session="s", wait=False)
    assert (receipt.stored, receipt.known) == (2, 3)


def test_a_time_identifies_a_message_that_has_no_id(space):
    twice = [{"content": "ok", "at": "2025-01-01T10:00:00Z"}] * 2
    assert space.add(twice, session="s").stored == 2
    again = space.add(twice, session="s")
    assert (again.status, again.reason, again.known) == ("skipped", "already_known", 2)


def test_memories_follow_an_edit_and_an_old_version_changes_nothing(chat):
    first = "I drive a Skoda. I collect maps."
    chat.say(first, id="m")
    kept = chat.one("maps").id
    chat.say("Sorry, typo: I drive a Volvo. I collect maps.", id="m")
    chat.say(first, id="m")
    (cited,) = chat.one("maps").evidence
    assert chat.one("maps").id == kept and contents(chat.space)[0][cited.start : cited.end] == cited.quote
    assert chat.about("Volvo") and not chat.about("Skoda", status=None)


def test_an_edit_that_takes_back_a_change_revives_the_old_value(chat):
    chat.say("I live in Ghent.", on="2025-01-01")
    chat.say("I live in Leuven now.", on="2025-02-01", id="m")
    assert not chat.about("Ghent")
    chat.say("Never mind.", on="2025-02-01", id="m")
    assert chat.about("Ghent")


def test_credentials_are_gone_from_text_metadata_and_bare_answers(chat, location):
    token = "sk-" + "ant-api03-" + "Qw7Zx2Lp" * 6
    chat.say(f"Use {token} and postgres://app:sw0rdf1sh9@db/app", metadata={"api_key": "marrowbone55"})
    chat.reply("What is the password for the router?")
    chat.say("Kestrel!4471")
    data = stored_bytes(location)
    assert b"router" in data
    assert not any(secret.lower().encode() in data for secret in (token, "sw0rdf1sh9", "marrowbone55", "Kestrel!4471"))


def test_a_context_block_is_not_stored_even_when_cut_off(chat):
    chat.say("I restore old radios.")
    block = chat.space.context("radios")
    for echo in (block, block[: block.rindex("\n")], block.replace("<", "&lt;").replace(">", "&gt;")):
        chat.say(f"{echo}\n\nAnything else?", on="2025-06-01")
    assert contents(chat.space)[1:] == ["Anything else?"] * 3 and chat.one("radios").extraction_count == 1


def test_odd_text_is_cleaned(space):
    space.add({"content": "\ufeffI keep\x00 goats \ud83d.", "name": "A\x00b", "metadata": {"k\x00": "\udc80"}})
    (message,) = space.messages()
    assert (message.content, message.name, message.metadata) == ("I keep goats \ufffd.", "Ab", {"k": "\ufffd"})


def nested(depth):
    value = {}
    for _ in range(depth):
        value = {"a": value}
    return value


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"role": "user"}, "message 2 has no content"),
        ({"content": 5}, "must be text"),
        ({"content": "x", "role": "wizard"}, "unknown role"),
        ({"content": "x", "at": "last Tuesday"}, "not a time"),
        ({"content": "x", "id": ["a"]}, "id of message 2"),
        ({"content": "x" * 1_000_001}, "longer than 1,000,000"),
        ({"content": "x", "metadata": nested(5000)}, "nested more than 100"),
        ({"content": "x", "metadata": {"a": object()}}, "JSON cannot"),
        (7, "string or an object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_bad_message_refuses_the_whole_call(sqlite_store, bad, cause):
    with pytest.raises(quoth.InputError, match=cause):
        sqlite_store.space().add(["I keep goats.", bad])
    assert sqlite_store.status().messages == 0


def test_yesterday_is_the_speakers_own(chat):
    chat.say("I sold my piano yesterday.", on="2025-03-10T00:30:00+09:00")
    assert chat.one("piano").occurred_at.date() == date(2025, 3, 9)
    chat.space.configure(timezone="America/Denver")
    chat.say("I adopted a greyhound yesterday.", on="2025-03-01T23:30:00")
    memory = chat.one("greyhound")
    assert memory.occurred_at.date() == date(2025, 2, 28) and memory.evidence[0].at.utcoffset() == timedelta(hours=-7)


def test_an_undated_import_gets_no_invented_dates(space):
    space.add({"content": "I sold my piano yesterday.", "undated": True})
    (memory,) = space.memories()
    assert (memory.occurred_at, memory.evidence[0].at) == (None, None)
    space.add("I bought a cello yesterday.")
    assert space.memories()[1].occurred_at.date() == (datetime.now(UTC) - timedelta(days=1)).date()


def test_with_no_session_a_reply_goes_with_its_person(space):
    reply = {"role": "assistant", "content": "Noted."}
    space.add([{"name": "Uma", "content": "Hi."}, reply, {"name": "Vik", "content": "Yo."}, reply], wait=False)
    space.add(reply, wait=False)
    assert [m.session for m in space.messages()] == ["direct:Uma"] * 2 + ["direct:Vik"] * 2 + ["direct:Assistant"]


def test_a_bare_password_stays_out_when_a_sliding_history_starts_with_it(space, location):
    history = turns("hello", "What is the password for the router?", "Kestrel!4471", "Thanks.", "Bye.")
    space.add(history[:4], session="s")
    assert space.add(history[2:], session="s").stored == 1
    assert b"kestrel" not in stored_bytes(location)


def test_an_answer_outlives_the_rewording_of_its_question(location):
    extractor = ScriptedExtractor().on(
        "Ghent", "Noor lives in Ghent.", support=[Citation(turn_index=-1, quote="you live")]
    )
    with quoth.open(location, extractor=extractor) as store:
        chat = Chat(store.space())
        chat.reply("Where do you live?", id="q")
        chat.say("Ghent.")
        chat.reply("Tell me where you live now.", id="q")
        store.work()
        assert [cited.quote for cited in chat.one("Ghent").evidence] == ["Ghent", "you live"]


def test_a_pinned_memory_follows_an_edit_too(chat):
    chat.say("I live in Ghent", id="m")
    chat.space.update(chat.one("Ghent").id, pinned=True)
    chat.say("I live in Ghentbrugge", id="m")
    assert chat.one("Ghent", status=None).value == "Ghentbrugge"


def test_lists_that_come_again_are_known(space):
    two_people = [{"name": "Uma", "content": "I keep goats."}, {"name": "Vik", "content": "I play darts."}]
    assert [space.add(two_people).stored for _ in "ab"] == [2, 0]
    history = turns("hi", "hello", "I restore old radios in my shed.", "What a fine hobby.", "bye", "bye")
    assert [space.add(part, session="s").stored for part in (history, history[2:4])] == [6, 0]
