"""The copy of a space's index that spares a new process the full load."""

import pytest
from kit import Chat
from sqlalchemy import select, update

import quoth
from quoth.agents import background
from quoth.client.spool import Spool
from quoth.recall import arrays, copies
from quoth.recall.index import SpaceIndex
from quoth.storage.schema.log import index_copies

pytestmark = pytest.mark.usefixtures("stand_in_models")

QUESTIONS = ("Where does Noor live?", "What does Noor play?", "When did the goats arrive?", "Who has asthma?")


@pytest.fixture
def copied(store, location, monkeypatch):
    monkeypatch.setattr(copies, "LEAST_LAG", 1)
    chat = Chat(store.space())
    chat.say("I live in Leeds. I play the zither.", id="first", metadata={"ticket": 7})
    chat.say("Our goats arrived yesterday!", by="Teo", session="other")
    chat.say("Keep this between us: I have asthma.")
    background.work(Spool(location))
    assert held(store)
    return chat


def held(store):
    with store._runtime.db.read() as conn:
        return conn.execute(select(index_copies.c.data)).scalar()


def change(store, **values):
    with store._runtime.db.begin() as conn:
        conn.execute(update(index_copies).values(values))


def fresh_answers(location):
    with quoth.open(location) as store:
        options = ({}, {"audience": ["Vik"]}, {"where": {"ticket": 7}})
        return [store.space().recall(question, **each) for question in QUESTIONS for each in options]


def test_a_new_process_reads_only_the_changes_and_answers_alike(copied, store, location, monkeypatch):
    copied.say("I live in Graz now.", on="2025-08-01")
    monkeypatch.setattr(arrays, "ROWS_READ_AT_ONCE", 2)
    read, add = [], SpaceIndex._add_messages
    monkeypatch.setattr(SpaceIndex, "_add_messages", lambda index, rows: (read.extend(rows), add(index, rows)))
    from_copy, changes = fresh_answers(location), len(read)
    change(store, layout=0)
    assert fresh_answers(location) == from_copy and "Graz" in from_copy[0][0].text
    assert changes < len(read) - changes == 4


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data[:20], lambda data: b"?\n" + data])
def test_a_damaged_copy_is_passed_over(copied, store, location, damage):
    whole = fresh_answers(location)
    change(store, data=damage(held(store)))
    assert fresh_answers(location) == whole


@pytest.mark.parametrize(
    "erase",
    [
        lambda chat: chat.space.forget(chat.one("zither").id),
        lambda chat: chat.space.forget(session="other"),
        lambda chat: chat.space.forget(speaker="Teo"),
        lambda chat: chat.say("I live in Leeds.", id="first"),
    ],
)
def test_words_that_go_take_the_copy_with_them(copied, store, erase):
    erase(copied)
    assert held(store) is None


def test_a_copy_that_a_forget_overtakes_is_not_saved(copied, store, monkeypatch):
    copied.say("I own a canoe.")
    pack = SpaceIndex.packed
    monkeypatch.setattr(copies, "LAG_SHARE", 0)
    monkeypatch.setattr(
        SpaceIndex, "packed", lambda index: (copied.space.forget(copied.one("canoe").id), pack(index))[1]
    )
    copies.refresh(store._runtime.db)
    assert held(store) is None
