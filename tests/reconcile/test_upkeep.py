import numpy as np
import pytest
from kit import Chat, Parrot, stored_bytes

import quoth
from quoth.models.encoder.vectors import unit
from quoth.reconcile.clusters import clusters
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")

RELATED = [f"I ran {n} kilometres along the river trail on a weekend run." for n in (12, 14, 16, 18)]
OTHERS = (
    "kayak piano telescope tractor loom canoe drone kiln trumpet scooter sauna lathe harp tent juicer anvil easel sled"
)


def crowd(chat, related=RELATED, **options):
    for thing in OTHERS.split():
        chat.space.remember(f"Noor owns a {thing}.", at="2025-05-06", name=thing)
    for text in related:
        chat.say(text, **options)


def summary_of(chat):
    return next((memory for memory in chat.space.memories() if memory.key == "summary"), None)


@pytest.fixture
def scripted(location):
    extractor = ScriptedExtractor({"play darts": "Noor plays darts.", "own a kayak": "Noor owns a kayak."})
    extractor.on("born in Tartu", "Noor was born in Tartu.", durability="permanent")
    extractor.on("feel exhausted", "Noor feels exhausted.", durability="ephemeral")
    extractor.on("renew my passport", "Noor needs to renew the passport.", category="task")
    with quoth.open(location, extractor=extractor) as opened:
        yield opened, Chat(opened.space())


def test_decay_follows_durability_never_rises_and_spares_the_pinned(scripted):
    store, chat = scripted
    chat.say("I was born in Tartu. I play darts. I feel exhausted today.", on="2025-01-01")
    chat.say("I own a kayak.", on="2025-01-01")
    chat.space.update(chat.one("kayak").id, pinned=True)
    before = {word: chat.one(word).confidence for word in ("Tartu", "darts", "kayak")}
    assert store.maintain("2025-01-05").archived == 0
    assert store.maintain("2025-04-11T10:00:00Z").archived == 1 and chat.about("exhausted", status="archived")
    store.maintain("2025-02-01")
    after = {word: chat.one(word).confidence for word in before}
    assert after == pytest.approx(before | {"darts": before["darts"] * np.exp(-0.005 * 100)}, abs=1e-3)
    assert chat.about("exhausted", as_of="2025-01-02")


def test_expired_and_idle_items_are_archived_and_return_when_said_again(scripted):
    store, chat = scripted
    chat.space.remember("Noor is on call.", at="2025-01-01", valid_until="2025-01-03")
    chat.say("I need to renew my passport.", on="2025-01-01")
    assert store.maintain("2025-01-04").archived == 1 and store.maintain("2025-05-01").archived == 1
    assert not chat.space.memories(status="completed")
    chat.say("I need to renew my passport.", on="2025-05-02")
    assert chat.one("passport").extraction_count == 2


def test_related_memories_become_one_that_keeps_all_the_evidence(store, chat):
    crowd(chat)
    report = store.maintain("2025-05-07")
    summary = summary_of(chat)
    assert (report.summaries, report.consolidated) == (1, 4) and store.maintain("2025-05-08").summaries == 0
    assert [cited.quote for cited in sorted(summary.evidence, key=lambda cited: cited.quote)] == RELATED
    assert all(f"{n} kilometres" in summary.content for n in (12, 14, 16, 18)) and summary.content.count(". ") <= 2
    assert len(chat.space.memories(status="consolidated")) == 4 == len(chat.space.history(summary.id)) - 1
    assert chat.space.recall("river trail")[0].memory.id == summary.id


def test_a_summary_is_rebuilt_when_a_part_goes(store, chat, location):
    crowd(chat)
    store.maintain("2025-05-07")
    chat.space.forget(chat.one("14 kilo", status="consolidated").id)
    assert b"14 kilo" not in stored_bytes(location) and "16 kilo" in summary_of(chat).content
    chat.space.correct(chat.one("16 kilo", status="consolidated").id, "Noor walked a mile.")
    assert "16" not in summary_of(chat).content
    chat.space.update(chat.one("12 kilo", status="consolidated").id, status="archived")
    assert summary_of(chat) is None and chat.about("18 kilo")


def test_subjects_and_hearers_are_never_mixed(store, chat):
    crowd(chat, RELATED[:2])
    chat.say(RELATED[2], by="Vik", session="other")
    chat.space.add({"name": "Noor", "content": RELATED[3], "at": "2025-05-06"}, session="third", participants=["Uma"])
    assert len(chat.about("kilometres")) == 4 and store.maintain("2025-05-07").summaries == 0


def test_a_model_writes_the_summary_where_one_is_set(location):
    class Writer(Parrot):
        def summarise(self, statements, traces):
            return f"Noor made {len(statements)} river runs."

    with quoth.open(location, extractor=Writer()) as store:
        crowd(chat := Chat(store.space()))
        store.maintain("2025-05-07")
        assert summary_of(chat).content == "Noor made 4 river runs."


def test_retention_keeps_only_the_quotes(location):
    with quoth.open(location, retention_days=30) as store:
        chat = Chat(store.space())
        chat.say("What rhymes with porringer? I keep goats.", on="2025-01-01")
        chat.reply("Nothing rhymes with porringer.", on="2025-01-01")
        chat.say("What is a gazebo?", on="2025-03-01")
        assert [store.maintain("2025-03-02").messages_expired for _ in "ab"] == [2, 0]
        chat.space.reextract()
        data = stored_bytes(location)
        assert chat.one("goats").evidence[0].quote == "I keep goats." and b"gazebo" in data and b"porringer" not in data


def test_clusters_are_found_in_a_set_too_large_to_compare_in_full():
    chance = np.random.default_rng(1)
    centres = unit(chance.normal(size=(5000, 384)).astype(np.float32))
    near = [unit(centres[:100] + chance.normal(0, 0.01, (100, 384)).astype(np.float32)) for _ in range(2)]
    found = {frozenset(group) for group in clusters(np.concatenate([centres, *near]))}
    assert found <= {frozenset((n, 5000 + n, 5100 + n)) for n in range(100)} and len(found) >= 85
