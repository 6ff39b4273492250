"""Making a method of the facade into a request. Its signature gives the fields, and its annotation reads the answer."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any, Protocol, TypeVar, cast, get_args
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from quoth import arguments
from quoth.connection import Connection
from quoth.errors import StoreError
from quoth.gate import checked_audience
from quoth.intake.limits import checked_name
from quoth.wire import MAX_PAGE, Page

F = TypeVar("F", bound=Callable[..., Any])


class Caller(Protocol):
    _connection: Connection

    @property
    def _where(self) -> Mapping[str, str]:
        """The fields that go with each of its requests."""


def over_http(method: F, verb: str, path: str, *, paged: bool = False) -> F:
    """With `paged`, the method's list is gathered from as many pages as its `limit` takes."""
    signature = inspect.signature(method)

    @wraps(method)
    def call(self: Caller, *args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(self, *args, **kwargs)
        bound.apply_defaults()
        fields = {name: value for name, value in bound.arguments.items() if name != "self"}
        if paged:
            return gathered(self, verb, path, fields, get_args(signature.return_annotation)[0])
        return request(self, verb, path, fields, signature.return_annotation)

    return cast(F, call)


def request(caller: Caller, verb: str, path: str, given: Mapping[str, Any], shape: Any) -> Any:
    # A status of None means "any"; for every other field, None means that it was left out.
    fields = {name: value for name, value in given.items() if value is not None or name in ("status", "payload")}
    if "audience" in fields:  # checked here, since an empty one would vanish from a URL and leave the owner's view
        fields["audience"] = sorted(checked_audience(fields["audience"]) or ())
    if "{id}" in path:
        path = path.format(id=_segment(checked_name(fields.pop("id", None), "id")))
    answer = caller._connection.send(verb, path, {**caller._where, **fields})
    try:
        return None if shape is None else _adapter(shape).validate_json(answer)
    except ValidationError:
        raise StoreError("the answer is not that of a Quoth service of this release") from None


def gathered(caller: Caller, verb: str, path: str, given: Mapping[str, Any], item: Any) -> list[Any]:
    fields = dict(given)
    limit, cursor = arguments.limit(fields.pop("limit", None)), fields.pop("after", None)
    fields["audience"] = checked_audience(fields.get("audience"))  # an iterator would last only one page
    items: list[Any] = []
    while size := MAX_PAGE if limit is None else min(MAX_PAGE, limit - len(items)):
        page = request(caller, verb, path, {**fields, "limit": size, "cursor": cursor}, Page[item])
        items += page.items
        if (cursor := page.next_cursor) is None:
            break
    return items


def _segment(id: str) -> str:
    """The service's own ids are letters and digits. Any other is escaped twice, so that it cannot change the route."""
    return quote(quote(id, safe="").replace(".", "%2E"))


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)
