"""Threads that share a commit, and connections that the server drops."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

import quoth
from quoth.storage import facts
from quoth.storage.database import connect
from quoth.storage.sharing import SharedCommits

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture
def db(tmp_path):
    with closing(connect(str(tmp_path / "quoth.db"))) as opened:
        yield opened


def queued_together(db, works, after_commit=lambda number: None):
    """Run the works behind one that holds the queue until they all wait. Gives their futures and the commit count."""
    commits, holding = [], threading.Event()

    @contextmanager
    def begin():
        with db.begin() as conn:
            yield conn
        commits.append(None)
        after_commit(len(commits))

    def hold(conn):
        holding.set()
        wait_for(1 + len(works))

    def wait_for(waiting):
        while len(shared._queue) < waiting and not any(future.done() for future in futures):
            time.sleep(0.001)

    shared, futures = SharedCommits(begin), []
    with ThreadPoolExecutor(1 + len(works)) as threads:
        threads.submit(shared.run, hold)
        holding.wait()
        for work in works:
            futures.append(threads.submit(shared.run, work))
            wait_for(1 + len(futures))
    return futures, len(commits) - 1


def appending(name, fault=None):
    def work(conn):
        facts.put(conn, name, f"{facts.get(conn, name) or ''}x")
        if fault:
            raise fault
        return name

    return work


def written(db, names):
    with db.read() as conn:
        return [facts.get(conn, name) for name in names]


def test_writes_that_wait_share_one_commit(db):
    futures, commits = queued_together(db, [appending(name) for name in "abc"])
    assert ([future.result() for future in futures], commits) == (["a", "b", "c"], 1)
    assert written(db, "abc") == ["x", "x", "x"]


def test_a_write_fails_alone(db):
    (a, b, c), _ = queued_together(db, [appending("a"), appending("b", quoth.InputError("bad")), appending("c")])
    assert (a.result(), type(b.exception()), c.result()) == ("a", quoth.InputError, "c")
    assert written(db, "abc") == ["x", None, "x"]


def test_an_interrupted_commit_is_not_made_again(db):
    def interrupt(number):
        if number == 2:
            raise KeyboardInterrupt

    (a, b), _ = queued_together(db, [appending("a"), appending("b")], interrupt)
    assert (type(a.exception()), type(b.exception())) == (KeyboardInterrupt, quoth.StoreUnavailableError)
    assert written(db, "ab") == ["x", "x"]


def test_many_threads_add_each_message_once(store):
    def add(n):
        return store.space(f"space-{n % 3}").add(f"Note {n}.", session=f"s{n % 2}", wait=False)

    with ThreadPoolExecutor(8) as threads:
        receipts = list(threads.map(add, range(120)))
    stored = [message.content for space in store.spaces() for message in space.messages()]
    assert sorted(stored) == sorted(f"Note {n}." for n in range(120))
    assert len({receipt.job_id for receipt in receipts}) == 120


def test_a_connection_dropped_a_moment_ago_is_replaced(postgres_url):
    import psycopg

    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with quoth.open(postgres_url) as store, psycopg.connect(postgres_url, autocommit=True) as admin:
        for n in range(3):
            assert store.space().add(f"Note {n}.", wait=False).stored == 1
            assert admin.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}").fetchall()
