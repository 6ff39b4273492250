"""Where the wording of a statement has got to. Training and reading both feed the pointer from this."""

from typing import NamedTuple

from quoth.models.note_taker.labels import LINKS


class Cursor(NamedTuple):
    """A choice is a linking word's number, or a word's place counted on from the last of those."""

    first: int
    last: int
    choice: int = 0
    copied: tuple[int, ...] = ()

    def after(self, choice: int) -> "Cursor":
        copied = self.copied if choice < len(LINKS) else (*self.copied, choice - len(LINKS))
        return Cursor(self.first, self.last, choice, copied)

    def position(self) -> list[int]:
        """The statement's ends, the last choice, the place last copied, and the last one inside the statement."""
        inside = [place for place in self.copied if self.first <= place <= self.last]
        before = self.first - 1
        return [self.first, self.last, self.choice, (self.copied or [before])[-1], (inside or [before])[-1]]
