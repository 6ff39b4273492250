"""Stores for tests. `location` runs a test on SQLite, and on PostgreSQL where QUOTH_TEST_POSTGRES names a server."""

import os
import shutil
import uuid

import pytest
import stand_ins
from kit import Chat, postgres_database

import quoth

POSTGRES = os.environ.get("QUOTH_TEST_POSTGRES")
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
LOOPBACK = ("http://127.0.0.1:", "https://127.0.0.1:", "data:")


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


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        if os.environ.get("QUOTH_TEST_REQUIRE_BROWSER"):
            pytest.fail("this run requires a browser, but chromium is not on PATH")
        pytest.skip("browser: put chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture
def page(browser):
    """Fails its test if anything was refused by the policy, threw, opened a dialog, or was asked of another host."""
    context, trouble = browser.new_context(ignore_https_errors=True), []  # the test's proxy signs its own certificate
    context.set_default_timeout(120_000)
    page = context.new_page()
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: trouble.append(error.message))
    page.on("console", lambda line: "Content Security Policy" in line.text and trouble.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(LOOPBACK) or trouble.append(sent.url))
    yield page
    context.close()
    assert trouble == []
