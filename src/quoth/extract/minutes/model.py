"""The small trained models, run with NumPy. `training/minutes.py` makes their weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from quoth.extract.minutes.lines import Line

Floats = NDArray[np.float32]

BUCKETS = 1 << 14
DIMENSIONS = 384
LEAST_LIKENESS = 0.12  # to the centre of the training text; another encoder's vectors lie at right angles to it

_TOKEN = re.compile(r"[\w']+|\?")


@dataclass(frozen=True)
class Features:
    """For each line, its hashed words and word pairs, and its centred vector (zeros if there is none to use)."""

    grams: Sequence[Sequence[int]]
    vectors: Floats


@dataclass(frozen=True)
class LinearHead:
    by_gram: Floats
    by_vector: Floats
    bias: Floats

    def scores(self, features: Features) -> Floats:
        scores: Floats = features.vectors @ self.by_vector + self.bias
        for row, grams in zip(scores, features.grams, strict=True):
            row += self.by_gram[grams].sum(axis=0) / np.sqrt(len(grams))
        return scores


@dataclass(frozen=True)
class Network:
    """One hidden layer, and a probability for each output."""

    inner: Floats
    inner_bias: Floats
    outer: Floats
    outer_bias: Floats

    def chances(self, rows: Floats) -> Floats:
        scores = np.maximum(rows @ self.inner + self.inner_bias, 0) @ self.outer + self.outer_bias
        return sigmoid(scores)


@dataclass(frozen=True)
class Forest:
    """Boosted trees, as many for each output. Each is full, and its node `n` has the children `2n + 1` and `2n + 2`."""

    columns: Floats  # by output, tree and inner node
    cuts: Floats
    leaves: Floats

    def chances(self, rows: Floats) -> Floats:
        outputs, trees, inner_nodes = self.cuts.shape
        scores, each = np.zeros((len(rows), outputs), np.float32), np.arange(len(rows))
        for tree in np.ndindex(outputs, trees):
            columns, node = self.columns[tree].astype(int), np.zeros(len(rows), int)
            for _ in range(inner_nodes.bit_length()):
                node = 2 * node + 1 + (rows[each, columns[node]] > self.cuts[tree][node])
            scores[:, tree[0]] += self.leaves[tree][node - inner_nodes]
        return sigmoid(scores)


@dataclass(frozen=True)
class Model:
    centre: Floats
    act_names: Sequence[str]
    acts: LinearHead
    salience: LinearHead
    network: Network
    forest: Forest


@cache
def shipped_model() -> Model:
    with files(__package__).joinpath("weights.npz").open("rb") as file, np.load(file, allow_pickle=False) as saved:

        def part(name: str, kind: Any) -> Any:
            return kind(*(saved[f"{name}.{field}"].astype(np.float32) for field in kind.__dataclass_fields__))

        heads = part("acts", LinearHead), part("salience", LinearHead), part("network", Network), part("forest", Forest)
        return Model(saved["centre"].astype(np.float32), saved["act_names"].tolist(), *heads)


def features_of(lines: Sequence[Line], centre: Floats) -> Features:
    """The weights suit the default encoder. With any other, the words are judged alone."""
    vectors = np.zeros((len(lines), DIMENSIONS), dtype=np.float32)
    given = {
        at: line.vector for at, line in enumerate(lines) if line.vector is not None and len(line.vector) == DIMENSIONS
    }
    if given:
        rows = np.array(list(given.values()))
        mean = rows.mean(axis=0)
        if mean @ centre >= LEAST_LIKENESS * np.linalg.norm(mean) * np.linalg.norm(centre):
            vectors[list(given)] = rows - centre
    return Features([_grams(line.text) for line in lines], vectors)


def sigmoid(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-scores.clip(-30, 30))), dtype=np.float32)


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), dtype=np.float32)


def _grams(text: str) -> list[int]:
    tokens = ["^", *_TOKEN.findall(text.lower()), "$"]
    grams = [*tokens[1:-1], *map(" ".join, pairwise(tokens))]
    return sorted({crc32(gram.encode(errors="replace")) % BUCKETS for gram in grams})
