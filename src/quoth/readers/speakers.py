"""Telling a speaker's name before a colon from a heading, a field or the start of a sentence."""

import re

_FIELDS = frozenset(
    "action actions agenda answer attendees author authors bcc build cc command commit conclusion context copy "
    "copyright created date debug default description duration edit email error example examples expected export "
    "exported file files fix from host id image info input key kind language licence license link location meeting "
    "name nb note notes option options output participants password path phone port present ps question reason "
    "recorded reminder repo requires result results return returns source status step steps subject summary tags "
    "time tip title to todo topic total transcript type update url usage value version warning when where "
    "caution cons decision decisions important item items next overview pros recording resolution resolved".split()
)
_PARTICLES = frozenset("al bin da de del della den der di dos du el la le of ten ter van von y zu".split())
_NAME = re.compile(r"[@+]?[^\W_][\w .,'’&@+-]*+")
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]| \|.*")
_MOST_WORDS = 5


def is_field(label: str) -> bool:
    """As in "Date", "Step 2" or "Exported on"."""
    first, *rest = label.lower().split() or [""]
    return first in _FIELDS and all(word in _FIELDS or word.isdigit() or len(word) < 3 for word in rest)


def is_name(label: str) -> bool:
    """One word in any case, or a few that are capitalised, perhaps with a title or pronouns after them."""
    name = _ASIDE.sub("", label).strip()
    words = name.split()
    if not _NAME.fullmatch(name) or len(words) > _MOST_WORDS or name.isdigit():
        return False
    if is_field(name) and name.lower() != "host":
        return False
    lower = [word for word in words if word[0].islower() and word not in _PARTICLES]
    return len(words) == 1 or not lower or (len(words) == 2 and words[1].isdigit())
