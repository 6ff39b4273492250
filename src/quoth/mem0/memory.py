"""The calls of mem0's `Memory`, with its arguments and its result shapes."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, NoReturn, Self

import quoth
from quoth.api.space import Space
from quoth.api.store import Store
from quoth.errors import InputError, NotFoundError
from quoth.intake.limits import checked_text
from quoth.mem0 import adding, arguments, entries, owners, searching
from quoth.mem0.entries import Entry
from quoth.mem0.filters import compiled

THRESHOLD = 0.1
_NOT_GIVEN: Any = object()


class Memory:
    """On `store`, or else on the one that `quoth.open()` finds. Its errors for bad arguments are `ValueError`s."""

    def __init__(self, config: object = None, *, store: Store | None = None) -> None:
        arguments.refuse_given("Memory()", {"config": config})
        if store is not None and not isinstance(store, Store):
            raise InputError("store must be a Store, from quoth.open")
        self.store, self._owns_store = store or quoth.open(), store is None

    @classmethod
    def from_config(cls, config_dict: Mapping[str, Any]) -> Self:
        """Every setting but `version` chooses one of mem0's own parts, and is refused with what to use instead."""
        if not isinstance(config_dict, Mapping):
            raise InputError("the config must be a dictionary")
        arguments.refuse_given("a config", {key: value for key, value in config_dict.items() if key != "version"})
        return cls()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A store that was passed in stays open."""
        if self._owns_store:
            self.store.close()

    def add(
        self,
        messages: Any,
        *,
        user_id: str | None = None,
        agent_id: str | None = None,
        run_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expiration_date: Any = None,
        infer: bool = True,
        **others: Any,
    ) -> dict[str, Any]:
        """The results are the new memories. With `infer=False`, each message is kept as one."""
        arguments.refuse_given("add", others)
        ids = owners.ids_in({"user_id": user_id, "agent_id": agent_id, "run_id": run_id})
        keep = adding.inferred if infer else adding.verbatim
        stamped = adding.stamped(metadata, ids, expiration_date)
        return {"results": keep(owners.home_of(self.store, ids), messages, ids, stamped)}

    def search(
        self,
        query: str,
        *,
        top_k: int = 20,
        filters: Mapping[str, Any] | None = None,
        threshold: float | None = THRESHOLD,
        rerank: bool = False,
        show_expired: bool = False,
        **others: Any,
    ) -> dict[str, Any]:
        """Best first. `rerank` changes nothing, as in a mem0 with no reranker."""
        filters, count = arguments.filters_and_count("search", filters, top_k, others)
        ids, threshold = owners.ids_in(filters), THRESHOLD if threshold is None else threshold
        if not checked_text(query, "the query").strip():
            raise InputError("the query is empty")
        if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
            raise InputError("threshold must be a number from 0 to 1")
        passes, found = compiled(filters | ids), []
        for space in owners.spaces_of(self.store, ids):
            found += searching.search(space, query, entries.current(space, passes, show_expired), count, threshold)
        return {"results": sorted(found, key=lambda result: -result["score"])[:count]}

    def get_all(
        self, *, filters: Mapping[str, Any] | None = None, top_k: int = 20, show_expired: bool = False, **others: Any
    ) -> dict[str, Any]:
        """Oldest first, in each space."""
        filters, count = arguments.filters_and_count("get_all", filters, top_k, others)
        ids = owners.ids_in(filters)
        passes, spaces = compiled(filters | ids), owners.spaces_of(self.store, ids)
        found = (each for space in spaces for each in entries.current(space, passes, show_expired))
        return {"results": [entry.shown(said) for entry, said in islice(found, count)]}

    def get(self, memory_id: str) -> dict[str, Any] | None:
        entry = Entry.find(self.store, str(memory_id))
        return entry.shown() | {"score": None} if entry else None

    def update(
        self,
        memory_id: str,
        text: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        expiration_date: Any = _NOT_GIVEN,
        data: str | None = None,
    ) -> dict[str, str]:
        """Change the wording. `data` is the older name of `text`."""
        arguments.refuse_given("update", {"metadata": metadata, "expiration_date": expiration_date is not _NOT_GIVEN})
        if (text := data if text is None else text) is None:
            raise InputError("update needs the new text")
        entry = self._require(memory_id)
        if text != entry.latest.content:
            entry.space.correct(entry.latest.id, text)
        return {"message": "Memory updated successfully!"}

    def delete(self, memory_id: str) -> dict[str, str]:
        """Erases the memory, its earlier wordings and the words that it was said in."""
        _erase(self._require(memory_id))
        return {"message": "Memory deleted successfully!"}

    def delete_all(
        self, user_id: str | None = None, agent_id: str | None = None, run_id: str | None = None
    ) -> dict[str, str]:
        """Erases the messages too. With only a `user_id`, it empties that user's space."""
        ids = owners.ids_in({"user_id": user_id, "agent_id": agent_id, "run_id": run_id})
        for space in owners.spaces_of(self.store, ids):
            if ids.keys() != {"user_id"}:
                _erase_within(space, ids)
            elif space.sessions():
                space.forget(everything=True)
        return {"message": "Memories deleted successfully!"}

    def history(self, memory_id: str) -> list[dict[str, Any]]:
        """An `ADD`, then each `UPDATE`. A deleted memory has none."""
        entry = Entry.find(self.store, str(memory_id))
        return entry.history() if entry else []

    def reset(self) -> NoReturn:
        arguments.refuse("reset")

    def _require(self, memory_id: str) -> Entry:
        if (entry := Entry.find(self.store, str(memory_id))) is None:
            raise InputError("there is no memory with that id")  # mem0's callers catch ValueError
        return entry


def _erase(entry: Entry) -> None:
    """The oldest wording goes first, so that none comes back into force if this is cut short."""
    for version in entry.versions():
        with suppress(NotFoundError):  # it went with another
            entry.space.forget(version.id)


def _erase_within(space: Space, ids: owners.Ids) -> None:
    """A memory that was also said under other ids stays theirs."""
    sessions, passes = owners.sessions_within(space, ids), compiled(ids)
    # An update or an import is in none of those sessions, and must be found while they still stand.
    for entry in [Entry.of(space, memory) for memory in entries.every_memory(space)]:
        is_elsewhere = any(said.session not in sessions for said in entry.latest.evidence)
        if is_elsewhere and all(passes(entry.fields(said)) for said in entry.sayings()):
            with suppress(NotFoundError):
                space.forget(entry.latest.id)
    for session in sessions:
        space.forget(session=session)
