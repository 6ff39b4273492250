"""English verb forms: enough to recognise a verb, and to change its person or tense."""

from functools import lru_cache

_IRREGULAR = [
    forms.split("/")
    for forms in """be/was/been have/had/had do/did/done go/went/gone become/became/become begin/began/begun
    bite/bit/bitten blow/blew/blown break/broke/broken bring/brought/brought build/built/built buy/bought/bought
    catch/caught/caught choose/chose/chosen come/came/come cost/cost/cost cut/cut/cut deal/dealt/dealt dig/dug/dug
    draw/drew/drawn drink/drank/drunk drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed/fed feel/felt/felt
    fight/fought/fought find/found/found fly/flew/flown forget/forgot/forgotten freeze/froze/frozen get/got/gotten
    give/gave/given grow/grew/grown hang/hung/hung hear/heard/heard hide/hid/hidden hit/hit/hit hold/held/held
    hurt/hurt/hurt keep/kept/kept know/knew/known lay/laid/laid lead/led/led leave/left/left lend/lent/lent let/let/let
    lose/lost/lost make/made/made mean/meant/meant meet/met/met pay/paid/paid put/put/put quit/quit/quit read/read/read
    rebuild/rebuilt/rebuilt redo/redid/redone rerun/reran/rerun reset/reset/reset rewrite/rewrote/rewritten
    ride/rode/ridden ring/rang/rung run/ran/run say/said/said see/saw/seen sell/sold/sold send/sent/sent set/set/set
    shoot/shot/shot show/showed/shown shut/shut/shut sing/sang/sung sit/sat/sat sleep/slept/slept speak/spoke/spoken
    spend/spent/spent spin/spun/spun split/split/split stand/stood/stood steal/stole/stolen stick/stuck/stuck
    swim/swam/swum take/took/taken teach/taught/taught tear/tore/torn tell/told/told think/thought/thought
    throw/threw/thrown understand/understood/understood wake/woke/woken wear/wore/worn win/won/won
    write/wrote/written oversee/oversaw/overseen withdraw/withdrew/withdrawn breed/bred/bred
    retake/retook/retaken overcome/overcame/overcome undergo/underwent/undergone forgive/forgave/forgiven
    seek/sought/sought shake/shook/shaken sweep/swept/swept""".split()
]
PAST_OF = {base: past for base, past, _ in _IRREGULAR}
_PASTS = frozenset(form for _, *forms in _IRREGULAR for form in forms) | {
    "were",
    "learnt",
    "burnt",
    "spelt",
    "born",
    "dreamt",
}

# Verbs that are seldom nouns, and so can be taken for verbs wherever they stand.
PLAIN = frozenset(
    """accept add admire adopt adore agree allow apply appreciate arrive ask attend avoid bake become begin
    believe belong bring build buy carry celebrate choose collect come compete configure consider contain
    continue create decide delete deliver depend describe despise detest develop die discuss dislike donate
    earn eat enjoy expect explain explore feel find finish follow forget generate get give go grow hate hear
    identify improve include install intend invest invite join keep knit know learn listen live loathe lose
    maintain make manage marry meditate meet migrate need notify operate organise organize owe own perform
    prefer prepare provide publish put quit read receive recommend relax rely remember remind remove renew
    repair replace require reside retire rewrite say see seem sell send serve sew sing sit speak spend submit
    suffer suggest take teach tell tend think try understand use want wear weigh write""".split()
)
BASES = (
    PLAIN
    | frozenset(PAST_OF)
    | frozenset(
        """act answer book call cancel care chair change check clean climb close coach code commit commute
        cook cover cycle dance date deploy design draft dream drop edit email end exercise fail file fish fix
        focus handle head help hike hope host hunt jog lift like look love mail major merge miss move open
        order paint park pass pick plan plant play post practice practise print push raise refactor release
        rent reply report restart return review sail save schedule share shift ship shop sign skate ski smoke
        sound start stay stop store struggle study support surf switch talk test text track train travel turn
        tutor update upgrade upload visit volunteer vote wait walk wash watch wish wonder work worry""".split()
    )
)
# "I want to travel and love dogs": these continue the main verb even after an infinitive.
STATIVE = frozenset("am love like enjoy hate prefer adore dislike want need".split())
MODALS = frozenset("will would can could shall should may might must".split())
AUXILIARIES = MODALS | frozenset("am is are was were have has had do does did".split())

_ADVERBS = frozenset(
    """also just still never always often sometimes seldom now already even ever only not once almost rather
    too very first then since long quite kind sort do much either both all today no longer further sure so""".split()
) - {"do", "kind", "sort"}
_NOT_ADVERBS = frozenset(
    "apply reply rely fly supply comply multiply rally bully tally imply family italy july emily kelly lily".split()
)
_NOT_PAST = frozenset("need feed breed speed seed weed bleed proceed succeed exceed embed shed bed red hundred".split())
_NOT_GERUND = frozenset(
    "bring sing ring swing cling thing something nothing everything anything morning evening spring during king".split()
)
_THIRD = {"do": "does", "am": "is", "are": "is", "have": "has", "were": "was", "be": "is"}
_DOUBLING = frozenset("stop plan drop ship shop jog submit commit cancel scan tag log pin swap wrap prep".split())


@lru_cache(maxsize=4096)
def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.endswith("ly") and word not in _NOT_ADVERBS)


def is_past(word: str) -> bool:
    return word in _PASTS or (word.endswith("ed") and len(word) > 3 and word not in _NOT_PAST)


def is_only_past(word: str) -> bool:
    """False for "run" or "quit", which may as well be the present."""
    return word not in BASES and is_past(word)


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and word not in _NOT_GERUND


def third_singular(word: str) -> str:
    """The form that goes with a name. Past forms and modals stay as they are."""
    if word in _THIRD:
        return _THIRD[word]
    if word in AUXILIARIES or is_only_past(word) or word in ("quit", "ought", "better") or not word[-1].isalpha():
        return word
    if word.endswith("s") and not word.endswith(("ss", "us", "as")):  # a slip: "I tries"
        return word
    if word.endswith(("s", "sh", "ch", "x", "z", "go", "do")):
        return f"{word}es"
    return f"{word[:-1]}ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else f"{word}s"


def past(word: str) -> str:
    if word in PAST_OF:
        return PAST_OF[word]
    if word in _DOUBLING:
        return f"{word}{word[-1]}ed"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ied"
    return f"{word.removesuffix('e')}ed"


THIRDS = frozenset(map(third_singular, BASES))
FIRST_SINGULAR = {third_singular(base): base for base in BASES} | {"is": "am"}


BASE_OF_GERUND = {
    gerund: base
    for base in sorted(BASES - {"be"})
    for gerund in (f"{base}ing", f"{base.removesuffix('e')}ing", f"{base}{base[-1]}ing")
}


@lru_cache(maxsize=4096)
def is_finite(word: str) -> bool:
    """Could this be the verb of a sentence whose subject is one thing?"""
    return word in AUXILIARIES or word in THIRDS or is_past(word)


def skip_adverbs(words: list[str], index: int) -> int:
    """The place of the first word from `index` on that is no adverb."""
    while index < len(words):
        if words[index] in ("kind", "sort") and words[index + 1 : index + 2] == ["of"]:
            index += 2
        elif is_adverb(words[index]) or (
            words[index] == "last"
            and words[index - 1 : index] in (["i"], ["we"])
            and any(map(is_past, words[index + 1 : index + 2]))
        ):
            index += 1
        else:
            break
    return index
