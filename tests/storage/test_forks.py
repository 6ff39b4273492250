"""A store that is open when its process forks. Each scene runs in a process of its own."""

import json
import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")

PRELUDE = """
import json, os, signal, sys, threading, quoth
from quoth.testing import ScriptedExtractor, ScriptedJudge

def opened(extractor=None):
    return quoth.open(sys.argv[1], extractor=extractor or ScriptedExtractor(), judge=ScriptedJudge())

def fork(work):
    if pid := os.fork():
        return pid
    signal.alarm(60)
    work()
    os._exit(0)

def join(pid):
    assert os.waitpid(pid, 0)[1] == 0

def report():
    with opened() as again:
        print(json.dumps(sorted(message.content for message in again.space().messages())))
"""


def played(location, scene):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(scene), location]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("child_store", ["store", "opened()"])
def test_a_child_writes_before_and_after_its_parent_closes(location, child_store):
    scene = f"""
        store, (ready, say_ready), (closed, say_closed) = opened(), os.pipe(), os.pipe()
        store.space().add("a", wait=False)
        def child():
            space = {child_store}.space()
            space.add("b", wait=False)
            os.write(say_ready, b"x"); os.read(closed, 1)
            space.add("d", wait=False)
        pid = fork(child)
        os.close(say_ready); os.read(ready, 1)
        store.space().add("c", wait=False)
        store.close(); os.write(say_closed, b"x")
        join(pid); report()
    """
    assert played(location, scene) == ["a", "b", "c", "d"]


def test_forks_among_busy_threads_lose_nothing(location):
    scene = """
        store, stop, acked = opened(), threading.Event(), []
        def write(name):
            while not stop.is_set():
                store.space().add(text := f"{name} {len(acked)}", wait=False)
                acked.append(text)
                stop.wait(0.002)
        threads = [threading.Thread(target=write, args=(name,)) for name in "xyz"]
        store.space().add("first", wait=False)
        for thread in threads: thread.start()
        for n in range(6):
            join(fork(lambda: (store.space().add(f"child {n}", wait=False), store.close())))
        stop.set()
        for thread in threads: thread.join()
        assert set(acked) <= {message.content for message in store.space().messages()}
        store.close(); report()
    """
    assert [text for text in played(location, scene) if "child" in text] == [f"child {n}" for n in range(6)]


def test_a_child_does_not_keep_the_lane_of_a_parent_that_died(location):
    scene = """
        inside, (done, say_done) = threading.Event(), os.pipe()
        class Stuck(ScriptedExtractor):
            def extract(self, window):
                if threading.current_thread().name == "stuck":
                    inside.set(); threading.Event().wait()
                return super().extract(window)
        def parent():
            space = opened(Stuck()).space()
            threading.Thread(target=space.add, args=("a",), name="stuck", daemon=True).start()
            inside.wait()
            fork(lambda: os.write(say_done, space.add("b").status.encode()))
        join(fork(parent))
        os.close(say_done)
        assert os.read(done, 9) == b"ok"
        report()
    """
    assert played(location, scene) == ["a", "b"]


def test_a_fork_during_an_export_never_loses_a_write_silently(location):
    scene = """
        store = opened()
        store.space().add("a", wait=False)
        records = store.export(); next(records)
        def child():
            try:
                store.space().add("b", wait=False)
            except quoth.StoreError as error:
                assert "forked" in str(error)
        join(fork(child))
        assert "rows" in list(records)[-1]
        report()
    """
    assert played(location, scene) == (["a", "b"] if location.startswith("postgres") else ["a"])
