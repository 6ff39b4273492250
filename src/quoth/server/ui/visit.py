"""One request by someone who is signed in: where they are, as whom they look, and what they may do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from quoth.api.space import Space
from quoth.api.store import DEFAULT_ORG, Store
from quoth.errors import InputError
from quoth.records.tokens import ADMIN, WRITE, Grant
from quoth.server.ui import links, rendering

PLACE = ("org", "space", "as")
MAX_DIGITS = 18


@dataclass(frozen=True)
class Visit:
    """`grant` decides only which controls are drawn. `store` is what enforces it."""

    request: Request
    page: str
    store: Store
    grant: Grant
    form: Mapping[str, str]
    form_key: str

    @property
    def root(self) -> str:
        return root_of(self.request)

    @property
    def params(self) -> dict[str, str]:
        """Without the notice of what was just done, which is shown once."""
        return {name: value for name, value in self.request.query_params.items() if name != "done"}

    def param(self, name: str) -> str | None:
        return self.request.query_params.get(name) or None

    def required(self, name: str) -> str:
        if (value := self.param(name)) is None:
            raise InputError(f"this address lacks its {name}")
        return value

    def number(self, name: str) -> int:
        digits = self.param(name) or "0"
        if not (digits.isascii() and digits.isdigit() and len(digits) <= MAX_DIGITS):
            raise InputError(f"{name} must be a whole number")
        return int(digits)

    @property
    def space(self) -> Space:
        return self.store.space(self.required("space"), org=self.param("org") or DEFAULT_ORG)

    @property
    def audience(self) -> list[str] | None:
        return [listener] if (listener := self.param("as")) else None

    @property
    def is_owner(self) -> bool:
        return self.audience is None and self.grant.listener is None

    @property
    def may_write(self) -> bool:
        return self.audience is None and self.grant.allows(WRITE)

    @property
    def may_run_jobs(self) -> bool:
        return self.is_owner and self.grant.allows(ADMIN)

    def url(self, page: str, /, **params: object) -> str:
        """Another page of this space, for the same listener."""
        return links.link(self.root, page, {**{name: self.param(name) for name in PLACE}, **params})

    def again(self, page: str | None = None, /, **changes: object) -> str:
        """This address with some parameters changed, or the same ones on another page."""
        return links.link(self.root, self.page if page is None else page, {**self.params, **changes})

    def show(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return rendering.render(template, status, visit=self, root=self.root, **values)


def root_of(request: Request) -> str:
    return str(request.scope.get("root_path", ""))


def set_cookie(request: Request, response: Response, name: str, value: str, root: str) -> None:
    """It lasts until the browser closes. An empty value removes it."""
    # Behind a proxy that ends TLS, only the form's origin says that the browser is on https.
    secure = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https://")
    lifetime = None if value else 0
    response.set_cookie(name, value, lifetime, path=f"{root}/", secure=secure, httponly=True, samesite="strict")
