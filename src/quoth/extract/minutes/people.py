"""Who is in the meeting, and which of them a name stands for."""

import re
from collections.abc import Iterable

from quoth.extract.minutes.verbs import VERB
from quoth.records import TEAM

_NAME = r"[^\W\d_][\w-]*(?: [A-Z\d][\w-]*)?"
_FIRST = re.compile(
    rf"({_NAME}(?: and {_NAME})?)(?:[,:?] *| [-–—] | (?=(?:can|could|would|will) you|please |you |{VERB} ))"
)
_LAST = re.compile(rf"(?:, |(?<=[Tt]hanks )|(?<=please ))({_NAME})(?=[.?!]*$)")
_ASKED = re.compile(r"(?:can|could|would|will) you|please |you ", re.I)
_COMMON_NOUN = re.compile(r"(?:[eo]rs|[ae]nts|ions?|ings?|ities|ces|[ktp]s)$")
_NOT_NAMES = frozenset(
    """
    i we you he she they it this that these those there here who what which when how why nobody nothing everything
    someone somebody anyone something today tomorrow tonight monday tuesday wednesday thursday friday saturday sunday
    please maybe perhaps also then now so and but if otherwise unfortunately however hopefully thank thanks note
    the people staff time need want happy going trying hard easy good nice ready back welcome
    do did are have can could would will
    """.split()
)


class People:
    def __init__(self, speakers: Iterable[str]) -> None:
        self.speakers = list(dict.fromkeys(speakers))
        self._named = {name.split()[0].lower(): name for name in reversed(self.speakers) if name.strip()}
        self._named |= dict.fromkeys(("everyone", "everybody", "team"), TEAM)
        self._named |= {name.lower(): name for name in self.speakers}

    def present(self, name: str) -> str | None:
        """The speaker or speakers that this name, first name or "X and Y" stands for."""
        found = [self._named.get(part.lower()) for part in name.split(" and ")]
        return " and ".join(filter(None, found)) if all(found) else None

    def anyone(self, name: str) -> str | None:
        """As `present`, but a capitalised word may also name someone who has not spoken."""
        parts = name.split(" and ")
        plausible = all(part.istitle() and _may_be_a_name(part.split()[0].lower()) for part in parts)
        return self.present(name) or (name if plausible else None)

    def addressed_first(self, text: str) -> tuple[str, str | None]:
        """The text without a leading "Ben,", and who that is."""
        if found := _FIRST.match(text):
            rest = text[found.end() :]
            if name := self.anyone(found[1]) if _ASKED.match(rest) else self.present(found[1]):
                return rest, name
        return text, None

    def addressed_last(self, text: str) -> tuple[str, str | None]:
        if (found := _LAST.search(text)) and (name := self.present(found[1])):
            return text[: found.start()].rstrip() + text[found.end() :], name
        return text, None


def _may_be_a_name(word: str) -> bool:
    return word not in _NOT_NAMES and not _COMMON_NOUN.search(word)
