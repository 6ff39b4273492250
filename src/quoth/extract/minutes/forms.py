"""Sentence forms that put something forward, each with the part of it that says what."""

import re
from typing import Literal, NamedTuple, cast, get_args

from quoth.extract.minutes.grammar import patterns
from quoth.extract.minutes.people import People
from quoth.extract.minutes.verbs import VERB, plain_form

Act = Literal[
    "propose",  # stands once someone accepts it
    "need",  # something that wants doing, by nobody in particular
    "decide",  # stands unless someone objects
    "commit",
    "request",  # a task once it is accepted
    "assign",  # a task unless it is declined
    "opine",
    "ask",
    "poll",  # "Any objections?"
    "park",
    "shrug",  # "No idea."
    "retract",
    "learn",
    "chat",
    "say",
]
Shape = Literal["verb", "noun", "clause", "quotation"]


class Phrase(NamedTuple):
    """As a verb, "launch in May"; as a noun, "a May launch"; as a clause, "the launch is in May".

    A quotation is a whole line that could not be taken apart.
    """

    text: str
    shape: Shape


_PATTERNS = [(cast(Act, act), re.compile(form, re.I)) for act, form in patterns("forms.txt")]
_ORDER = re.compile(rf"(?:please |just )?({VERB} .*)", re.I)
_GIST = re.compile(
    r"^[^:]{3,40}: |^(?:(?!not |if )\S+ ){0,6}?"
    r"(?:(?:we|you|I) (?:will|should|can|could|(?:am|are) going to)"
    r"|(?:aim\w*|plan\w*|is|glad|inclined|hoping|need|have) to) "
    rf"(?:be (?=\w+ing )|(?={VERB} ))"
)
_REASON = re.compile(
    r"(?:,| [-–—]) (?:(?:since|as|because|so) )?(?:it|we|they|that|there|I) (?:is|are|have|has|am|was|do)\b.*"
)
_STARTS_WITH_VERB = re.compile(rf"{VERB} (?!(?:is|are|will|should|of)\b)", re.I)
_HAS_FINITE_VERB = re.compile(
    r"(?:\S+ ){1,6}(?:is|are|will|should|must|be|goes|stays|needs?|moves|gets|ships|starts)\b"
)


def match_form(body: str, addressee: str | None, people: People) -> tuple[Act, Phrase, str | None] | None:
    """The act of the first form that fits, its phrase, and the owner if the form names one."""
    for act, pattern in _PATTERNS:
        if found := pattern.match(body):
            parts = {name: text for name, text in found.groupdict().items() if text}
            find = people.present if "present" in pattern.groupindex else people.anyone
            owner = find(parts["who"]) if "who" in parts else None
            if owner or "who" not in parts:
                return act, _phrase(parts), owner
    if addressee and (order := _ORDER.match(body)) and not body.lower().startswith(("do you", "have you")):
        return "assign", Phrase(order[1], "verb"), addressee
    return None


def as_phrase(text: str) -> Phrase:
    if _HAS_FINITE_VERB.match(text):
        return Phrase(text, "clause")
    return Phrase(text, "verb" if _STARTS_WITH_VERB.match(text) else "noun")


def loose_phrase(text: str) -> Phrase:
    """The gist of a line that fits no form: what follows its colon or its "we will", else all of it."""
    text = text.rstrip(" .,!?")
    if found := _GIST.search(text):
        return as_phrase(text[found.end() :])
    return Phrase(text, "quotation")


def _in_plain_form(phrase: Phrase) -> Phrase:
    """ "How about moving it" and "what if we moved it" both propose to move it."""
    first, _, rest = phrase.text.partition(" ")
    is_a_verb = phrase.shape == "verb" or (first.islower() and first.endswith("ing"))
    return Phrase(f"{verb} {rest}", "verb") if is_a_verb and rest and (verb := plain_form(first)) else phrase


def _phrase(parts: dict[str, str]) -> Phrase:
    if "noun" in parts:
        phrase = as_phrase(parts["noun"])
    else:
        phrase = next(Phrase(parts[shape], shape) for shape in get_args(Shape) if shape in parts)
    if phrase.shape in ("verb", "noun"):
        phrase = _in_plain_form(Phrase(_REASON.sub("", phrase.text), phrase.shape))
    text = phrase.text.rstrip(" .,!?")
    if when := parts.get("when", "").strip(", "):
        is_weekday = re.fullmatch(r"\w{3,6}day", when)
        text += f" on {when}" if is_weekday else f" {when[0].lower()}{when[1:]}"
    return Phrase(text, phrase.shape)
