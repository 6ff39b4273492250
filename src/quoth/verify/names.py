"""Whether the names in a statement stand in the conversation."""

import re
from collections.abc import Set

from quoth.language.words import ENGLISH, FRAMING, SMALL, WORD, is_english, plain, share_root, stem

_ENDINGS = ("s", "ing", "ed", "ment", "tion", "ly")
_DEMONYM = re.compile(r"(?<=...)(?:ians?|ans?|ese|ish)$")
_CALENDAR = re.compile(r"[a-z]{3,6}day|(?:jan|febr)uary|march|april|august|(?:sept|nov|dec)ember|october")
_CAPITALISED_RUN = re.compile(r"\b[A-Z][a-z]++(?: [A-Z][a-z]++){1,4}")
# German capitalises every noun, and these words come before nouns far more often than before names.
_BEFORE_GERMAN_NOUN = re.compile(r"(?:d(?:er|ie|as|en|em|es)|(?:k|s)?ein(?:e[mnrs]?)?|ihr(?:e[mnrs]?)?|als|zum|zur|im)")
_GERMAN = frozenset("ist hat und ein eine einen der die das mit nicht als seit".split())
_NOT_NAMES = SMALL | {"die", "mr", "mrs", "ms", "dr", "ai", "pm", "o"}


def strangers(text: str, known: Set[str]) -> list[str]:
    """The capitalised words of a text that are not among the known plain words."""
    return [
        word
        for word in WORD.findall(text)
        if (word[0].isupper() or word[1:2].isupper()) and (key := plain(word)) not in known and key not in _NOT_NAMES
    ]


def is_variant(name: str, text: str, known: Set[str]) -> bool:
    """Whether a capitalised word of `text` is another form of a known word, or no name at all."""
    key = plain(name)
    if key + "s" in known or key.removesuffix("s") in known or _is_spelled_out(name, text, known):
        return True
    if _CALENDAR.fullmatch(key) and not known.isdisjoint((key[:3], key[:4], key[:5])):
        return True
    if _opens_sentence(name, text) and (stem(key) in FRAMING or _is_inflection(key, known)):
        return True
    if not is_english(text):
        return _is_german_noun(name, text) or any(share_root(key, word) for word in known)
    root = _DEMONYM.sub("", key)
    if root != key and any(word.startswith(root) and len(word) - len(root) <= 2 for word in known):
        return True
    # "PostgreSQL" for "postgres"
    return not name[1:].islower() and any(len(word) > 3 and key.startswith(word) for word in known)


def _opens_sentence(name: str, text: str) -> bool:
    return text[: text.find(name)].rstrip(' "“')[-1:] in ".:!?"


def _is_inflection(key: str, known: Set[str]) -> bool:
    """ "Deployments" for "deploy", but not "Daniela" for "Daniel"."""
    root = stem(key)
    return any(stem(word) == root and (word.endswith(_ENDINGS) or key.endswith(_ENDINGS)) for word in known)


def _is_spelled_out(name: str, text: str, known: Set[str]) -> bool:
    """ "New York City" for "NYC", and "TypeScript" for "TS"."""
    runs = [name, *(run for run in _CAPITALISED_RUN.findall(text) if name in run.split())]
    initials = ("".join(filter(str.isupper, run)).lower() for run in runs)
    return any(len(short) > 1 and short not in ENGLISH and {short, short + "c"} & known for short in initials)


def _is_german_noun(name: str, text: str) -> bool:
    before = text[: text.find(name)].lower().split()
    is_german = not _GERMAN.isdisjoint(text.split())
    return is_german and bool(before) and bool(_BEFORE_GERMAN_NOUN.fullmatch(before[-1]))
