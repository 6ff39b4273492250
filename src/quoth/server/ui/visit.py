"""One request by someone who is signed in: where they are, as whom they look, and what they may do."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import Response

from quoth.api.space import Space
from quoth.api.store import DEFAULT_ORG, Store
from quoth.errors import InputError, QuothError
from quoth.records import Listener
from quoth.records.tokens import ADMIN, WRITE, Grant
from quoth.server.ui import links, rendering

PLACE = ("org", "space", "as")
NOTICE = ("done", "count", "messages", "left", "undo")  # what was just done, which is shown once
MAX_DIGITS = 18


@dataclass(frozen=True)
class Visit:
    """`grant` decides only which controls are drawn. `store` is what enforces it."""

    request: Request
    page: str
    store: Store
    grant: Grant
    form: ImmutableMultiDict[str, str]
    form_key: str
    zone_of: Callable[[Space], tzinfo]

    @property
    def root(self) -> str:
        return root_of(self.request)

    @property
    def params(self) -> dict[str, str]:
        return {name: value for name, value in self.request.query_params.items() if name not in NOTICE}

    def param(self, name: str) -> str | None:
        return self.request.query_params.get(name) or None

    def required(self, name: str) -> str:
        if (value := self.param(name)) is None:
            raise InputError(f"this address lacks its {name}")
        return value

    def number(self, name: str) -> int:
        return whole_number(self.param(name) or "", name)

    @property
    def space(self) -> Space:
        return self.store.space(self.required("space"), org=self.param("org") or DEFAULT_ORG)

    @cached_property
    def zone(self) -> tzinfo:
        return self.zone_of(self.space)

    @cached_property
    def listeners(self) -> list[Listener]:
        """The choice under "View as". A listener's token has none, and an error page must do without if need be."""
        try:
            return self.space.listeners()
        except QuothError:
            return []

    @property
    def chosen_ids(self) -> list[str]:
        """The memories that are ticked in the form, or else those in the address."""
        ids = self.form.getlist("id") or (self.param("id") or "").split(",")
        return list(dict.fromkeys(filter(None, ids)))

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
    def may_name(self) -> bool:
        return self.is_owner and self.may_write

    @property
    def may_run_jobs(self) -> bool:
        return self.is_owner and self.grant.allows(ADMIN)

    def url(self, page: str, /, **params: object) -> str:
        """Another page of this space, for the same listener."""
        return links.link(self.root, page, {**{name: self.param(name) for name in PLACE}, **params})

    def again(self, page: str | None = None, /, **changes: object) -> str:
        """This address with some parameters changed, or the same ones on another page."""
        return links.link(self.root, self.page if page is None else page, {**self.params, **changes})

    @property
    def here(self) -> str:
        """This page and the place in it, for another page's `back`."""
        return f"{self.page}?{urlencode({name: value for name, value in self.params.items() if name not in PLACE})}"

    def back(self, **notice: object) -> str:
        """The page that `back` names. It is one of ours or else the memories: a caller never supplies a URL."""
        page, _, query = (self.param("back") or "").partition("?")
        if not page or page not in links.PAGES:
            return self.url("memories", **notice)
        kept = {name: value for name, value in parse_qsl(query) if name not in (*PLACE, *NOTICE)}
        return self.url(page, **kept, **notice)

    def show(self, template: str, status: int = 200, /, **values: Any) -> Response:
        return rendering.render(template, status, visit=self, root=self.root, **values)


def whole_number(digits: str, name: str) -> int:
    """0 if there are none."""
    if digits and not (digits.isascii() and digits.isdigit() and len(digits) <= MAX_DIGITS):
        raise InputError(f"{name} must be a whole number")
    return int(digits or 0)


def root_of(request: Request) -> str:
    return str(request.scope.get("root_path", ""))


def set_cookie(request: Request, response: Response, name: str, value: str, root: str) -> None:
    """It lasts until the browser closes. An empty value removes it."""
    # Behind a proxy that ends TLS, only the form's origin says that the browser is on https.
    secure = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https://")
    lifetime = None if value else 0
    response.set_cookie(name, value, lifetime, path=f"{root}/", secure=secure, httponly=True, samesite="strict")
