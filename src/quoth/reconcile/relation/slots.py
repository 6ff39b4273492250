"""Attributes that have one value at a time: finding them in a clause, and telling when two values clash."""

import re
from functools import cache

from quoth.reconcile.relation.content import content_of, stems
from quoth.reconcile.relation.wording import one_of
from quoth.text import lexicon

NOBODY = "nobody"
_END = r"(?= (?:in|on|at|as|for|with|since|from|of|and|who|which|where|after|,|#\d+)(?: |$)|$)"
_NAME = r"\^\S+(?: (?:of |de |& )?\^\S+)*"
_PLACE = (
    rf"(?:the )?(?:(?:north|south|east|west|central|downtown)\S* (?:of )?)?(?P<value>{_NAME}(?: (?:,|in) {_NAME})*)"
)
_SINGLE_NOUNS = """name|surname|nickname|username|handle|number|email|address|timezone|birthday|pronouns|major|topic|title|
    priority|focus|status|theme|motto|postcode|zip code""".replace("\n    ", "")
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
    for name, pattern, fixed in _patterns():
        if name not in slots and (found := pattern.match(predicate)):
            slots[name] = fixed or found["value"]
    if set(slots.get("home", "").replace("^", "").split()) & lexicon.group("street"):
        del slots["home"]
    if "joined" in predicate and slots.get("employer", "").rpartition("^")[2] in lexicon.group("venue"):
        del slots["employer"]
    if "home" in slots and _is_product(slots["home"]):
        del slots["home"]
    if found := _named_pattern().match(text) or _carer_pattern().match(text):
        slots["the " + " ".join(sorted(stems(found["name"])))] = found["value"]
    return slots


def _is_product(value: str) -> bool:
    name = value.replace("^", "")
    return bool(lexicon.kinds_of(name) or lexicon.kinds_of(name.split()[0])) and not lexicon.place_rank(name)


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


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], str]]:
    """An attribute, the predicate that sets it, and its value if the predicate has none."""
    unpaid = "amateur|keen|avid|hobby|hobbyist|qualified|certified|trained|volunteer|good|bad|great|terrible|decent|home|weekend|parttime|slow|fast|hard"
    elsewhere = "heart|home|night|weekends?|times?|desk|office|cafe|library|pace|coffee"
    rows = (
        ("home", rf"lives (?:(?:alone|with (?:\S+ ){{1,4}}?|in a (?:\S+ ){{1,4}}?) ?)?(?:in|outside) {_PLACE}", ""),
        ("the address", rf"lives (?:at|on|in) (?P<value>(?:\S+ ){{1,3}}\^?{one_of('street')})\b", ""),
        (
            "employer",
            rf"works (?:as (?:\S+ ){{1,5}}?)?at (?!\d|(?:\S+ ){{0,2}}(?:{elsewhere})\b)(?P<value>.+?){_END}",
            "",
        ),
        ("employer", rf"(?:has )?joined (?P<value>{_NAME})(?= as | in | on | #|$)", ""),
        ("employer", r"is (?:unemployed|retired)\b", NOBODY),
        ("employer", r"(?:has )?(?:found|got|landed|started) (?P<value>a job)(?: (?:in |on )?#\d+)?$", ""),
        (
            "occupation",
            rf"(?:works|joined) (?:(?:at )?(?:\S+ ){{1,4}}?)?as (?!(?:\S+ ){{0,2}}(?:{unpaid}) |"
            rf".* at heart)(?P<value>.+?){_END}",
            "",
        ),
        ("occupation", r"is retired\b", NOBODY),
        ("age", r"is (?P<value>\d+) years_old", ""),
        ("partner", r"(?:is|has) (?P<value>(?:single$|single (?=#|since)|dating|engaged(?! in| with)|married).*)", ""),
        ("partner", r"(?:has |is )?(?P<value>parted.*)", ""),
        ("partner", rf"has (?P<value>partner {_NAME})", ""),
        (
            "diet",
            r"is (?:a )?(?:strict )?\^?(?P<value>vegan|vegetarian|veggie|"
            r"pesc[ae]tarian)\b(?! [a-z]+(?<!since)(?<!for)$)",
            "",
        ),
        (
            "diet",
            r"(?:eats?|is eating|has been eating|likes eating) (?P<value>(?!.*\b(?:vegan|fake|free|substitutes?)\b).+)",
            "",
        ),
        ("vehicle", r"drives (?:a|@s) (?!.* (?:at|for) work)(?P<value>.+?)" + _END, ""),
        ("team", r"is on the (?P<value>.+?) team(?: #|$| at| in| on| since)", ""),
        ("school", rf"studies at (?:the )?(?P<value>{_NAME})", ""),
    )
    return [(name, re.compile(pattern), fixed) for name, pattern, fixed in rows]


@cache
def _carer_pattern() -> re.Pattern[str]:
    name = rf"(?:\S+ )?{one_of('carer')}"
    return re.compile(
        rf"@s (?P<name>{name}) is (?:called )?(?!\^{one_of('nationality')})(?P<value>{_NAME})(?! [a-z]+$)"
    )


@cache
def _named_pattern() -> re.Pattern[str]:
    """An attribute that the speaker names: "their favourite film is", "the project's title is"."""
    chosen = r"(?:favourite|preferred|main|primary|default|usual) (?:\S+ ){1,4}?"
    noun = rf"(?:\S+ ){{0,2}}?(?:{_SINGLE_NOUNS}) "
    judgement = r"(?:not|on|in|at|hard|easy|long|spelled|spelt|pronounced|from|closed|open|too|so)\b"
    return re.compile(
        rf"(?:@s|the) (?P<name>(?:\S+ )?{chosen}|{noun})(?:is|(?:has )?changed to) (?!{judgement})(?P<value>.+)"
    )
