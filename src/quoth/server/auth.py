"""From a request's bearer token to the store as that token may use it."""

from starlette.requests import HTTPConnection

from quoth.api.access.granted_store import GrantedStore
from quoth.api.store import Store
from quoth.errors import AccessError
from quoth.records.wire import UnauthenticatedError
from quoth.server.threads import in_thread


def bearer(request: HTTPConnection) -> str:
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise UnauthenticatedError("send a token as `Authorization: Bearer ...`; `quoth token create` makes one")
    return secret.strip()


def granted(store: Store, request: HTTPConnection) -> GrantedStore:
    secret = bearer(request)
    try:
        held = store.with_token(secret)
    except AccessError as error:
        raise UnauthenticatedError(str(error)) from None
    request.state.grant = held.grant  # for the log and the metrics
    return held


authenticate = in_thread(granted)
