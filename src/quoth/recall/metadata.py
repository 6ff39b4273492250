"""Filtering messages by their metadata."""

import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from quoth.recall.arrays import Array, Codes


class MetadataCodes(Codes):
    """The distinct metadata objects of a space. They stay JSON text until someone first filters."""

    def __init__(self) -> None:
        super().__init__()
        self._holders: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._parsed = 0

    def matching(self, where: Mapping[str, Any]) -> Array:
        """For each code, whether its metadata has all of these keys with equal values."""
        for code in range(self._parsed, len(self.values)):
            for pair in pairs(json.loads(self.values[code])):
                self._holders[pair].append(code)
        self._parsed = len(self.values)
        votes = np.zeros(len(self.values), np.int32)
        for pair in pairs(where):
            votes[self._holders.get(pair, [])] += 1
        return np.equal(votes, len(where))


def pairs(metadata: Mapping[str, Any]) -> frozenset[tuple[str, str]]:
    """Keys with their values as JSON, in which 1 is 1.0 but neither "1" nor true."""
    return frozenset(
        (
            key,
            json.dumps(
                int(value) if isinstance(value, float) and value.is_integer() else value, sort_keys=True, default=str
            ),
        )
        for key, value in metadata.items()
    )
