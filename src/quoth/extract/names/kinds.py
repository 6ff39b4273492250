"""What a name stands for, from the words around it, its own words, and the lexicon."""

import re
from dataclasses import dataclass

from quoth.extract.names.spotting import Spot
from quoth.records import EntityKind, WordKind
from quoth.text import lexicon

_OWNED = re.compile(
    r"\b(?:my|our) (?:[a-z-]+ ){0,2}?([a-z-]+)(?: 's name)?(?: is| 's)?(?: now)?(?: called| named| ,)?(?: dr| mrs?|"
    r" ms)?$"
)
_HAD = re.compile(r"\b(?:have|got|adopted) an? (?:[a-z-]+ ){0,2}?([a-z-]+) (?:called|named|,)$")
_APPOSED = re.compile(r"(?:,|\(|is|'s) (?:my|our) ((?:[a-z-]+ ?){1,3})")
_PERSON_BEFORE = re.compile(
    r"\b(?:met|meet|meeting|told|tell|ask|asked|thanks|thank you|hi|hey|hello|dear|cc|ping|married|dating|call me|"
    r"name is|named|(?:talk|talked|talking|spoke|speak|married|engaged|report|reports|assigned) to|(?:lunch|dinner|"
    r"coffee|call|chat) with)(?: ,)?$"
)
_PERSON_LISTED = re.compile(
    r"\b(?:met|told|asked|(?:lunch|dinner|coffee|call|meeting|talked|spoke) (?:with|to)) \S+ and$"
)
_PERSON_AFTER = re.compile(
    r"(?:said|says|told|asked|thinks|wants|wrote|texted|called|mentioned|likes|loves|lives|works|and (?:i|me)|"
    r"'s (?:mother|father|mum|mom|dad|wife|husband|sister|brother|son|daughter|birthday|wedding))\b"
)
_EMPLOYER_AFTER = re.compile(
    r"(?:(?:hired|fired|promoted|employs|pays) me|laid me off|is my (?:new |current )?(?:employer|company))\b"
)
_EMPLOYER_BEFORE = re.compile(
    r"\b(?:(?:work|works|worked|working|job|role|intern|interning|internship|interview|interviewing|started|offer|"
    r"position|study|studied|studying|student|volunteer|employed|hired|applied|contract)(?: \w+)? (?:at|for|from|"
    r"by)|applied to|joined|joining|founded|resigned from|graduated from|(?:company|startup|employer|firm|client|"
    r"agency)(?: is| ,)?(?: called| named)?)(?: the)?$"
)
_PLACE_BEFORE = re.compile(
    r"\b(?:(?:live|lives|lived|living|based|born|raised|up|stay|staying|stayed|holiday|vacation|house|flat|"
    r"apartment|office) (?:in|near|outside)|(?:moved|move|moving|relocated|flew|fly|flying|trip|flight|travel\w*|"
    r"drove|driving) (?:back )?to|(?:'m|am|come|originally) from|(?:town|city|village)(?: of| called))(?: the)?$"
)
_NEAR_PLACE = re.compile(r"\b(?:in|to|from|near|around|visited|visit|visiting|outside|via|across)$")
_TOOL_BEFORE = re.compile(
    r"\b(?:use|uses|using|used|deploy\w*|install\w*|run|runs|running|called|named|configur\w+|upgrad\w+|via)$"
)
_MONTH_BEFORE = re.compile(
    r"(?:\b(?:in|of|on|since|until|by|last|next|this|early|late|mid|from|every|before|after|for|to)|\d\w*)$"
)
_AI_BEFORE = re.compile(r"\b(?:assistant|bot|chatbot|ai|ai agent)(?: is| ,)?(?: called| named)?$")
_CHAT_SPELLING = re.compile(r"(.)\1\1|^(?:ha|he|lo)+[hl]?$")


@dataclass(frozen=True)
class Verdict:
    entity: EntityKind | None = None
    word: WordKind | None = None
    relation: str | None = None


def judge(spot: Spot) -> Verdict:
    name = " ".join(spot.words)
    if name in ("april", "june") and (_MONTH_BEFORE.search(spot.before) or spot.after[:1].isdigit() or spot.opens):
        return Verdict()
    if (
        name in lexicon.beings()
        or name in lexicon.group("title")
        or (spot.words[0] == "speaker" and len(spot.words) == 1)
    ):
        return Verdict()
    is_rare = not all(lexicon.is_ordinary(word) or lexicon.place_rank(word) == "region" for word in spot.words)
    relation = _relation(spot)
    if spot.is_lower:
        return _lower_case(spot, name, relation)
    kind = "person" if relation and not _is_organization(spot, name) else _entity_kind(spot, name)
    if kind is None:
        is_word = is_rare and (not spot.opens or name in lexicon.products() or _is_subject(spot))
        return Verdict(word=_word_kind(spot, name) if is_word else None)
    # Speech models know the world's large places, and "Rose" or "Apple" would only bend the ordinary word.
    is_word = is_rare and not (kind == "place" and lexicon.place_rank(name) in ("region", "city"))
    word: WordKind = "brand" if kind in ("organization", "ai") else "name"
    if relation in lexicon.group("pet"):
        return Verdict(word=word if is_word else None)
    return Verdict(kind, word if is_word else None, relation if kind == "person" else None)


def _relation(spot: Spot) -> str | None:
    if (found := _OWNED.search(spot.before) or _HAD.search(spot.before)) and found[1] in lexicon.beings():
        return found[1]
    if found := _APPOSED.match(spot.after):
        is_anothers = spot.after[found.end() :].startswith("'s")
        return (
            None
            if is_anothers
            else next((word for word in reversed(found[1].split()) if word in lexicon.beings()), None)
        )
    return None


def _entity_kind(spot: Spot, name: str) -> EntityKind | None:
    last_before = spot.before.rpartition(" ")[2]
    rank, is_given = lexicon.place_rank(name), lexicon.is_given_name(spot.words[0]) and not spot.text.isupper()
    if last_before in lexicon.group("title"):
        return "person"
    if _AI_BEFORE.search(spot.before) or (name in lexicon.group("ai") and not spot.opens):
        return "ai"
    if (
        _is_organization(spot, name)
        or _EMPLOYER_BEFORE.search(spot.before)
        or _EMPLOYER_AFTER.match(spot.after)
        or _follows_a_job(spot)
    ):
        return "organization"
    if name in lexicon.products():
        return None
    if _PLACE_BEFORE.search(spot.before) or _is_landmark(spot):
        return "place"
    if _PERSON_BEFORE.search(spot.before) or (_PERSON_AFTER.match(spot.after) and (is_given or not _is_common(spot))):
        return "person"
    if rank and (
        (rank != "town" and not is_given) or (_NEAR_PLACE.search(spot.before) and (last_before == "in" or not is_given))
    ):
        return "place"
    if is_given and last_before not in ("the", "a", "an") and not _TOOL_BEFORE.search(spot.before):
        is_doubtful = (spot.opens and _is_common(spot) and len(spot.words) == 1) or (
            len(spot.words) > 1 and _is_common(spot)
        )
        return None if is_doubtful else "person"
    is_full_name = last_before == "with" and len(spot.words) == 2 and not any(map(lexicon.is_ordinary, spot.words))
    return "person" if is_full_name or _PERSON_LISTED.search(spot.before) else None


def _lower_case(spot: Spot, name: str, relation: str | None) -> Verdict:
    """With no capital, a rare word is as likely a slip of the keys, so it takes a firm cue."""
    if relation and lexicon.is_given_name(name) and relation not in lexicon.group("pet"):
        return Verdict("person", "name", relation)
    if lexicon.place_rank(name) and _PLACE_BEFORE.search(spot.before):
        return Verdict("place")
    is_jargon = name in lexicon.products() or (
        len(name) > 3 and _TOOL_BEFORE.search(spot.before) and not _CHAT_SPELLING.search(name)
    )
    return Verdict(word="technical" if is_jargon else None)


def _word_kind(spot: Spot, name: str) -> WordKind:
    if any(kind.startswith("tool.") for kind in lexicon.kinds_of(name)) or spot.text.isupper():
        return "technical"
    return "technical" if any(letter.isdigit() for letter in name) else "brand"


def _is_organization(spot: Spot, name: str) -> bool:
    suffixes = lexicon.group("organization")
    is_named_so = len(spot.words) > 1 and (
        spot.words[-1] in suffixes or (spot.words[0] in suffixes and "of" in spot.words)
    )
    return is_named_so or (name in lexicon.group("company") and not (spot.opens and _is_common(spot)))


def _follows_a_job(spot: Spot) -> bool:
    job, _, preposition = spot.before.rpartition(" ")
    return preposition == "at" and job.rpartition(" ")[2] in lexicon.group("occupation")


def _is_landmark(spot: Spot) -> bool:
    return len(spot.words) > 1 and (
        spot.words[-1] in lexicon.group("landmark") or spot.words[0] in ("lake", "mount", "mt")
    )


def _is_common(spot: Spot) -> bool:
    return all(map(lexicon.is_everyday, spot.words))


def _is_subject(spot: Spot) -> bool:
    """A rare word that opens a sentence is a name if a verb follows, and else more likely a typo."""
    return spot.after.partition(" ")[0] in (
        "is",
        "was",
        "has",
        "will",
        "'s",
        "does",
        "can",
        "runs",
        "needs",
        "uses",
        "went",
    )
