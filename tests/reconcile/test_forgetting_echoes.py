"""What goes with a memory, what stays, and what cannot come back. The extractor and the judge are scripted."""

import asyncio
import html
import json
import subprocess
import sys
from urllib.parse import quote, quote_plus

import pytest
from kit import run, stored_bytes
from serving import serving

import quoth
from quoth import aio
from quoth.extractors import Candidate, Citation, Extraction
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")

WORK, KIDS = "I work at Quorvex.", "I have two kids."
SCRIPT = {
    "I work at Quorvex": "{speaker} works at Quorvex.",
    "I have two kids": "{speaker} has two kids.",
    "I live in Paris": "{speaker} lives in Paris.",
    "I am from Oslo": "{speaker} is from Oslo.",
    "I love tea.": "{speaker} loves tea.",
    "My sister Lena breeds alpacas": "{speaker}'s sister Lena breeds alpacas.",
    "My brother left Quorvex": "{speaker}'s brother left Quorvex.",
    "I run the Zoë Quorvex café": "{speaker} runs the Zoë Quorvex café.",
}


def said(content, name="Ana", **more):
    return {"name": name, "content": content, **more}


def reply(content, **more):
    return {"role": "assistant", "content": content, **more}


@pytest.fixture
def judge():
    return ScriptedJudge()


@pytest.fixture
def extractor():
    return ScriptedExtractor(SCRIPT)


@pytest.fixture
def store(location, extractor, judge):
    with quoth.open(location, extractor=extractor, judge=judge) as opened:
        yield opened


@pytest.fixture
def space(store):
    return store.space()


def first(space, **who):
    return space.memories(**who)[0].id


def texts(space, session=None):
    return [message.content for message in space.messages(session)]


def test_words_that_only_resemble_the_memory_stay_and_are_listed(space):
    others = [
        said("My two kids are at university.", "Cy"),
        said(KIDS, "Cy", metadata={"raw": KIDS}),
        said("Do you have two kids?", "Ben"),  # to Cy
        said("My neighbour has two kids."),
        said("She has two kids."),
        said("I don't have two kids."),
        said('My boss said "I have two kids".', "Cy"),
        reply("This recipe feeds two kids."),
    ]
    space.add([said(KIDS), *others], session="s")
    erased = space.forget(first(space))
    assert erased == quoth.Erasure(memories=1, messages=1)
    assert texts(space)[1:] == [cited.quote for cited in erased.doubtful] == [turn["content"] for turn in others]
    assert space.messages()[2].metadata == {"raw": KIDS} and space.memories()[0].content == "Cy has two kids."


@pytest.mark.parametrize(
    ("statement", "turns"),
    [
        ("I love tea.", [said("I love tea towels"), said("You love tea?")]),
        ("I am from Oslo.", [said("I am in Oslo."), said("Oslo is cold.", "Ben")]),
        ("I live in Paris.", [said("Quiz me."), reply("Paris is the capital of France.")]),
        (WORK, [said("Quorvex turned me down.", "Cy"), reply("Quorvex will regret it."), said(WORK, "Cy")]),
        (WORK, [said("My brother left Quorvex."), reply("Why did he leave Quorvex?")]),
    ],
)
def test_another_fact_with_the_same_words_stays(space, statement, turns):
    space.add([said(statement), *turns], session="s")
    assert space.forget(first(space)) == quoth.Erasure(memories=1, messages=1)
    assert texts(space)[1:] == [turn["content"] for turn in turns]


@pytest.mark.parametrize(
    ("statement", "echoes", "word"),
    [
        (WORK, [said("Wow, you work at Quorvex?", "Ben"), said("So Ana works at Quorvex now.", "Cy")], "Quorvex"),
        (WORK, [said("> I work at Quorvex\nNice", "Ben"), said("Quorvex is where I work.")], "Quorvex"),
        (WORK, [said("Any news?"), reply("How is life at Quorvex?"), reply('{"firm": "Quorvex"}', role="tool")], "Quo"),
        (KIDS, [reply("Two kids must keep you busy!"), said("Ana has two kids, I hear.", "Ben")], "kids"),
        ("I live in Paris.", [said("Lunch?"), reply("Since you live in Paris, try a bistro.")], "Paris"),
        ("My sister Lena breeds alpacas.", [said("So your sister Lena breeds alpacas?", "Ben")], "alpacas"),
    ],
)
def test_the_same_fact_of_the_same_subject_goes(space, statement, echoes, word):
    space.add([said(statement), *echoes], session="s")
    space.forget(first(space))
    assert word not in " ".join(texts(space)) and space.memories() == []


def test_an_echo_takes_only_its_own_clause(space):
    space.add([said(WORK), said("Ana works at Quorvex, and the printer is broken.", "Ben")], session="s")
    space.forget(first(space))
    assert texts(space)[1] == "████████████████████, and the printer is broken."


def test_a_memory_that_the_judge_kept_apart_goes_only_if_it_adds_nothing(space, extractor):
    extractor.on("Ana now works at Quorvex", "Ana now works at Quorvex.", subject="Ana")
    extractor.on("Ana works at Quorvex as a welder", "Ana works at Quorvex as a welder.", subject="Ana")
    more = [said("Ana now works at Quorvex.", "Ben"), said("Ana works at Quorvex as a welder.", "Cy")]
    space.add([said(WORK), *more], session="s")
    erased = space.forget(first(space))
    assert erased.memories == 2 and [cited.speaker for cited in erased.doubtful] == ["Cy"]
    assert [memory.evidence[0].quote for memory in space.memories()] == ["Ana works at Quorvex as a welder"]


@pytest.mark.parametrize("target", ["id", "session", "speaker", "everything"])
def test_a_dry_run_changes_nothing_and_counts_as_the_real_one(space, target):
    space.add([said(WORK), reply("So you work at Quorvex."), said(KIDS, "Cy")], session="s")
    asked = {target: {"id": first(space), "session": "s", "speaker": "Ana", "everything": True}[target]}
    before = space.export()
    preview = space.forget(**asked, dry_run=True)
    assert space.export() == before
    assert target == "everything" or [cited.quote for cited in preview.quotes][1] == "So you work at Quorvex."
    erased = space.forget(**asked)
    assert erased == preview and "Quorvex" not in repr(erased)


def test_a_dry_run_by_command_and_async(space, location):
    space.add([said(WORK), said("Quorvex is hiring.", "Cy")], session="s")
    shown = run("forget", first(space), "--dry-run", "--db", location).stdout
    assert shown.startswith("Would erase 1 memory") and "Ana, in s: I work" in shown and "is hiring" in shown
    assert WORK in run("forget", "--speaker", "Ana", "--all-spaces", "--dry-run", "--db", location).stdout

    async def preview():
        async with aio.open(location) as store:
            return await store.space().forget(session="s", dry_run=True)

    assert asyncio.run(preview()).messages == 2 and texts(space)[0] == WORK
    with pytest.raises(quoth.InputError):
        space.forget(session="s", dry_run=None)


def test_a_dry_run_over_http(store, space):
    space.add([said(WORK), said("Quorvex is hiring.", "Cy")], session="s")
    local = space.forget(first(space), dry_run=True)
    with serving(store) as service:
        remote = service.open().space().forget(first(space), dry_run=True)
        plain = service.http(service.token()).delete(f"/v1/memories/{first(space)}", params={"dry_run": "true"})
    assert (remote, remote.quotes, remote.doubtful) == (local, local.quotes, local.doubtful)
    assert plain.json()["doubtful"][0]["speaker"] == "Cy" and texts(space)[0] == WORK


def test_a_question_goes_with_its_bare_answer_but_a_lender_of_words_stays(location):
    class Borrower:
        def extract(self, window):
            asked, lent = (Citation(turn_index=n, quote=window.turns[n].content) for n in (0, 2))
            return Extraction(
                memories=[
                    Candidate(turn_index=1, quote="Yes, I do.", content="Ana works at Quorvex.", support=[asked]),
                    Candidate(turn_index=3, quote="I love it there.", content="Ana loves Hawaii.", support=[lent]),
                ]
            )

    turns = [said("Still work at Quorvex these days?", "Ben"), said("Yes, I do.")]
    turns += [said("I flew to Hawaii.", "Ben"), said("I love it there.")]
    with quoth.open(location, extractor=Borrower(), judge=ScriptedJudge()) as store:
        space = store.space()
        space.add(turns, session="s")
        work, love = (space.forget(memory.id) for memory in space.memories())
        assert (work.messages, love.messages) == (2, 1) and b"quorvex" not in stored_bytes(location)
        assert [cited.quote for cited in love.doubtful] == ["I flew to Hawaii."]


def test_a_listener_learns_nothing_from_what_they_cannot_hear(store, space):
    unheard = [said(WORK), reply("Quorvex is lucky."), said("Quorvex is hiring.", "Cy", metadata={"re": WORK})]
    space.add(unheard, session="hidden")
    before, results = space.messages("hidden"), []
    pavel = store.with_token(store.create_token(listener="Pavel").secret).space()
    for firm in ("Quorvex", "Blentyx"):
        guess = pavel.remember(f"Ana works at {firm}.", subject="Ana")
        for erased in (pavel.forget(guess.id, dry_run=True), pavel.forget(guess.id)):
            results.append((erased.memories, erased.messages, len(erased.quotes), erased.doubtful))
    assert results == [(1, 1, 1, []), (1, 1, 0, [])] * 2 and space.messages("hidden") == before
    space.add(reply("Ana works at Quorvex."), session="hidden")
    assert texts(space, "hidden")[-1] == "Ana works at Quorvex."


def test_writing_is_no_way_to_guess_at_what_was_forgotten_elsewhere(space):
    space.add(said(WORK), session="s")
    space.forget(first(space))
    space.add(said("Hello.", "Pavel", metadata={"guess": WORK}), session="t")
    assert space.messages("t")[0].metadata == {"guess": WORK}


@pytest.mark.parametrize(
    "text",
    [
        "I walk the old dog past the red school, the small shop and the new bank every single morning before work.",
        "我在北京的一家小银行工作了十年。",
        "Ich wohne seit Jahren in einem kleinen Dorf.",
    ],
)
def test_a_long_or_foreign_statement_is_known_in_a_queued_repeat_and_an_edit(space, extractor, text):
    extractor.on(text)
    space.add(said(text, id="m"), session="s")
    space.add(said(text), session="t", wait=False)
    assert space.forget(first(space)).messages == 2
    space.add(said(text[:-1] + "!", id="m"), session="s")
    assert set("".join(texts(space))) == {"█"}


def test_a_token_that_only_writes_is_shown_no_words(store, space):
    space.add([said(WORK), said("Quorvex is hiring.", "Cy")], session="s")
    blind = store.with_token(store.create_token(scopes=["memory:write"]).secret).space()
    with pytest.raises(quoth.AccessError):
        blind.forget(first(space), dry_run=True)
    assert blind.forget(first(space)).doubtful == []


def test_copies_in_metadata_go_however_they_are_written(space, location):
    text = "I run the Zoë Quorvex café."
    copies = {
        "json": json.dumps({"text": f"Hi\n{text}"}),
        "twice": json.dumps(json.dumps([f"Hi\n{text}"])),
        "url": [quote(text), quote_plus(text)],
        "html": html.escape(text).replace("ë", "&euml;").replace("Quorvex", "<b>Quorvex</b>"),
        "cut": text[:22].upper() + "…",
        text: True,
    }
    space.add(said(text, metadata=copies | {"firm": "quorvex", "channel": "general"}), session="s")
    space.add(said("Congrats!", "Ben", metadata=copies), session="t")
    assert space.forget(first(space)).messages == 2
    assert b"quorvex" not in stored_bytes(location) and space.messages("s")[0].metadata["channel"] == "general"
    space.add(said("Well done!", "Cy", metadata={"reply_to": text}), session="s")
    assert b"quorvex" not in stored_bytes(location)


def test_a_forgotten_session_leaves_no_copy_in_a_reply(space):
    space.add(said("The key is under the mat."), session="s")
    space.add(said("Thanks", "Ben", metadata={"reply_to": "The key is under the mat."}), session="t")
    space.forget(session="s")
    assert "mat" not in space.messages()[0].metadata["reply_to"]


def test_a_correction_takes_every_wording_that_it_put_right(space, location):
    space.add([said(WORK), reply("Quorvex, how nice.")], session="s")
    second = space.correct(first(space), "Ana works at Blentyx.")
    assert space.forget(space.correct(second.id, "Ana works at Mordaunt.").id).memories == 3
    assert not any(word in stored_bytes(location) for word in (b"quorvex", b"blentyx", b"mordaunt"))


def test_a_change_leaves_what_it_replaced_and_an_old_wording_leaves_its_correction(space, judge):
    judge.on("make check", "make verify", "replaces")
    old = space.remember("The test command is make check.")
    assert space.forget(space.remember("The test command is make verify.").id).memories == 1
    assert space.get(old.id).status == "superseded"
    space.add(said(WORK), session="s")
    wrong = first(space)
    right = space.correct(wrong, "Ana works for Quorvex.")
    space.forget(wrong)
    assert space.get(right.id).evidence[0].quote == "Ana works for Quorvex."


def test_no_edit_brings_the_words_back(space):
    space.add(said(f"Hello there. {KIDS}", id="m"), session="s")
    space.forget(first(space))
    for edit in ("I have two kids!", "i have  TWO kids", "Hi, I have two kids :)", "Well. I have two... Kids"):
        space.add(said(edit, id="m", metadata={"raw": json.dumps(edit)}), session="s")
        assert "kids" not in repr(space.messages()).lower() and space.memories() == []
    space.add(said("I have two dogs.", id="m"), session="s")
    assert texts(space) == ["I have two dogs."]


def test_an_assistant_cannot_bring_it_back_until_a_person_does(space, location):
    space.add(said(f"{WORK} {KIDS} I live in Paris."), session="s")
    for memory in space.memories():
        space.forget(memory.id)
    repeat = (
        "Good morning. Your employer is Quorvex. You have two kids. It feeds two kids. You live in Paris by choice."
    )
    space.add(reply(repeat, metadata={"raw": repeat}), session="s")
    assert texts(space)[-1].replace("█", "").split() == "Good morning. It feeds two kids. by choice.".split()
    assert b"quorvex" not in stored_bytes(location)
    space.add([said("Guess.", "Cy"), reply("You have two kids.")], session="t")
    space.add([said(WORK), reply("Ana works at Quorvex. Noted.")], session="t")
    assert "█" not in " ".join(texts(space, "t"))


FULL_DISK = """
import resource, signal, sys, quoth
from quoth.testing import ScriptedExtractor, ScriptedJudge
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
scripted = {"extractor": ScriptedExtractor(), "judge": ScriptedJudge()}
with quoth.open(sys.argv[1], **scripted) as store:
    store.space().add([f"Filler {n} " * 500 for n in range(150)], wait=False)
    memory = store.space().remember("Ana works at Quorvex.")
with quoth.open(sys.argv[1], **scripted) as store:
    for limit in (400_000, resource.RLIM_INFINITY, resource.RLIM_INFINITY):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        try:
            print(store.space().forget(memory.id).memories, b"Quorvex" in open(sys.argv[1], "rb").read())
        except quoth.QuothError as error:
            print(type(error).__name__, "forget it again" in str(error))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_retry_finishes_a_forget_that_a_full_disk_cut_short(tmp_path):
    done = subprocess.run([sys.executable, "-c", FULL_DISK, tmp_path / "q.db"], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["StoreError True", "0 False", "NotFoundError False"], done.stderr
