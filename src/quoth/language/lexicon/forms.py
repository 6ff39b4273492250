"""The regular ways in which English makes one word from another, run backwards. Not every result is a word."""

import re
from collections.abc import Iterator

_SHORTEST_BASE = 3
_SHORTEST_ROOT = 4  # shorter ones turn up inside names by chance: and-y, re-nee
_INFLECTIONS = ("ed", "ing", "est", "ly")
_SUFFIXES = (
    "ness",
    "ment",
    "ance",
    "ful",
    "less",
    "able",
    "ish",
    "ism",
    "ist",
    "ity",
    "ize",
    "ise",
    "ive",
    "ous",
    "al",
    "y",
)
_COMPOUNDS = ("ship", "hood", "like", "wise", "proof")
_PREFIXES = ("un", "re", "pre", "non", "mis", "dis", "de", "over", "under", "out", "sub", "anti", "multi", "inter")
_SWAPS = (
    ("ation", "ate"), ("ation", "e"), ("ation", ""), ("ication", "y"), ("tion", "te"), ("tion", "t"), ("ssion", "ss"),
    ("ability", "able"), ("ibility", "ible"), ("ence", "ent"), ("ency", "ent"), ("ance", "ant"), ("ator", "ate"),
    ("ctor", "ct"), ("ogist", "ogy"), ("ogical", "ogy"), ("ise", "ize"), ("isation", "ize"),
)  # fmt: skip
_SIBILANT = re.compile(r"(?:[sxzo]|[cs]h)es$")
_DOUBLES_ITS_END = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")


def uninflected(word: str) -> Iterator[str]:
    """What it may be a plural, a tense, a superlative or an adverb of."""
    return (base for base in _uninflected(word) if len(base) >= _SHORTEST_BASE)


def underived(word: str) -> Iterator[str]:
    """What it may be made from with one prefix or suffix: "baker" from "bake", "unkind" from "kind"."""
    yield from (base for base in _without(word, "er") if len(base) >= _SHORTEST_BASE)
    roots = [root for suffix in _SUFFIXES + _COMPOUNDS for root in _without(word, suffix)]
    roots += [word.removesuffix(ending) + other for ending, other in _SWAPS if word.endswith(ending)]
    roots += [word.removeprefix(prefix) for prefix in _PREFIXES if word.startswith(prefix)]
    yield from (root for root in roots if len(root) >= _SHORTEST_ROOT)


def _uninflected(word: str) -> Iterator[str]:
    if word.endswith("s") and not word.endswith("ss"):
        yield word[:-1]
    if word.endswith("ies"):
        yield word[:-3] + "y"
    elif word.endswith("ings"):
        yield from _without(word[:-1], "ing")
    elif _SIBILANT.search(word):
        yield word[:-2]
    if word.endswith("bly"):
        yield word[:-1] + "e"
    elif word.endswith("ically"):
        yield word[:-4]
    for ending in _INFLECTIONS:
        yield from _without(word, ending)


def _without(word: str, ending: str) -> Iterator[str]:
    """Undoes the changes of spelling too: carried, baking, stopped. "Peter" is not from "pet", which doubles its t."""
    stem = word.removesuffix(ending)
    if stem == word or not stem:
        return
    if stem[-1] == "i":
        yield stem[:-1] + "y"
    if ending[0] not in "aeiy":
        yield stem
        return
    yield stem + "e"
    if stem[-2:] == stem[-1] * 2:
        yield stem[:-1]
    if not _DOUBLES_ITS_END.fullmatch(stem):
        yield stem
