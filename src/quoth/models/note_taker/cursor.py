"""Where the wording of a statement has got to. Training and reading both feed the pointer from this."""

from dataclasses import dataclass, field

from quoth.models.note_taker.labels import LINKS


@dataclass
class Cursor:
    """A choice is a linking word's number, or a word's place counted on from the last of those."""

    first: int
    last: int
    choice: int = 0
    copied: list[int] = field(default_factory=list)

    def take(self, choice: int) -> None:
        self.choice = choice
        if choice >= len(LINKS):
            self.copied.append(choice - len(LINKS))

    def position(self) -> list[int]:
        """The statement's ends, the last choice, the place last copied, and the last one inside the statement."""
        inside = [place for place in self.copied if self.first <= place <= self.last]
        before = self.first - 1
        return [self.first, self.last, self.choice, (self.copied or [before])[-1], (inside or [before])[-1]]
