"""Fit the weights of recall's signals on LoCoMo, and judge them by leaving one conversation out.

    python training/ranker.py --data locomo10.json [--write]

LoCoMo (Snap Research, CC BY-NC 4.0) is not part of this repository. The shipped weights were fitted on five of its
ten conversations. The loss is a softmax over each question's turns. Every weight is drawn towards a prior and kept on
the prior's side of zero, so that a quirk of one corpus cannot turn a signal around.
"""

import argparse
import gzip
import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize

import quoth
from quoth.models.encoder import onnx_encoder
from quoth.recall import Query, Recaller, Scope
from quoth.recall.ranking import WEIGHTS_FILE, Ranking
from quoth.records.gate import OWNER
from quoth.storage import messages, spaces
from quoth.storage.database import connect

PRIORS = {
    "words": 2.0,
    "words_before": 1.5,
    "words_around": 1.0,
    "words_of_sitting": 1.0,
    "first_mention": 0.5,
    "meaning_told": 2.5,
    "meaning_best": 1.5,
    "meaning_whole": 2.0,
    "meaning_around": 1.0,
    "meaning_of_sitting": 1.5,
    "answers_like_question": 1.5,
    "attribute_asked": 2.0,
    "holds_memory": 0.3,
    "opens_sitting": 0.3,
    "length": 0.3,
    "has_time": 0.2,
    "has_name": 0.2,
    "first_person": 0.2,
    "ends_asking": -0.2,
    "asks": -0.2,
    "first_named": 1.0,
    "named": 1.0,
    "in_period": 3.0,
    "time_wanted": 1.0,
    "number_wanted": 0.5,
    "name_wanted": 0.5,
}
# LoCoMo has no requests and no assistant, and is years old, so it says little or nothing of these.
SET_BY_HAND = {"bears_on_question": 1.0, "bears_on_request": 14.0, "assistant_unasked": -0.7, "recency": 0.2}
PULL = 1.0  # towards the priors, in questions
ADVERSARIAL = 5  # the category of questions that have no answer


@dataclass
class Example:
    conversation: int
    signals: np.ndarray  # turns by signals
    evidence: np.ndarray  # each turn's share of the question's evidence
    relevant: np.ndarray


def sessions_of(chat: dict[str, Any]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for key in filter(re.compile(r"session_\d+").fullmatch, chat):
        start = datetime.strptime(chat[f"{key}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        yield key, [message_of(turn, start + timedelta(seconds=n)) for n, turn in enumerate(chat[key])]


def message_of(turn: dict[str, Any], at: datetime) -> dict[str, Any]:
    photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return {"id": turn["dia_id"], "name": turn["speaker"], "content": turn["text"] + photo, "at": at}


def ingest(samples: list[dict[str, Any]], path: str) -> None:
    with quoth.open(path) as store:
        for number, sample in enumerate(samples):
            for session, turns in sessions_of(sample["conversation"]):
                store.space(f"locomo-{number}").add(turns, session=session)


def examples_of(samples: list[dict[str, Any]], path: str) -> Iterator[Example]:
    db, recaller = connect(path), Recaller(onnx_encoder())
    with db.read() as conn:
        for number, sample in enumerate(samples):
            space, ids = spaces.find(conn, "default", f"locomo-{number}"), []
            for asked in (asked for asked in sample["qa"] if asked["category"] != ADVERSARIAL):
                ((_, ranking),) = recaller.rankings(conn, [Scope(space, OWNER)], Query(asked["question"]))
                if not ids:
                    stored = messages.load(conn, space.id, nos := ranking.field.turns["no"].tolist())
                    ids = [stored[no].id for no in nos]
                evidence = np.isin(ids, re.findall(r"D\d+:\d+", str(asked["evidence"])))
                if evidence.any():
                    yield Example(number, matrix_of(ranking), evidence / evidence.sum(), ranking.relevant)
    db.close()


def matrix_of(ranking: Ranking) -> np.ndarray:
    """Scores are linear in the weights, so each column is the score with one weight at 1."""
    zeros = dict.fromkeys(PRIORS | SET_BY_HAND, 0.0)
    return np.array([ranking.scores_by(zeros | {name: 1.0}) for name in PRIORS], np.float32).T


def fit(examples: list[Example]) -> np.ndarray:
    priors = np.array(list(PRIORS.values()))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = PULL * np.sum((weights - priors) ** 2), 2 * PULL * (weights - priors)
        for example in examples:
            scores = example.signals @ weights.astype(np.float32)
            shifted = scores - scores.max()
            logs = shifted - np.log(np.exp(shifted).sum())
            total -= example.evidence @ logs
            gradient += (np.exp(logs) - example.evidence).astype(np.float32) @ example.signals
        return total, gradient

    bounds = [(prior / 2, None) if prior > 0 else (None, prior / 2) for prior in priors]
    return minimize(loss, priors, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 60}).x


def found_in_ten(example: Example, weights: np.ndarray) -> float:
    best = np.argsort(-np.where(example.relevant, example.signals @ weights, -np.inf))[:10]
    return float((example.evidence * example.relevant)[best].sum())


def left_out(examples: list[Example]) -> float:
    found = []
    for number in {example.conversation for example in examples}:
        weights = fit([example for example in examples if example.conversation != number])
        found += [found_in_ten(example, weights) for example in examples if example.conversation == number]
    return float(np.mean(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="LoCoMo's JSON file, gzipped or not")
    parser.add_argument("--db", help="a store that keeps the conversations between runs")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    args = parser.parse_args()
    raw = args.data.read_bytes()
    samples = json.loads(gzip.decompress(raw) if args.data.suffix == ".gz" else raw)
    with tempfile.TemporaryDirectory() as folder:
        ingest(samples, path := args.db or f"{folder}/locomo.db")
        examples = list(examples_of(samples, path))
    weights = fit(examples)
    fitted = dict(zip(PRIORS, weights.round(2).tolist(), strict=True)) | SET_BY_HAND
    print(json.dumps(fitted))
    print(f"{len(examples)} questions; evidence among the ten best turns:")
    print(f"  as fitted {np.mean([found_in_ten(example, weights) for example in examples]):.3f}")
    print(f"  leaving each conversation out {left_out(examples):.3f}")
    if args.write:
        WEIGHTS_FILE.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
