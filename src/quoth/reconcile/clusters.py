"""Finding small groups of close vectors without comparing every pair."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from quoth.records.extraction import Vector

CLOSE = 0.80
SMALLEST, LARGEST = 3, 6
LEAF = 1024
TREES = 3

Rows = NDArray[np.intp]


def clusters(vectors: Vector) -> Iterator[list[int]]:
    """Disjoint groups of rows in which every two are close.

    A large set is halved along random directions until the parts are small enough to compare in full. Close rows
    rarely fall apart in each of several such trees, and the cost is n log n.
    """
    random, free = np.random.default_rng(0), np.ones(len(vectors), dtype=bool)
    for _ in range(TREES if len(vectors) > LEAF else 1):
        for leaf in _leaves(vectors, np.flatnonzero(free), random):
            for group in _groups(vectors[leaf]):
                free[leaf[group]] = False
                yield leaf[group].tolist()


def _leaves(vectors: Vector, rows: Rows, random: np.random.Generator) -> Iterator[Rows]:
    if len(rows) <= LEAF:
        yield rows
        return
    one, other = vectors[random.choice(rows, 2, replace=False)]
    ordered = rows[np.argsort(vectors[rows] @ (one - other), kind="stable")]
    for half in np.array_split(ordered, 2):
        yield from _leaves(vectors, half, random)


def _groups(vectors: Vector) -> Iterator[list[int]]:
    closeness = vectors @ vectors.T
    close, free = closeness >= CLOSE, np.ones(len(vectors), dtype=bool)
    for leader in np.flatnonzero(close.sum(axis=1) >= SMALLEST).tolist():
        group: list[int] = []
        fitting = close[leader] & free if free[leader] else np.zeros_like(free)
        while len(group) < LARGEST and fitting.any():
            group.append(int(np.argmax(np.where(fitting, closeness[leader], -1))))
            fitting &= close[group[-1]]
            fitting[group[-1]] = False
        if len(group) >= SMALLEST:
            free[group] = False
            yield group
