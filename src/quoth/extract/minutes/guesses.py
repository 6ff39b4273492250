"""A trained second opinion on each move, for wording that no stock phrase or form covers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.extract.minutes import phrases
from quoth.extract.minutes.forms import Act, Phrase, loose_phrase
from quoth.extract.minutes.model import Features, Model, softmax
from quoth.extract.minutes.moves import Move, Stance

SURE = 0.5
SURE_ENOUGH_TO_OVERRULE = 0.7
MAX_REPLY_WORDS = 12

_FORESEES = re.compile(r"I will ")  # the forms take every "I will" that is a promise
_OF_A_STATEMENT: tuple[Act, ...] = (
    "propose",
    "decide",
    "commit",
    "request",
    "opine",
    "park",
    "shrug",
    "retract",
    "learn",
)
_OF_A_QUESTION: tuple[Act, ...] = ("propose", "request", "chat")
_MAY_BE_CHAT: tuple[Act, ...] = ("propose", "need", "commit", "request", "assign", "opine")


def with_guesses(moves: Sequence[Move], features: Features, model: Model) -> list[Move]:
    rows = softmax(model.acts.scores(features)).tolist()
    return [
        _reconsidered(move, dict(zip(model.act_names, row, strict=True))) for move, row in zip(moves, rows, strict=True)
    ]


def _reconsidered(move: Move, chances: dict[str, float]) -> Move:
    if move.act in _MAY_BE_CHAT and chances["chat"] >= SURE_ENOUGH_TO_OVERRULE:
        return replace(move, act="chat")
    if move.act not in ("say", "ask") or not move.body or phrases.HEDGE.search(move.body) or _FORESEES.match(move.body):
        return move
    if move.act == "say" and move.stance in (None, "nod") and (stance := _stance(move, chances)):
        return replace(move, stance=stance, body=move.body if stance == "doubt" else "")
    for act in _OF_A_QUESTION if move.act == "ask" else _OF_A_STATEMENT:
        if chances[act] >= SURE and not (move.dissents and act != "opine"):
            phrase = Phrase(move.body, "clause") if act in ("opine", "learn") else loose_phrase(move.body)
            return replace(move, act=act, phrase=phrase)
    return move


def _stance(move: Move, chances: dict[str, float]) -> Stance | None:
    if chances["no"] >= SURE:
        return "doubt"
    if chances["agree"] + chances["yes"] >= SURE and len(move.body.split()) <= MAX_REPLY_WORDS:
        return "agree" if chances["agree"] >= chances["yes"] else "yes"
    return None
