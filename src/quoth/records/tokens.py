"""What a token allows, and the records that describe one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

from quoth.errors import AccessError
from quoth.records.gate import checked_audience

Scope = Literal["memory:read", "memory:write", "admin"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
READ, WRITE, ADMIN = SCOPES


@dataclass(frozen=True, kw_only=True)
class Grant:
    """What a caller may do. `spaces` of None is every space of the org. `name` is who the caller is cited as."""

    id: str = ""
    name: str | None = None
    org: str
    scopes: Sequence[Scope]
    spaces: Sequence[str] | None = None
    listener: str | None = None

    def allows(self, scope: Scope) -> bool:
        return scope in self.scopes or ADMIN in self.scopes

    def covers(self, space: str) -> bool:
        return self.spaces is None or space in self.spaces

    def require(self, *any_of: Scope) -> None:
        if not any(map(self.allows, any_of)):
            raise AccessError(f"this call needs a token with the scope {' or '.join(any_of)}")

    def require_owner(self, scope: Scope | None = None) -> None:
        """Here and in `require_whole_org`, Quoth passes no `scope`. It is kept for users' programs that do."""
        if scope:
            self.require(scope)
        if self.listener is not None:
            raise AccessError("this call is not open to a listener's token")

    def require_whole_org(self, scope: Scope | None = None) -> None:
        if scope:
            self.require_owner(scope)
        if self.spaces is not None:
            raise AccessError("this call reaches every space of the org, and the token is for only some")

    def audience(self, asked: Iterable[str] | None = None) -> frozenset[str] | None:
        """A fixed listener is always among the audience. Each further listener can only narrow what is heard."""
        listeners = checked_audience(asked)
        return listeners if self.listener is None else frozenset({self.listener, *(listeners or ())})


@dataclass(frozen=True, kw_only=True)
class Token(Grant):
    """A token of the store. Its secret is not kept."""

    created_at: datetime
    revoked_at: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class NewToken(Token):
    """A token that was just created: the one time that its secret is shown."""

    secret: str = field(repr=False)
