"""mem0's filters, as tests on a memory's fields."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from quoth.errors import InputError

Test = Callable[[Mapping[str, Any]], bool]

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
    "in": lambda value, wanted: value in wanted,
    "contains": lambda value, wanted: isinstance(value, str) and wanted in value,
    "icontains": lambda value, wanted: isinstance(value, str) and str(wanted).casefold() in value.casefold(),
}
_OPPOSITES = {"ne": "eq", "nin": "in"}


def compiled(filters: object) -> Test:
    """A mistake in them is raised now, whether or not there is a memory to try them on."""
    if not isinstance(filters, Mapping):
        raise InputError("a filter must be a dictionary")
    tests = [test for key, wanted in filters.items() for test in _tests(key, wanted)]
    return lambda fields: all(test(fields) for test in tests)


def _tests(key: str, wanted: object) -> list[Test]:
    if key in ("AND", "OR", "NOT"):
        return [_joined(key, wanted)]
    if wanted == "*":
        return [lambda fields: key in fields]
    if not isinstance(wanted, Mapping):
        return [_comparison(key, "in" if isinstance(wanted, list) else "eq", wanted)]
    return [_comparison(key, name, operand) for name, operand in wanted.items()]


def _joined(joiner: str, conditions: object) -> Test:
    if not isinstance(conditions, list) or not conditions:
        raise InputError(f"{joiner} takes a list of filters")
    tests = [compiled(condition) for condition in conditions]
    if joiner == "AND":
        return lambda fields: all(test(fields) for test in tests)
    if joiner == "OR":
        return lambda fields: any(test(fields) for test in tests)
    return lambda fields: not any(test(fields) for test in tests)


def _comparison(key: str, name: str, operand: object) -> Test:
    if (compare := _OPERATORS.get(_OPPOSITES.get(name, name))) is None:
        raise InputError(f"Quoth does not support the filter operator `{name}`")
    if name in ("in", "nin") and not isinstance(operand, list | tuple | set):
        raise InputError(f"the filter operator `{name}` takes a list")

    def test(fields: Mapping[str, Any]) -> bool:
        value = fields.get(key, [])
        found = any(_holds(compare, each, operand) for each in (value if isinstance(value, list) else [value]))
        return not found if name in _OPPOSITES else found

    return test


def _holds(compare: Callable[[Any, Any], bool], value: object, operand: object) -> bool:
    try:
        return compare(value, operand)
    except TypeError:  # a number against a text
        return False
