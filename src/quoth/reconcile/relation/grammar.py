"""Just enough English grammar to find a clause's doer, its verb and its tense. Text is in the notation of `wording`."""

import re

from quoth.reconcile.relation.content import stems
from quoth.text import lexicon
from quoth.text.terms import stem

_BE = frozenset({"is", "was", "be", "been"})
_AUXILIARIES = frozenset("is was has had does did can will would should must may might could not".split())
_NO_VERB_AFTER = frozenset("@s the a of for to in on at with this that every".split())
_PERFECT_STATE = re.compile(r"has been|has .*\b(?:since|for \S+ (?:years|months)|so far|always)\b")
_INTENTION = re.compile(r"^.*?\b(?:needs?|has|wants?|going|plans?|planning|decided|agreed|promised|saving up) to ")
_ADVERB = re.compile(r"\b(?:always|often|sometimes|only|even|ever|\w{3,}(?<!p)ly) ")
_PREPOSITION = re.compile(" (?:of|for|at|in|with|from) ")


def split_at_verb(text: str) -> tuple[str, str]:
    """The doer and the predicate."""
    tokens = text.split()
    if tokens[:1] == ["@"]:
        return "@", " ".join(tokens[1:])
    for index in range(1, len(tokens)):
        before, word, after = tokens[index - 1], tokens[index], tokens[index + 1 : index + 2]
        follows_plural = before.endswith("s") and word.isalpha() and word not in _NO_VERB_AFTER
        could_be_verb = before not in _NO_VERB_AFTER and (is_verb(word) or follows_plural)
        if word in _AUXILIARIES or (could_be_verb and _AUXILIARIES.isdisjoint(after)):
            return " ".join(tokens[:index]), " ".join(tokens[index:])
    return "", text


def main_verb(predicate: str) -> str:
    """The stem of the first verb that is no helper: "send" in "needs to send". Else "is" or "has"."""
    tokens = _ADVERB.sub("", _INTENTION.sub("", predicate)).split()
    for word, after in zip(tokens, [*tokens[1:], ""], strict=False):
        if word in _BE or word == "has":
            if not (after.endswith("ing") or is_past_form(after)):
                return "has" if word == "has" else "is"
        elif word not in _AUXILIARIES and word != "go":
            return min(stems(word), default=stem(word))
    return ""


def is_past(predicate: str) -> bool:
    first, second, *_ = [*predicate.split(), "", ""]
    if first == "has":
        return is_past_form(second) and not _PERFECT_STATE.match(predicate)
    return is_past_form(first)


def is_past_form(word: str) -> bool:
    return word in lexicon.group("past") or (word.endswith("ed") and not word.endswith("eed") and len(word) > 3)


def is_verb(word: str) -> bool:
    if word[0] in "@^#":
        return False
    return word in _AUXILIARIES or is_past_form(word) or (word.endswith("s") and not word.endswith(("ss", "us", "is")))


def is_being(doer: str) -> bool:
    """Is the doer a person or a pet? "Their dentist" is, and "their dentist appointment" is not."""
    nouns = [word for word in _PREPOSITION.split(doer)[0].split() if word[0] not in "^,"]
    if not nouns:
        return any(lexicon.is_given_name(word[1:]) for word in doer.split())
    return nouns[-1] in lexicon.beings() or nouns[-1].removesuffix("s") in lexicon.beings()
