"""What every provider needs before its first call: an address, a key, its SDK, and logs that hold no text."""

import importlib.util
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import httpx2

from quoth.errors import ProviderPausedError, how_to_install
from quoth.settings import Settings

_in_call = ContextVar("quoth_in_call", default=False)


def _is_not_ours(record: logging.LogRecord) -> bool:
    return not _in_call.get()


# At DEBUG, the SDKs log each request's body, and httpcore the bytes of a response that it cannot parse.
for _name in ("anthropic._base_client", "openai._base_client", "httpcore2.http11", "httpcore.http11"):
    logging.getLogger(_name).addFilter(_is_not_ours)


@contextmanager
def unlogged() -> Iterator[None]:
    """Silence those loggers for this thread's call only: an application's own use of an SDK logs as ever."""
    token = _in_call.set(True)
    try:
        yield
    finally:
        _in_call.reset(token)


def require_sdk(name: str) -> None:
    if importlib.util.find_spec(name) is None:
        raise ProviderPausedError(f"this provider needs the {name} package: {how_to_install(name)}")


def address(settings: Settings) -> httpx2.URL | None:
    if settings.base_url is None:
        return None
    try:
        url = httpx2.URL(settings.base_url.strip())
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        raise ProviderPausedError("QUOTH_BASE_URL is not an address such as http://localhost:8000/v1")
    return url


def sdk_address(url: httpx2.URL | None) -> dict[str, Any]:
    """An SDK appends its path to the whole base URL, so a query, such as Azure's `api-version`, is given apart."""
    if url is None:
        return {}
    return {"base_url": str(url.copy_with(query=None, fragment=None)), "default_query": dict(url.params)}


def key(settings: Settings, variable: str | None = None) -> str | None:
    """Quoth's own setting, else the variable of a hosted service. A server of one's own is given no variable."""
    given = settings.api_key or os.environ.get(variable or "", "")
    given = given.strip()
    if not (given.isascii() and given.isprintable()):
        raise ProviderPausedError(f"the key has characters that no key has: check {variable or 'QUOTH_API_KEY'}")
    return given or None
