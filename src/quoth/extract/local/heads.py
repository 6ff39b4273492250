"""The trained heads: is a clause worth keeping, and what are its category, durability and attribute?

They are linear, over three views of a clause: its sentence's vector, the mean of its words' vectors, and its n-grams.
`training/statements.py` makes the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from quoth.extract.local import lexicon, verbs
from quoth.extract.local.tokens import Token
from quoth.records.extraction import Vector

WEIGHTS = Path(__file__).with_name("heads.npz")
MIN_ATTRIBUTE_CHANCE = 0.25
_SMALL_WORDS = lexicon.FUNCTION_WORDS | verbs.AUXILIARIES
_CLASSES = (
    dict.fromkeys(lexicon.TIME_WORDS, "<when>")
    | dict.fromkeys(lexicon.NUMBERS, "<number>")
    | dict.fromkeys(lexicon.PEOPLE, "<person>")
    | dict.fromkeys(lexicon.PETS, "<pet>")
)


def features(tokens: Sequence[Token]) -> set[str]:
    """Word n-grams, and n-grams of the clause's outline, in which most words stand for their class."""
    outline = ["^", *(_class_of(token, index) for index, token in enumerate(tokens)), "$"]
    words = [
        "^",
        *(
            token.word if kind not in ("<name>", "<number>", "<quote>") else kind
            for token, kind in zip(tokens, outline[1:], strict=False)
        ),
        "$",
    ]
    plain = [word for word in words if word in ("not", "never") or not verbs.is_adverb(word)]
    found = {*words, *outline, f"length {min(len(tokens).bit_length(), 5)}"}
    found.update(
        f"-{word[-3:]}" for word, kind in zip(words, outline, strict=True) if kind == "<word>" and len(word) > 5
    )
    found.update(map(" ".join, pairwise(plain)), map(" ".join, pairwise(outline)))
    found.update(" ".join(row[:length]) for row in (plain, outline) for length in (3, 4, 5))
    return found


def _class_of(token: Token, index: int) -> str:
    word = token.word
    if word in _SMALL_WORDS or not token.is_word:
        return word
    if word in _CLASSES:
        return _CLASSES[word]
    if word[0] in "\"“'‘`":
        return "<quote>"
    if word[0].isdigit() or word[0] in "$€£":
        return "<number>"
    if token.is_name and index:
        return "<name>"
    if verbs.is_past(word):
        return "<past>"
    return "<ing>" if verbs.is_gerund(word) else "<adverb>" if verbs.is_adverb(word) else "<word>"


class WordVectors:
    """The encoder's vectors of single words, compressed. They give a clause a meaning apart from its sentence's."""

    def __init__(self, words: Sequence[str], table: Vector) -> None:
        self.rows = {word: row for row, word in enumerate(words)}
        self.table = table

    def mean(self, tokens: Sequence[Token]) -> Vector:
        rows = [self.rows[token.word] for token in tokens if token.word in self.rows and token.word not in _SMALL_WORDS]
        total: Vector = self.table.take(rows, axis=0).sum(axis=0, dtype=np.float32)
        return total / max(float(np.sqrt(total @ total)), 1e-6)


@dataclass(frozen=True, slots=True)
class Judgement:
    """`worth` is the probability that the clause should be kept."""

    worth: float
    category: str
    durability: str
    attribute: str


class Heads:
    def __init__(self, path: Path = WEIGHTS) -> None:
        with np.load(path, allow_pickle=False) as saved:
            self.encoder = str(saved["encoder"])
            self.words = WordVectors(_lines(saved["words"]), saved["word_vectors"])
            self._rows = {feature: row for row, feature in enumerate(_lines(saved["features"]))}
            self._outputs = [output.split("=") for output in _lines(saved["outputs"])]
            self._by_feature, self._scale = saved["by_feature"], saved["scale"]
            self._by_sentence, self._by_words, self._bias = saved["by_sentence"], saved["by_words"], saved["bias"]
            self._with_vector = saved["with_vector"]
        names = [head for head, _ in self._outputs]
        self._columns = {head: slice(names.index(head), names.index(head) + names.count(head)) for head in names}

    def judge(
        self, tokens: Sequence[Token], role: str, vector: "Vector | None" = None, share: float = 1.0
    ) -> Judgement:
        """`role` is "person" between people. The sentence's vector counts by the clause's `share` of the sentence."""
        rows = [row for row in map(self._rows.get, features(tokens)) if row is not None]
        scores = (
            self._by_feature.take(rows, axis=0).sum(axis=0, dtype=np.float32) * self._scale
            + self.words.mean(tokens) @ self._by_words
            + self._bias
        )
        if vector is not None:
            scores += share * (vector @ self._by_sentence + self._with_vector)
        keep = scores[self._columns[role if role in ("assistant", "person") else "user"]][0]
        category, durability = self._best(scores, "category"), self._best(scores, "durability")
        attributes = scores[self._columns["attribute"]]
        is_clear = np.exp(attributes - attributes.max()).sum() * MIN_ATTRIBUTE_CHANCE <= 1
        attribute = self._best(scores, "attribute") if is_clear else "other"
        return Judgement(float(1 + np.tanh(keep / 2)) / 2, category, durability, attribute)

    def _best(self, scores: Vector, head: str) -> str:
        columns = self._columns[head]
        return self._outputs[columns.start + int(scores[columns].argmax())][1]


def _lines(stored: Vector) -> list[str]:
    return stored.tobytes().decode().split("\n")


@cache
def shipped_heads() -> Heads:
    return Heads()
