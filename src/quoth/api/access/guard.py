"""Holding every method of a class to the table of operations."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, NoReturn, TypeVar

from quoth.api.operations import Operation, public_methods
from quoth.errors import AccessError

T = TypeVar("T", bound=type)


def guarded(table: Mapping[str, Operation]) -> Callable[[T], T]:
    """For a class with a `grant`. Each public method, its own or inherited, first checks its row of the table."""

    def guard(cls: T) -> T:
        for name, method in public_methods(cls).items():
            setattr(cls, name, _checked(method, table.get(name)))
        return cls

    return guard


def _checked(method: Callable[..., Any], operation: Operation | None) -> Callable[..., Any]:
    @wraps(method)
    def call(self: Any, *args: Any, **kwargs: Any) -> Any:
        if operation is None:
            refuse(method.__name__)
        operation.check(self.grant)
        return method(self, *args, **kwargs)

    return call


def refuse(name: str) -> NoReturn:
    raise AccessError(f"no token allows `{name}`: run it on the database itself")
