"""Making an operation into a request. Its signature gives the fields, and its annotation reads the answer."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any, Protocol, TypeVar, get_args
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from quoth.api import arguments
from quoth.api.operations import Operation, public_methods
from quoth.errors import AccessError, StoreError
from quoth.intake.limits import checked_name
from quoth.records.gate import checked_audience
from quoth.records.wire import MAX_PAGE, PREFIX, Page
from quoth.storage.service import Connection

T = TypeVar("T", bound=type)


class Caller(Protocol):
    _connection: Connection

    @property
    def _where(self) -> Mapping[str, str]:
        """The fields that go with each of its requests."""


def over_http(table: Mapping[str, Operation]) -> Callable[[T], T]:
    """For a subclass of `Space` or `Store`: each method that it inherits becomes a request, or else is refused."""

    def replace_inherited(cls: T) -> T:
        for name, method in public_methods(cls).items():
            if name not in vars(cls):
                setattr(cls, name, _as_request(method, table.get(name)))
        return cls

    return replace_inherited


def _as_request(method: Callable[..., Any], operation: Operation | None) -> Callable[..., Any]:
    @wraps(method)
    def call(self: Caller, *args: Any, **kwargs: Any) -> Any:
        if operation is None or not operation.route:
            raise AccessError(f"`{method.__name__}` needs the database itself, and not a service's URL")
        return send(self, operation, *args, **kwargs)

    return call


def send(caller: Caller, operation: Operation, /, *args: Any, **kwargs: Any) -> Any:
    """Takes the arguments of the operation's method, and gives its result."""
    signature = inspect.signature(operation.method)
    bound = signature.bind(caller, *args, **kwargs)
    bound.apply_defaults()
    fields = {name: value for name, value in bound.arguments.items() if name != "self"}
    if operation.paged_by:
        return gathered(caller, operation, fields, get_args(signature.return_annotation)[0])
    return request(caller, operation, fields, signature.return_annotation)


def request(caller: Caller, operation: Operation, given: Mapping[str, Any], shape: Any) -> Any:
    verb, path = operation.route.split()
    # A status of None means "any"; for every other field, None means that it was left out.
    fields = {name: value for name, value in given.items() if value is not None or name in ("status", "payload")}
    if "audience" in fields:  # checked here, since an empty one would vanish from a URL and leave the owner's view
        fields["audience"] = sorted(checked_audience(fields["audience"]) or ())
    if "{id}" in path:
        path = path.format(id=_segment(checked_name(fields.pop("id", None), "id")))
    answer = caller._connection.send(verb, PREFIX + path, {**caller._where, **fields})
    try:
        return None if shape is None else _adapter(shape).validate_json(answer)
    except ValidationError:
        raise StoreError("the answer is not that of a Quoth service of this release") from None


def gathered(caller: Caller, operation: Operation, given: Mapping[str, Any], item: Any) -> list[Any]:
    """A list, from as many pages as its `limit` takes."""
    fields = dict(given)
    limit, cursor = arguments.limit(fields.pop("limit", None)), fields.pop("after", None)
    fields["audience"] = checked_audience(fields.get("audience"))  # an iterator would last only one page
    items: list[Any] = []
    while size := MAX_PAGE if limit is None else min(MAX_PAGE, limit - len(items)):
        page = request(caller, operation, {**fields, "limit": size, "cursor": cursor}, Page[item])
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
