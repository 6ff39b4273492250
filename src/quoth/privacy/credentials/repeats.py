"""A secret that is said again with no cue beside it: "Got it, I'll log in with ...\""""

import re
from collections.abc import Collection, Iterator

from quoth.language.scanning import cuts_between
from quoth.privacy.credentials.values import Find, looks_like_password, looks_random, looks_secret

REPEATED_KINDS = ("password", "code", "token")
_SHORTEST, _LONGEST = 4, 200
_AROUND = "!?.,;:*_()[]{}<>\"'`“”‘’"
_WORD = re.compile(r"\S+")
_PART = re.compile(r"[^\s\"'`=:/,;]+")

Outline = tuple[int, bool, bool, bool, bool]  # a length, and whether it has capitals, small letters, digits, signs


def removed_values(given: str, left: str) -> list[str]:
    """The passwords, codes and keys that redaction took out, without the punctuation that a repeat may drop."""
    if given == left:
        return []
    values = (given[start:end] for start, end, kind in cuts_between(given, left) if kind in REPEATED_KINDS)
    return [core for value in values if _SHORTEST <= len(core := value.strip(_AROUND)) <= _LONGEST]


def find_repeats(text: str, values: Collection[str]) -> Iterator[Find]:
    for value in values:
        if value in text:
            whole = re.escape(value) if looks_like_password(value) else rf"(?<!\w){re.escape(value)}(?!\w)"
            yield from ((*match.span(), "password") for match in re.finditer(whole, text))


def outline(value: str) -> Outline:
    """All that is kept of a secret, to know it again by. Countless passwords share each outline."""
    return (
        len(value),
        any(map(str.isupper, value)),
        any(map(str.islower, value)),
        any(map(str.isdigit, value)),
        not value.isalnum(),
    )


def is_unmistakable(word: str) -> bool:
    """No name in code, such as Base64Codec, and not so long as a generated id."""
    has_sign = any(char in "!@#$%^&*" for char in word)
    return len(word) <= 20 and looks_like_password(word) and (has_sign or looks_random(word))


def words_like_secrets(text: str) -> list[str]:
    """The words that might be a secret: those of no language, and those in quotes."""
    words = []
    for run in dict.fromkeys(_WORD.findall(text)):
        if run.isalpha() or len(run) < _SHORTEST:
            continue
        for word in {part.strip(_AROUND) for part in (run, *_PART.findall(run))}:
            is_quoted = any(f"{opener}{word}{closer}" in run for opener, closer in ('""', "''", "``", "“”", "**"))
            if _SHORTEST <= len(word) <= _LONGEST and (is_quoted or looks_secret(word)):
                words.append(word)
    return words
