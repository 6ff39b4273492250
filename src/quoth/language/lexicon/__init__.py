"""Word lists, each read on first use. Entries are folded: lower case, with no accents."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from quoth.language.lexicon.forms import underived, uninflected

_FOLDER = Path(__file__).parent
_LONGEST_WORD = 30
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f"))


def is_everyday(word: str) -> bool:
    """Is it a form of one of the few thousand commonest words of English?"""
    words = _entries("everyday_words")
    return word in words or not words.isdisjoint(uninflected(word))


def is_ordinary(word: str) -> bool:
    """Is it a listed word of English, or regularly made from one? A rare word may be neither."""
    return is_everyday(word) or word in group("informal") or (len(word) <= _LONGEST_WORD and _is_made_of_words(word))


def is_given_name(word: str) -> bool:
    return word in _entries("given_names")


def group(name: str) -> frozenset[str]:
    """A list from groups.txt, such as "relative" or "occupation"."""
    return _table("groups")[name]


@cache
def beings() -> frozenset[str]:
    """The words for whoever someone can have: a sister, a landlord, a dentist, a dog."""
    return frozenset().union(*map(group, ("relative", "acquaintance", "occupation", "pet")))


def is_known_name(word: str) -> bool:
    return word in _entries("known_names")


def place_rank(name: str) -> str | None:
    """The rank of a known place: "region" (a country, state or province), "city" (a large one) or "town"."""
    return _ranks().get(_unaliased(name))


@lru_cache(maxsize=50_000)
def _is_made_of_words(word: str) -> bool:
    forms = {word, *uninflected(word)}
    if any(map(_is_listed, forms)):
        return True
    roots = {root for form in forms for root in underived(form)}
    roots |= {deeper for root in roots for deeper in underived(root)}
    # A name can look derived by chance: Jenny, Denise, Chester.
    return any(map(_is_listed, roots)) and not is_given_name(word) and not place_rank(word)


def _is_listed(word: str) -> bool:
    return word in _entries("everyday_words") or word in _entries("other_words") or word in beings()


def _unaliased(name: str) -> str:
    return _aliases().get(name, name)


@cache
def _aliases() -> dict[str, str]:
    return {alias: name[1:] for name, aliases in _table("places").items() if name[0] == "=" for alias in aliases}


@cache
def _nesting() -> dict[str, frozenset[str]]:
    return {holder: parts for holder, parts in _table("places").items() if holder[0] != "="}


@cache
def _ranks() -> dict[str, str]:
    """Of two places with one name, the greater gives the rank."""
    parts = frozenset().union(*_nesting().values())
    ranks = dict.fromkeys(_nesting(), "region") | {part: "town" for part in parts if part[0].isalpha()}
    for mark, rank in (("*", "city"), ("+", "region")):
        ranks |= {part[1:]: rank for part in parts if part[0] == mark}
    return ranks


@cache
def _table(name: str) -> dict[str, frozenset[str]]:
    """Reads "heading: entry entry two_words", where an entry may run on over indented lines."""
    text = (_FOLDER / f"{name}.txt").read_text("utf-8").replace("\n ", " ")
    rows = (line.split(":", 1) for line in text.splitlines() if line and line[0] != "#")
    return {heading: frozenset(entry.replace("_", " ") for entry in rest.split()) for heading, rest in rows}


@cache
def _entries(name: str) -> frozenset[str]:
    lines = (_FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(" ".join(line for line in lines if not line.startswith("#")).split())
