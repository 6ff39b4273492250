"""The table of operations: every public method of `Space` and `Store`, with who may call it and how over HTTP.

A method's signature gives its arguments and its result. What a token may do, the service's routes, the client and the
async wrapper all follow from here, and a method that is not listed is refused.
"""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import getmembers, isfunction
from typing import Any, Literal

from quoth.api.space import Space
from quoth.api.store import Store
from quoth.records.tokens import ADMIN, READ, WRITE, Grant, Scope

# Who may call it: any token, one with no fixed listener, or one that also covers every space of its org.
Caller = Literal["listener", "owner", "whole org"]


@dataclass(frozen=True)
class Operation:
    method: Callable[..., Any]
    scopes: list[Scope]  # any one of them will do
    caller: Caller
    route: str = ""  # the verb, and the path under /v1
    route_name: str = ""  # in the OpenAPI document, if it is not the method's
    status: int = 200
    paged_by: str = ""  # for a list that is sent in pages: the field that tells its items apart

    @property
    def name(self) -> str:
        return self.method.__name__

    def check(self, grant: Grant) -> None:
        grant.require(*self.scopes)
        if self.caller != "listener":
            grant.require_owner()
        if self.caller == "whole org":
            grant.require_whole_org()


def _by_name(*operations: Operation) -> dict[str, Operation]:
    return {operation.name: operation for operation in operations}


OF_SPACE = _by_name(
    Operation(Space.add, [WRITE], "listener", "POST /messages", status=202),
    Operation(Space.end, [WRITE], "listener", "POST /sessions/end", "end_session", status=202),
    Operation(Space.remember, [WRITE], "listener", "POST /memories", status=201),
    Operation(Space.correct, [WRITE], "listener", "POST /memories/{id}/correct", "correct_memory"),
    Operation(Space.update, [WRITE], "listener", "PATCH /memories/{id}", "update_memory"),
    Operation(Space.forget, [WRITE], "listener", "POST /forget"),
    Operation(Space.sync, [WRITE], "owner", "POST /syncs", status=202),
    Operation(Space.trust, [WRITE], "owner", "POST /trust", status=204),
    Operation(Space.untrust, [WRITE], "owner", "POST /untrust", status=204),
    Operation(Space.rename_entity, [WRITE], "owner", "POST /entities/rename", status=204),
    Operation(Space.merge_entities, [WRITE], "owner", "POST /entities/merge", status=204),
    Operation(Space.reextract, [ADMIN], "owner", "POST /reextract", status=202),
    Operation(Space.configure, [ADMIN], "owner", "PATCH /config"),
    Operation(Space.config, [READ], "owner", "GET /config", "get_config"),
    Operation(Space.listeners, [READ], "owner", "GET /listeners", "list_listeners", paged_by="id"),
    Operation(Space.recall, [READ], "listener", "POST /recall"),
    Operation(Space.context, [READ], "listener", "POST /context"),
    Operation(Space.explain, [READ], "listener", "POST /context/explain", "explain_context"),
    Operation(Space.profile, [READ], "listener", "POST /profile"),
    Operation(Space.tasks, [READ], "listener", "POST /tasks/search", "search_tasks", paged_by="id"),
    Operation(Space.memories, [READ], "listener", "POST /memories/search", "search_memories", paged_by="id"),
    Operation(Space.get, [READ], "listener", "GET /memories/{id}", "get_memory"),
    Operation(Space.history, [READ], "listener", "GET /memories/{id}/history", "get_history"),
    Operation(Space.messages, [READ], "listener", "GET /messages", "list_messages", paged_by="id"),
    Operation(Space.sessions, [READ], "listener", "GET /sessions", "list_sessions", paged_by="id"),
    Operation(Space.brief, [READ], "listener", "GET /sessions/brief", "get_brief"),
    Operation(Space.digest, [READ], "listener", "GET /sessions/digest", "get_digest"),
    Operation(Space.entities, [READ], "listener", "GET /entities", "list_entities", paged_by="id"),
    Operation(Space.vocabulary, [READ], "listener", "GET /vocabulary", "list_vocabulary", paged_by="word"),
    Operation(Space.working_memory, [READ], "listener", "GET /working-memory", "get_working_memory"),
    Operation(Space.export, [READ], "listener", "GET /export", "export_space"),
)

# `restore` and `reencode` reach every org, and so are left out.
OF_STORE = _by_name(
    Operation(Store.space, [READ, WRITE], "listener"),
    Operation(Store.close, [READ, WRITE], "listener"),
    Operation(Store.with_token, [READ, WRITE], "listener"),
    Operation(Store.ping, [READ, WRITE], "listener", "GET /token", "get_own_token"),
    Operation(Store.job, [READ, WRITE], "listener", "GET /jobs/{id}", "get_job"),
    Operation(Store.spaces, [READ], "listener", "GET /spaces", "list_spaces", paged_by="name"),
    Operation(Store.status, [READ], "owner", "GET /status", "get_status"),
    Operation(Store.failures, [READ], "owner", "GET /failures", "list_failures", paged_by="id"),
    Operation(Store.extract_session, [WRITE], "owner", "POST /sessions/extract"),
    Operation(Store.replay, [ADMIN], "owner", "POST /replay"),
    Operation(Store.work, [ADMIN], "owner", "POST /work"),
    Operation(Store.maintain, [ADMIN], "owner", "POST /maintain"),
    Operation(Store.export, [ADMIN], "owner", "GET /org/export", "export_org"),
    Operation(Store.forget, [ADMIN], "whole org", "POST /org/forget", "forget_speaker"),
    Operation(Store.create_token, [ADMIN], "whole org", "POST /tokens", status=201),
    Operation(Store.tokens, [ADMIN], "whole org", "GET /tokens", "list_tokens", paged_by="id"),
    Operation(Store.revoke_token, [ADMIN], "whole org", "DELETE /tokens/{id}"),
)


def public_methods(cls: type) -> dict[str, Callable[..., Any]]:
    return {name: method for name, method in getmembers(cls, isfunction) if not name.startswith("_")}
