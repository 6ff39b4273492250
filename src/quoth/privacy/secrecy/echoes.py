"""Where a reply repeats a secret, or gives it away."""

import re
from dataclasses import dataclass
from functools import lru_cache

from quoth.language import lexicon
from quoth.language.scanning import fold
from quoth.language.terms import STOP_WORDS, stem, terms, words
from quoth.privacy.health import is_clinical
from quoth.privacy.secrecy import cues

_MARK = re.compile(r"\[REDACTED:\w+\]")
_MAIL_HOST = re.compile(r"(?<=\w)@[\w.-]+")
_NAME = re.compile(r"(?<=[\w,] )[A-ZÀ-Þ]\w+")
_NUMBER = re.compile(r"\d(?:[ ,.()-]{0,2}\d){2,24}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_SAME_ENDING = 7  # digits: a phone number is the same with or without its prefix

# Too common to point at a secret, even two of them together.
_LIGHT = """get got go went come make take give think know want need see look use
try start feel find good great new old big
small little lot many much day week month year today tomorrow yesterday morning night time thing stuff way people call
called name named number address email phone help plan soon back next first long bad best sure maybe never always dr mr
mrs ms monday tuesday wednesday thursday friday saturday sunday street road"""
_CALENDAR = "january february march april may june july august september october november december"
# Everyday words that are the secret all by themselves.
_TELLING = """divorce affair cheating fired sacked layoff redundancy redundant resign resignation quit interview salary
debt bankrupt bankruptcy lawsuit sued arrested prison jail convicted gay lesbian bisexual transgender propose engaged
adopted adoption therapist therapy psychiatrist counselling depression
depressed anxiety surgery addiction gambling sober
merger acquisition inheritance inherited lottery evicted"""


@dataclass(frozen=True)
class _Traces:
    distinctive: frozenset[str]
    common: frozenset[str]
    numbers: frozenset[str]


def is_echo(sentence: str, secret: str, known: str = "") -> bool:
    """Whether it has a distinctive word or number of `secret`, or much of its plain wording.

    Words in `known`, such as the speakers' names, do not count.
    """
    return _echoes(sentence, _traces(secret, known))


def _echoes(text: str, traces: _Traces) -> bool:
    said, names, numbers = _said(text)
    if said & traces.distinctive or names & traces.common or numbers & traces.numbers:
        return True
    shared = len(said & traces.common)
    if not traces.distinctive and not traces.numbers and shared == len(traces.common) == 1:
        return len(said) <= 6  # "I'm moving" has nothing else to be known by
    return shared >= 2 and shared * 2 >= min(len(traces.common), 8)


@lru_cache(maxsize=64)
def _said(text: str) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    return frozenset(terms(text)), _names(text), _numbers(text)


@lru_cache(maxsize=2048)
def _traces(secret: str, known: str) -> _Traces:
    secret = _MAIL_HOST.sub(" ", _MARK.sub(" ", secret))
    ignored, names = _stems(_LIGHT) | set(terms(known)), _names(secret)
    distinctive: set[str] = set()
    common: set[str] = set()
    for word in words(_without_requests(fold(secret))):
        root = stem(word)
        if word in STOP_WORDS or root in ignored or (word in cues.FILLER and root not in names):
            continue
        (distinctive if root in names or _is_distinctive(word, root) else common).add(root)
    return _Traces(frozenset(distinctive), frozenset(common), _numbers(secret))


def _without_requests(folded: str) -> str:
    return cues.REQUEST().sub(_named_matter, folded) if cues.HINT.search(folded) else folded


def _named_matter(cue: re.Match[str]) -> str:
    named = cues.NAMED_MATTER().search(cue[0])
    return f" {named[1]} " if named else " "


def _is_distinctive(word: str, root: str) -> bool:
    if word.isdigit():
        return len(word) >= 3 and bool(word.strip("0")) and word != "100" and not _YEAR.fullmatch(word)
    if root in _stems(_TELLING) or is_clinical(word):
        return True
    forms = (word, root, root + "e", word.removesuffix("s"))
    everyday = any(map(lexicon.is_everyday, forms)) or word in lexicon.group("informal")
    return not everyday and (len(word) > 2 or not word.isascii())


def _names(text: str) -> frozenset[str]:
    """Words with a capital inside a sentence. In a title or a shout, capitals say nothing."""
    names = _NAME.findall(text)
    shouted = len(names) > 4 and len(names) * 4 > text.count(" ") * 3
    return frozenset() if shouted else frozenset(terms(" ".join(names))) - _stems(_CALENDAR)


def _numbers(text: str) -> frozenset[str]:
    """Long numbers, however their digits are grouped."""
    runs = (re.sub(r"\D", "", run) for run in _NUMBER.findall(text))
    return frozenset(run[-_SAME_ENDING:] for run in runs if len(run) > 4)


@lru_cache
def _stems(listed: str) -> frozenset[str]:
    return frozenset(map(stem, listed.split()))
