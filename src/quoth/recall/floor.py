"""Whether a turn has anything to do with a question. Ranking only compares turns; this is absolute."""

import math
from typing import NamedTuple

import numpy as np

from quoth.models.bearing import EVEN, Need
from quoth.models.encoder import Encoder
from quoth.recall.arrays import Array
from quoth.recall.field import Field
from quoth.recall.question import Question
from quoth.recall.signals import Signals
from quoth.settings import DEFAULT_ENCODER

# A turn's support is its best plain cosine, plus this much for all of the question's words, or for its attribute.
WORDS_WORTH, ATTRIBUTE_WORTH = 0.45, 0.25
UNENCODED_COSINE = 0.2  # of a turn that has no vectors yet, if it shares a word
# One turn must be this well supported, or the question is about something else. Chance matches grow with the space.
ANCHOR, ANCHOR_PER_TENFOLD, HIGHEST_ANCHOR = 0.2, 0.045, 0.34
GENERAL = 0.07  # more for a general question
# Once one is, the others need less, or to stand beside such a turn in a real conversation.
COMPANION, SHARE_OF_BEST = 0.18, 0.35
CONVERSATIONAL = 0.5

# With the default encoder, a trained head has a say. A turn's bearing is like a cosine, and words add to it too.
SMALL_TALK = 0.8  # the chance from which a query is taken for small talk
BEARS = {10: 0.2, 2000: 0.36}  # the least that passes, by the number of turns: chance matches grow with the space
# A turn that is further behind the best one is left out. A question may have several answers, so it reaches further.
BEHIND_BEST, FURTHER_FOR_A_QUESTION = 0.16, 0.1
PLAINLY_ALIKE = 0.5  # with this much support a turn passes, whatever the head makes of it
ALL_WORDS = 0.99

DEFAULT_BACKGROUND = 0.05  # no less than the default encoder gives these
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
    typical = np.mean((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)])
    return float(np.clip(typical - DEFAULT_BACKGROUND, 0, 0.95))


def support(field: Field, cosines: Array | None, coverage: Array, signals: Signals) -> Array:
    by_words = UNENCODED_COSINE * (coverage > 0) + WORDS_WORTH * coverage
    # Where there is a cosine to go by, half of the words is much less than half of a match.
    by_both = by_words if cosines is None else np.where(field.encoded, cosines + WORDS_WORTH * coverage**2, by_words)
    return np.asarray(by_both + ATTRIBUTE_WORTH * signals.get("attribute_asked", 0))


def relevant(field: Field, question: Question, supported: Array, signals: Signals, conversational: float) -> Array:
    anchor = min(ANCHOR + ANCHOR_PER_TENFOLD * math.log10(len(field.view)), HIGHEST_ANCHOR)
    anchor += GENERAL * (question.general and not question.attributes)
    anchors = supported >= anchor
    if not question.has_topic and (asked := _browsed(field, question, signals)) is not None:
        return np.asarray(asked | (anchors & (signals["words"] > 0)))
    if not anchors.any():
        return anchors
    passing = supported >= np.clip(SHARE_OF_BEST * supported.max(), COMPANION, anchor)
    passing |= np.append(anchors & (signals["asks"] > 0), False)[field.prompt]
    if conversational >= CONVERSATIONAL:
        passing |= field.beside(anchors) | (signals.get("in_period", 0) == 1) | (signals["words"] > 0)
    return np.asarray(passing)


class Evidence(NamedTuple):
    """By turn."""

    alike: Array  # whether it passes on likeness alone
    support: Array
    bearing: Array
    coverage: Array


def needed(
    field: Field, question: Question, need: Need, evidence: Evidence, signals: Signals, conversational: float
) -> Array:
    """What passes once the head has had its say."""
    alike, supported, bearing, coverage = evidence
    if need.small_talk >= SMALL_TALK:
        # "Ciao" may be a restaurant, so a search still finds the very words.
        return np.asarray((coverage >= ALL_WORDS) & (not question.is_prompt))
    if not question.has_topic and _browsed(field, question, signals) is not None:
        return alike
    bearing = bearing + WORDS_WORTH * coverage**2
    least = np.interp(math.log(len(field.view)), np.log(list(BEARS)), list(BEARS.values()))
    in_the_running = bearing >= bearing.max() - BEHIND_BEST - FURTHER_FOR_A_QUESTION * need.question
    in_the_running |= (bearing >= EVEN) & (need.question == 1)  # a likely answer stays, however sure the best is
    passing = (in_the_running & (bearing >= least)) | (supported >= PLAINLY_ALIKE) | (alike & ~field.encoded)
    # Anything that was said may be asked about, which is more than the head knows.
    if conversational >= CONVERSATIONAL and need.question > 0:
        passing |= alike
    elif need.question == 1:
        passing |= alike & (in_the_running | (coverage > 0))
    return np.asarray(passing | (alike & np.append(passing & (signals["asks"] > 0), False)[field.prompt]))


def _browsed(field: Field, question: Question, signals: Signals) -> Array | None:
    """For a question with no topic, such as "What happened yesterday?" or "What do you know about Sam?"."""
    if question.periods:
        return np.asarray((signals["in_period"] == 1) & (signals.get("named", 1) > 0))
    if question.speakers:
        return np.asarray(signals["named"] > 0)
    if question.of_asker:
        return np.asarray(field.stating & ~field.turns["assistant"])
    return None
