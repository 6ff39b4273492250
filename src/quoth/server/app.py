"""The service as an ASGI application."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from fastapi import FastAPI

from quoth import __version__
from quoth.agents.mcp_extra import has_mcp
from quoth.api.store import Store
from quoth.errors import QuothError
from quoth.server import probes, routes
from quoth.server.edge import Edge
from quoth.server.failures import handle_failures
from quoth.server.metrics import Metrics
from quoth.server.routing import SECURITY_SCHEME
from quoth.server.ui.app import mount_page

RESTART_SECONDS = 5
log = logging.getLogger("quoth.server")


def create_app(store: Store, *, work: bool = False, metrics_token: str | None = None) -> FastAPI:
    """With `work`, the jobs run in a thread for as long as the application does."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for start in app.state.lifespans:
                await stack.enter_async_context(start())
            yield

    app = FastAPI(
        title="Quoth",
        version=__version__,
        summary="Long-term memory for AI agents, where every memory cites who said it and in which words.",
        lifespan=lifespan,
        docs_url=None,  # FastAPI's pages load their scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        # Its spans and logs would carry URLs and the values that failed validation.
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
    )
    app.state.store, app.state.metrics, app.state.metrics_token = store, Metrics(), metrics_token
    app.state.lifespans = [lambda: _working(store)] if work else []
    logging.getLogger("uvicorn.access").disabled = True  # its lines hold paths and query strings; Edge's do not
    app.add_middleware(Edge, metrics=app.state.metrics)
    handle_failures(app)
    for router in (routes.router, probes.router):
        app.include_router(router)
    mount_page(app, store)
    if has_mcp():
        from quoth.server import mcp

        mcp.mount(app)
    _describe_tokens(app)
    return app


def _describe_tokens(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, object]:
        schema = generate()
        schema["components"]["securitySchemes"] = {SECURITY_SCHEME: {"type": "http", "scheme": "bearer"}}
        return schema

    app.openapi = openapi  # type: ignore[method-assign]  # the way that FastAPI documents


@asynccontextmanager
async def _working(store: Store) -> AsyncIterator[None]:
    """On the way out it waits for the jobs in hand. The rest stay in the ledger."""
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=(store, stop), name="quoth-worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        await asyncio.to_thread(thread.join)


def _work(store: Store, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            store.work(watch=True, stop=stop)
        except QuothError as error:
            log.error("the jobs stopped, and start again in %d seconds: %s", RESTART_SECONDS, error)
            stop.wait(RESTART_SECONDS)
