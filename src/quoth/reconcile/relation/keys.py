"""What a claim's own key and value add, where its words give no pattern: another language, or an unusual wording."""

import re

from quoth.reconcile.relation.wording import MAX_CHARACTERS
from quoth.records.extraction import Claim
from quoth.text import lexicon
from quoth.text.terms import STOP_WORDS

_ATTRIBUTES = {
    "home": "home city home_city residence location lives_in city_of_residence country_of_residence",
    "employer": "employer company workplace works_at works_for",
    "occupation": "occupation job job_title profession role position",
    "age": "age",
    "vehicle": "vehicle car",
    "team": "team department",
    "school": "school university",
    "the name": "name full_name preferred_name",
    "the address": "address home_address",
    "the number": "phone phone_number mobile_number",
    "the email": "email email_address",
    "the timezone": "timezone time_zone",
    "the birthday": "birthday date_of_birth",
    "the manager": "manager boss supervisor reports_to",
    "the partner": "partner spouse husband wife relationship_status marital_status",
}
_SLOTS = {key: slot for slot, keys in _ATTRIBUTES.items() for key in keys.split()}
_SINGLE = re.compile(r"(?:favourite|preferred|primary|main|default|current)_|.*_(?:count|date|deadline|version|status)$")
_MANY = frozenset(
    """like dislike hobby interest friend family pet language allergy health skill possession purchase trip achievement
    child children sibling education work_done""".split()
)


def key_of(claim: Claim) -> str:
    key = re.sub(r"[\W_]+", "_", claim.key.casefold()).strip("_")
    return key.replace("favorite", "favourite").replace("colour", "color")


def slot_of(claim: Claim) -> str | None:
    """The single-valued attribute that the key names."""
    key = key_of(claim)
    return _SLOTS.get(key.removeprefix("current_")) or (key if _SINGLE.match(key) else None)


def is_many_valued(claim: Claim) -> bool:
    key = key_of(claim).replace("ies", "y")
    return any(word in _MANY or word.removesuffix("s") in _MANY for word in key.split("_")) and not slot_of(claim)


def value_of(claim: Claim) -> str:
    """The value, in the notation of the clauses."""
    tokens = re.findall(r"[\w.@+-]*\w|,", claim.value)
    return " ".join(f"^{lexicon.fold(token)}" if token[0].isalpha() and not token.islower() else lexicon.fold(token) for token in tokens)


def is_english(claim: Claim) -> bool:
    lower = [word for word in re.findall(r"[^\W\d]+", claim.content[:MAX_CHARACTERS]) if not word[0].isupper() or word[-1] > "\u2e80"]
    known = sum(word in STOP_WORDS or lexicon.is_ordinary(word) for word in lower)
    return known >= 0.7 * len(lower)
