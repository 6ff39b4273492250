"""The attributes that a question asks for, by the names that memories have as their keys.

"What is her profession?" shares no word with "I teach chemistry", and little meaning as an encoder sees it.
"""

from collections.abc import Sequence

from quoth.language.terms import terms

_ASKED_WITH = {
    "age": "age old",
    "birthday": "birthday born age old",
    "home": "home live reside residence address based city location hometown",
    "origin": "origin hometown nationality grew born",
    "employer": "employer employed company work job workplace",
    "occupation": "occupation profession job career work role",
    "manager": "manager boss supervisor",
    "school": "school university college study education",
    "education": "education degree study qualification",
    "partner": "partner spouse married husband wife girlfriend boyfriend relationship",
    "family": "family relatives kids children siblings parents",
    "friend": "friend",
    "pet": "pet animal",
    "language": "language speak",
    "diet": "diet dietary eat food meal recipe restaurant dinner lunch",
    "allergy": "allergy allergen dietary intolerance recipe restaurant",
    "health": "health medical medication illness injury condition",
    "contact": "contact email phone",
    "timezone": "timezone",
    "vehicle": "vehicle car drive commute transport",
    "device": "device laptop computer phone hardware",
    "purchase": "purchase buy",
    "hobby": "hobby pastime interests leisure",
    "routine": "routine habit schedule",
    "skill": "skill expertise",
    "dislike": "dislike hate",
    "favourite": "favourite",
    "tool": "tool editor software stack",
    "style": "style tone format",
    "trip": "trip travel holiday vacation",
    "plan": "plan goal upcoming",
    "achievement": "achievement accomplishment",
    "belief": "belief religion religious",
    "finance": "finance financial money budget",
    "money": "finance financial money budget",
    "mood": "mood",
}
_CUES = {attribute: frozenset(terms(words)) for attribute, words in _ASKED_WITH.items()}
_ANY_CUE = frozenset[str]().union(*_CUES.values())


def attributes_asked(question_terms: Sequence[str]) -> dict[str, float]:
    """Each attribute that is asked for, with the share of the question's terms that ask for it."""
    asked: dict[str, float] = {}
    for term in _ANY_CUE.intersection(question_terms):
        for attribute in (attribute for attribute, cues in _CUES.items() if term in cues):
            asked[attribute] = asked.get(attribute, 0) + 1 / len(question_terms)
    return asked


def attribute_of(key: str) -> str:
    """A key may be narrowed, as `favourite.colour` is."""
    return key.partition(".")[0]
