"""The page on loopback, for the person at this machine."""

import socket
from collections.abc import Callable, Mapping

from starlette.routing import Mount, Router
from starlette.types import ASGIApp

from quoth.api.store import Store
from quoth.server import running
from quoth.server.edge import Edge
from quoth.server.metrics import Metrics
from quoth.server.ui import links
from quoth.server.ui.app import Page
from quoth.server.ui.sign_in import LinkSignIn


class LocalPage:
    """`start` holds the parameters of the first page. Once a link is used, `on_new_link` is given the next."""

    def __init__(
        self, store: Store, listener: socket.socket, start: Mapping[str, object], on_new_link: Callable[[str], object]
    ) -> None:
        self._listener, self._start = listener, start
        self._sign_in = LinkSignIn(store, lambda key: on_new_link(self._link(key)))

    @property
    def link(self) -> str:
        return self._link(self._sign_in.key)

    def _link(self, key: str) -> str:
        return links.link(running.url_of(self._listener), "enter", {"key": key, **self._start})

    def _app(self) -> ASGIApp:
        """The link points outside the secret path, since other users can read a browser's command line."""
        page = Page(self._sign_in)
        return Edge(Router([Mount(self._sign_in.root, page), Mount("", page)]), Metrics())

    def run(self) -> None:
        """Returns after SIGINT or SIGTERM."""
        running.run(self._app, self._listener, 1)
