"""Listening on a port until told to stop."""

import logging
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from inspect import signature
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

import quoth
from quoth.api.store import Store
from quoth.errors import InputError
from quoth.server import edge
from quoth.server.app import create_app

KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep an idle connection, so that they close it first
SHUTDOWN_SECONDS = 30


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "not a host's name"
        raise InputError(f"cannot listen on {host}, port {port}: {cause.partition(' (')[0]}") from None
    # Accepted connections inherit this. Without it, a response's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@dataclass(frozen=True, kw_only=True)
class Service:
    """What each process of the service sets up for itself."""

    location: str
    settings: dict[str, Any]
    work: bool
    access_log: bool

    def __call__(self) -> ASGIApp:
        logging.basicConfig(format="%(asctime)s %(name)s %(message)s")
        logging.getLogger("quoth").setLevel(logging.INFO)
        edge.access_log.disabled = not self.access_log
        store = quoth.open(self.location, **self.settings)
        app = create_app(store, work=self.work, metrics_token=os.environ.get("QUOTH_METRICS_TOKEN"))
        app.state.lifespans.insert(0, lambda: _closing(store))
        return app


@asynccontextmanager
async def _closing(store: Store) -> AsyncIterator[None]:
    with store:
        yield


def config_for(make_app: Callable[[], ASGIApp], processes: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        make_app,
        factory=True,
        workers=processes,
        access_log=False,
        log_config=None,
        server_header=False,
        ws="none",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        timeout_worker_healthcheck=SHUTDOWN_SECONDS,
    )


def run(make_app: Callable[[], ASGIApp], listener: socket.socket, processes: int) -> None:
    """Returns after SIGINT or SIGTERM, once the requests and jobs in hand are done."""
    config = config_for(make_app, processes)
    if processes > 1:
        is_older = "target" in signature(Multiprocess).parameters  # an older uvicorn must be told what to run
        target: dict[str, Any] = {"target": uvicorn.Server(config).run} if is_older else {}
        Multiprocess(config, sockets=[listener], **target).run()
        return
    server = uvicorn.Server(config)
    # uvicorn sends itself the signal again when it has stopped, which would make a clean stop look like a kill.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    server.run([listener])
