"""Talk between people wraps its facts in pleasantries and asides. These are told from the facts here."""

import re
from dataclasses import replace

from quoth.extract.local import fillers, verbs
from quoth.extract.local.clauses import Clause
from quoth.extract.local.lexicon import (
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SECOND_PERSON,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TIMES,
)
from quoth.extract.local.platitudes import is_platitude
from quoth.extract.local.substance import is_detail, is_elliptical

LONG_TAIL = 6
EXAMPLE = 5
PLAIN_LENGTH = 12
RAMBLING = 22

_PASSING = re.compile(
    r"i (?:am|was|feel|have been)(?: not| doing| feeling)* (?:good|great|well|fine|ok|okay|alright|bad|close|lucky"
    r"|hooked|sure|glad|sorry|curious|confused|amazed|surprised|impressed|jealous|bored|relaxing|chilling|ready"
    r"|angry|free|relieved)"
    r"(?:(?: \w+)?$| (?:that|because|for|how|as|and|if|to hear|you|your|i|it|everyone)\b)"
    r"|i am off to |i (?:agree|heard|hear)\b|i am (?:glad|sure) "
    r"|i (?:can|do) not (?:remember|believe|imagine|complain)|i have fun$|we should |it will "
    r"|my \w+ (?:and i )?(?:is|are|was) (?:going |doing )?(?:good|well|fine|ok|okay|great)(?: thanks)?$"
)
_GUESSING = re.compile(r"i (?:bet|guess|swear|wonder|suppose|imagine|mean)\b")
_COMPLIMENT = re.compile(r"i (?:love|like|am loving) (?:the|that|this|those|your) \w+$")  # said with no "I"
_SHOWING = re.compile(r"here (?:is|are) |(?:this|that|the) (?:pic|picture|photo|shot) |(?:check out|look at) ")
_SELF_PORTRAIT = re.compile(
    r"my name is |i (?:do not )?(?:(?:live|work|grew up|am interested|am majoring) (?:in|at|as|on|for)|used to|was an?"
    r"|(?:would (?:love|like)|want|plan|am planning) to|love|like|enjoy|hate|prefer|play|drive|own|teach|study|speak)"
    r"(?: an?| my)? (?!(?:the|that|this|those|these|how|what|when|your?|see|hear|know|try|be)\b)"
)
_MUSING = re.compile(r"i (?:have )?(?:know (?:that|\w+ (?:is|are|have))|found that|noticed|get that|hope(?! to)) ")
_FLEETING = re.compile(
    r"i (?:will|could|should|need to|thought|meant|did not|can not wait|feel like"
    r"|have not (?:heard|seen|read|found|been \w+ing)) "
)
_DESCRIBING = re.compile(r"\w+ (?:is|was) (?:my|our|called|named|from|in|near) ")
_AGREEING = re.compile(r"i (?:really )?(?:love|like|enjoy|hate) (?:it|them) (?:too|as well)")
_STAND_IN = re.compile(
    r"\b(?:had|got|tried|seen|bought|need|want) (?:one|some) (?:in|for|since|before|yet)\b"
    r"|\bthat (?:type|kind|sort|genre)\b"
)
_EMPTY_SUBJECT = re.compile(r"it (?:takes me|took me|rains|snows|.* for me to|has been .* since) ")
_UNNAMED = re.compile(
    r"\b(?:the same$|the same (?:problem|situation|way|thing)|those \w+"
    r"|that (?:one|show|place|option|idea|feeling|way)|some$|a few$|ones?$)"
)
_DASHES = frozenset(["-", "--", "—", "–"])
_PAUSES = _DASHES | {",", "...", "..", "…"}
_TRAILING = _PAUSES | {"and", "but", "which"}
_EXCUSES = frozenset("because since although though cause".split())
_UNFINISHED = frozenset("not just only get getting got found".split())
_COMMENTING = frozenset("especially such like just even at so which very can".split())
_CORRECTING = frozenset("not no never longer now instead anymore except only".split())
_TELLING_TAIL = _CORRECTING | TIMES
_OPENS_ASIDE = _TRAILING | _EXCUSES | {"as", "so", "that"}


def is_pleasantry(clause: Clause) -> bool:
    """How the speaker is just now, a remark on the talk itself, or the showing of a picture."""
    outline = _outline(clause)
    compliments = not clause.tokens[0].end and _COMPLIMENT.match(outline)
    if compliments or _GUESSING.match(outline) or _SHOWING.match(outline) or is_platitude(clause.tokens):
        return True
    return bool(_PASSING.match(outline)) and not any(is_detail(t) and t.word != "ok" for t in clause.tokens[2:6])


def only_comments(clause: Clause) -> bool:
    """ "It was so exciting" is about the whole of what was told, and adds nothing to it."""
    words = clause.words
    if words[0] not in ("it", "that", "this") or any(map(is_detail, clause.tokens[1:])):
        return False
    return not _DESCRIBING.match(_outline(clause))


def leans_on_the_talk(clause: Clause) -> bool:
    """It holds a stand-in that no pronoun rule fills: "I have not had one in years", "it is easier when I walk"."""
    said = " ".join(clause.words)
    if clause.words[0] == "it":
        return not _EMPTY_SUBJECT.match(said)
    stand_in = _STAND_IN.search(said)
    return stand_in is not None and not any(map(is_detail, clause.tokens[: said.count(" ", 0, stand_in.start())]))


def is_agreeing(clause: Clause) -> bool:
    """ "I love it too" is about what the other has just named."""
    return bool(_AGREEING.fullmatch(" ".join(clause.words)))


def is_self_portrait(clause: Clause) -> bool:
    """A short, plain telling of what the speaker is, does, likes or wants."""
    return len(clause.tokens) <= PLAIN_LENGTH and bool(_SELF_PORTRAIT.match(_outline(clause)))


def is_doubtful(clause: Clause) -> bool:
    """It is about the listener, muses, offers, rambles, or speaks of something that it does not name."""
    outline = _outline(clause)
    if not SECOND_PERSON.isdisjoint(clause.words) or _MUSING.match(outline):
        return True
    loose = len(clause.tokens) > RAMBLING or _UNNAMED.search(outline) or _FLEETING.match(outline)
    return bool(loose) and not any(map(is_detail, clause.tokens))


def _outline(clause: Clause) -> str:
    return " ".join(word for word in clause.words if word == "not" or not (verbs.is_adverb(word) or word == "pretty"))


def without_aside(clause: Clause) -> Clause:
    """The clause up to a closing comment or a long excuse that names, counts and corrects nothing."""
    tokens, words = clause.tokens, clause.words
    if clause.asks or clause.supposes:
        return clause
    for index in range(3, len(words) - 1):
        if words[index] in _OPENS_ASIDE and _is_aside(clause, words, index):
            end = fillers.drop_closing(words, 0, index)
            if end > 2 and tokens[end - 1].end > clause.start and _is_complete(words[:end]):
                return replace(clause, tokens=tokens[:end], end=tokens[end - 1].end)
    return clause


def _is_aside(clause: Clause, words: list[str], index: int) -> bool:
    word, tail = words[index], clause.tokens[index:]
    if word in _PAUSES and words[index + 1 : index + 3] in (["check", "out"], ["here", "is"]):
        return True
    if any(map(is_detail, tail)):
        return False
    trails = word in _TRAILING and len(tail) > 2 and "," not in words[:index]  # a list needs its last item
    likes_it = word == "and" and not verbs.STATIVE.isdisjoint(words[1:3]) and words[1] != "am"
    if trails and not likes_it and _TELLING_TAIL.isdisjoint(words[index:]) and is_platitude(tail):
        return True
    return (words[0] in ("i", "we", "my", "our") or word in _DASHES) and _opens_aside(words, index)


def excuse_in(clause: Clause, kept: Clause) -> Clause | None:
    """The reason that was cut from a clause, which may be a fact of its own."""
    rest = clause.tokens[len(kept.tokens) :]
    if len(rest) < 4 or rest[0].word not in _EXCUSES | {"as"} or rest[1].word not in ("i", "my"):
        return None
    return Clause(rest[1:], rest[1].start, clause.end, link="because")


def without_echo(clause: Clause) -> Clause:
    """A closing "too" likens the speaker to the listener, who is not in the memory. The quote keeps it."""
    words = clause.words
    echo = 1 if words[-1] in ("too", "also") else 2 if words[-2:] == ["as", "well"] else 0
    if not echo or len(words) - echo < 3:
        return clause
    return replace(clause, tokens=clause.tokens[: fillers.drop_closing(words, 0, len(words) - echo)])


def _opens_aside(words: list[str], index: int) -> bool:
    word, tail = words[index], words[index + 1 :]
    if word in _EXCUSES or (word in ("as", "so") and tail[0] in SUBJECT_PRONOUNS | {"that"}):
        dates = word == "since" and "have" in words[:index]
        return not dates and (len(tail) >= LONG_TAIL or not {"it", "that", "they", "you"}.isdisjoint(tail))
    if word in _PAUSES and tail[:3] == ["can", "not", "wait"]:
        return True
    if word == "but" and tail[:2] == ["not", "sure"]:
        return True
    if not _CORRECTING.isdisjoint(tail):
        return False
    if word == "but":
        return not {"it", "that", "them", "you", "your", "maybe"}.isdisjoint(tail)
    if word == "that":
        return tail[0] == "way" and len(tail) > 3
    if word not in _PAUSES:
        return False
    if tail[0] in ("especially", "like") and len(tail) <= EXAMPLE and FUNCTION_WORDS.isdisjoint(tail[1:2]):
        return False  # "cheese, especially stilton"
    comments = (tail[0] in _COMMENTING and tail[1:2] != ["as"]) or not SECOND_PERSON.isdisjoint(tail)
    return comments or (len(tail) > 3 and (word != "," or verbs.is_gerund(tail[0])))


def _is_complete(words: list[str]) -> bool:
    last = words[-1]
    hanging = last in PREPOSITIONS | DETERMINERS | SUBORDINATORS | verbs.AUXILIARIES or last in _UNFINISHED
    has_verb = "i" in words or "we" in words or any(map(verbs.is_finite, words))
    return has_verb and not hanging and not is_elliptical(words)
