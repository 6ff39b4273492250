"""Opening, versioning and moving stores."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from kit import Chat

import quoth
from quoth.storage import versions
from quoth.storage.database import connect
from quoth.storage.schema import metadata

pytestmark = pytest.mark.usefixtures("stand_in_models")


def test_the_public_names_are_deliberate():
    errors = "AccessError EncoderError ExtractionError ForgottenError InputError LimitError NotFoundError"
    errors += " ProviderPausedError QuothError StoreError StoreUnavailableError UnavailableError"
    records = "ActionItem Brief Decision Entity Erasure Evidence Hit Job Memory Message NextQuestion Position Receipt"
    records += " Session SpaceConfig StoreStatus SyncReport UnresolvedTopic UpkeepReport Word WorkReport"
    records += " BlockLine Explanation Listener Profile Task"
    assert set(quoth.__all__) == {*errors.split(), *records.split(), "Space", "Store", "Token", "NewToken", "open"}
    assert all(getattr(quoth, name).__name__ == name for name in quoth.__all__)
    assert all(issubclass(getattr(quoth, name), quoth.QuothError) for name in errors.split())


def test_the_migrations_build_the_schema_that_a_new_store_gets(location):
    db = connect(location)
    with db.begin() as conn:
        metadata.drop_all(conn)
        conn.exec_driver_sql(f"DROP TABLE {versions.TABLE}")
        versions.migrate(conn)
        options = {
            "version_table": versions.TABLE,
            "include_name": lambda name, *_: "procrastinate" not in (name or ""),
        }
        assert (
            versions.is_current(conn)
            and compare_metadata(MigrationContext.configure(conn, opts=options), metadata) == []
        )
    db.close()
    scripts = ScriptDirectory(str(Path(versions.__file__).with_name("migrations")))
    assert [script.revision for script in scripts.walk_revisions()][::-1] == list(versions.REVISIONS)
    with quoth.open(location) as store:
        assert store.space().add("I keep goats.").added == 1


def test_a_newer_store_is_refused_untouched(tmp_path):
    path = tmp_path / "new.db"
    quoth.open(path).close()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE quoth_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(quoth.StoreError, match="newer release"):
        quoth.open(path)
    assert path.read_bytes() == before


def test_what_is_no_store_is_refused_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary. " * 200)
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE theirs (x)")
    for name, cause in (("notes.txt", "not a database"), ("other.db", "another program")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(quoth.StoreError, match=cause):
            quoth.open(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
    with pytest.raises(quoth.StoreError):
        quoth.open(tmp_path)


def test_an_old_sqlite_is_refused_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(quoth.StoreError, match=r"3\.35 or later"):
        quoth.open(tmp_path / "q.db")
    assert not (tmp_path / "q.db").exists()


def test_commits_are_flushed_in_full(sqlite_store):
    with sqlite_store._runtime.db.read() as conn:
        assert [conn.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("synchronous", "fullfsync")] == [2, 1]


def test_a_server_that_is_down_is_named_without_the_password():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(quoth.StoreUnavailableError, match="not available") as raised:
            quoth.open(f"postgresql://app:tr1cky@127.0.0.1:{unused.getsockname()[1]}/memory")
    assert "tr1cky" not in str(raised.value)


@pytest.mark.parametrize("keywords", [{"provider": "gemini"}, {"colour": "red"}, {"timezone": "Nowhere"}])
def test_a_bad_setting_is_named(tmp_path, keywords):
    with pytest.raises(quoth.InputError, match=f"setting {next(iter(keywords))}"):
        quoth.open(tmp_path / "q.db", **keywords)


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_only_the_owner_can_read_the_files(sqlite_store, tmp_path):
    sqlite_store.space().add("I keep goats.")
    assert {path.name: path.stat().st_mode & 0o777 for path in (tmp_path / "store").iterdir()} == dict.fromkeys(
        ("quoth.db", "quoth.db-wal", "quoth.db-shm"), 0o600
    )


def test_once_the_encoder_is_cached_no_connection_is_made(sqlite_store, tmp_path):
    sqlite_store.space().add("I keep goats.")
    script = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), event
sys.addaudithook(refuse)
import quoth
space = quoth.open(sys.argv[1]).space()
assert space.add("I play darts.").status == "ok" and space.recall("darts")
"""
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "other.db"], check=True, env=os.environ | {"OPENAI_API_KEY": "x"}
    )


@pytest.mark.parametrize(
    ("text", "read_whole"),
    [("I live in Graz now.", set()), ("I live in Graz now. Keep this between us: I am a pilot.", {"sessions"})],
    ids=["open", "confided"],
)
def test_the_queries_of_one_add_use_narrow_indexes(sqlite_store, text, read_whole):
    """Reading all of a space's rows in a table makes `add` slower as it grows. A secret looks for later sessions."""
    chat, seen = Chat(sqlite_store.space()), set()
    chat.say("I live in Leeds. My brother Anselm has asthma.")
    with sqlite_store._runtime.db.engine.connect() as conn:
        driver = conn.connection.driver_connection
    driver.set_trace_callback(seen.add)
    assert chat.say(text, on="2025-06-01").superseded == 1
    queries = [sql for sql in seen if sql.startswith(("SELECT", "UPDATE", "DELETE"))]
    wide = {}
    for sql in queries:
        steps = [row[3] for row in driver.execute(f"EXPLAIN QUERY PLAN {sql}")]
        if " LIMIT " in sql and " AND " not in sql and not any("TEMP B-TREE" in step for step in steps):
            continue  # it takes the first few rows of an index
        for step in steps:
            if (step.startswith("SCAN") or step.endswith("(space_id=?)")) and "CONSTANT" not in step:
                wide[step.split()[1]] = sql
    assert len(queries) > 20 and wide.keys() == read_whole, wide


def lived_in(store):
    chat = Chat(store.space("home", org="acme"))
    chat.space.trust("Vik")
    chat.say("I live in Leeds. I have asthma.", on="2024-01-01", id="a", metadata={"n": [1, 2.5, None]})
    chat.say("I live in Graz. I own a zither.", on="2025-01-01T08:00:00+02:00", id="b")
    chat.space.forget(chat.one("zither").id)
    chat.space.sync("notes", {"goals": ["Learn to sail"]})
    chat.space.add("I keep goats.", wait=False)
    return chat


def test_an_export_moves_a_store_whole(sqlite_store, location):
    source = lived_in(sqlite_store)
    records = json.loads(json.dumps(list(sqlite_store.export())))
    with quoth.open(location.replace("quoth.db", "copy.db")) as store:
        store.space("elsewhere").add("I play darts.")
        assert [store.restore(records) for _ in "ab"] == [1, 0]
        copy = Chat(store.space("home", org="acme"))
        assert copy.space.memories(status=None) == source.space.memories(status=None)
        assert copy.space.messages() == source.space.messages()
        assert [hit.text for hit in copy.space.recall("home")] == [hit.text for hit in source.space.recall("home")]
        assert copy.space.working_memory() == source.space.working_memory() != {}
        assert copy.space.export(audience=["Vik"]) == source.space.export(audience=["Vik"])
        assert copy.say("I live in Graz. I own a zither.", id="b").stored == 0
        assert store.work().ok == 1 and copy.about("goats")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda records: records[:-1], "cut off"),
        (lambda records: records[:5] + records[6:], "lost or gained"),
        (lambda records: [*records[:-2], {"table": "messages", "row": {"no": "x"}}, records[-1]], "damaged"),
        (lambda records: [{"quoth_export": 99}, *records[1:]], "newer release"),
        (lambda records: [{"role": "user"}], "not a Quoth export"),
    ],
)
def test_a_spoilt_export_imports_nothing(sqlite_store, tmp_path, spoil, cause):
    lived_in(sqlite_store)
    with quoth.open(tmp_path / "copy.db") as store:
        with pytest.raises(quoth.InputError, match=cause):
            store.restore(spoil(list(sqlite_store.export())))
        assert store.spaces() == []
