"""Whether a clause can be a statement at all, whatever the heads would make of it."""

import re
from collections.abc import Container
from itertools import pairwise

from quoth.extract.local import verbs
from quoth.extract.local.lexicon import (
    FIRST_PERSON,
    FUNCTION_WORDS,
    NUMBERS,
    POSSESSIVES,
    PREPOSITIONS,
    SPEECH,
    SUBJECT_PRONOUNS,
    TIME_WORDS,
)
from quoth.extract.local.tokens import Token, Tokens, words_of

EMPTY = (
    FUNCTION_WORDS
    | verbs.AUXILIARIES
    | TIME_WORDS
    | frozenset("time times while moment lot bit couple way".split())
    | frozenset(
        """be been being doing done get got getting go going went gone make made try trying tried want wanted
        need like liked love loved enjoy enjoyed hate know knew think thought thinking feel see seen saw hear
        heard say said mean hope keep thing things stuff one ones something anything nothing everything
        someone anyone good great fine ok okay nice bad better well sure much more most little few kind sort
        idea chance same other others right able really always never only even far enough care mind
        fan blast yes yeah""".split()
    )
)
_DATING = frozenset("yesterday today ago last recently".split())
_NEED_AN_OBJECT = frozenset(
    """wear wore use used buy bought own take took bring brought find found put give gave prefer decide decided
    pick picked choose chose visit visited watch watched guess getting""".split()
)
_BEFORE_A_PLURAL = PREPOSITIONS | POSSESSIVES | frozenset("the most some many few".split())
_BARE_INFINITIVE = re.compile(r"^i (?:want|plan|hope|need) to(?: soon| someday)?(?: (?:but|though|with)\b|$)")
_ECHO = re.compile(r"(?:not |too )?[,–—-] |not (?:however|though) ")
_HEADLESS = re.compile(
    r"(?:must|might) (?:be|have) |such an? |(?:kind|sort) of (?:how|like|what) "
    r"|when (?:i|we) (?:do|did) (?:,|i|we)(?: |$)"
)
_DEPENDENT = frozenset("why because although though if unless whether which while when whenever until".split())
_JOINING = _DEPENDENT | {"since"}


def is_detail(token: Token) -> bool:
    return token.is_name or token.word in NUMBERS or token.word in _DATING or any(map(str.isdigit, token.word))


def has_content(tokens: Tokens) -> bool:
    return any(
        token.is_word and (token.word not in EMPTY or (index > 0 and token.is_name))
        for index, token in enumerate(tokens)
    )


def is_statement(tokens: Tokens, english: Container[str]) -> bool:
    words = words_of(tokens)
    if len(words) < 2 or not has_content(tokens):
        return False
    whole = _has_verb(words) and not is_elliptical(words) and not _is_fragment(words)
    return whole and _is_english(tokens, english) and not _quotes_someone(tokens)


def _has_verb(words: list[str]) -> bool:
    if "i" in words or "we" in words:
        return True
    for before, word in zip(["", *words], words, strict=False):
        if (word in verbs.BASES or verbs.is_finite(word)) and (before, word) != (",", "like"):
            return True
    return any(
        word.endswith("s") and not word.endswith("'s") and before not in _BEFORE_A_PLURAL
        for before, word in pairwise(words[:-1])
    )


def _is_fragment(words: list[str]) -> bool:
    """It lacks its subject ("Reminds me of home"), its object ("I wear") or its main clause ("Even if I go")."""
    plain = [word for word in words if not verbs.is_adverb(word)]
    if len(plain) < 2:
        return False
    if words[0] == "i" and words[1] in verbs.AUXILIARIES and _ECHO.match(" ".join(words[2:4]) + " "):
        return True  # "I have not, too costly" leans on a question
    if _HEADLESS.match(" ".join(words[:5])) or _is_only_a_phrase(words):
        return True
    if plain[0] in verbs.THIRDS and plain[1] in ("me", "us", "like"):
        return True
    if plain[0] in _DEPENDENT and plain[1] in SUBJECT_PRONOUNS and "," not in plain:
        return plain[0] in ("why", "which") or sum(word in SUBJECT_PRONOUNS | FIRST_PERSON for word in plain) == 1
    if plain[-2:] == ["found", "out"] or _BARE_INFINITIVE.search(" ".join(words)):
        return True
    return plain[0] == "i" and plain[-1] in _NEED_AN_OBJECT and verbs.AUXILIARIES.issuperset(plain[1:-1])


def _is_only_a_phrase(words: list[str]) -> bool:
    """ "Not as much since I moved" and "Twice, if I can": every verb is in a dependent clause."""
    joint = next((n for n, word in enumerate(words) if word in _JOINING), 0)
    if not joint or words[joint + 1 : joint + 2] not in (["i"], ["we"]) or "," in words[joint:]:
        return False
    opens = words[0] in ("not", "almost", "usually", "maybe", "only", "especially", "mostly", "just")
    return opens and not _has_verb(words[:joint]) and words[joint:].count("i") < 2


def _is_english(tokens: Tokens, english: Container[str]) -> bool:
    common = [token.word for token in tokens if token.text.isalpha() and not token.is_name]
    known = sum(word in english or word in FUNCTION_WORDS for word in common)
    return 2 * known >= len(common) or (len(common) <= 4 and (tokens[0].word == "i" or tokens[0].word in verbs.PLAIN))


def is_elliptical(words: list[str]) -> bool:
    """ "My dad does", "I still want to" and "Mine is blue" mean nothing without the words before them."""
    last = words[-2] if words[-1] in ("not", "too", "yet", "either") else words[-1]
    if (
        words[0] == "mine"
        or last == "any"
        or (last == "to" and words[-2] in ("want", "like", "love", "used", "have", "need"))
    ):
        return True
    # Not verbs: "in May", "6 am", "my will".
    is_noun = (last in ("may", "am") and len(words) > 3) or words[-2] in ("a", "my", "of")
    return last in verbs.AUXILIARIES and len(words) <= 6 and not is_noun


def _quotes_someone(tokens: Tokens) -> bool:
    """Reported speech, as in: Kim wrote "I am vegan"."""
    marks = (n for n, token in enumerate(tokens) if token.text[0] in "\"“'‘" and not token.text.endswith("'s"))
    quoted = next(marks, None)
    if quoted is None or (tokens[0].word == "i" and len(tokens[quoted].text) > 1):
        return False
    return not SPEECH.isdisjoint(words_of(tokens[max(0, quoted - 4) : quoted]))
