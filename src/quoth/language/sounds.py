"""How alike two spellings sound in English."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from quoth.language.lexicon import fold

_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"\b[kg]n", "n"),
        (r"\bwr", "r"),
        (r"\bx", "s"),
        (r"(?<=[a-z]{2}[^aeiou ])e\b", ""),
        ("[^a-z0-9]", ""),
        ("ph", "f"),
        ("(?<=[aeiou])gh", ""),
        ("t?ch|sh|ti(?=on)|\\Asi(?=o)", "S"),
        ("(?<=[bm])h", "v"),
        ("[bm]v", "v"),
        ("c(?=[eiy])|z", "s"),
        ("qu", "kw"),
        ("ck|c|q", "k"),
        ("x", "ks"),
        ("dg|g(?=[ey])", "j"),
        ("(?<=.)h", ""),
        ("(?<=[aeiou])w(?![aeiou])", ""),
        ("ee|ea|ie|(?<=.)y", "i"),
        ("oo|ou", "u"),
        (r"(.)\1+", r"\1"),
    )
]
# Voiced and voiceless twins, and all vowels, are what a listener confuses most.
_BLURRED = str.maketrans("bdgvjmeiou", "ptkfSnaaaa")


@lru_cache(maxsize=20_000)
def sound(text: str) -> str:
    """A rough spelling by ear, with no spaces: "sore vex" and "Zorvex" are both "sorveks"."""
    spelled = fold(text)
    for pattern, replacement in _SPELLINGS:
        spelled = pattern.sub(replacement, spelled)
    return spelled


def blurred(text: str) -> str:
    return re.sub(r"(.)\1+", r"\1", sound(text).translate(_BLURRED))


def likeness(a: str, b: str) -> float:
    """From 0 to 1. A sound that is only nearly the same counts for half."""
    if not (sound(a) and sound(b)):
        return 0.0
    return (_ratio(sound(a), sound(b)) + _ratio(blurred(a), blurred(b))) / 2


def _ratio(a: str, b: str) -> float:
    return SequenceMatcher(None, a, b, autojunk=False).ratio()
