"""Two clauses with one frame and different values: "the launch is on Friday", "the launch moved to Monday"."""

from functools import cache

from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import DATE, NAME, NUMBER, stems
from quoth.text import lexicon

_TIMES = (DATE, "weekday", "month", "season", "daytime")
_OPPOSITES = ("indent", "theme", "length", "register", "format", "units", "seat", "sleeper", "workplace", "hours", "faith", "tenure")
_NEEDS_NO_FRAME = (*_OPPOSITES, "commute", "household", "dwelling")


def displaces(later: Clause, earlier: Clause, *, is_ruling: bool) -> bool:
    """`is_ruling` says that both are decisions, of which the later stands."""
    rivals = _rival_types(later, earlier)
    if not rivals:
        return later.switch and "instead" in later.cue and later.verb == earlier.verb != "" and later.verb not in ("is", "has")
    ours, theirs = _rest(later, earlier, rivals), _rest(earlier, later, rivals)
    shared = later.said.words & earlier.said.words
    if not later.news and not is_ruling:
        return not ours and not theirs and len(rivals) == 1 and _has_one_value(later, earlier, rivals[0])
    if not later.switch and _is_many(later, earlier, rivals):
        return False
    if _narrows(later, earlier, ours):
        return False
    if not ours and not theirs:
        return bool(shared) or any(type_ != NAME and not type_.startswith(NUMBER) for type_ in rivals) or later.topic == earlier.topic != frozenset()
    if any("." in type_ or type_ in _NEEDS_NO_FRAME for type_ in rivals):
        return not (ours and theirs) or (bool(shared) and not _has_purpose(later, earlier))
    if earlier.topic and earlier.topic <= later.said.words and (not later.topic or later.topic <= earlier.said.words):
        return not (ours and theirs) or (later.switch and NAME not in rivals)
    return bool(shared - _units(rivals)) and not (ours and theirs) or (bool(shared) and not ours)


def _rival_types(later: Clause, earlier: Clause) -> list[str]:
    """The types of which each clause has a value that the other lacks."""
    ours, theirs = _values(later, earlier), _values(earlier, later)
    return sorted(type_ for type_ in ours.keys() & theirs.keys() if ours[type_] and theirs[type_])


def _values(clause: Clause, other: Clause) -> dict[str, frozenset[str]]:
    """A number with no unit is a rival to any number, and a name to a product that no list has."""
    values = {type_: words - other.said.words for type_, words in clause.said.values.items()}
    if f"{NUMBER}:" in clause.said.values.keys() | other.said.values.keys() and not any(
        type_.startswith(NUMBER) and type_ in other.said.values for type_ in values
    ):
        values[NUMBER] = clause.said.typed(NUMBER) - other.said.words
    if bool(_products(clause) - other.said.words) != bool(_products(other) - clause.said.words):
        values[NAME] = (clause.said.typed(NAME) | _products(clause)) - other.said.words
    return values


def _products(clause: Clause) -> frozenset[str]:
    return clause.said.typed("tool") | clause.said.typed("brand")


def _rest(clause: Clause, other: Clause, rivals: list[str]) -> frozenset[str]:
    """The words that only this clause has, its rival values and their trimmings aside."""
    values = _values(clause, other)
    rest = clause.said.words - other.said.words - other.said.implied - _idle()
    rest -= frozenset().union(*(values[type_] for type_ in rivals))
    if any("." in type_ for type_ in rivals):  # a model's name and number
        rest -= clause.said.typed(NUMBER) | clause.said.typed(NAME) | {clause.verb} - _many()
    if NUMBER in rivals:
        rest -= _units(list(clause.said.values))
    return rest - clause.said.typed(DATE) if clause.mood == "onset" or " since " in clause.text else rest


def _units(types: list[str]) -> frozenset[str]:
    return frozenset(type_.partition(":")[2] for type_ in types if type_.startswith(NUMBER))


def _has_one_value(later: Clause, earlier: Clause, type_: str) -> bool:
    """With no word of change, only the frame can show that there is room for one value."""
    if later.mood != "state" and later.mood != "plan" or _is_many(later, earlier, [type_]):
        return False
    if later.topic or earlier.topic:
        return later.topic == earlier.topic and (type_ != NAME or _preposition(later) == _preposition(earlier))
    if type_.startswith(NUMBER):
        return later.mood == "state"
    return later.verb == "prefer" and type_ != NAME or type_ in ("sleeper", "faith", "hours")


def _is_many(later: Clause, earlier: Clause, rivals: list[str]) -> bool:
    """Whether the frame takes any number of values. A count or a measure is single, whatever the verb."""
    if later.topic & _many() and not any(type_.startswith(NUMBER) or type_ == DATE for type_ in rivals):
        return True
    if later.actor and " called " in later.text:
        return not later.news
    if any(type_.startswith(NUMBER) for type_ in rivals):
        is_label = f"{NUMBER}:" in rivals and later.verb in ("has", "own", "rent")
        return (is_label or later.text.startswith("@ has a ")) and not later.news or later.verb in ("bui", "buy")
    if all(type_ in _TIMES or type_ in _OPPOSITES for type_ in rivals) and later.news:
        return False
    if later.verb in ("has", "own", "buy") and not later.topic:
        return not any(type_ in ("brand.phone", "brand.laptop", "brand.car") for type_ in rivals) or "new" not in later.cue and "now" not in later.cue
    return later.verb in _many() or bool(later.said.words & stems("allergy friend afraid"))


def _narrows(later: Clause, earlier: Clause, ours: frozenset[str]) -> bool:
    """ "At nine on Sundays" is an exception to "at six", and "Go for scripts" to "Python"."""
    times = frozenset().union(*(later.said.values.get(type_, ()) for type_ in _TIMES))
    return bool(ours & times) or (bool(ours) and " for " in later.text and " for " not in earlier.text and not later.switch)


def _has_purpose(later: Clause, earlier: Clause) -> bool:
    """Are they each for something else?"""
    purposes = [stems(clause.text.partition(" for ")[2]) or clause.topic for clause in (later, earlier)]
    return all(purposes) and purposes[0].isdisjoint(purposes[1])


def _preposition(clause: Clause) -> str:
    before_name = clause.text.partition(" is ")[2].partition("^")[0].split()[-1:]
    return before_name[0] if before_name and before_name[0] in ("in", "on", "at", "with", "from", "for") else ""


@cache
def _many() -> frozenset[str]:
    return stems(" ".join(lexicon.group("many")))


@cache
def _idle() -> frozenset[str]:
    return stems("day take most everything whole run base host total make come work")
