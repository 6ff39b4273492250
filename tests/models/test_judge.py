"""The judge: the shipped model on a share of cases, and the seam with a scripted one."""

import itertools

import pytest
from kit import Chat

import quoth
from quoth.testing import ScriptedExtractor, ScriptedJudge

CHANGES = [
    ("I live in Tartu.", "we relocated to Riga last month"),
    ("I use Firefox.", "I switched to Safari."),
    ("I love celery.", "I can't stand celery now."),
    ("I have a moped.", "sold the moped finally"),
    ("My dentist is Dr Vane.", "my new dentist is Dr Achebe"),
    ("I need to post the visa forms.", "visa forms posted!"),
    ("I've read 12 books this year.", "I've read 15 books so far this year."),
    ("My niece Tove is 4.", "sorry, tove is 5"),
    ("We deploy with Capistrano.", "We replaced Capistrano with Kamal for deploys."),
    ("I row every Saturday.", "I've quit rowing."),
]
NEIGHBOURS = [
    ("I live in Tartu.", "My sister lives in Riga."),
    ("I live in Tartu.", "I might move to Riga next year."),
    ("I live in Tartu.", "I used to live in Riga."),
    ("I work at Quillet.", "I also work at Dunmore on Sundays."),
    ("I'm allergic to kiwi.", "I'm allergic to latex."),
    ("I love jazz.", "I love bluegrass."),
    ("I have a cat.", "I adopted a rabbit."),
    ("I need to post the visa forms.", "I need to post the tax return."),
    ("We deploy the API with Kamal.", "We deploy the docs with Netlify."),
    ("I speak Estonian.", "I'm learning Latvian."),
]


def fate(store, number, earlier, later):
    chat = Chat(store.space(f"pair-{number}"))
    chat.say(earlier, on="2025-01-10", session="first")
    chat.say(later, on="2025-03-10", session="second")
    first = [memory for memory in chat.space.memories(status=None) if memory.evidence[0].session == "first"]
    return "unlearned" if not first else "stands" if all(m.status == "active" for m in first) else "ended"


@pytest.mark.parametrize(("pairs", "wanted", "least"), [(CHANGES, "ended", 8), (NEIGHBOURS, "stands", 9)])
def test_changes_end_the_old_fact_and_neighbours_do_not(sqlite_store, pairs, wanted, least):
    missed = [pair for number, pair in enumerate(pairs) if fate(sqlite_store, number, *pair) != wanted]
    assert len(pairs) - len(missed) >= least, missed


def extractor():
    script = ScriptedExtractor()
    for city in ("Oslo", "Rome"):
        script.on(f"I live in {city}", f"{{speaker}} lives in {city}.", key="home")
    script.on("Oslo is home", "{speaker}'s home is Oslo.", key="home")
    script.on("Noor lives in Rome", subject="Noor", key="home", basis="hearsay")
    script.on("I must wax the skis", "{speaker} must wax the skis.", category="task", key="todo")
    return script.on("I waxed the skis", "{speaker} waxed the skis.", category="event", key="todo")


def judge():
    script = ScriptedJudge().on("Oslo", "Rome", "replaces").on("must wax", "waxed", "ends")
    return script.on("Oslo", "Oslo", "same")


@pytest.fixture
def scripted(location):
    with quoth.open(location, extractor=extractor(), judge=judge()) as store:
        yield store


def test_each_verdict_has_its_effect_in_any_order_of_arrival(scripted):
    story = ["I live in Oslo", "Oslo is home", "I live in Rome"]
    for number, order in enumerate(itertools.permutations(enumerate(story, 1))):
        chat = Chat(scripted.space(f"order-{number}"))
        for month, text in order:
            chat.say(text, on=f"2025-0{month}-01", session=text)
        old, new = chat.one("Oslo", status=None), chat.one("Rome")
        assert (old.status, old.extraction_count, old.superseded_by) == ("superseded", 2, new.id)


def test_a_task_that_ends_is_completed(scripted):
    chat = Chat(scripted.space())
    chat.say("I must wax the skis")
    chat.say("I waxed the skis", on="2025-05-09")
    assert chat.one("must wax", status=None).status == "completed"


def test_no_verdict_lets_hearsay_or_a_friends_news_retire_a_persons_own_word(scripted):
    chat = Chat(scripted.space())
    chat.say("I live in Oslo")
    chat.say("Noor lives in Rome", by="Vik", on="2025-06-01")
    chat.say("I live in Rome", by="Vik", on="2025-06-02")
    assert chat.about("Oslo") and len(chat.about("Rome")) == 2


def test_a_verdict_on_private_words_shows_in_no_listeners_view(scripted):
    chat = Chat(scripted.space())
    chat.space.trust("Vik")
    chat.say("I live in Oslo")
    chat.say("Keep this between us: I live in Rome", on="2025-06-01")
    assert not chat.about("Oslo")
    assert chat.one("Oslo", audience=["Vik"]).valid_until is None


def test_the_judge_runs_with_no_transaction_open_and_what_is_written_meanwhile_is_judged_too(location):
    class Meddler(ScriptedJudge):
        def judge(self, pairs):
            if not self.pairs:
                Chat(other.space()).say("Oslo is home", on="2025-02-01", session="other")
            return super().judge(pairs)

    meddler = Meddler().on("Oslo", "Rome", "replaces")
    with (
        quoth.open(location, extractor=extractor(), judge=meddler) as store,
        quoth.open(location, extractor=extractor(), judge=ScriptedJudge()) as other,
    ):
        chat = Chat(store.space())
        chat.say("I live in Oslo", on="2025-01-01")
        chat.say("I live in Rome", on="2025-03-01")
        assert [memory.status for memory in chat.about("Oslo", status=None)] == ["superseded", "superseded"]


def test_the_judge_is_asked_about_a_bounded_number_of_memories(tmp_path):
    script, counting = ScriptedExtractor(), ScriptedJudge()
    for number in range(100, 160):
        script.on(f"I own plot {number}", f"{{speaker}} owns plot {number}.")
    with quoth.open(tmp_path / "q.db", extractor=script, judge=counting) as store:
        store.space().add([f"I own plot {number}" for number in range(100, 159)])
        counting.pairs.clear()
        store.space().add("I own plot 159")
    assert 1 <= len(counting.pairs) <= 4


def test_a_judge_that_answers_badly_kills_the_job_with_a_reason(tmp_path):
    class Mute:
        def judge(self, pairs):
            return []

    with quoth.open(tmp_path / "q.db", extractor=extractor(), judge=Mute()) as store:
        receipt = store.space().add(["I live in Oslo", "I live in Rome"])
    assert receipt.status == "dead" and "the judge must return" in receipt.reason
    with pytest.raises(quoth.InputError, match="judge"):
        quoth.open(tmp_path / "q.db", judge=object())


def test_a_new_home_goes_before_the_judge_however_unlike_the_old_one_it_reads(tmp_path):
    script = ScriptedExtractor()
    script.on("narrowboat", "{speaker} sleeps on a rusty narrowboat with two geese.", key="home", value="narrowboat")
    script.on("mortgage", "The mortgage on the Porto flat was signed.", key="home", value="Porto")
    judge = ScriptedJudge().on("narrowboat", "mortgage", "replaces")
    with quoth.open(tmp_path / "quoth.db", extractor=script, judge=judge) as store:
        chat = Chat(store.space())
        chat.say("I sleep on a rusty narrowboat with two geese.", on="2025-01-10")
        assert chat.say("The mortgage on the Porto flat was signed.", on="2025-03-10").superseded == 1
