"""What a process keeps of the spaces that it has searched."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

from sqlalchemy import Connection

from quoth.recall.audible import Audible
from quoth.recall.copies import starting_index
from quoth.recall.index import SpaceIndex
from quoth.recall.ranking import Ranker
from quoth.recall.request import Query, Scope
from quoth.recall.row_cache import CAPACITY, RowCache
from quoth.recall.view import View, view_key

MAX_SPACES = 256
MAX_BYTES = 400_000_000  # the space in use is kept whatever its size
MAX_VIEWS = 4


class SpaceCache:
    """The lock covers catching up and taking a view. Searches of a view then run side by side."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._index: SpaceIndex | None = None
        self._views: OrderedDict[Hashable, tuple[Ranker, Audible]] = OrderedDict()
        self._row_cache: RowCache | None = None
        self.size = 0

    def open(self, conn: Connection, scope: Scope, query: Query) -> tuple[Ranker, Audible]:
        with self._lock:
            index, key = self._current(conn, scope), view_key(scope.gate, query)
            if (
                self._row_cache is None
                or self._row_cache.revision != scope.space.counter
                or self._row_cache.size > CAPACITY
            ):
                self._row_cache = RowCache(scope.space.id, scope.space.counter)
            ranker, audible = self._views.pop(key, None) or (Ranker(View(index, scope.gate, query)), None)
            if audible is None or audible.row_cache is not self._row_cache:
                audible = Audible(self._row_cache, scope, query.as_of_micros)
            self._views[key] = ranker, audible
            if len(self._views) > MAX_VIEWS:
                self._views.popitem(last=False)
            self.size = index.size + self._row_cache.size + sum(kept.size for kept, _ in self._views.values())
            return ranker, audible

    def _current(self, conn: Connection, scope: Scope) -> SpaceIndex:
        # The index is put back only once it is whole, so a read that fails halfway leads to a fresh load.
        index, self._index = self._index, None
        if index is None or not index.serves(scope.space):
            index, self._row_cache = starting_index(conn, scope.space), None
            self._views.clear()
        if index.revision < scope.space.counter:
            self._views.clear()
            index.catch_up(conn, scope.space)
        self._index = index
        return index


class SpaceCaches:
    """The most recently searched spaces, within a bound on their number and their size."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._spaces: OrderedDict[int, SpaceCache] = OrderedDict()

    def open(self, conn: Connection, scope: Scope, query: Query) -> tuple[Ranker, Audible]:
        with self._lock:
            cache = self._spaces.setdefault(scope.space.id, SpaceCache())
            self._spaces.move_to_end(scope.space.id)
        opened = cache.open(conn, scope, query)
        with self._lock:
            size = sum(kept.size for kept in self._spaces.values())
            while len(self._spaces) > MAX_SPACES or (size > MAX_BYTES and len(self._spaces) > 1):
                size -= self._spaces.popitem(last=False)[1].size
        return opened

    def drop(self, space_id: int) -> None:
        with self._lock:
            self._spaces.pop(space_id, None)
