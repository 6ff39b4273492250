"""The service on a loopback port, for as long as a test needs it."""

import asyncio
import os
import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from queue import Queue
from urllib.parse import urlsplit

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


@contextmanager
def https_proxy(url, folder):
    """Ends TLS on loopback and passes the bytes on, so that no header tells the service of it."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls, started = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Queue()
    tls.load_cert_chain(certificate, key)

    async def copy(reader, writer):
        try:
            with suppress(OSError):
                while data := await reader.read(65536):
                    writer.write(data)
                    await writer.drain()
        finally:
            writer.close()

    async def relay(from_browser, to_browser):
        from_service, to_service = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(copy(from_browser, to_service), copy(from_service, to_browser))

    async def serve():
        server, done = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=tls), asyncio.Event()
        started.put((server.sockets[0].getsockname()[1], asyncio.get_running_loop(), done))
        await done.wait()
        server.close()

    thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
    thread.start()
    port, loop, done = started.get(timeout=120)
    try:
        yield f"https://127.0.0.1:{port}"
    finally:
        loop.call_soon_threadsafe(done.set)
        thread.join()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result
