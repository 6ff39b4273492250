"""Whether a sentence tells of some person's health, as against health in general or in a figure of speech."""

import re

from quoth.language.scanning import Span, fold, lazy, one_of
from quoth.language.sentences import sentence_spans
from quoth.privacy.health.words import BODY, CARERS, CLINICAL, ENDINGS, NOT_CLINICAL

_WORD = re.compile(r"[a-z]+(?:'s)?")
_TELLING_ENDS = ("ologist", *ENDINGS)
_WHOSE = r"(?:my|his|her|their|your|our|\w+'s)"
_IS = r"(?:i'?m|am|is|was|are|been|being|'s|'re|feel(?:s|ing)?|felt|got|gets?|getting|went|fell)"
_HAS = one_of(
    r"""have has had having i'?ve got get gets getting caught developed suffer\w*~from struggl\w+~with deal\w*~with
    liv\w+~with battl\w+ fighting recover\w+~from treated~for (?:down|up|woke|off|bed|home)~with manag\w+"""
)
_DEGREE = one_of(
    """a an the this some such really very so pretty quite bad mild severe
    chronic terrible awful nasty horrible constant
    frequent slight high clinical(?:ly)? social major seasonal bit little been
    still also often partially legally another
    splitting stinking severely seriously of"""
)
_SOME = rf"(?: {_DEGREE}){{0,4}}"
_FIGURE = (
    r"(?! (?:of|and tired|with (?:this|the|these)|brew|start|call|e-?mail|drink|beer|shower|feet|spot|to (?:the|my)))"
)
_BODY = rf"(?:(?:left|right|lower|upper|bad) )?{one_of(BODY)}"
# Everyday words, in the frames that make them medical. Each frame is tried only if one of its own words is there.
_FRAMES = {
    "cold fever headache headaches cough rash stroke infection anxiety depression burnout fatigue ms addiction lump"
    " injury illness disease fracture symptoms std sti mono pain pains trauma": (
        rf"{_HAS}{_SOME} (?:(?:ear|eye|chest|kidney|head|\w+ing) )?(?:(?<!ing )cold(?! \w+ (?:for|at))|fever"
        r"|headaches?|cough|rash|stroke|infection"
        r"|anxiety|depression|burnout|fatigue|ms|addiction|lump|injury|illness|disease|fracture|symptoms|st[di]"
        rf"|mono|pains?|trauma)\b{_FIGURE}"
        rf"|{_WHOSE}(?: \w+)? (?:anxiety|depression|addiction|injury|illness|disease|symptoms|headaches|stroke|fever"
        r"|cough|rash)\b"
        r"|(?:for|with) (?:anxiety|depression)|chronic (?:pain|fatigue|illness)"
    ),
    "sick ill unwell depressed injured deaf blind disabled sober dizzy overweight addicted intolerant expecting": (
        rf"{_IS}{_SOME} (?:(?:sick|ill|unwell|depressed|injured|deaf|sober|dizzy|overweight)\b{_FIGURE}"
        r"|addicted to (?:alcohol|drugs|pain|gambling|nicotine|coca|hero)"
        r"|expecting(?: (?:a baby|twins|our|my first)|[.!]|$))"
        rf"|(?:i'?m|am|he's|she's){_SOME} (?:colou?r.)?(?:blind|disabled)\b{_FIGURE}|(?:off|out|in) sick"
        r"|sick (?:leave|note)"
        r"|(?:lactose|gluten|dairy|fructose|histamine).intolerant|(?:days|months|years) sober"
    ),
    "diagnosed diagnosis prescribed prescription dose dosage mg pills tablets medicine positive lithium": (
        rf"diagnosed (?:with|as|me|him|her)|{_IS} (?:\w+ )?(?:diagnosed|prescribed)|prescribed (?:me|him|her)"
        rf"|{_WHOSE}(?: \w+)? (?:diagnosis|prescription|dose|dosage|pills|medicine)|\d+ ?mg\b|tested positive"
        r"|(?:tak\w+|took|on) (?:\w+ ){0,2}(?:pills|tablets for|medicine|lithium(?!.(?:ion|batt)))"
    ),
    "therapy counselling counseling surgery operation transplant radiation hospital er icu aa stitches": (
        rf"(?:in|to|start\w*|began|doing|do|need\w*|ha\w+|from|after|before|{_WHOSE})(?: an?)?(?: (?!retail)\w+)? "
        r"(?:therapy|counsell?ing|surgery|transplant)\b(?! (?:dog|app))"
        r"|(?:therapy|counsell?ing) (?:session|appointment)"
        rf"|operation on {_WHOSE}|(?:had|having) (?:an operation|radiation|\w+ stitches)|aa meeting|to aa\b"
        r"|(?:admitted to|discharged from|rushed to|ended up in|(?:was|is|am|'m|been|night|days) in) (?:the )?"
        r"(?:hospital|er|icu)\b"
    ),
    "pressure sugar attack attacks disorder syndrome health test tests results control aid canal sickness harm section"
    " fever cell stones intolerance deficiency palsy blockers thinners weeks": (
        r"blood (?:pressure|sugar|tests?|results|thinners)|(?:heart|panic|anxiety) attacks?|birth control|hearing aid"
        r"|(?:eating|anxiety|personality|sleep|mood|stress|use|spectrum|affective) disorder"
        r"|(?<!oster )(?<!ostor )syndrome"
        rf"|my mental health|{_WHOSE}(?: \w+)? health (?:issue|problem|scare|condition|is|has been)|root canal"
        r"|morning sickness|self.harm|c.section|hay fever|sickle cell"
        r"|kidney stones|(?:lactose|gluten|food) intolerance|(?:iron|vitamin \w+|b12) deficiency|beta.blockers"
    ),
    "broke broken fractured tore torn twisted hurt hurts hurting injured sore aches aching pain condition disease"
    " failure"
    " problems issues replacement removed injury bad slipped swollen killing murmur": (
        r"(?:broke|broken|fractured|tore|torn|twisted|hurt|injured|sore|slipped|swollen|pain in|a bad) "
        rf"(?:{_WHOSE} |an? )?(?!heart|brain|back ?(?:end|up))(?<!a bad h){_BODY}\b"
        rf"|{_WHOSE} {_BODY} (?:\w+ ){{0,2}}(?:hurt|ach[ei]|sore|swollen|killing|removed)"
        rf"|{_BODY} (?:pain|condition|disease|failure|problems|issues|replacement|injury|murmur)"
    ),
    "therapist psychiatrist psychologist counsellor counselor allergist surgeon midwife obstetrician gyn obgyn ologist"
    " physiotherapist chiropractor dietitian shrink doctor gp": (
        rf"(?:{_WHOSE}|(?:see|sees|seeing|saw|referred to|appointment with) (?:an?|the))(?: \w+)?? (?<!an )"
        rf"(?<!is a ){one_of(CARERS)}\b"
        r"|(?:doctor|gp) (?:said|says|told|put|thinks|wants|found)"
    ),
}
_TRIED = [(frozenset(words.split()), lazy(rf"\b(?:{frame})")) for words, frame in _FRAMES.items()]
_FRAME_WORDS = frozenset().union(*(words for words, _ in _TRIED))

_SOMEONE = lazy(
    r"\b(?:i|im|ive|my|(?<!tell )(?<!give )(?<!show )(?<!help )me|we|our|he|she|his|her|him|your|you're|you've|mum"
    r"|mom|dad)\b"
    r"|^\W*(?:just |still |been |got |had |have |took |taking |started |diagnosed |allergic |recovering |on |off )"
    r"|\bhere\b|\b(?:and|but|who) (?:has|had|takes|suffers)\b|\b(?:of|for|with) their\b"
)
_NAMED_PERSON = lazy(
    r"\b(?!It|There|This|That|What|Which|Who|The)[A-ZÀ-Þ]\w+(?:'s|’s| (?:\w+ly )?"
    r"(?:has|had|takes|took|suffers|sees|uses|needs|started|broke|got|goes|was|is))\b"
)
_FRAGMENT = lazy(r"(?!explain|define|describe|what|list)[^\s?]+(?: [^\s?]+){0,3}")  # "Asthma, mostly."
_AT_WORK = lazy(
    r"\b(?:research\w*|stud(?:y|ies|ying)|speciali[sz]\w+|work(?:s|ing)? (?:on|in|at|for)|(?:i|we|who) treat"
    r"|teach\w*|rais\w+ money"
    r"|donat\w+|volunteer\w*|fundrais\w+|(?:article|paper|essay|thesis|book|report|talk|story|podcast|app|model"
    r"|data(?:set)?)"
    r" (?:on|about|for)|(?:read|reading|learning|writing) about|patients? with)"
    r"(?: (?!my\b|i\b|and\b|but\b)[\w-]+){0,3} $"
)
_AS_A_TOPIC = lazy(
    r" (?:research\w*|awareness|charity|nurse|ward|patients|data(?:set)?|pandemic|lockdown|policy|pause|society"
    r"|foundation"
    r"|your style|my style|specialist|to (?:meetings|mondays|bullshit|jargon|small talk|work)"
    r"|about (?:code|format|clean))\b"
)
_OF_A_PET = lazy(r"^\W*(?:my|our) (?:\w+ )?(?:dog|cat|puppy|kitten|horse|rabbit)(?:'s)? (?!.*\b(?:i|me|my)\b)")


def health_spans(text: str) -> list[Span]:
    """The sentences that tell of someone's conditions, symptoms, medication, care or pregnancy."""
    folded = fold(text)
    if not _signs(folded):
        return []
    return [(start, end) for start, end in sentence_spans(text) if _is_personal(text[start:end], folded[start:end])]


def is_clinical(word: str) -> bool:
    """Whether a lower-case word names a condition, a procedure or a drug."""
    return word in CLINICAL or (word.endswith(ENDINGS) and word not in ENDINGS and word not in NOT_CLINICAL)


def _signs(folded: str) -> set[str]:
    words = set(_WORD.findall(folded))
    found = (words & _FRAME_WORDS) | (words & CLINICAL)
    for word in words:
        if len(word) > 5 and word.endswith(_TELLING_ENDS):
            found |= {"ologist"} if word.endswith("ologist") else {word} if is_clinical(word) else set()
    return found


def _is_personal(sentence: str, folded: str) -> bool:
    signs = _signs(folded)
    if not signs or _OF_A_PET().match(folded[:200]):
        return False
    mentions = [word for word in _WORD.finditer(folded) if word[0] in signs and is_clinical(word[0])]
    mentions += [match for words, frame in _TRIED if words & signs for match in frame().finditer(folded)]
    if not any(_is_lived(mention) for mention in mentions):
        return False
    named = (name for name in _NAMED_PERSON().finditer(sentence) if not is_clinical(fold(name[0].split()[0])))
    return bool(_SOMEONE().search(folded)) or any(named) or bool(_FRAGMENT().fullmatch(folded))


def _is_lived(mention: re.Match[str]) -> bool:
    """Not a subject of someone's work or reading."""
    folded, start = mention.string, mention.start()
    if mention[0] == "covid" and folded.endswith(("during ", "since ", "before ", "pre-", "post-"), 0, start):
        return False
    return not (_AT_WORK().search(folded, max(0, start - 70), start) or _AS_A_TOPIC().match(folded, mention.end()))
