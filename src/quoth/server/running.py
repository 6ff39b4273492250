"""Listening on a port until told to stop."""

import logging
import signal
import socket

import uvicorn
from starlette.types import ASGIApp

from quoth.errors import InputError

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


def server_for(app: ASGIApp) -> uvicorn.Server:
    logging.getLogger("uvicorn.access").disabled = True  # its lines hold paths and query strings
    config = uvicorn.Config(
        app,
        access_log=False,
        log_config=None,
        server_header=False,
        ws="none",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Returns after SIGINT or SIGTERM, once the requests in hand are answered."""
    server = server_for(app)
    # uvicorn sends itself the signal again when it has stopped, which would kill the process before the store closes.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    server.run([listener])
