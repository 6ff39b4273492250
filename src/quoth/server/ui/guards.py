"""What keeps other sites away from the page."""

import hashlib
import hmac
import ipaddress
import os
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with no-referrer, browsers would send our own forms with `Origin: null`
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_FROM_ELSEWHERE = "that form was sent from another site, so nothing was changed"
_FROM_EARLIER = (
    "that tab was opened before you last signed in, so nothing was changed. Go back, reload it and try again"
)


def listed_hosts() -> list[str]:
    return os.environ.get("QUOTH_UI_HOSTS", "").lower().replace(",", " ").split()


def host_of(request: Request) -> str:
    """The name in the Host header, without its port. Empty if the header is anything but a host and a port."""
    header = request.headers.get("host", "")
    try:
        parts = urlsplit(f"//{header}")
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == header and parts.username is None else ""


def is_own_host(host: str, names: Collection[str], *, loopback_only: bool) -> bool:
    """Another site can point its own name at this server. It cannot do that with an address."""
    try:
        return ipaddress.ip_address(host).is_loopback or not loopback_only
    except ValueError:
        return host == "localhost" or host in names


def is_own_origin(origin: str, names: Collection[str]) -> bool:
    """Whether it is a page on this machine, or on a listed host."""
    try:
        host = urlsplit(origin).hostname or ""
    except ValueError:
        return False
    return host in names or is_own_host(host, (), loopback_only=True)


def require_same_origin(request: Request) -> None:
    """SameSite cookies are not enough: another port or subdomain counts as the same site."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        is_own = site == "same-origin"
    else:
        is_own = origin is None or origin.partition("://")[2] == request.headers["host"]
    if not is_own:
        raise HTTPException(403, _FROM_ELSEWHERE)


def form_key(credential: str) -> str:
    """What every form carries, to show that it came from a page served under this sign-in."""
    return hmac.new(credential.encode(), b"form", hashlib.sha256).hexdigest()


def require_form_key(credential: str, given: str) -> None:
    if not is_same(given, form_key(credential)):
        raise HTTPException(403, _FROM_EARLIER)


def is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
