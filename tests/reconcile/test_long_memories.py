"""A memory that has been said very often is placed from an outline of it, with the same outcome as from the whole."""

import random
from datetime import UTC, datetime, timedelta

import pytest

import quoth
from quoth.storage import outlines
from quoth.testing import ScriptedExtractor, ScriptedJudge

pytestmark = pytest.mark.usefixtures("stand_in_models")

START = datetime(2025, 1, 1, tzinfo=UTC)
WORDS = ["I live in Tartu.", "Tartu is my home.", "I live in Riga."]


def opened(location):
    extractor = ScriptedExtractor({"live in Tartu": "Noor lives in Tartu.", "live in Riga": "Noor lives in Riga."})
    extractor.on("Tartu is my home", "Tartu is Noor's home.")
    judge = ScriptedJudge().on("Tartu", "Tartu", "same").on("Tartu", "Riga", "replaces").on("Riga", "Tartu", "replaces")
    return quoth.open(location, extractor=extractor, judge=judge)


def said(words, hour):
    return {"id": str(hour), "name": "Noor", "content": words, "at": START + timedelta(hours=hour)}


def play(space, seed):
    """The stored view after each step, which is what SQL filters and sorts by."""
    chance, views = random.Random(seed), []
    space.add([said(WORDS[0], hour) for hour in range(0, 400, 10)], session="s")
    hours = [hour + chance.choice([1, 1, 1, -205]) for hour in range(400, 600, 10)]
    for hour in (*hours, hours[-1], 0):  # the last two may be edits
        space.add(said(chance.choice(WORDS), hour), session="s")
        rows = [record["row"] for record in space.export() if record.get("table") == "memories"]
        views.append(sorted((row["content"], row["status"], row["fades_at"], row["said_at"]) for row in rows))
    return views, [(m.content, m.status, m.extraction_count, m.valid_until) for m in space.memories(status=None)]


@pytest.mark.parametrize("seed", [1, 2])
def test_an_outline_decides_as_the_whole_memory_does(location, monkeypatch, seed):
    with opened(location) as store:
        outlined = play(store.space("outlined"), seed)
        monkeypatch.setattr(outlines, "long_among", lambda *_: set())
        assert outlined == play(store.space("whole"), seed)
