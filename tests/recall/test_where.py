"""The operators of `where`."""

from datetime import UTC, date, datetime

import pytest
from kit import Parrot

import quoth

METADATA = {
    "a": {"n": 3, "repo": "api", "at": "2026-03-10T23:30:00-05:00", "pr": {"open": True}},
    "b": {"n": 4.5, "repo": "web", "at": "2026-03-11T01:00:00Z"},
    "c": {"n": "7", "repo": "docs", "at": "soon"},
    "d": {"n": True},
}


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    with quoth.open(tmp_path_factory.mktemp("where") / "q.db", extractor=Parrot()) as store:
        for name, metadata in METADATA.items():
            store.space().add({"content": f"Is build {name} broken?", "id": name, "metadata": metadata}, wait=False)
        yield store.space()


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"n": {"gt": 3}}, "b"),
        ({"n": {"gte": 0, "lt": 4.5}}, "a"),
        ({"n": {"lte": 4.5}, "repo": "web"}, "b"),
        ({"n": {"in": [3.0, "7", 1]}}, "ac"),
        ({"n": {"in": []}}, ""),
        ({"repo": {"ne": "api"}}, "bc"),
        ({"repo": {"nin": {"api", "web"}}}, "c"),
        ({"repo": {"gt": "b"}}, "bc"),
        ({"at": {"gt": datetime(2026, 3, 11, 2, tzinfo=UTC)}}, "a"),
        ({"at": {"lte": date(2026, 3, 10)}}, "a"),
        ({"at": {"gte": "2026-03-11"}}, "b"),
        ({"pr": {"eq": {"open": True}}}, "a"),
        ({"pr": {"open": True}}, "a"),
        ({"pr": {"open": False}}, ""),
        ({"absent": {"ne": 1}}, ""),
    ],
)
def test_operators(space, where, expected):
    assert "".join(sorted(hit.evidence[0].message_id for hit in space.recall("build broken", where=where))) == expected


@pytest.mark.parametrize(
    "where",
    [
        {"n": {"zebra": 3}},
        {"n": {"gt": 1, "$lt": 3}},
        {"n": {"in": "zebra"}},
        {"n": {"gt": None}},
        {"n": {"gt": True}},
        {"n": {"gt": float("nan")}},
        {"OR": [{"n": 3}, {"n": 4}]},
    ],
)
def test_a_filter_that_could_only_find_nothing_is_refused(space, where):
    for read in (space.recall, space.context):
        with pytest.raises(quoth.InputError, match=r"^where") as raised:
            read("build", where=where)
        assert "zebra" not in str(raised.value)
