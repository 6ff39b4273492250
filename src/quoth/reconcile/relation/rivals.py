"""Two clauses with one frame and different values: "the launch is on Friday", "the launch moved to Monday"."""

from dataclasses import dataclass

from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import DATE, NAME, NUMBER, group_stems, stems
from quoth.text.terms import stem

_TIMES = frozenset({DATE, "weekday", "month", "season", "daytime"})
# Kinds of which a person has one at a time, whatever the verb.
_OPPOSITES = frozenset("indent theme length register format units seat sleeper workplace hours faith tenure".split())
_WAYS_OF_LIFE = frozenset({"commute", "household", "dwelling"})
_PASTIMES = frozenset({"drink", "milk", "instrument", "sport", "language", "subject"})
_ONE_AT_A_TIME = frozenset({"brand.phone", "brand.laptop", "brand.car"})
_USING = "is has go code use own get buy run host build write base deploy switch move migrate upgrade change port take"
USING = frozenset(map(stem, _USING.split()))
_IDLE = stems("day take most everything whole run base host total make come work long")


@dataclass(frozen=True)
class Contrast:
    """The `types` of value in which two clauses differ, and the other words that only one of them has."""

    later: Clause
    earlier: Clause
    types: frozenset[str]
    added: frozenset[str]
    dropped: frozenset[str]
    shared: frozenset[str]

    @property
    def is_minimal(self) -> bool:
        return not self.added and not self.dropped

    @property
    def is_of_numbers(self) -> bool:
        return any(type_.startswith(NUMBER) for type_ in self.types)

    @property
    def is_of_products(self) -> bool:
        return any("." in type_ for type_ in self.types)


def displaces(later: Clause, earlier: Clause, *, is_ruling: bool = False) -> bool:
    """`is_ruling` says that both are decisions, of which the later stands."""
    contrast = _contrast(later, earlier)
    if not contrast.types:
        return _is_instead(later, earlier)
    if not _is_on_topic(contrast):
        return False
    if later.names_the_old:
        return contrast.is_minimal and bool(contrast.shared) and NAME not in contrast.types
    if not later.news:
        is_plain = contrast.is_minimal and len(contrast.types) == 1
        return is_plain and (bool(contrast.shared) if is_ruling else _has_one_value(contrast))
    if (not later.switch and _takes_many(contrast)) or _is_an_exception(contrast):
        return False
    return _share_a_frame(contrast)


def _contrast(later: Clause, earlier: Clause) -> Contrast:
    ours, theirs = _own_values(later, earlier), _own_values(earlier, later)
    types = frozenset(type_ for type_ in ours.keys() & theirs.keys() if ours[type_] and theirs[type_])
    if not types:
        return Contrast(later, earlier, types, types, types, types)
    added, dropped = _rest(later, earlier, ours, types), _rest(earlier, later, theirs, types)
    return Contrast(later, earlier, types, added, dropped, later.said.words & earlier.said.words)


def _own_values(clause: Clause, other: Clause) -> dict[str, frozenset[str]]:
    """A number with no unit is a rival to any number, and a name to a product."""
    values = {type_: words - other.said.words for type_, words in clause.said.values.items()}
    has_bare_number = f"{NUMBER}:" in values or f"{NUMBER}:" in other.said.values
    if has_bare_number and not any(type_.startswith(NUMBER) and type_ in other.said.values for type_ in values):
        values[NUMBER] = clause.said.typed(NUMBER) - other.said.words
    has_lone_product = bool(clause.said.products - other.said.words) != bool(other.said.products - clause.said.words)
    if has_lone_product or (_purpose(clause) and _purpose(clause) == _purpose(other)):
        values[NAME] = (clause.said.typed(NAME) | clause.said.products) - other.said.words
    return values


def _rest(clause: Clause, other: Clause, values: dict[str, frozenset[str]], types: frozenset[str]) -> frozenset[str]:
    """The words that only this clause has, its rival values and their trimmings aside."""
    rest = clause.said.words.difference(
        other.said.words, other.said.implied, _IDLE, *(values[type_] for type_ in types)
    )
    if any("." in type_ for type_ in types):  # a model's name and number
        rest -= clause.said.typed(NUMBER) | clause.said.typed(NAME) | ({clause.verb} & USING)
    if NUMBER in types:
        rest -= {type_.partition(":")[2] for type_ in clause.said.values}
    return rest - clause.said.typed(DATE) if clause.mood == "onset" or " since " in clause.text else rest


def _is_instead(later: Clause, earlier: Clause) -> bool:
    """A bare "instead" needs no list of rivals: "I keep ducks instead"."""
    is_bare = later.worded.endswith(" instead") or " instead now" in later.worded
    is_same_verb = later.verb == earlier.verb and later.verb not in ("", "is", "has")
    return is_bare and is_same_verb and later.topic == earlier.topic and len(earlier.said.words - later.said.words) <= 2


def _is_on_topic(contrast: Contrast) -> bool:
    """Where their company is says nothing of where they live, nor the CLI's language of the API's."""
    later, earlier = contrast.later, contrast.earlier
    if (earlier.slots or later.slots) and (NAME in contrast.types or contrast.is_of_products):
        return False
    if later.topic and earlier.topic:
        return later.topic <= earlier.said.words or earlier.topic <= later.said.words
    return NAME not in contrast.types or later.topic <= earlier.said.words | earlier.said.implied


def _has_one_value(contrast: Contrast) -> bool:
    """With no word of change, only the frame can show that there is room for one value."""
    later, earlier = contrast.later, contrast.earlier
    if later.mood == "onset" or _takes_many(contrast):
        return False
    if later.topic or earlier.topic:
        return later.topic == earlier.topic and (NAME not in contrast.types or _link(later) == _link(earlier))
    if contrast.is_of_numbers:
        return bool(contrast.shared)
    is_choice = later.verb == earlier.verb == "prefer" and NAME not in contrast.types
    return is_choice or contrast.types <= {"sleeper", "hours"}


def _takes_many(contrast: Contrast) -> bool:
    """Whether the frame holds any number of values. A count or a measure is single, whatever the verb."""
    later = contrast.later
    if later.actor and " called " in later.text:
        return not later.news
    if contrast.is_of_numbers:
        is_label = f"{NUMBER}:" in contrast.types and later.verb in ("has", "own", "rent")
        return later.verb == "buy" or (not later.news and (is_label or later.text.startswith("@ has a ")))
    if contrast.types <= _TIMES | _OPPOSITES and (later.news or later.topic):
        return False
    is_now = " now" in later.worded
    if later.verb in ("has", "own", "buy", "get") and not later.topic:
        return not (contrast.types & _ONE_AT_A_TIME and (is_now or " new " in later.worded))
    if later.has_only_begun and not is_now and (NAME in contrast.types or contrast.is_of_products):
        return True
    many = group_stems("many")
    return later.verb in many or bool(later.topic & many or later.said.words & stems("allergy friend afraid"))


def _is_an_exception(contrast: Contrast) -> bool:
    """ "At nine on Sundays" is an exception to "at six", and "Go for scripts" to "Python"."""
    later, earlier = contrast.later, contrast.earlier
    if any(contrast.added & later.said.values.get(type_, frozenset()) for type_ in _TIMES):
        return True
    ours, theirs = _purpose(later), _purpose(earlier)
    if ours and theirs:
        return ours.isdisjoint(theirs)
    is_of_another_thing = later.verb == earlier.verb and contrast.is_of_products and not contrast.dropped
    return bool(contrast.added if is_of_another_thing else ours & contrast.added) and not later.switch


def _share_a_frame(contrast: Contrast) -> bool:
    """The surer it is that the values are rivals, the more the other words may differ."""
    later, earlier, added, dropped = contrast.later, contrast.earlier, contrast.added, contrast.dropped
    if (added | dropped) & (later.said.typed(NAME) | earlier.said.typed(NAME)) and not later.switch:
        return False
    is_same_use = later.verb == earlier.verb or {later.verb, earlier.verb} <= USING | {"prefer", "like", "work", "live"}
    if later.switch and not (added or contrast.shared) and contrast.types <= _PASTIMES:
        return dropped - group_stems("habit") <= {earlier.verb} - {"like"}  # "switched to tea"
    if NAME in contrast.types and not (
        contrast.is_minimal or (is_same_use and not (later.said.products or earlier.said.products))
    ):
        return False
    frame = contrast.shared - {type_.partition(":")[2] for type_ in contrast.types}
    if earlier.topic and earlier.topic <= later.said.words:
        return not (added and dropped) or (later.switch and NAME not in contrast.types)
    if contrast.is_of_products or contrast.types & (_OPPOSITES | _WAYS_OF_LIFE):
        if frame:
            return len(added) + len(dropped) <= 2
        return contrast.is_minimal or (is_same_use and len(added) + len(dropped) <= (2 if later.switch else 1))
    if contrast.is_minimal:
        if contrast.types & (_TIMES | {NAME}):
            return bool(frame)
        return bool(contrast.shared) or not contrast.is_of_numbers
    return bool(frame) and not (added and dropped) and len(added | dropped) <= len(frame) + 1


def _purpose(clause: Clause) -> frozenset[str]:
    return stems(clause.text.partition(" for ")[2])


def _link(clause: Clause) -> str:
    """The "in" of "the launch is in Paris"."""
    before_name = clause.text.partition(" is ")[2].partition("^")[0].split()[-1:]
    return next((word for word in before_name if word in ("in", "on", "at", "with", "from", "for")), "")
