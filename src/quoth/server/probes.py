"""The routes that operators and their tools call."""

import hmac
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from quoth.errors import StoreError, StoreUnavailableError
from quoth.records.tokens import ADMIN
from quoth.records.wire import Failure
from quoth.server.auth import authenticate, bearer
from quoth.server.routing import needs
from quoth.server.threads import in_thread

router = APIRouter(tags=["operations"], generate_unique_id_function=lambda route: route.name)


@dataclass(frozen=True)
class Health:
    status: str


@router.get("/healthz")
async def health() -> Health:
    """The process is alive."""
    return Health("ok")


@router.get("/readyz", responses={503: {"model": Failure}})
def readiness(request: Request) -> Health:
    """The database answers."""
    try:
        request.app.state.store.ping()
    except StoreError as error:
        raise StoreUnavailableError(str(error)) from None
    return Health("ok")


@router.get(
    "/metrics",
    response_class=Response,
    openapi_extra=needs(ADMIN),
    responses={
        200: {"content": {"text/plain": {}}},
        401: {"model": Failure},
        403: {"model": Failure},
        503: {"model": Failure},
    },
)
async def metrics(request: Request) -> Response:
    """Prometheus metrics: of its own org for an `admin` token, and of the whole store for `QUOTH_METRICS_TOKEN`."""
    state = request.app.state
    store, org = state.store, None
    if not (state.metrics_token and hmac.compare_digest(bearer(request).encode(), state.metrics_token.encode())):
        store = await authenticate(store, request)
        store.grant.require(ADMIN)
        org = store.grant.org
    status = await in_thread(store.status)()
    return Response(state.metrics.render(org, status), media_type=CONTENT_TYPE_LATEST)
