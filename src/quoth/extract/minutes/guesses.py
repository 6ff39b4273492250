"""A trained second opinion on each move, for wording that no stock phrase or form covers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from quoth.extract.minutes import phrases
from quoth.extract.minutes.forms import Act, Phrase, loose_phrase
from quoth.extract.minutes.model import Features, Model, softmax
from quoth.extract.minutes.moves import Move, Stance
from quoth.extract.minutes.references import HAS_PRONOUN, STANDS_IN
from quoth.extract.minutes.topics import has_a_value
from quoth.text.dates import mentions_time

SURE = 0.5
SURE_OF_A_REPLY = 0.35  # where a yes or a no is expected
SURE_ENOUGH_TO_OVERRULE = 0.7
MAX_REPLY_WORDS = 12

# The forms take every "I will" that is a promise, and what is past promises nothing.
_NO_PROMISE = re.compile(
    r"(?:yesterday,? )?I (?:will|was|had|did|(?:have |already |just )*(?:\w+(?<!e)ed|sent|wrote|made|got|ran))\b", re.I
)
_MAY_BE_CHAT = ("propose", "need", "commit", "request", "assign", "opine")
_AWAITS_A_REPLY = ("propose", "decide", "request", "assign", "opine", "poll")


def with_guesses(moves: Sequence[Move], features: Features, model: Model) -> list[Move]:
    shrugged_at = {move.line.index - 1 for move in moves if move.act == "shrug"}  # so these were meant in earnest
    guessed: list[Move] = []
    for move, row in zip(moves, softmax(model.acts.scores(features)).tolist(), strict=True):
        is_reply = bool(guessed) and guessed[-1].speaker != move.speaker and guessed[-1].act in _AWAITS_A_REPLY
        is_settled = move.act == "ask" and move.line.index in shrugged_at
        chances = dict(zip(model.act_names, row, strict=True))
        guessed.append(move if is_settled else _reconsidered(move, chances, is_reply=is_reply))
    return guessed


def _reconsidered(move: Move, chances: dict[str, float], *, is_reply: bool) -> Move:
    if move.act in _MAY_BE_CHAT and chances["chat"] >= SURE_ENOUGH_TO_OVERRULE and not _is_specific(move):
        return replace(move, act="chat")
    if move.act not in ("say", "ask") or not move.body or phrases.HEDGE.search(move.body):
        return move
    stance = _stance(move, chances, SURE_OF_A_REPLY if is_reply else SURE)
    if stance and move.act == "say" and move.stance in (None, "nod"):
        return replace(move, stance=stance, body=move.body if stance == "doubt" else "")
    act = next((act for act in get_args(Act) if chances.get(act, 0) >= SURE and _could_be(move, act)), None)
    if act is None:
        return move
    phrase = Phrase(move.body, "clause") if act in ("opine", "learn") else loose_phrase(move.body)
    return replace(move, act=act, phrase=phrase)


def _could_be(move: Move, act: Act) -> bool:
    if move.act == "ask":
        return act in ("propose", "request", "chat")
    if move.dissents:
        return act == "opine"
    return act not in ("say", "ask", "chat") and not (act == "commit" and _NO_PROMISE.match(move.body))


def _is_specific(move: Move) -> bool:
    """A deadline is never small talk, and nor is a line that leans on what was just said."""
    if move.asks and (has_a_value(move.body) or HAS_PRONOUN.match(move.phrase.text)):
        return True
    return bool(STANDS_IN.fullmatch(move.phrase.text)) or (" by " in move.body and mentions_time(move.body))


def _stance(move: Move, chances: dict[str, float], least: float) -> Stance | None:
    assent = chances["agree"] + chances["yes"]
    if chances["no"] >= max(least, assent):
        return "doubt"
    if assent >= max(least, 2 * chances["no"]) and len(move.body.split()) <= MAX_REPLY_WORDS:
        return "agree" if chances["agree"] >= chances["yes"] else "yes"
    return None
