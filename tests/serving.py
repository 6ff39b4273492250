"""The service on a loopback port, for as long as a test needs it."""

import os
import threading
import time
from contextlib import ExitStack, contextmanager

import httpx2
import pytest
import uvicorn
from kit import postgres_database

import quoth
from quoth.server import running
from quoth.server.app import create_app


class Service:
    def __init__(self, store, url, opened):
        self.store, self.url, self._opened = store, url, opened

    def token(self, *scopes, **options):
        return self.store.create_token(scopes=scopes or ["memory:read", "memory:write"], **options).secret

    def open(self, *scopes, **options):
        """The Python client, with a new token."""
        self._opened.append(quoth.open(self.url, token=self.token(*scopes, **options)))
        return self._opened[-1]

    def http(self, secret=None):
        headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        self._opened.append(httpx2.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False))
        return self._opened[-1]


@contextmanager
def serving(store, *, port=0, wrap=lambda app: app, **options):
    opened = []
    with running.listen("127.0.0.1", port) as listener:
        url, app = running.url_of(listener), wrap(create_app(store, **options))
        server = uvicorn.Server(running.config_for(lambda: app))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            eventually(lambda: server.started)
            yield Service(store, url, opened)
        finally:
            for client in opened:
                client.close()
            server.should_exit = True
            thread.join()


@contextmanager
def shared_service(engine, folder, **settings):
    """For a module's fixture. Tests keep apart by using orgs or spaces of their own."""
    with ExitStack() as stack:
        location = folder / "quoth.db"
        if engine == "postgres":
            if not (server := os.environ.get("QUOTH_TEST_POSTGRES")):
                pytest.skip("PostgreSQL: set QUOTH_TEST_POSTGRES to a server with pgvector")
            location = stack.enter_context(postgres_database(server))
        store = stack.enter_context(quoth.open(location, **settings))
        yield stack.enter_context(serving(store, metrics_token="for-the-operator"))


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result
