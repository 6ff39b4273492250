"""What a line is about, and whether two lines are about the same thing."""

import re

from quoth.text.terms import terms

_WORD = re.compile(r"[\w'-]+")
_EMPTY = frozenset(
    terms(
        """
        think thought feel believe reckon agree agreed disagree decide decided decision propose suggest idea plan
        let let's go going get got take make do done use using need want like prefer rather say said know see look
        okay ok yes yeah yep no sure fine good great better best right well really actually maybe perhaps just also
        still instead please thanks thing things one way lot bit now then first next time all everyone someone
        anyone team cannot will would could should can shall must sounds works settle settled today back out
        handle own care cover sort deal over plate
        """
    )
)
_CALENDAR = (
    "monday|tuesday|wednesday|thursday|friday|saturday|sunday|tomorrow|tonight|week|month"
    "|january|february|march|april|(?-i:May)|june|july|august|september|october|november|december"
)
_VALUES = {
    "day": re.compile(rf"\b(?:{_CALENDAR})\b", re.I),
    "number": re.compile(
        r"\d(?:[,.]?\w)*|\b(?:two|three|four|five|six|seven|eight|nine|ten|\w+teen|twenty|\w{3,5}[rfxnh]ty)\b"
    ),
    "name": re.compile(rf"(?<=[a-z] )(?!(?i:{_CALENDAR})\b)[A-Z]\w+"),
}
_NOUNS = (
    r"(?: (?!(?:is|are|was|were|has|have|had|will|would|should|can|cannot|does|did|needs?|keeps?|looks?|seems?|still"
    r"|just|went|got|broke|fails|failed|crashed|crashes|expires|to|for|by|on|in|at|of|with|from|and|but|or|so|that"
    r"|\w+(?:ht|k|th|nt|al)ly|before|after|without|about|until|yet|again|now|today|tomorrow|yesterday|this|next|last|the|I|we|you|it)\b)[\w/-]+){1,4}"
)
_NOUN_PHRASE = re.compile(rf"\b(?:the|our|my|your|a|an){_NOUNS}", re.I)
_OF_WHAT = re.compile(rf" of(?: the)?{_NOUNS}", re.I)


def topic_words(text: str) -> frozenset[str]:
    return frozenset(terms(text)) - _EMPTY


def undated_words(text: str) -> frozenset[str]:
    return topic_words(_VALUES["day"].sub(" ", text))


def overlap(some: frozenset[str], others: frozenset[str]) -> float:
    """The share of the smaller set that is in the larger."""
    return len(some & others) / min(len(some), len(others)) if some and others else 0.0


def differ_in_value(one: str, other: str) -> bool:
    """Do both say the same but for a day, a number or a name, as "ship on Monday" and "ship on Friday" do?"""
    for pattern in _VALUES.values():
        values, other_values = ({value.lower() for value in pattern.findall(text)} for text in (one, other))
        if values and other_values and not (values <= other_values or other_values <= values):
            frame, other_frame = (topic_words(pattern.sub(" ", text)) for text in (one, other))
            if overlap(frame, other_frame) > 0.6 or not (frame or other_frame):
                return True
    return False


def with_value(text: str, amendment: str) -> str | None:
    """The text with the amendment's day or number in place of its own, if it has just one of that kind."""
    for pattern in (_VALUES["day"], _VALUES["number"]):
        new, old = pattern.findall(amendment), pattern.findall(text)
        if len(new) == len(old) == 1 and topic_words(pattern.sub(" ", amendment)) <= topic_words(text):
            return pattern.sub(new[0], text)
    return None


def has_a_value(text: str) -> bool:
    return bool(_VALUES["day"].search(text) or _VALUES["number"].search(text.lower()))


def share_a_kind_of_value(one: str, other: str) -> bool:
    return any(pattern.search(one) and pattern.search(other) for pattern in _VALUES.values())


def noun_phrase(text: str) -> str:
    """The first thing that a text names, which is most often what a following "it" stands for."""
    found = _NOUN_PHRASE.search(text)
    if found is None:
        return ""
    of_what = _OF_WHAT.match(text, found.end())
    return "the " + found[0].split(" ", 1)[1] + (of_what[0] if of_what else "")


def shared_phrase(text: str, words: frozenset[str]) -> str:
    """The longest run of `text` that is made of these topic words."""
    runs: list[list[str]] = [[]]
    for word in _WORD.findall(text):
        if topic_words(word) & words:
            runs[-1].append(word)
        elif runs[-1]:
            runs.append([])
    longest = max(runs, key=len)
    return " ".join(longest)
