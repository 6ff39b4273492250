"""Statements that would be true of anybody: "I keep chasing my goals", "my friends are amazing"."""

from quoth.extract.local import verbs
from quoth.extract.local.lexicon import TIMES
from quoth.extract.local.substance import EMPTY
from quoth.extract.local.tokens import Tokens

_PRAISE = """amazing awesome wonderful incredible fantastic lovely cool special important huge big real whole wild crazy
    tough rough hard busy fun exciting inspiring rewarding fulfilling positive meaningful best new first similar
    different various own full long strong open free happy glad proud lucky blessed grateful thankful excited
    motivated inspired determined ready final nervous stoked intense beautiful cute"""
_ABSTRACT = """journey path road life lives world future experience challenge hurdle obstacle setback struggle progress
    goal dream ambition option choice opportunity difference impact change support strength energy purpose motivation
    inspiration courage confidence self-belief belief joy happiness peace hope passion bond connection memory memories
    story stories effort part ton bunch loads reason point meaning lesson step people folks place"""
_LIGHT = """take give find face push pull reach strive grow continue explore consider tackle overcome learn stay remind
    motivate inspire chase pursue share bring put come look help mean matter pay fill handle deal manage start
    improve receive believe seem happen remember appreciate cherish feel make get keep try go want need hope think"""
# Whom or what one likes, has or loses is a fact. That they are a great support is not.
_DEAR = frozenset("family fam friends".split())


def _forms(verb: str) -> set[str]:
    return {verb, verbs.third_singular(verb), verbs.past(verb), f"{verb.removesuffix('e')}ing"}


_VAGUE = (
    EMPTY
    | TIMES
    | set(_PRAISE.split())
    | {noun + ending for noun in _ABSTRACT.split() for ending in ("", "s")}
    | {form for verb in _LIGHT.split() for form in _forms(verb)}
    | {"taken", "given", "grown", "gotten", "biggest", "back"}
)
_TELLING = frozenset("like love enjoy hate prefer".split())


def is_platitude(tokens: Tokens) -> bool:
    """Not one of its words names anything."""
    opening = {token.word for token in tokens[1:3]}
    if opening & _TELLING and "would" not in opening:
        return False
    return all(
        not token.is_word
        or (index < 4 and tokens[0].word in ("my", "our", "family", "friends") and token.word in _DEAR)
        or ((token.word in _VAGUE or verbs.is_adverb(token.word)) and not (index and token.is_name))
        for index, token in enumerate(tokens)
    )
