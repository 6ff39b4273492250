"""Cursors. One holds a position and a mark of the item before it, so that a page follows on when the list shifts."""

import hashlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from quoth.wire import Page

T = TypeVar("T")
CURSOR = r"^[0-9]{1,9}-[0-9a-f]{12}$"


def _mark(key: object) -> str:
    return hashlib.blake2b(ascii(key).encode(), digest_size=6).hexdigest()


def fetched_page(
    fetch: Callable[[int, int | None], Sequence[T]], key: Callable[[T], object], cursor: str | None, limit: int
) -> Page[T]:
    """`fetch(offset, limit)` gives a slice of the list, and `key` what tells an item from the others."""
    start = 0 if cursor is None else _resume(fetch, key, cursor)
    items = list(fetch(start, limit + 1))
    return Page(items[:limit], f"{start + limit}-{_mark(key(items[limit - 1]))}" if len(items) > limit else None)


def _resume(fetch: Callable[[int, int | None], Sequence[T]], key: Callable[[T], object], cursor: str) -> int:
    position, mark = cursor.split("-")
    last = max(0, int(position) - 1)
    if [_mark(key(item)) for item in fetch(last, 1)] == [mark]:
        return last + 1
    return next((n for n, item in enumerate(fetch(0, None), 1) if _mark(key(item)) == mark), last)


def page(items: Sequence[T], key: Callable[[T], object], cursor: str | None, limit: int) -> Page[T]:
    return fetched_page(lambda offset, most: items[offset:][:most], key, cursor, limit)
