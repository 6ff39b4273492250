"""What a write costs as a space grows, counted in rows."""

import pytest

import quoth
from quoth.storage import prepared
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture
def space(location):
    extractor = ScriptedExtractor({"Tartu": "Noor lives in Tartu.", "Riga": "Noor lives in Riga."})
    with quoth.open(location, extractor=extractor, judge=ScriptedJudge().on("Tartu", "Riga", "replaces")) as store:
        yield store.space()


def say(space, text, ids):
    space.add([{"id": str(number), "name": "Noor", "content": text} for number in ids], session="s")


def rows_read(monkeypatch, work):
    counts, rows = [], prepared._Compiled.rows

    def counting(self, cursor):
        found = rows(self, cursor)
        counts.append(len(found))
        return found

    with monkeypatch.context() as patch:
        patch.setattr(prepared._Compiled, "rows", counting)
        work()
    return sum(counts)


def test_a_repeat_reads_no_more_rows_for_having_been_said_often(space, monkeypatch):
    say(space, "I live in Tartu.", [0])  # every repeat of the next fact retires this one again
    say(space, "I live in Riga.", range(1, 50))
    early = rows_read(monkeypatch, lambda: say(space, "I live in Riga.", [50]))
    say(space, "I live in Riga.", range(51, 200))
    assert rows_read(monkeypatch, lambda: say(space, "I live in Riga.", [200])) <= early
    assert [memory.extraction_count for memory in space.memories()] == [200]


def join(space, speakers):
    for number in speakers:
        space.add({"name": f"p{number}", "content": f"Hello from {number}."}, session="hall", wait=False)


def test_storage_is_linear_in_a_sessions_speakers(space):
    join(space, range(30))
    few = len(space.export())
    join(space, range(30, 90))
    assert len(space.export()) <= 3 * few


def test_each_of_many_speakers_hears_what_was_said_since_they_joined(space):
    join(space, range(30))
    space.forget(speaker="p20")
    join(space, [30])
    heard = {name: len(space.messages(audience=[name])) for name in ("p0", "p19", "p20", "p25", "p30", "1")}
    assert heard == {"p0": 30, "p19": 11, "p20": 0, "p25": 6, "p30": 1, "1": 0}
    assert len(space.messages(audience=["p3", "p25"])) == 6
