"""Attributes that have one value at a time: finding them in a clause, and telling when two values clash."""

import re

from quoth.reconcile.relation.content import content_of, stems
from quoth.reconcile.relation.rules import readings
from quoth.text import lexicon

NOBODY = "nobody"
_BONDS = ("single", "dating", "engaged", "married")
_FORBIDDEN = {
    "vegan": stems("meat fish dairy egg"),
    "vegetarian": stems("meat fish"),
    "pescatarian": stems("meat"),
}
_PASTIMES = stems(
    "writer photographer musician artist cook baker driver coach guide actor trainer tutor lead head founder"
)
_FAMILIES = [
    stems("developer engineer architect sre lead"),
    stems("doctor surgeon gp pediatrician psychiatrist"),
    stems("teacher tutor instructor lecturer professor researcher scientist"),
    stems("lawyer solicitor barrister"),
    stems("writer journalist reporter editor copywriter"),
]
_TITLES = stems("dr mr mrs ms prof")
_ANY_JOB = stems("freelancer contractor consultant worker founder")


def slots_of(predicate: str, text: str) -> dict[str, str]:
    """Each attribute that a clause sets, with its value. `predicate` is the clause less whoever acts in it."""
    slots: dict[str, str] = {}
    for reading in readings(predicate, "slots"):
        name, value = reading.split(" = ")
        if not _is_something_else(name, value, predicate):
            slots.setdefault(name, value)
    for reading in readings(text, "named slots"):
        name, value = reading.split(" = ")
        slots.setdefault("the " + " ".join(sorted(stems(name))), value)
    return slots


def _is_something_else(slot: str, value: str, predicate: str) -> bool:
    """One can live on Elm Road or in Excel, and join a gym."""
    name = value.replace("^", "")
    words = name.split()
    if slot == "home":
        return name in lexicon.products() or not lexicon.group("street").isdisjoint(words[1:])
    return slot == "employer" and "joined" in predicate and words[-1] in lexicon.group("venue")


def clash(slot: str, new: str, old: str, *, is_news: bool) -> bool:
    """Can these two values not both hold? Worded as news, a doubtful case is taken for a change."""
    if slot == "home":
        return _homes_clash(new, old, is_news)
    if slot == "partner":
        return _bonds_clash(new, old)
    if slot == "diet":
        return _diets_clash(new, old)
    ours, theirs = stems(new) - _TITLES, stems(old) - _TITLES
    if NOBODY in (new, old):
        return new != old
    if slot == "occupation":
        return _jobs_clash(ours, theirs, is_news)
    if ours <= theirs or theirs <= ours:
        return False
    if slot in ("employer", "vehicle") and not ("^" in new and "^" in old):
        return is_news
    return True


def _homes_clash(new: str, old: str, is_news: bool) -> bool:
    ours, theirs = _most_exact(new), _most_exact(old)
    if ours in _places(old) or theirs in _places(new) or lexicon.overlap(ours, theirs):
        return False
    ranks = {lexicon.place_rank(ours), lexicon.place_rank(theirs)}
    # A name that no list has may be a district of the city, or a village of the region.
    return is_news or not (None in ranks and ranks & {"city", "region"})


def _places(value: str) -> list[str]:
    return re.split(" , | in ", value.replace("^", ""))


def _most_exact(value: str) -> str:
    place = _places(value)[0]
    return place if lexicon.place_rank(place) else re.sub(r"^(?:north|south|east|west|central)\S* ", "", place)


def _bonds_clash(new: str, old: str) -> bool:
    (bond, *names), (old_bond, *old_names) = new.split(), old.split()
    ours, theirs = {name for name in names if name[0] == "^"}, {name for name in old_names if name[0] == "^"}
    is_another = bool(ours and theirs and ours.isdisjoint(theirs))
    if "parted" in (bond, old_bond):
        return bond == "parted" and old_bond not in ("single", "parted") and not is_another
    if "single" in (bond, old_bond):
        return bond != old_bond
    return is_another or ("partner" not in (bond, old_bond) and _BONDS.index(bond) > _BONDS.index(old_bond))


def _diets_clash(new: str, old: str) -> bool:
    ours, theirs = content_of(new), content_of(old)
    diets = [next((name for name in _FORBIDDEN if stems(name) <= side.words), None) for side in (ours, theirs)]
    if diets[0] and diets[1]:
        return diets[0] != diets[1]
    return any(
        _FORBIDDEN[diet] & (food.words | food.implied) for diet, food in zip(diets, (theirs, ours), strict=True) if diet
    )


def _jobs_clash(ours: frozenset[str], theirs: frozenset[str], is_news: bool) -> bool:
    if ours <= theirs:
        return False
    if is_news:
        return True
    is_related = ours & theirs or any(ours & family and theirs & family for family in _FAMILIES)
    return not (is_related or (ours | theirs) & (_PASTIMES | _ANY_JOB))
