"""Search words stay out of URLs, which proxies log and browsers keep.

A search is posted, and its words are put in a cookie under a random handle. Only the handle is in the address, so
paging and the back button still work.
"""

import secrets
from urllib.parse import parse_qsl, urlencode

from quoth.errors import LimitError

COOKIE = "quoth_searches"
MAX_LENGTH = 200
MAX_COOKIE_BYTES = 3000


def _parsed(cookie: str) -> dict[str, str]:
    return dict(parse_qsl(cookie))


def find(cookie: str, handle: str) -> str | None:
    return _parsed(cookie).get(handle)


def keep(cookie: str, words: str) -> tuple[str, str]:
    """The handle of these words, and the cookie with them in it. The oldest searches make room."""
    if len(words) > MAX_LENGTH:
        raise LimitError(f"a search is at most {MAX_LENGTH} characters long")
    handle = secrets.token_hex(4)
    kept = [*_parsed(cookie).items(), (handle, words)]
    while len(urlencode(kept)) > MAX_COOKIE_BYTES:
        del kept[0]
    return handle, urlencode(kept)
