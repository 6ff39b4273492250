"""Whether a turn has anything to do with a question. Ranking only compares turns; this is absolute."""

import math

import numpy as np

from quoth.encoder import Encoder
from quoth.recall.arrays import Array
from quoth.recall.field import Field
from quoth.recall.question import Question
from quoth.recall.signals import Signals
from quoth.settings import DEFAULT_ENCODER

# Support is a turn's best plain cosine, plus this much for having all of the question's words.
WORDS_WORTH = 0.45
# One turn must be this well supported, or the question is about something else. Chance matches grow with the space.
ANCHOR, ANCHOR_PER_TENFOLD = 0.2, 0.06
# Once it is, the others need only this much, or to stand beside the best of them.
COMPANION = 0.18
SURROUNDINGS_FROM = 30  # turns; among fewer, the next line is as likely to be a new topic
WITHIN_PERIOD = 0.9
UNENCODED_COSINE = 0.15

_STRANGERS = (
    "The invoice was paid twice in error.",
    "How do glaciers carve valleys?",
    "My nephew plays the oboe.",
    "Simmer the lentils for twenty minutes.",
    "Which train goes to the airport?",
    "The compiler rejects that flag.",
)


def background_cosine(encoder: Encoder) -> float:
    """What unrelated sentences score: about 0 with the default encoder, and over 0.7 with some others."""
    if encoder.name == DEFAULT_ENCODER:
        return 0.0
    vectors = encoder.encode(_STRANGERS)
    return float(np.clip(np.mean((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]), 0, 0.95))


def support(field: Field, cosines: Array | None, coverage: Array) -> Array:
    guess = UNENCODED_COSINE * (coverage > 0)
    return np.asarray(WORDS_WORTH * coverage + (guess if cosines is None else np.where(field.encoded, cosines, guess)))


def relevant(field: Field, question: Question, supported: Array, signals: Signals) -> Array:
    anchor = ANCHOR + ANCHOR_PER_TENFOLD * math.log10(len(field.view))
    anchors = supported >= anchor
    if not question.terms and (asked := _browsed(field, question, signals)) is not None:
        return np.asarray(asked | (anchors & (not question.periods)))
    if not anchors.any():
        return anchors
    passing = supported >= COMPANION
    prompts = anchors & (signals["asks"] > 0)
    passing |= np.append(prompts, False)[field.prompt]
    if len(field.view) >= SURROUNDINGS_FROM:
        passing |= field.beside(anchors)
        passing |= signals.get("in_period", 0) >= WITHIN_PERIOD
    return np.asarray(passing)


def _browsed(field: Field, question: Question, signals: Signals) -> Array | None:
    """For a question with no topic, such as "What happened yesterday?" or "What do you know about Sam?"."""
    if question.periods:
        return np.asarray((signals["in_period"] >= WITHIN_PERIOD) & (signals.get("named", 1) > 0))
    if question.speakers:
        return np.asarray(signals["named"] > 0)
    if question.of_asker:
        return np.asarray(field.stating & ~field.turns["assistant"])
    return None
