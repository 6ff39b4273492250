"""Whether a clause can be a statement at all, whatever the heads would make of it."""

from collections.abc import Container

from quoth.extract.local import verbs
from quoth.extract.local.lexicon import FUNCTION_WORDS, SPEECH, TIME_WORDS
from quoth.extract.local.tokens import Tokens, words_of

_EMPTY = (
    FUNCTION_WORDS
    | verbs.AUXILIARIES
    | TIME_WORDS
    | frozenset("time times while moment lot bit couple way".split())
    | frozenset(
        """be been being doing done get got getting go going went gone make made try trying tried want wanted
        need like liked love loved enjoy enjoyed hate know knew think thought thinking feel see seen saw hear
        heard say said mean hope keep thing things stuff one ones something anything nothing everything
        someone anyone good great fine ok okay nice bad better well sure much more most little few kind sort
        idea chance same other others right able really always never only even far enough care mind""".split()
    )
)


def is_statement(tokens: Tokens, english: Container[str]) -> bool:
    words = words_of(tokens)
    if len(words) < 2:
        return False
    if all(
        (token.word in _EMPTY and not (index and token.is_name)) or not token.is_word
        for index, token in enumerate(tokens)
    ):
        return False
    return (
        _has_verb(words) and _is_english(tokens, english) and not _is_elliptical(words) and not _quotes_someone(tokens)
    )


def _has_verb(words: list[str]) -> bool:
    if "i" in words or "we" in words or any(word in verbs.BASES or verbs.is_finite(word) for word in words):
        return True
    return any(word.endswith("s") and not word.endswith("'s") for word in words[1:-1])


def _is_english(tokens: Tokens, english: Container[str]) -> bool:
    common = [token.word for token in tokens if token.text.isalpha() and not token.is_name]
    known = sum(word in english or word in FUNCTION_WORDS for word in common)
    return 2 * known >= len(common) or (len(common) <= 4 and (tokens[0].word == "i" or tokens[0].word in verbs.PLAIN))


def _is_elliptical(words: list[str]) -> bool:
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
