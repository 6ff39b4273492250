"""Stores for tests. `location` runs a test on SQLite, and on PostgreSQL where QUOTH_TEST_POSTGRES names a server."""

import os
import uuid

import pytest
import stand_ins
from kit import Chat, postgres_database

import quoth

POSTGRES = os.environ.get("QUOTH_TEST_POSTGRES")


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("QUOTH_") and not name.startswith("QUOTH_TEST_")]:
        monkeypatch.delenv(name)
    for name in ("CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data-home"))


@pytest.fixture
def stand_in_models(monkeypatch):
    """No trained model runs in this process. Beside a scripted extractor, the note taker still reads for privacy."""
    stand_ins.install(monkeypatch)


@pytest.fixture
def postgres_url():
    if not POSTGRES:
        if os.environ.get("QUOTH_TEST_REQUIRE_POSTGRES"):
            pytest.fail("this run requires PostgreSQL, but QUOTH_TEST_POSTGRES is not set")
        pytest.skip("PostgreSQL: set QUOTH_TEST_POSTGRES to a server with pgvector")
    with postgres_database(POSTGRES) as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path / "store" / "quoth.db")


@pytest.fixture
def store(location):
    with quoth.open(location) as opened:
        yield opened


@pytest.fixture
def sqlite_store(tmp_path):
    """For tests whose subject does not depend on the engine."""
    with quoth.open(tmp_path / "store" / "quoth.db") as opened:
        yield opened


@pytest.fixture
def space(store):
    return store.space(uuid.uuid4().hex)


@pytest.fixture
def chat(space):
    return Chat(space)
