"""PostgreSQL as hosts provide it: behind PgBouncer, with pgvector elsewhere, and with an older queue."""

import asyncio
import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
from kit import Parrot, eventually

import quoth
from quoth.storage import facts, queue_schema


@contextmanager
def pgbouncer(url, mode, folder):
    if not (program := shutil.which("pgbouncer")):
        (pytest.fail if os.environ.get("QUOTH_TEST_REQUIRE_POSTGRES") else pytest.skip)("PgBouncer is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = urlsplit(url)
    password = f"password={server.password}" if server.password else ""
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={server.hostname} port={server.port or 5432} user={server.username} {password}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = any\npool_mode = {mode}\n"
    )

    def is_listening():
        assert process.poll() is None
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    as_user = ["--user", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
    with subprocess.Popen([program, *as_user, folder / "pgbouncer.ini"]) as process:
        try:
            eventually(is_listening)
            yield f"postgresql://{server.username}@127.0.0.1:{port}{server.path}"
        finally:
            process.kill()


def check_that_a_worker_remembers(url):
    stop = threading.Event()
    with quoth.open(url, extractor=Parrot()) as store:
        worker = threading.Thread(target=store.work, kwargs={"watch": True, "stop": stop})
        worker.start()
        try:
            store.space().add("I keep goats.", wait=False)
            eventually(lambda: store.space().memories() or not worker.is_alive())
        finally:
            stop.set()
            worker.join(60)
        assert [memory.content for memory in store.space().memories()] == ["I keep goats."]
        assert store.space().recall("goats")


def test_a_pooler_in_session_mode_works(postgres_url, tmp_path):
    with pgbouncer(postgres_url, "session", tmp_path) as url:
        check_that_a_worker_remembers(url)


@pytest.mark.parametrize("mode", ["transaction", "statement"])
def test_a_pooler_that_shares_sessions_is_refused_and_left_as_it_was(postgres_url, tmp_path, mode):
    with pgbouncer(postgres_url, mode, tmp_path) as url:
        with pytest.raises(quoth.StoreError, match=f"pools by {mode}|{mode} pooling"):
            quoth.open(url)
        with psycopg.connect(url, autocommit=True) as other:
            assert "quoth" not in other.execute("SHOW search_path").fetchone()[0]


def test_pgvector_is_found_in_a_schema_of_its_own(postgres_url):
    with psycopg.connect(postgres_url) as admin:
        admin.execute('CREATE SCHEMA "Their extensions"; CREATE EXTENSION vector SCHEMA "Their extensions"')
    check_that_a_worker_remembers(postgres_url)


def test_the_worker_does_without_the_default_event_loop(postgres_url, monkeypatch):
    """That of Windows cannot run psycopg."""
    monkeypatch.setattr(asyncio.events, "new_event_loop", lambda: pytest.fail("the default loop was used"))
    check_that_a_worker_remembers(postgres_url)


def test_an_older_queue_is_migrated(postgres_url):
    older = [path for path in queue_schema.migrations() if path.name < "03.00"]
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute("CREATE SCHEMA quoth; SET search_path = quoth")
        for path in older:
            admin.execute(path.read_text())
    with quoth.open(postgres_url) as store, store._runtime.db.begin() as conn:
        facts.put(conn, facts.QUEUE_MIGRATION, older[-1].name)
    check_that_a_worker_remembers(postgres_url)
    quoth.open(postgres_url).close()  # none runs twice


def test_a_store_from_before_the_note_gets_only_the_later_migrations(postgres_url, tmp_path, monkeypatch):
    with quoth.open(postgres_url) as store, store._runtime.db.begin() as conn:
        facts.clear(conn, facts.QUEUE_MIGRATION)
    (later := tmp_path / "09.00.00_01_pre_add_colour.sql").write_text("ALTER TABLE procrastinate_jobs ADD colour text")
    known = [path for path in queue_schema.migrations() if path.name <= queue_schema.UNNOTED]
    monkeypatch.setattr(queue_schema, "migrations", lambda: [*known, later])
    with quoth.open(postgres_url) as store, store._runtime.db.read() as conn:
        assert conn.exec_driver_sql("SELECT count(colour) FROM procrastinate_jobs").scalar() == 0
