"""Where mem0's `user_id`, `agent_id` and `run_id` lead in a store: to a space, and to a session in it."""

import secrets
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, urlencode

from quoth.api.space import Space
from quoth.api.store import DEFAULT_ORG, Store
from quoth.errors import InputError
from quoth.intake.limits import checked_name

ID_NAMES = ("user_id", "agent_id", "run_id")
Ids = dict[str, str]

_SESSION = "mem0?"


def ids_in(given: Mapping[str, Any]) -> Ids:
    ids = {name: checked_name(given[name], name).strip() for name in ID_NAMES if given.get(name) is not None}
    if not ids:
        raise InputError("give at least one of user_id, agent_id and run_id")
    for name, value in ids.items():
        if value == "*":
            raise InputError(f"Quoth does not support mem0's `*` as a {name}: ask for each one")
    return ids


def home_of(store: Store, ids: Ids) -> Space:
    """A user's space is named by their id, as in an import."""
    if "user_id" in ids:
        return store.space(ids["user_id"])
    return store.space(f"agent:{ids['agent_id']}" if "agent_id" in ids else f"run:{ids['run_id']}")


def spaces_of(store: Store, ids: Ids) -> list[Space]:
    """An agent or a run may have memories in any user's space."""
    return [home_of(store, ids)] if "user_id" in ids else store.spaces(org=DEFAULT_ORG)


def session_for(space: Space, ids: Ids) -> str:
    """One for each set of ids, so that a resent history is known again.

    A session never takes in again what was erased from it. The random ending lets `delete_all` start afresh.
    """
    known = (session.id for session in space.sessions() if ids_of_session(session.id) == ids)
    return next(known, f"{_SESSION}{urlencode(ids)}#{secrets.token_hex(4)}")


def sessions_within(space: Space, ids: Ids) -> set[str]:
    return {session.id for session in space.sessions() if ids.items() <= ids_of_session(session.id).items()}


def ids_of_session(name: str) -> Ids:
    return dict(parse_qsl(name.removeprefix(_SESSION).partition("#")[0])) if name.startswith(_SESSION) else {}
