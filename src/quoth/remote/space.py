"""A space of a service."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

from quoth.connection import Connection
from quoth.intake.limits import checked_name
from quoth.records import Erasure, Memory
from quoth.remote.calls import over_http, request
from quoth.space import Space
from quoth.wire import PromptBlock


class RemoteSpace(Space):
    def __init__(self, connection: Connection, name: str, org: str, take_in_spool: Callable[[], object]) -> None:
        self._connection, self._take_in_spool = connection, take_in_spool
        self.name, self.org = checked_name(name, "the space's name"), checked_name(org, "the org")

    @property
    def _where(self) -> Mapping[str, str]:
        return {"org": self.org, "space": self.name}

    add = over_http(Space.add, "POST", "/v1/messages")
    end = over_http(Space.end, "POST", "/v1/sessions/end")
    correct = over_http(Space.correct, "POST", "/v1/memories/{id}/correct")
    update = over_http(Space.update, "PATCH", "/v1/memories/{id}")
    _forget = over_http(Space.forget, "POST", "/v1/forget")
    sync = over_http(Space.sync, "POST", "/v1/syncs")
    reextract = over_http(Space.reextract, "POST", "/v1/reextract")
    trust = over_http(Space.trust, "POST", "/v1/trust")
    untrust = over_http(Space.untrust, "POST", "/v1/untrust")
    configure = over_http(Space.configure, "PATCH", "/v1/config")
    config = over_http(Space.config, "GET", "/v1/config")
    rename_entity = over_http(Space.rename_entity, "POST", "/v1/entities/rename")
    merge_entities = over_http(Space.merge_entities, "POST", "/v1/entities/merge")
    recall = over_http(Space.recall, "POST", "/v1/recall")
    memories = over_http(Space.memories, "POST", "/v1/memories/search", paged=True)
    get = over_http(Space.get, "GET", "/v1/memories/{id}")
    history = over_http(Space.history, "GET", "/v1/memories/{id}/history")
    messages = over_http(Space.messages, "GET", "/v1/messages", paged=True)
    sessions = over_http(Space.sessions, "GET", "/v1/sessions", paged=True)
    brief = over_http(Space.brief, "GET", "/v1/sessions/brief")
    digest = over_http(Space.digest, "GET", "/v1/sessions/digest")
    entities = over_http(Space.entities, "GET", "/v1/entities", paged=True)
    vocabulary = over_http(Space.vocabulary, "GET", "/v1/vocabulary", paged=True)
    working_memory = over_http(Space.working_memory, "GET", "/v1/working-memory")
    export = over_http(Space.export, "GET", "/v1/export")

    def remember(self, content: str, *, id: str | None = None, **options: Any) -> Memory:
        fields = {**options, "content": content, "id": secrets.token_hex(8) if id is None else id}
        memory: Memory = request(self, "POST", "/v1/memories", fields, Memory)
        return memory

    def forget(self, id: str | None = None, **options: Any) -> Erasure:
        self._take_in_spool()
        return self._forget(id, **options)

    def context(self, query: str, **options: Any) -> str:
        block: PromptBlock = request(self, "POST", "/v1/context", {**options, "query": query}, PromptBlock)
        return block.text
