"""The two ways in: a one-time link for `quoth ui`, and a token for `quoth serve`."""

import secrets
import threading
from collections.abc import Callable, Collection
from typing import Protocol

from quoth.api.store import DEFAULT_ORG, Store
from quoth.errors import AccessError
from quoth.records.tokens import ADMIN, READ, Grant
from quoth.server.ui import guards


class SignIn(Protocol):
    takes_tokens: bool
    store: Store

    def answers_to(self, host: str) -> bool: ...

    def enter(self, secret: str, root: str) -> tuple[str, str]:
        """Trade what a person presents for a cookie's value, and the path under which that holds."""

    def admit(self, credential: str) -> tuple[Store, Grant]:
        """The store as the holder of this cookie may use it."""


class TokenSignIn:
    """The cookie is the token, so every process of the service knows it, and a revocation holds at once."""

    takes_tokens = True

    def __init__(self, store: Store, hosts: Collection[str]) -> None:
        self.store, self._hosts = store, hosts

    def answers_to(self, host: str) -> bool:
        return guards.is_own_host(host, self._hosts, loopback_only=False)

    def enter(self, secret: str, root: str) -> tuple[str, str]:
        self.admit(secret)
        return secret, root

    def admit(self, credential: str) -> tuple[Store, Grant]:
        granted = self.store.with_token(credential)
        if not granted.grant.allows(READ):
            raise AccessError(f"this page needs a token with the scope {READ}")
        return granted, granted.grant


class LinkSignIn:
    """Each key works once, and `on_new_key` is given the next.

    A browser sends a cookie to every port of a host, so this one is bound to a path that no other local user knows.
    """

    takes_tokens = False

    def __init__(self, store: Store, on_new_key: Callable[[str], object]) -> None:
        self.store, self._on_new_key, self._lock = store, on_new_key, threading.Lock()
        self._credential, self.key = secrets.token_urlsafe(32), secrets.token_urlsafe(24)
        self.root = f"/{secrets.token_hex(8)}"

    def answers_to(self, host: str) -> bool:
        return guards.is_own_host(host, (), loopback_only=True)

    def enter(self, secret: str, root: str) -> tuple[str, str]:
        with self._lock:
            if not guards.is_same(secret, self.key):
                raise AccessError("that link has been used, or is from an earlier run")
            self.key = secrets.token_urlsafe(24)
            self._on_new_key(self.key)
        return self._credential, self.root

    def admit(self, credential: str) -> tuple[Store, Grant]:
        if not guards.is_same(credential, self._credential):
            raise AccessError("this browser is not signed in")
        return self.store, Grant(org=DEFAULT_ORG, scopes=[ADMIN])
