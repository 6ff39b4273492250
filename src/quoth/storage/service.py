"""Requests to a Quoth service, with its failures raised as Quoth's own errors."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from typing import Any

import httpx2

from quoth.errors import AccessError, InputError, LimitError, QuothError, StoreError, StoreUnavailableError
from quoth.records.clean import clean
from quoth.records.wire import KINDS, MAX_BODY

CONNECT_SECONDS = 10
ANSWER_SECONDS = 3600  # a call may wait for a whole import to be extracted
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_BY_CODE = {kind.code: kind.error for kind in KINDS} | {"malformed": InputError}
# For an answer that is not the service's own, such as a proxy's.
_BY_STATUS: dict[int, type[QuothError]] = {400: InputError, 401: AccessError, 403: AccessError, 413: LimitError}
_BY_STATUS |= {422: InputError, 408: StoreUnavailableError, 429: StoreUnavailableError}


class Connection:
    """It may be shared by threads. Nothing is sent until the first request."""

    def __init__(self, url: str, token: str | None, timeout: float | None = None) -> None:
        address = _address(url)
        if not isinstance(token, str) or not (token := token.strip()):
            raise AccessError("a service needs a token: pass token=, or set QUOTH_TOKEN")
        if not (token.isascii() and token.isprintable()):
            raise AccessError("the token has characters that no token has")
        self._name = f"the service at {address.scheme}://{address.netloc.decode()}"
        self._client = httpx2.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {token}"},
            timeout=timeout or httpx2.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
            trust_env=address.host not in _LOOPBACK,  # a proxy could not reach it, and need not see the token
        )

    def close(self) -> None:
        self._client.close()

    def send(self, verb: str, path: str, fields: Mapping[str, Any], headers: Mapping[str, str] | None = None) -> bytes:
        """The fields go in the query string of a GET or DELETE, and else in the body."""
        with self._exchange(verb, path, fields, headers or {}) as response:
            return response.read()

    def lines(self, path: str, fields: Mapping[str, Any]) -> Iterator[str]:
        with self._exchange("GET", path, fields, {}) as response:
            yield from response.iter_lines()

    @contextmanager
    def _exchange(
        self, verb: str, path: str, fields: Mapping[str, Any], headers: Mapping[str, str]
    ) -> Iterator[httpx2.Response]:
        parts: dict[str, Any] = {"params": _query(fields), "headers": headers} if verb in ("GET", "DELETE") else {}
        parts = parts or {"content": _body(fields), "headers": {"Content-Type": "application/json", **headers}}
        try:
            with self._client.stream(verb, path, **parts) as response:
                if not response.is_success:
                    raise self._error(response.status_code, response.read())
                yield response
        except httpx2.InvalidURL:
            raise LimitError("the names in this call are too long for a URL") from None
        except httpx2.RequestError as error:
            raise StoreUnavailableError(f"{self._name} cannot be reached ({type(error).__name__})") from None

    def _error(self, status: int, body: bytes) -> QuothError:
        try:
            problem = json.loads(body)["error"]
            return _BY_CODE[problem["code"]](problem["message"])
        except (ValueError, KeyError, TypeError):
            kind = _BY_STATUS.get(status, StoreUnavailableError if status >= 500 else StoreError)
            return kind(f"{self._name} answered with the status {status}")


def _address(url: str) -> httpx2.URL:
    try:
        address = httpx2.URL(url)
    except httpx2.InvalidURL:
        raise InputError("the service's URL is not valid") from None
    if address.scheme not in ("http", "https") or not address.host or address.userinfo or address.query:
        raise InputError("the service's URL must be http(s)://host:port, with no password or query in it")
    return address


def _query(fields: Mapping[str, Any]) -> dict[str, Any]:
    def plain(value: object) -> object:
        return clean(value) if isinstance(value, str) else value

    given = {name: value for name, value in fields.items() if value is not None}
    return {name: list(map(plain, value)) if isinstance(value, list) else plain(value) for name, value in given.items()}


def _body(fields: Mapping[str, Any]) -> bytes:
    try:
        text = json.dumps(fields, default=_jsonable, ensure_ascii=False, separators=(",", ":"))
    except RecursionError:
        raise LimitError("an argument is nested too deeply") from None
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("an argument holds a key, a number or a cycle that JSON cannot") from None
    if len(body := clean(text).encode()) > MAX_BODY:
        raise LimitError(f"this call is larger than the {MAX_BODY // 2**20} MiB that a service takes; split it")
    return body


def _jsonable(value: object) -> object:
    if callable(dump := getattr(value, "model_dump", None)):  # the SDKs' own messages
        return dump()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes | bytearray):
        return list(value)
    raise InputError(f"an argument holds a {type(value).__name__}, which JSON cannot")
