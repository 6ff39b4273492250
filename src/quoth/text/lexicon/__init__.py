"""Word lists, each read on first use. Entries are folded: lower case, with no accents. NOTICE credits the sources."""

import gzip
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f"))


def is_everyday(word: str) -> bool:
    """Is it among the 12,000 or so commonest words of English?"""
    return word in _entries("everyday_words")


def is_ordinary(word: str) -> bool:
    """Is it in an English dictionary, in lower case?"""
    return is_everyday(word) or word in _entries("other_words") or word in group("informal")


def is_given_name(word: str) -> bool:
    return word in _entries("given_names")


def group(name: str) -> frozenset[str]:
    """A list from groups.txt, such as "relative" or "occupation"."""
    return _table("groups")[name]


@cache
def beings() -> frozenset[str]:
    """The words for whoever someone can have: a sister, a landlord, a dentist, a dog."""
    return frozenset().union(*map(group, ("relative", "acquaintance", "occupation", "pet")))


def kinds_of(word: str) -> frozenset[str]:
    """The sets of rivals in kinds.txt that a word belongs to: Vim and Emacs are both of the kind "editor"."""
    return _kinds().get(word, frozenset())


def kinds() -> dict[str, frozenset[str]]:
    return _table("kinds")


@cache
def products() -> frozenset[str]:
    return frozenset().union(*(members for kind, members in kinds().items() if "." in kind))


def senses() -> dict[str, frozenset[str]]:
    return _table("senses")


def place_rank(name: str) -> str | None:
    """The rank of a known place: "region" (a country, state or province), "city" (a large one) or "town"."""
    return _places().get(_unaliased(name), (None, ""))[0]


def overlap(a: str, b: str) -> bool:
    """Are these one place, or is one inside the other?"""
    a, b = _unaliased(a), _unaliased(b)
    return a == b or a in _holders(b) or b in _holders(a)


@lru_cache(maxsize=4096)
def _holders(name: str) -> frozenset[str]:
    found: set[str] = set()
    waiting = [name]
    while waiting:
        fresh = set(_places().get(waiting.pop(), ("", ""))[1].split(",")) - found - {""}
        found |= fresh
        waiting += fresh
    return frozenset(found)


def _unaliased(name: str) -> str:
    return _aliases().get(name, name)


@cache
def _aliases() -> dict[str, str]:
    return {alias: name[1:] for name, aliases in _table("regions").items() if name[0] == "=" for alias in aliases}


@cache
def _places() -> dict[str, tuple[str, str]]:
    rows = (line.split("\t") for line in _lines("places"))
    places = {name: (rank, holders) for name, rank, holders in rows}
    for holder, parts in _table("regions").items():
        if holder[0] != "=":
            rank = "town" if places.setdefault(holder, ("region", ""))[0] != "region" else "region"
            for part in parts:
                known_rank, holders = places.get(part, (rank, ""))
                places[part] = (known_rank, f"{holders},{holder}")
    return places


@cache
def _kinds() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for kind, members in kinds().items():
        for member in members:
            found[member] = found.get(member, frozenset()) | {kind}
    return found


@cache
def _table(name: str) -> dict[str, frozenset[str]]:
    """Reads "heading: entry entry two_words", where an entry may run on over indented lines."""
    text = (_FOLDER / f"{name}.txt").read_text("utf-8").replace("\n ", " ")
    rows = (line.split(":", 1) for line in text.splitlines() if line and line[0] != "#")
    return {heading: frozenset(entry.replace("_", " ") for entry in rest.split()) for heading, rest in rows}


@cache
def _entries(name: str) -> frozenset[str]:
    return frozenset(_lines(name))


def _lines(name: str) -> list[str]:
    return gzip.decompress((_FOLDER / f"{name}.txt.gz").read_bytes()).decode().split("\n")
