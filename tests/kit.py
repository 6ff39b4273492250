"""A few words for writing scenarios against the public API."""

import json
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlsplit

from quoth.extractors import Candidate, Extraction


class Chat:
    def __init__(self, space):
        self.space = space

    def say(self, text, *, by="Noor", on="2025-05-06", session="main", role="user", surface="chat", **more):
        """`on` is a day, or a day and a time."""
        at = on if "T" in on else f"{on}T10:00:00Z"
        message = {"role": role, "name": by, "content": text, "at": at, "id": uuid.uuid4().hex, **more}
        return self.space.add(message, session=session, surface=surface)

    def reply(self, text, **options):
        return self.say(text, by="Wren", role="assistant", **options)

    def about(self, word, **filters):
        return [memory for memory in self.space.memories(**filters) if word.lower() in memory.content.lower()]

    def one(self, word, **filters):
        found = self.about(word, **filters)
        assert len(found) == 1, [(memory.content, memory.status) for memory in self.space.memories(status=None)]
        return found[0]

    def everything(self, query, audience=None):
        """All that every read path gives this audience, as lower-case text."""
        space, who = self.space, {"audience": audience}
        memories, sessions = space.memories(status=None, **who), space.sessions(**who)
        records = [*memories, *sessions, *space.recall(query, **who), *space.messages(**who)]
        records += [*space.entities(**who), *space.vocabulary(**who)]
        records += [space.profile(**who), *space.tasks(status=None, **who)]
        records += [linked for memory in memories for linked in space.history(memory.id, **who)]
        for session in sessions:
            records += [space.brief(session.id, **who), *space.digest(session.id, **who)]
        texts = [space.context(query, **who), space.working_memory(**who), space.export(**who)]
        return json.dumps([[asdict(record) for record in records], texts], default=str, ensure_ascii=False).lower()


@contextmanager
def postgres_database(server):
    """A new, empty database on the server."""
    import psycopg

    name = f"quoth_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(server, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def stored_bytes(location):
    """Every byte of a store, in lower case: its files, or a dump of its database."""
    if location.startswith("postgres"):
        return subprocess.run(["pg_dump", location], capture_output=True, check=True).stdout.lower()
    # Read by another process, since closing a file here would drop this one's SQLite locks on it.
    files = [path for path in Path(location).parent.rglob("*") if path.is_file()]
    return subprocess.run(["cat", *files], capture_output=True, check=True).stdout.lower()


def run(*arguments, **options):
    """The installed command, as a process of its own."""
    command = [Path(sys.executable).with_name("quoth"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Parrot:
    """Keeps every turn as it is, after running `before`."""

    def __init__(self, before=lambda window: None):
        self.before, self.windows = before, []

    def extract(self, window):
        self.windows.append([turn.content for turn in window.turns])
        self.before(window)
        return Extraction(
            memories=[Candidate(turn_index=n, quote=t.content, content=t.content) for n, t in enumerate(window.turns)]
        )
