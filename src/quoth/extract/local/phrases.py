"""Noun phrases, found from the small words around them."""

from collections.abc import Iterator

from quoth.extract.local import verbs
from quoth.extract.local.lexicon import (
    BEINGS,
    DETERMINERS,
    FUNCTION_WORDS,
    NUMBERS,
    TIME_WORDS,
    TIMES,
)
from quoth.extract.local.tokens import Tokens

MAX_PHRASE = 7

_OPENERS = DETERMINERS - {"that", "no", "all", "both", "any"} | NUMBERS


def phrase_end(tokens: Tokens, start: int) -> int:
    """Where the noun phrase that begins at `start` ends."""
    first = index = start + (start < len(tokens) and tokens[start].word in DETERMINERS)
    while index < min(len(tokens), start + MAX_PHRASE):
        token = tokens[index]
        word = token.word
        if not token.is_word or word in FUNCTION_WORDS or word in verbs.AUXILIARIES:
            break
        if index > first and not token.is_name and _ends_phrase(tokens, index):
            break
        index += 1
    return index


def _ends_phrase(tokens: Tokens, index: int) -> bool:
    word, before = tokens[index].word, tokens[index - 1]
    if before.word.endswith("'s"):
        return False
    if word in TIME_WORDS or word == "going" or verbs.is_adverb(word) or verbs.is_only_past(word):
        return before.word not in ("new", "old", "favorite", "favourite")
    after_head = before.word in BEINGS or before.is_name
    if after_head and (word in verbs.THIRDS or word in verbs.PLAIN or verbs.is_gerund(word) or verbs.is_past(word)):
        return True
    after = tokens[index + 1] if index + 1 < len(tokens) else None
    takes_object = after is not None and (after.word in FUNCTION_WORDS or after.is_name or after.word[0].isdigit())
    return takes_object and after is not None and word[:-1] in verbs.PLAIN and after.word != "and"


def noun_phrases(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """Phrases that begin with a determiner, a number or a name, leaving out those that tell the time."""
    index = 0
    while index < len(tokens):
        token = tokens[index]
        opens = token.word in _OPENERS or token.is_name
        end = phrase_end(tokens, index) if opens or token.text[0] in "\"“'‘`" else index
        if end > index + (token.word in DETERMINERS) and tokens[end - 1].word not in TIMES:
            yield index, end
        index = max(end, index + 1)


def is_plural(word: str) -> bool:
    return word in ("children", "people") or (word.endswith("s") and not word.endswith(("ss", "us", "is", "'s")))


def indefinite(phrase: Tokens) -> str:
    """The article that the phrase takes: none for a plural."""
    if is_plural(phrase[-1].word) and not phrase[-1].is_name:
        return ""
    return "an" if phrase[0].word[0] in "aeio8" or phrase[0].word.startswith(("up", "unc")) else "a"
