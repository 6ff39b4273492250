"""Rewriting speech in the third person.

The speaker is named once and is "they" after that, since nobody's gender is guessed. Where "they" could be taken for
someone else, the name is repeated.
"""

from dataclasses import dataclass
from itertools import pairwise

from quoth.extract.local import verbs
from quoth.extract.local.lexicon import (
    BEINGS,
    DETERMINERS,
    GROUP,
    NUMBERS,
    PREPOSITIONS,
    SECOND_PERSON,
    SPEAKER,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
)
from quoth.extract.local.phrases import is_plural
from quoth.extract.local.tokens import Token, Tokens, render, supplied, tokenize, words_of

_PRONOUNS = {"i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves"}
_PRONOUNS |= {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_OWNING = frozenset("my mine our ours your yours".split())
_JOINT = frozenset("together both each met all shared".split())
_MATES = frozenset("friends teammates classmates roommates flatmates neighbours neighbors colleagues".split())
_PLURAL = {"am": "are", "was": "were"}
_OBJECT_OPENERS = DETERMINERS | PREPOSITIONS | NUMBERS | frozenset("it them him me there home".split())
_INFINITIVES = verbs.BASES - {"work"}  # "to work" is more often a place
_COMPOUND_VERBS = frozenset(
    "bird watch|rock climb|ice skate|roller skate|figure skate|line dance|tap dance|mountain bike|scuba dive|fly fish"
    "|water ski|cross stitch|dog sit|pet sit|house sit|meal prep|window shop|binge watch".split("|")
)
_NUMBERED = frozenset("war part type phase level chapter volume henry elizabeth charles grade class".split())


def third_person(text: str, speaker: str, addressee: str | None = None, group: str | None = None) -> str:
    """ "We" becomes `group`, or else the speaker. "You" stays as it is unless there is an addressee."""
    return render(Voice(speaker, addressee, group).retell(tokenize(text)))


@dataclass(frozen=True)
class Voice:
    """Whom "I", "you" and "we" stand for."""

    speaker: str
    addressee: str | None = None
    group: str | None = None

    def retell(self, spoken: Tokens) -> Tokens:
        tokens = _speaker_first(spoken)
        words = words_of(tokens)
        ambiguous = "they" in words or "their" in words
        topic = None  # who "they" would be understood to be
        for index, word in enumerate(words):
            name = self._name_for(word, words)
            if name is None or _is_no_pronoun(tokens, words, index):
                continue
            subject = word in ("i", "we") or (word == "you" and _is_subject(words, index))
            joined = word == "i" and _shares_its_verb(tokens, words, index)
            if word.endswith(("self", "selves")):
                tokens[index] = tokens[index].becoming("themselves")
            elif (word in _PRONOUNS and not joined and topic and (name == topic or word in GROUP)) or (
                word in ("i", "my") and not ambiguous and not joined and _names_only_the_speaker(spoken[:index])
            ):
                tokens[index] = tokens[index].becoming(_PRONOUNS[word])
                if subject:
                    _agree(tokens, words, index, plural=True)
            else:
                plural = name.endswith(" and others")
                owner = self.speaker if plural else name
                tokens[index] = tokens[index].becoming(f"{owner}'s" if word in _OWNING else name)
                if subject and not (joined or plural or words[index + 1 : index + 2] == ["and"]):
                    _agree(tokens, words, index, plural=False)
                if subject and not ambiguous and word != "you":
                    topic = name
        return tokens

    def _name_for(self, word: str, words: list[str]) -> str | None:
        if word in SPEAKER:
            return self.speaker
        if word in GROUP:
            return self.group or (self.speaker if not _takes_several(words) else f"{self.speaker} and others")
        return self.addressee if word in SECOND_PERSON else None


def _names_only_the_speaker(opening: Tokens) -> bool:
    """After "My aim is to sell", "they" can be nobody else."""
    words = words_of(opening)
    others = any(
        t.is_name or t.word in BEINGS or (is_plural(t.word) and not verbs.is_finite(t.word)) for t in opening[1:]
    )
    return words[:1] == ["my"] and not others and any(map(verbs.is_finite, words[2:]))


def _takes_several(words: list[str]) -> bool:
    """One person cannot be "together", or "classmates"."""
    being_mates = any(verb in ("are", "were", "been") and word in _MATES for verb, word in pairwise(words))
    return being_mates or not _JOINT.isdisjoint(words)


def _speaker_first(tokens: Tokens) -> Tokens:
    """ "My wife and I" and "me and my wife" become "I and my wife"."""
    words = words_of(tokens)
    if words[:2] == ["me", "and"]:
        return [tokens[0].becoming("I"), *tokens[1:]]
    if words[:1] == ["my"] and "and" in words[2:5]:
        joint = words.index("and")
        if words[joint + 1 : joint + 2] in (["i"], ["me"]) and _shares_its_verb(tokens, words, joint + 1):
            return [*supplied("I and"), *tokens[:joint], *tokens[joint + 2 :]]
    return list(tokens)


def _is_no_pronoun(tokens: Tokens, words: list[str], index: int) -> bool:
    """The US, World War I, a gold mine."""
    before = words[index - 1] if index else ""
    if words[index] == "i":
        return before in _NUMBERED and tokens[index - 1].is_name
    if words[index] == "us" and before == "the":
        return True
    if words[index] == "mine":
        return before in ("a", "the", "coal", "gold", "copper", "salt")
    return tokens[index].text in ("US", "ME") and not all(token.text == token.text.upper() for token in tokens)


def _is_subject(words: list[str], index: int) -> bool:
    if index == 0 or words[index - 1] in SUBORDINATORS or words[index - 1] in ("and", "but", "so", ","):
        return True
    verb = verbs.skip_adverbs(words, index + 1)
    return verb < len(words) and words[verb] in ("are", "were", "have", "do", "need", "want", "like", "prefer")


def _shares_its_verb(tokens: Tokens, words: list[str], index: int) -> bool:
    """Is this the "I" of "Tom and I", rather than the start of a new clause?"""
    if index < 2 or words[index - 1] != "and" or words[index + 1 : index + 2] == ["am"]:
        return False
    if words[index + 1 : index + 2] in (["are"], ["were"], ["both"]):
        return True
    opening = next(
        (n + 1 for n in range(index - 2, -1, -1) if words[n] in SUBORDINATORS or words[n] in (",", "and")), 0
    )
    clause = words[opening : index - 1]
    company = words[index - 2] in BEINGS or tokens[index - 2].is_name
    return company and 0 < len(clause) <= 5 and not any(w in SUBJECT_PRONOUNS or verbs.is_finite(w) for w in clause)


def _agree(tokens: Tokens, words: list[str], subject: int, *, plural: bool) -> None:
    main = verbs.skip_adverbs(words, subject + 1)
    if words[main : main + 1] in ([","], ["("]):  # "I, too, like it"
        main = next((n + 1 for n in range(main + 1, min(main + 6, len(words))) if words[n] in (",", ")")), main)
    if main >= len(words) or (words[main] in _OBJECT_OPENERS and words[main] != "like") or verbs.is_gerund(words[main]):
        return
    main += " ".join(words[main : main + 2]) in _COMPOUND_VERBS
    for index in (main, *further_verbs(tokens, words, main)):
        word = words[index]
        if plural:
            tokens[index] = tokens[index].becoming(_PLURAL.get(word, word))
        elif not _is_past_here(words, index):
            tokens[index] = tokens[index].becoming(verbs.third_singular(word))


def _is_past_here(words: list[str], index: int) -> bool:
    """ "I read it last week" against "I read every night"."""
    if verbs.PAST_OF.get(words[index]) != words[index]:
        return False
    habit = not {"every", "usually", "always", "often", "lot", "mostly", "daily", "each", "never"}.isdisjoint(words)
    dated = not {"just", "recently", "last", "ago", "yesterday", "finally", "today", "that", "about"}.isdisjoint(words)
    return not habit and (dated or words[index] != "read" or words[index + 1 : index + 2] in (["a"], ["the"]))


def further_verbs(tokens: Tokens, words: list[str], main: int) -> list[int]:
    """The places of later verbs with the same subject, as "work" in "I live in Oslo and work at Fenn"."""
    found = []
    governed = words[main] in verbs.MODALS or words[main : main + 2] in (["do", "not"], ["did", "not"])
    for index in range(main + 1, len(words) - 1):
        word = words[index]
        if word in ("i", "we", "he", "she", "they", "who", "which"):
            break
        if word == "to" and words[index + 1] not in DETERMINERS and not tokens[index + 1].is_name:
            governed = governed or words[index + 1] in _INFINITIVES or words[index - 1] in verbs.STATIVE
        elif word in ("and", "but", "or", "then", ",", "&", "so"):
            verb = verbs.skip_adverbs(words, index + 1)
            if (
                verb < len(words)
                and words[index + 1] != "much"
                and _continues(tokens, words, verb, governed and word != "but")
            ):
                if word not in (",", "so") or words[verb] not in ("like", "do", "was", "were", "are"):
                    found.append(verb)
                governed = words[verb] in verbs.MODALS or words[verb : verb + 2] == ["do", "not"]
    return sorted(set(found))


def _continues(tokens: Tokens, words: list[str], verb: int, governed: bool) -> bool:
    word = words[verb]
    after: Token | None = tokens[verb + 1] if verb + 1 < len(tokens) else None
    if tokens[verb].is_name or word in ("is", "has", "does", "be"):
        return False
    if word in verbs.STATIVE or word in verbs.MODALS or word in ("was", "had", "did"):
        return after is not None and after.is_word
    if word in ("have", "do") and after and (after.word == "not" or verbs.is_only_past(after.word)):
        return True
    if governed:
        return False
    if word in verbs.PLAIN or word in verbs.AUXILIARIES:
        return True
    if after is None or not (word in verbs.BASES or verbs.is_past(word)):
        return False
    listed = [later for later in words[verb + 1 : verb + 5] if later.isalnum() and later != "and"]
    if words[verb - 1] == "," and after.word in (",", "and") and len(listed) > 1 and listed[0] in verbs.BASES:
        return True  # "I read, swim and play darts"
    if (
        after.word in _OBJECT_OPENERS - {"of"}
        or after.is_name
        or after.word[0].isdigit()
        or verbs.is_adverb(after.word)
    ):
        return True
    return word in ("play", "watch", "drive", "drink", "ride", "study", "run", "teach", "coach") and after.is_word
