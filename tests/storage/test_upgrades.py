"""What the first release wrote goes on working, and derived data is made again when its code changes."""

import gzip
import json
import zlib
from pathlib import Path

import pytest
from kit import Chat
from released.make import SCRIPT, message, reads

import quoth
from quoth.reconcile import lookup
from quoth.storage import memories, messages, spaces
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")

FORMAT_1 = Path(__file__).parents[1] / "released" / "format1"


def opened(location):
    judge = ScriptedJudge().on("Tartu", "Riga", "replaces")
    return quoth.open(location, extractor=ScriptedExtractor(SCRIPT), judge=judge)


def unpacked(name):
    return gzip.decompress((FORMAT_1 / f"{name}.gz").read_bytes())


@pytest.fixture(params=["file", "export", "export to postgres"])
def upgraded(request, tmp_path):
    location = request.getfixturevalue("postgres_url") if "postgres" in request.param else tmp_path / "quoth.db"
    if request.param == "file":
        location.write_bytes(unpacked("store.sqlite"))
    with opened(location) as store:
        if request.param != "file":
            store.restore(map(json.loads, unpacked("export.jsonl").splitlines()))
        yield store


def test_format_1_reads_as_it_did(upgraded):
    assert reads(upgraded) == json.loads((FORMAT_1 / "reads.json").read_text())
    assert "Tartu" in upgraded.space().recall("Where does Noor live?")[0].text


def test_format_1_is_read_as_it_is_where_it_cannot_be_migrated(tmp_path, monkeypatch):
    (location := tmp_path / "quoth.db").write_bytes(unpacked("store.sqlite"))
    monkeypatch.setattr("quoth.storage.sqlite.is_read_only", lambda path: True)  # root may write anywhere
    with opened(location) as store:
        assert reads(store) == json.loads((FORMAT_1 / "reads.json").read_text())


def test_format_1_goes_on_working(upgraded):
    chat = Chat(space := upgraded.space())
    assert upgraded.work().ok == 1 and chat.about("Volvo")
    assert space.add(message(3), session="chat").stored == 0
    chat.say("I live in Riga. I keep goats.")
    assert chat.one("Tartu", status=None).superseded_by == chat.one("Riga").id
    assert chat.one("goats").extraction_count == 3

    space.correct(chat.one("the lute", status=None).id, "Noor plays the oboe.")
    space.reextract()
    assert [memory.content for memory in chat.about("plays")] == ["Noor plays the oboe."]
    assert "brindle" not in chat.everything("canoe")
    assert "dunmore" not in chat.everything("interviewing", audience=["Ben"])


@pytest.mark.parametrize("raised", [False, True])
def test_raising_the_version_of_the_terms_makes_old_words_findable(location, monkeypatch, raised):
    with monkeypatch.context() as older, opened(location) as store:
        for module in (memories, messages):
            older.setattr(module, "term_ids", lambda text: zlib.crc32(text.encode()).to_bytes(4))
        Chat(store.space()).say("I live in Tartu.")
    monkeypatch.setitem(spaces.DERIVED_BY, "terms", spaces.DERIVED_BY["terms"] + raised)
    with quoth.open(location, encoder=str(FORMAT_1)) as store:  # no encoder is there, so only terms can find it
        assert [hit.text for hit in store.space().recall("Tartu")] == ["Noor lives in Tartu."] * raised


@pytest.mark.parametrize("raised", [False, True])
def test_raising_the_version_of_the_handles_lets_old_memories_be_superseded(location, monkeypatch, raised):
    with monkeypatch.context() as older, opened(location) as store:
        older.setattr(lookup, "_names", lambda claim, directions: ["as an older release filed it"])
        Chat(store.space()).say("I live in Tartu.")
    monkeypatch.setitem(spaces.DERIVED_BY, "handles", spaces.DERIVED_BY["handles"] + raised)
    with opened(location) as store:
        assert Chat(store.space()).say("I live in Riga.", on="2025-09-01").superseded == raised
