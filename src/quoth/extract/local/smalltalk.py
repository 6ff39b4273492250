"""Talk between people wraps its facts in pleasantries and asides. These are told from the facts here."""

import re
from dataclasses import replace

from quoth.extract.local import fillers, verbs
from quoth.extract.local.clauses import Clause
from quoth.extract.local.lexicon import DETERMINERS, PREPOSITIONS, SECOND_PERSON, SUBJECT_PRONOUNS, SUBORDINATORS
from quoth.extract.local.substance import is_detail, is_elliptical

LONG_TAIL = 6
PLAIN_LENGTH = 12
RAMBLING = 16

_PASSING = re.compile(
    r"i (?:am|was|feel|have been)(?: not| doing| feeling)* (?:good|great|well|fine|ok|okay|alright|bad|close|lucky"
    r"|hooked|sure|glad|sorry|curious|confused|amazed|surprised|impressed|jealous|bored|relaxing|chilling|ready"
    r"|angry|free|relieved)"
    r"(?:(?: \w+)?$| (?:that|because|for|how|as|and|if|to hear|you|your|i|it|everyone)\b)"
    r"|i am off to |i (?:agree|heard|hear) "
    r"|i (?:can|do) not (?:remember|believe|imagine|complain)|i have fun$|we should |it will "
    r"|my \w+ (?:and i )?(?:is|are|was) (?:going |doing )?(?:good|well|fine|ok|okay|great)(?: thanks)?$"
)
_GUESSING = re.compile(r"i (?:bet|guess|swear|wonder|suppose|imagine) ")
_SELF_PORTRAIT = re.compile(
    r"my name is |i (?:do not )?(?:(?:live|work|grew up|am interested|am majoring) (?:in|at|as|on|for)|used to|was an?"
    r"|(?:would (?:love|like)|want|plan|am planning) to|love|like|enjoy|hate|prefer|play|drive|own|teach|study|speak)"
    r"(?: an?| my)? (?!(?:the|that|this|those|these|how|what|when|your?|see|hear|know|try|be)\b)"
)
_MUSING = re.compile(r"i (?:have )?(?:know (?:that|\w+ (?:is|are|have))|found that|noticed|get that|hope(?! to)) ")
_UNNAMED = re.compile(
    r"\b(?:the same$|the same (?:problem|situation|way|thing)|those \w+"
    r"|that (?:one|show|place|option|idea|feeling|way)|some$|a few$|ones?$)"
)
_PAUSES = frozenset([",", "-", "--", "—", "–", "...", "..", "…"])
_EXCUSES = frozenset("because since although though cause".split())
_UNFINISHED = frozenset("not just only get getting got found".split())
_COMMENTING = frozenset("especially such like just even at so which very can".split())
_CORRECTING = frozenset("not no never longer now instead anymore except only".split())


def is_pleasantry(clause: Clause) -> bool:
    """How the speaker is just now, or a remark on the talk itself."""
    outline = _outline(clause)
    return bool(_GUESSING.match(outline) or (_PASSING.match(outline) and not any(map(is_detail, clause.tokens[2:6]))))


def is_self_portrait(clause: Clause) -> bool:
    """A short, plain telling of what the speaker is, does, likes or wants."""
    return len(clause.tokens) <= PLAIN_LENGTH and bool(_SELF_PORTRAIT.match(_outline(clause)))


def is_doubtful(clause: Clause) -> bool:
    """It is about the listener, muses, rambles, or speaks of something that it does not name."""
    outline = _outline(clause)
    if not SECOND_PERSON.isdisjoint(clause.words) or _MUSING.match(outline):
        return True
    return (len(clause.tokens) > RAMBLING or bool(_UNNAMED.search(outline))) and not any(map(is_detail, clause.tokens))


def _outline(clause: Clause) -> str:
    return " ".join(word for word in clause.words if word == "not" or not verbs.is_adverb(word))


def without_aside(clause: Clause) -> Clause:
    """The clause up to a closing comment or a long excuse that names, counts and corrects nothing."""
    tokens, words = clause.tokens, clause.words
    if clause.asks or clause.supposes or words[0] not in ("i", "we", "my", "our"):
        return clause
    for index in range(3, len(words) - 1):
        if _opens_aside(words, index) and not any(map(is_detail, tokens[index:])):
            end = fillers.drop_closing(words, 0, index)
            if end > 2 and tokens[end - 1].end > clause.start and _is_complete(words[:end]):
                return replace(clause, tokens=tokens[:end], end=tokens[end - 1].end)
    return clause


def _opens_aside(words: list[str], index: int) -> bool:
    word, tail = words[index], words[index + 1 :]
    if word in _EXCUSES or (word in ("as", "so") and tail[0] in SUBJECT_PRONOUNS | {"that"}):
        dates = word == "since" and "have" in words[:index]
        return not dates and (len(tail) >= LONG_TAIL or not {"it", "that", "they", "you"}.isdisjoint(tail))
    if not _CORRECTING.isdisjoint(tail):
        return False
    if word == "but":
        return not {"it", "that", "them", "you", "your", "maybe"}.isdisjoint(tail)
    if word == "that":
        return tail[0] == "way" and len(tail) > 3
    if word not in _PAUSES:
        return False
    comments = tail[0] in _COMMENTING and tail[1:2] != ["as"]
    return comments or (len(tail) > 3 and (word != "," or verbs.is_gerund(tail[0])))


def _is_complete(words: list[str]) -> bool:
    last = words[-1]
    hanging = last in PREPOSITIONS | DETERMINERS | SUBORDINATORS | verbs.AUXILIARIES or last in _UNFINISHED
    has_verb = words[0] in ("i", "we") or any(map(verbs.is_finite, words))
    return has_verb and not hanging and not is_elliptical(words)
