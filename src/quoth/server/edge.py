"""What every request passes on its way in and out: the size limit, the log line and the timing."""

import logging
import time
import traceback

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.records.wire import MAX_BODY, Problem
from quoth.server.failures import failure
from quoth.server.metrics import Metrics

log = logging.getLogger("quoth.server")
access_log = logging.getLogger("quoth.server.access")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


class Edge:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app, self.metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0

        async def watched(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, _limited(scope, receive), watched)
        except Exception as error:  # noqa: BLE001  (the server would log its message, which could hold a user's text)
            log.error("%s in a request\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            if not status:
                problem = Problem(code="internal", message="the service failed; see its log")
                await failure(500, problem)(scope, receive, watched)
        self._record(scope, status, time.perf_counter() - started)

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        """By the route's pattern: the path and the query string are the caller's text."""
        method = scope["method"] if scope["method"] in _METHODS else "OTHER"
        route, grant = getattr(scope.get("route"), "path", "other"), scope.get("state", {}).get("grant")
        self.metrics.observe(grant.org if grant else None, method, route, status, seconds)
        access_log.info("%s %s %d %.0f ms token=%s", method, route, status, seconds * 1000, grant.id if grant else "-")


def _limited(scope: Scope, receive: Receive) -> Receive:
    """A body that declares itself too large is refused unread."""
    declared, seen = int(Headers(scope=scope).get("content-length", 0)), 0

    async def limited() -> Message:
        nonlocal seen
        if declared <= MAX_BODY:
            message = await receive()
            seen += len(message.get("body", b""))
            if seen <= MAX_BODY:
                return message
        raise HTTPException(413, f"the body is larger than {MAX_BODY // 2**20} MiB")

    return limited
