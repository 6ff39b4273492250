"""Clauses from LongMemEval-S (Wu et al., MIT licence), of which only the places and labels are kept here.

A line of `statement_sessions.tsv` is a session's id, a turn's index, a clause's offsets, and a label: `y` (keep) or `n`
(don't), both model-labelled, or `r` (don't, by rule: the assistant's words, and impersonal or low-scoring clauses, in
general question-and-answer sessions). No session that the benchmarks' `facts` or `junk` figures score is among them.
"""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from statement_rows import Example, example

from quoth.extract.local.clauses import clauses_of
from quoth.extract.local.implied import with_subject
from quoth.extract.local.tokens import tokenize
from quoth.text.sentences import sentence_spans

LABELS = Path(__file__).with_suffix(".tsv")
WEIGHT_BY_RULE = 0.6


def session_examples(folder: Path) -> Iterator[Example]:
    sessions = {
        name: turns
        for question in _published(folder)
        for name, turns in zip(question["haystack_session_ids"], question["haystack_sessions"], strict=True)
    }
    for line in LABELS.read_text().splitlines():
        name, index, start, end, label = line.split("\t")
        turn = sessions[name][int(index)]
        text, span = turn["content"], (int(start), int(end))
        sentence = next((text[first:last] for first, last in sentence_spans(text) if first <= span[0] < last), "")
        for clause in clauses_of(tokenize(text, *span))[:1]:
            weight = WEIGHT_BY_RULE if label == "r" else 1.0
            yield example(turn["role"], with_subject(clause), sentence, label == "y", weight=weight)


def _published(folder: Path) -> list[dict]:
    plain = folder / "longmemeval_s.json"
    return json.loads(
        plain.read_bytes() if plain.exists() else gzip.decompress(plain.with_suffix(".json.gz").read_bytes())
    )
