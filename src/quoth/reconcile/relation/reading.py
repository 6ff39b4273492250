"""A claim as the judge sees it: its clauses, and what its own key and value add to them."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from quoth.reconcile.relation.clauses import Clause, clauses_of
from quoth.reconcile.relation.wording import MAX_CHARACTERS
from quoth.records.extraction import Claim
from quoth.text import lexicon

_KEYS_OF = {
    "home": "home city home_city residence location lives_in city_of_residence country_of_residence",
    "employer": "employer company workplace works_at works_for",
    "occupation": "occupation job job_title profession role position",
    "age": "age",
    "vehicle": "vehicle car",
    "team": "team department",
    "school": "school university",
    "the name": "name full_name preferred_name",
    "the address": "address home_address",
    "the number": "phone_number mobile_number",
    "the email": "email email_address",
    "the timezone": "timezone time_zone",
    "the birthday": "birthday date_of_birth",
    "the manag": "manager boss supervisor reports_to",
    "the partner": "partner spouse husband wife relationship_status marital_status",
}
_SLOTS = {key: slot for slot, keys in _KEYS_OF.items() for key in keys.split()}
_SINGLE = re.compile(
    r"(?:favourite|preferred|primary|main|default|current)_|.*_(?:count|date|deadline|version|status)$"
)
_MANY = frozenset(
    """like dislike hobby interest friend family pet language allergy health skill possession purchase trip achievement
    child children sibling education done""".split()
)
_LEISURE = frozenset("hobby routine like belief skill health friend tool".split())
_ATTACHED = re.compile(r"@ is (?:over )?(?P<link>at|with) (?P<name>\^\S+(?: \^\S+)*)$")


@dataclass(frozen=True, eq=False)
class Reading:
    clauses: tuple[Clause, ...]
    key: str
    slot: str | None  # the single-valued attribute that the key names
    value: str  # in the notation of the clauses
    is_many_valued: bool
    is_english: bool


def read(claim: Claim) -> Reading:
    return _read(claim.content, claim.subject, claim.key, claim.value)


@lru_cache(maxsize=8192)
def _read(content: str, subject: str, key: str, value: str) -> Reading:
    key = re.sub(r"[\W_]+", "_", key.casefold()).strip("_").replace("favorite", "favourite").replace("colour", "color")
    slot = _SLOTS.get(key.removeprefix("current_")) or (key if _SINGLE.match(key) else None)
    singular = {word.replace("ies", "y").removesuffix("s") for word in key.split("_")}
    return Reading(
        clauses=tuple(replace(clause, slots=_checked_slots(clause, key)) for clause in clauses_of(content, subject)),
        key=key,
        slot=slot,
        value=" ".join(map(_marked, re.findall(r"[\w.@+-]*\w|,", value[:MAX_CHARACTERS]))),
        is_many_valued=not slot and not _MANY.isdisjoint(singular),
        is_english=_is_english(content[:MAX_CHARACTERS]),
    )


def _marked(token: str) -> str:
    return ("^" if token[0].isalpha() and not token.islower() else "") + lexicon.fold(token)


def _checked_slots(clause: Clause, key: str) -> dict[str, str]:
    """One can move to, join or be with all sorts of things. For a name that no list has, the key says which sort."""
    slots = dict(clause.slots)
    destination = slots.get("home", "").replace("^", "").partition(" , ")[0]
    if destination and " moved " in clause.worded and not lexicon.place_rank(destination):
        if key in ("employer", "occupation") or destination in lexicon.group("company"):
            slots["employer"] = slots.pop("home")
        elif key in ("tool", "project", "device", "team", "school"):
            del slots["home"]
    if " joined " in clause.text and " as " not in clause.text and key in _LEISURE:
        slots.pop("employer", None)
    attached = _ATTACHED.match(clause.text)
    if attached and {"now", "still"} & set(clause.worded.split()) and _could_employ(attached["link"], attached["name"]):
        slots["employer"] = attached["name"]
    return slots


def _could_employ(link: str, marked: str) -> bool:
    """One is "with Quanta now", but also with Maria, with a phone company, or at Heathrow Airport."""
    name = marked.replace("^", "")
    words = name.split()
    if link == "with" and (lexicon.is_given_name(words[0]) or lexicon.kinds_of(name)):
        return False
    return not lexicon.place_rank(name) and words[-1] not in lexicon.group("landmark") | lexicon.group("venue")


def _is_english(content: str) -> bool:
    """Names say nothing of the language, but in a script without spaces they run on into the other words."""
    words = [word for word in re.findall(r"[^\W\d]+", content) if not word[0].isupper() or max(word) > "\u2e80"]
    words = [word for word in words if len(word) > 1 or not word.isascii()]
    if any(word in lexicon.group("english") for word in words):
        return True
    return sum(map(lexicon.is_ordinary, words)) >= 0.7 * len(words)
