"""Cursors. One holds a position and a mark of the item before it, so that a page follows on when the list shifts."""

import hashlib
from collections.abc import Callable, Sequence
from typing import TypeVar

from quoth.records.wire import Page

T = TypeVar("T")
CURSOR = r"^[0-9]{1,9}-[0-9a-f]{12}$"


def _mark(key: object) -> str:
    return hashlib.blake2b(ascii(key).encode(), digest_size=6).hexdigest()


def fetched_page(
    fetch: Callable[[int, int | None], Sequence[T]],
    key: Callable[[T], object],
    cursor: str | None,
    limit: int,
    start: int = 0,
) -> Page[T]:
    """`fetch(offset, limit)` gives a slice of the list, and `key` what tells an item from the others."""
    start, items = (start, fetch(start, limit + 1)) if cursor is None else _resume(fetch, key, cursor, limit + 1)
    more = len(items) > limit
    return Page(list(items[:limit]), f"{start + limit}-{_mark(key(items[limit - 1]))}" if more else None)


def _resume(
    fetch: Callable[[int, int | None], Sequence[T]], key: Callable[[T], object], cursor: str, count: int
) -> tuple[int, Sequence[T]]:
    """The position after the marked item, or the one that it had if it is gone, and the items from there."""
    position, mark = cursor.split("-")
    last = max(0, int(position) - 1)
    if (items := fetch(last, count + 1)) and _mark(key(items[0])) == mark:
        return last + 1, items[1:]
    items = fetch(0, None)
    start = next((n for n, item in enumerate(items, 1) if _mark(key(item)) == mark), last)
    return start, items[start : start + count]


def page(items: Sequence[T], key: Callable[[T], object], cursor: str | None, limit: int) -> Page[T]:
    return fetched_page(lambda offset, most: items[offset:][:most], key, cursor, limit)
