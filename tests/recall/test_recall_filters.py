"""The gate and the filters apply before ranking, and the cached index follows the store."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from kit import Chat

import quoth
from quoth.recall import cache, index, ranking

pytestmark = pytest.mark.usefixtures("stand_in_models")

OPEN_TALK = [
    ("Noor", "I drive an old Volvo."),
    ("Teo", "Which garage do you take it to?"),
    ("Noor", "The one by the canal, usually."),
    ("Teo", "I cycle everywhere."),
]
SECRETS = [
    ("Ilse", "Don't tell anyone: I crashed the Volvo at the garage."),
    ("Noor", "Off the record, I hate cycling."),
]


def scored(hits):
    return [(hit.text, hit.score, hit.outdated, [cited.quote for cited in hit.evidence]) for hit in hits]


def talk(space, lines):
    space.trust("Ben")
    for n, (by, text) in lines:
        space.add({"name": by, "content": text, "at": f"2025-05-06T10:{n:02}:00Z", "id": str(n)}, session="s")


@pytest.mark.parametrize("largest_field", [0, ranking.LARGEST_FIELD])
def test_what_a_listener_may_not_hear_moves_no_score(store, monkeypatch, largest_field):
    monkeypatch.setattr(ranking, "LARGEST_FIELD", largest_field)
    audible = [(2 * n, line) for n, line in enumerate(OPEN_TALK)]
    talk(plain := store.space("plain"), audible)
    talk(mixed := store.space("mixed"), sorted([*audible, (5, SECRETS[0]), (7, SECRETS[1])]))
    assert "crashed" in mixed.recall("Who crashed?")[0].memory.content
    for query in ("Volvo garage", "What did Ilse do to the Volvo?", "Who likes cycling?", "crashed"):
        heard = scored(mixed.recall(query, audience=["Ben"]))
        assert heard == scored(plain.recall(query, audience=["Ben"])) and (heard or query == "crashed")
        assert mixed.context(query, audience=["Ben"]) == plain.context(query, audience=["Ben"])


def test_an_audible_statement_shows_nothing_else_of_its_private_message(chat):
    chat.space.trust("Ben")
    chat.say("I drive an old Volvo. My number is +44 20 7946 0123, ask for the night porter.")
    assert "porter" in chat.space.context("night porter")
    (hit,) = chat.space.recall("Volvo night porter", audience=["Ben"])
    assert "Volvo" in hit.text and "porter" not in repr(hit) + chat.space.context("Volvo porter", audience=["Ben"])
    assert chat.space.recall("night porter", audience=["Ben"]) == []


def test_a_private_change_marks_nothing_as_outdated(chat):
    chat.space.trust("Ben")
    chat.say("I live in Ghent.", on="2024-02-01")
    chat.say("Don't tell anyone, but I moved to Turin.", on="2025-02-01")
    assert chat.space.recall("Ghent")[0].outdated or chat.space.recall("Ghent")[1].outdated
    assert [hit.outdated for hit in chat.space.recall("Where does Noor live?", audience=["Ben"])] == [False]


def test_a_change_of_trust_or_visibility_holds_at_once(chat):
    chat.say("I drive an old Volvo.")
    assert not chat.space.recall("Volvo", audience=["Ben"])
    chat.space.trust("Ben")
    assert chat.space.recall("Volvo", audience=["Ben"])
    chat.space.update(chat.one("Volvo").id, visibility="private")
    assert not chat.space.recall("Volvo", audience=["Ben"]) and chat.space.recall("Volvo", audience=["Noor"])


def test_where_matches_metadata_before_the_cut(chat):
    for n in range(12):
        chat.say(f"Is the build of branch {n} broken?", metadata={"repo": "api", "ticket": n})
    chat.say("Why does the nightly build take so long?", metadata={"repo": "web", "ticket": 1}, id="web")

    def found(**where):
        return [hit.evidence[0].message_id for hit in chat.space.recall("build broken", k=2, where=where)]

    assert found(repo="web") == found(repo="web", ticket=1.0) == ["web"]
    assert found(repo="web", ticket="1") == found(ticket=True) == found(colour="red") == []


def test_an_agent_sees_its_own_and_the_teams(space):
    space.remember("Wren owns the release checklist.", subject="Wren")
    space.remember("Kite owns the release blog post.", subject="Kite")
    space.remember("The team will release on Thursdays.", subject="team")
    space.add({"role": "assistant", "name": "Wren", "content": "Is the release branch cut?"}, session="s")
    space.add({"role": "assistant", "name": "Kite", "content": "Is the release tagged?"}, session="s")
    seen = " ".join(hit.text for hit in space.recall("release", agent="wren"))
    assert all(word in seen for word in ("checklist", "Thursdays", "branch"))
    assert "blog" not in seen and "tagged" not in seen


def test_another_writer_is_followed_without_a_reload(location, monkeypatch):
    with quoth.open(location) as reading, quoth.open(location) as writing:
        reader, chat = reading.space(), Chat(writing.space())
        chat.say("I drive an old Volvo.", id="car")
        assert reader.recall("Volvo")
        with monkeypatch.context() as patch:
            patch.setattr(index.SpaceIndex, "__init__", lambda *_: pytest.fail("the index was loaded again"))
            chat.say("I have a tabby called Miso.")
            chat.say("I drive a red Fiat.", id="car")
            assert "Miso" in reader.recall("tabby")[0].text
            assert [hit.text for hit in reader.recall("Volvo or Fiat")] == [chat.one("Fiat").content]
        assert scored(reader.recall("tabby Fiat")) == scored(chat.space.recall("tabby Fiat"))
        chat.space.forget(chat.one("Miso").id)
        assert reader.recall("tabby Miso") == []
        chat.space.forget(everything=True)
        chat.say("I speak Catalan.")
        assert reader.recall("Fiat") == [] and reader.recall("Catalan")


def test_spaces_that_are_let_go_are_loaded_again(sqlite_store, monkeypatch):
    monkeypatch.setattr(cache, "MAX_SPACES", 1)
    for word in ("Volvo", "Fiat"):
        sqlite_store.space(word).add(f"I drive a {word}.")
    assert all(word in sqlite_store.space(word).recall("car")[0].text for word in ("Volvo", "Fiat") * 2)


def test_threads_read_their_own_writes(space):
    def write_and_find(n):
        space.add({"content": f"Has parcel zq{n}x arrived?", "id": str(n)}, session=f"s{n % 4}", wait=n % 2 == 0)
        return space.recall(f"zq{n}x")[0].evidence[0].message_id

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write_and_find, range(24))) == [str(n) for n in range(24)]


def test_pinning_correcting_and_renaming_show_at_once(chat):
    chat.say("I drive an old Volvo.", by="Speaker 1")
    assert chat.space.context("volcanoes") == ""
    chat.space.update(chat.one("Volvo").id, pinned=True)
    assert "Volvo" in chat.space.context("volcanoes")
    chat.space.rename_entity("Speaker 1", "Priya")
    assert chat.space.recall("What do you know about Priya?")[0].evidence[0].speaker == "Priya"
    chat.space.correct(chat.one("Volvo").id, "Priya drives an old Saab.")
    assert "Saab" in chat.space.recall("What does Priya drive?")[0].text
