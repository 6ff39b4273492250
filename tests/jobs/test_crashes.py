"""Real processes, killed or racing, against one store."""

import os
import random
import signal
import subprocess
import sys
import textwrap

import pytest
from kit import Parrot, eventually

import quoth
from quoth.testing import ScriptedJudge

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")

ADD = """
import quoth
from quoth.testing import ScriptedExtractor, ScriptedJudge

def opened(location):
    extractor = ScriptedExtractor({"I own a locker": "{speaker} owns a locker."})
    return quoth.open(location, extractor=extractor, judge=ScriptedJudge())

def add(space, n, session):
    space.add({"id": n, "name": f"Owner{n}", "content": "I own a locker."}, session=session)
"""
# One parent loads the libraries and forks each writer, so that the kills land in the work and not in the imports.
KILLED_WRITERS = """
import os, random, signal, sys, time

with opened(sys.argv[2]) as warm:
    add(warm.space(), 0, "warm")
moments, first = random.Random(int(sys.argv[3])), 1
for _ in range(50):
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        space = opened(sys.argv[1]).space()
        os.write(writing, b"\\n")
        for n in range(first, 10**6):
            add(space, n, f"s{n % 3}")
            os.write(writing, b"%d\\n" % n)
    os.close(writing)
    with os.fdopen(reading) as acknowledged:
        for _ in range(moments.randint(1, 3)):
            first = int(acknowledged.readline().strip() or first - 1) + 1
        time.sleep(moments.uniform(0, 0.04))
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        first = max([first, *(int(line) + 1 for line in acknowledged)])
print(first - 1)
"""


def python(script, *arguments, **options):
    command = [sys.executable, "-c", ADD + textwrap.dedent(script), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def assert_each_once(store, expected):
    space = store.space()
    stored = [message.id for message in space.messages()]
    assert {str(n) for n in expected} <= set(stored) and len(stored) == len(set(stored))
    memories = space.memories(status=None)
    assert sorted(cited.message_id for memory in memories for cited in memory.evidence) == sorted(stored)
    assert {memory.extraction_count for memory in memories} == {1}
    assert store.status().jobs["queued"] == store.status().jobs["dead"] == 0


def test_fifty_kills_lose_nothing_and_double_nothing(location, tmp_path):
    last = int(python(KILLED_WRITERS, location, tmp_path / "warm.db", 20250506).communicate(timeout=600)[0])
    with quoth.open(location, extractor=Parrot(), judge=ScriptedJudge()) as store:
        store.work()
        assert last >= 25
        assert_each_once(store, range(1, last + 1))


def test_four_processes_share_one_store(location):
    script = """
    import sys
    with opened(sys.argv[1]) as store:
        for n in map(int, sys.argv[2:]):
            add(store.space(), n, f"s{n % 2}")
    """
    shuffles = [random.Random(seed).sample(range(1, 31), 30) for seed in range(4)]
    writers = [python(script, location, *numbers) for numbers in shuffles]
    assert [(writer.communicate(timeout=600)[0], writer.returncode) for writer in writers] == [("", 0)] * 4
    with quoth.open(location) as store:
        assert_each_once(store, range(1, 31))


def test_an_input_that_kills_the_process_cannot_block_the_queue(location):
    script = """
    import os, signal, sys, quoth
    from quoth.extractors import Extraction

    class Fragile:
        def extract(self, window):
            if "poison" in window.turns[0].content:
                os.kill(os.getpid(), signal.SIGKILL)
            return Extraction()

    while (pid := os.fork()) and os.waitpid(pid, 0)[1]:
        print("killed", flush=True)
    if not pid:
        quoth.open(sys.argv[1], extractor=Fragile()).work()
    """
    with quoth.open(location) as store:
        poisoned = store.space().add("poison", session="a", wait=False).job_id
        for session in "abc":
            store.space().add("harmless", session=session, wait=False)
        assert python(script, location).communicate(timeout=600)[0].split() == ["killed"] * 5
        (dead,) = store.failures()
        assert (dead.id, store.status().jobs["ok"]) == (poisoned, 3) and "died" in dead.reason


def test_a_worker_stops_cleanly_on_sigterm(location):
    worker = python("from quoth.cli import main; main()", "work", "--watch", "--db", location)
    with quoth.open(location) as store:
        job_id = store.space().add("I keep goats.", wait=False).job_id
        eventually(lambda: store.job(job_id).status == "ok")
    worker.send_signal(signal.SIGTERM)
    assert worker.communicate(timeout=60)[0].startswith("jobs: 1 ok") and worker.returncode == 0
