"""Train the built-in extractor's heads.

    python training/statements.py --data FOLDER

The folder holds LongMemEval's `longmemeval_s.json.gz`. Without it, the heads learn from the written rows alone.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from statement_rows import Example, written_examples
from statement_sessions import session_examples

from quoth.encoder import onnx_encoder
from quoth.encoder.files import model_files
from quoth.encoder.vectors import pack, unpack
from quoth.extract.local.heads import WEIGHTS, WordVectors, features
from quoth.settings import DEFAULT_ENCODER

WORDS = 20_000
WORD_DIMENSIONS = 64
MIN_COUNT = 2
# The n-grams are many and each is 0 or 1, so the unit vectors are scaled up to be heard beside them.
SENTENCE_SCALE = 5.0
WORDS_SCALE = 3.0
KEEP_C = 0.15
KIND_C = 0.5
# How much each keeping head learns from the rows of each role. Rows between people are too few to stand alone.
KEEP_HEADS = {"user": {"user": 1.0}, "person": {"person": 2.0, "user": 0.5}, "assistant": {"assistant": 1.0}}


def word_vectors() -> tuple[list[str], np.ndarray]:
    """The commonest whole words of the encoder's vocabulary, on their main axes, as bytes."""
    vocabulary = json.loads(model_files(DEFAULT_ENCODER)[0].read_bytes())["model"]["vocab"]
    words = [word for word in sorted(vocabulary, key=vocabulary.get) if word.isascii() and word.isalpha()][:WORDS]
    vectors = onnx_encoder().encode(words).astype(np.float64)
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :WORD_DIMENSIONS]
    reduced = vectors @ (axes * np.sign(axes.sum(axis=0)))
    return words, np.rint(reduced / np.abs(reduced).max() * 127).astype(np.int8)


class Design:
    """Each example as a row without its sentence's vector and, if it has one, as a second row with it."""

    def __init__(self, examples: list[Example], words: WordVectors) -> None:
        found = [features(example.tokens) for example in examples]
        counts = Counter(feature for row in found for feature in row)
        self.features = sorted(feature for feature, count in counts.items() if count >= MIN_COUNT)
        column = {feature: index for index, feature in enumerate(self.features)}
        cells = [
            (row, column[feature]) for row, held in enumerate(found) for feature in sorted(held) if feature in column
        ]
        grams = sparse.csr_array(
            (np.ones(len(cells)), tuple(np.array(cells, dtype=np.int32).T)), shape=(len(examples), len(column))
        )
        means = np.array([words.mean(example.tokens) for example in examples]) * WORDS_SCALE
        encoded = [row for row, example in enumerate(examples) if example.sentence]
        vectors = onnx_encoder().encode([examples[row].sentence for row in encoded])
        vectors = unpack(pack(vectors), len(encoded)) * SENTENCE_SCALE  # as the store keeps them
        vectors = np.hstack([vectors, np.ones((len(encoded), 1))]) * [[examples[row].share] for row in encoded]
        rows = [*range(len(examples)), *encoded]
        self.examples = [examples[row] for row in rows]
        self.grams = grams[rows]
        self.dense = np.hstack([means[rows], np.vstack([np.zeros((len(examples), vectors.shape[1])), vectors])])

    def fit(self, targets: list, weights: list[float], strength: float) -> LogisticRegression:
        """Rows with no weight are left out."""
        rows = [row for row, weight in enumerate(weights) if weight]
        matrix = sparse.hstack([self.grams[rows], sparse.csr_array(self.dense[rows])], format="csr")
        model = LogisticRegression(C=strength, max_iter=300, tol=3e-4)
        return model.fit(matrix, [targets[row] for row in rows], sample_weight=[weights[row] for row in rows])


def train(design: Design) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The outputs' names, their weights (a column each) and their biases."""
    examples, keep = design.examples, [example.keep for example in design.examples]
    models = {}
    for head, shares in KEEP_HEADS.items():
        models[head] = design.fit(keep, [example.weight * shares.get(example.role, 0) for example in examples], KEEP_C)
    for place, head in enumerate(("category", "durability", "attribute")):
        targets = [example.kinds[place] if example.kinds else "" for example in examples]
        models[head] = design.fit(targets, [example.weight * bool(example.kinds) for example in examples], KIND_C)
    outputs = [f"{head}={name}" for head, model in models.items() for name in model.classes_[-len(model.coef_) :]]
    return outputs, np.vstack([m.coef_ for m in models.values()]).T, np.hstack([m.intercept_ for m in models.values()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    examples = [*written_examples(), *(session_examples(arguments.data) if arguments.data else ())]
    words, table = word_vectors()
    design = Design(examples, WordVectors(words, table))
    outputs, weights, bias = train(design)
    by_feature, by_words, by_sentence = np.split(
        weights, [len(design.features), len(design.features) + WORD_DIMENSIONS]
    )
    scale = np.abs(by_feature).max(axis=0) / 127
    np.savez_compressed(
        arguments.out,
        encoder=DEFAULT_ENCODER,
        words=_packed(words),
        word_vectors=table,
        features=_packed(design.features),
        outputs=_packed(outputs),
        by_feature=np.rint(by_feature / scale).astype(np.int8),
        scale=scale.astype(np.float32),
        by_words=(by_words * WORDS_SCALE).astype(np.float32),
        by_sentence=(by_sentence[:-1] * SENTENCE_SCALE).astype(np.float32),
        with_vector=by_sentence[-1].astype(np.float32),
        bias=bias.astype(np.float32),
    )
    print(f"{len(examples)} clauses, {len(design.features)} n-grams, {arguments.out.stat().st_size} bytes")


def _packed(lines: list[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), dtype=np.uint8)


if __name__ == "__main__":
    main()
