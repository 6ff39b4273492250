"""Filtering messages by their metadata."""

import json
import math
import operator
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np

from quoth.errors import InputError
from quoth.recall.arrays import Array, Codes
from quoth.records.times import parse_time

_ORDERS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}
OPERATORS = ("eq", "ne", *_ORDERS, "in", "nin")
_JOINERS = ("and", "or", "not")  # other libraries' operators, which would be taken for keys and match nothing
_UNKNOWN = f"where has an unknown operator: use {', '.join(OPERATORS)}"
_DAY = re.compile(r"\d{4}-\d\d-\d\d")

Conditions = dict[str, dict[str, Any]]  # for each key, operators with their operands


def conditions_of(where: Mapping[str, Any]) -> Conditions:
    """A caller's filter, checked, with a plain value written as `eq`."""
    conditions: Conditions = {}
    for key, wanted in where.items():
        if key.lstrip("$").lower() in _JOINERS and isinstance(wanted, list) and any(map(_is_object, wanted)):
            raise InputError("where has no AND, OR or NOT: every key must match, and `in` gives a choice of values")
        has_operator = _is_object(wanted) and any(name in OPERATORS for name in wanted)
        tests = wanted if has_operator else {"eq": wanted}
        conditions[key] = {name: _operand(name, operand) for name, operand in tests.items()}
    return conditions


def _is_object(value: object) -> bool:
    return isinstance(value, Mapping)


def _operand(name: str, operand: Any) -> Any:
    if name not in OPERATORS:
        raise InputError(_UNKNOWN)
    if name in ("in", "nin"):
        if not isinstance(operand, list | tuple | set | frozenset):
            raise InputError(f"where: {name} takes a list")
        return list(operand)
    if name in _ORDERS and not (_is_number(operand) or isinstance(operand, str | date)):
        raise InputError(f"where: {name} takes a number, a text or a time")
    return _text_of(operand) if isinstance(operand, date) else operand


class MetadataCodes(Codes):
    """The distinct metadata objects of a space. They stay JSON text until someone first filters."""

    def __init__(self) -> None:
        super().__init__()
        # For each key, and each of its values as JSON, the codes that have it.
        self._holders: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._parsed = 0

    def matching(self, where: Conditions) -> Array:
        """For each code, whether its metadata has all of these keys, with values that pass their tests."""
        for code in range(self._parsed, len(self.values)):
            for key, value in pairs(json.loads(self.values[code])):
                self._holders[key][value].append(code)
        self._parsed = len(self.values)
        kept = np.ones(len(self.values), np.bool_)
        for key, tests in where.items():
            holders: Mapping[str, list[int]] = self._holders.get(key, {})
            for name, operand in tests.items():
                passed = np.zeros_like(kept)
                passed[[code for value in _passing(holders, name, operand) for code in holders[value]]] = True
                kept &= passed
        return kept

    def refuse_unknown_operators(self, where: Conditions, heard: Array) -> None:
        """An object is matched as it is. But where its key only ever has plain values, it was meant as an operator.

        This follows `matching`. Only the `heard` codes count, so that the refusal tells a listener nothing.
        """
        for key in (key for key, tests in where.items() if _is_object(tests.get("eq"))):
            codes = set(heard.tolist())
            values = [value for value, held in self._holders.get(key, {}).items() if not codes.isdisjoint(held)]
            if values and not any(value.startswith("{") or value == "null" for value in values):
                raise InputError(_UNKNOWN)


def _passing(values: Mapping[str, object], name: str, operand: Any) -> list[str]:
    if name in _ORDERS:
        compared = ((value, _comparable(json.loads(value), operand)) for value in values)
        return [value for value, pair in compared if pair and _ORDERS[name](*pair)]
    listed = set(map(_as_json, operand if name in ("in", "nin") else [operand]))
    if name in ("eq", "in"):
        return [value for value in listed if value in values]
    return [value for value in values if value not in listed]


def _comparable(value: Any, bound: Any) -> tuple[Any, Any] | None:
    """Numbers compare with numbers, times with times, and other text with text."""
    if not isinstance(bound, str):
        return (value, bound) if _is_number(value) else None
    if not isinstance(value, str):
        return None
    if not _DAY.match(bound):
        return value, bound
    if not _DAY.match(value):
        return None
    if _DAY.fullmatch(value) or _DAY.fullmatch(bound):  # a bare date stands for its whole day
        return value[:10], bound[:10]
    with suppress(InputError):
        return parse_time(value, "where"), parse_time(bound, "where")
    return value, bound


def _is_number(value: object) -> bool:
    return not math.isnan(value) if isinstance(value, float) else type(value) is not bool and isinstance(value, int)


def pairs(metadata: Mapping[str, Any]) -> frozenset[tuple[str, str]]:
    return frozenset((key, _as_json(value)) for key, value in metadata.items())


def _as_json(value: object) -> str:
    """In which 1 is 1.0, but neither "1" nor true."""
    plain = int(value) if isinstance(value, float) and value.is_integer() else value
    return json.dumps(plain, sort_keys=True, default=_text_of)


def _text_of(value: object) -> str:
    """As intake writes a time or a UUID into metadata."""
    return value.isoformat() if isinstance(value, date) else str(value)
