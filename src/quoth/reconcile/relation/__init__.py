"""How two claims about one subject relate: the same, one retiring the other, or neither."""

import re
from typing import Literal

from quoth.records.extraction import Claim

_SINGLE = frozenset("name age birthday home employer occupation manager partner timezone".split())
_FILLER = frozenset("a an the is are now just as said i s".split())


def _words(claim: Claim) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", claim.content.casefold())) - _FILLER - {claim.subject.casefold()}


def handles(claim: Claim) -> set[str]:
    return {f"k:{claim.key}", *sorted(_words(claim), key=lambda word: (-len(word), word))[:5]}


def same(a: Claim, b: Claim) -> bool:
    return _words(a) == _words(b)


def retires(later: Claim, earlier: Claim, hinted: bool = False) -> Literal["superseded", "completed"] | None:
    if later.key == earlier.key and later.key in _SINGLE and later.value.casefold() != earlier.value.casefold():
        return "superseded"
    return None


def is_repetition(claim: Claim, of: Claim) -> bool:
    return _words(claim) <= _words(of)
