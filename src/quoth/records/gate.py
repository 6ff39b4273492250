"""The one rule for who may hear what. Every read applies it, to memories and to source messages."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from quoth.errors import InputError
from quoth.records import Visibility
from quoth.records.clean import clean
from quoth.records.stored import Passage, Statement, StoredMemory

PUBLIC, TRUSTED, PRIVATE = range(3)
VISIBILITIES: tuple[Visibility, ...] = ("public", "trusted", "private")
MAX_AUDIENCE = 10_000


@dataclass(frozen=True)
class Gate:
    """An audience's clearance: the tightest visibility that all of them may hear.

    A circle is the set of participants who heard a message. `cleared` lists the circles in which the audience may
    hear more than `default`.
    """

    default: int = PRIVATE
    cleared: Mapping[int, int] = field(default_factory=dict)

    def admits(self, visibility: int, circle: int) -> bool:
        return visibility <= self.cleared.get(circle, self.default)

    @property
    def is_owner(self) -> bool:
        return self.default == PRIVATE

    def veil(self, stored: StoredMemory) -> StoredMemory:
        """The memory without the metadata of messages that the audience may hear only a quote of."""
        if self.is_owner:
            return stored
        statements = list(map(self.veil_statement, stored.statements))
        return replace(stored, statements=statements, parts=list(map(self.veil, stored.parts)))

    def veil_statement(self, said: Statement) -> Statement:
        if all(self.admits(cited.message.visibility, cited.message.circle) for cited in said.passages):
            return said
        passage, *support = map(self._veil_passage, said.passages)
        return replace(said, passage=passage, support=support)

    def _veil_passage(self, cited: Passage) -> Passage:
        """Any text in the metadata may be a copy of the rest of the message, and any number a private figure."""
        message = cited.message
        if self.admits(message.visibility, message.circle):
            return cited
        kept = {key: value for key, value in message.metadata.items() if isinstance(value, int | float)}
        if message.visibility == PRIVATE:
            kept = {key: value for key, value in kept.items() if key == "offset"}  # the place in a recording
        return replace(cited, message=replace(message, metadata=kept))

    @classmethod
    def for_audience(
        cls, audience: Collection[str], trusted: Collection[str], present: Mapping[int, Collection[str]]
    ) -> "Gate":
        """`present` gives, for each circle, the listeners who are in it."""
        listeners = set(audience)
        strangers = listeners.difference(trusted)
        cleared = {
            circle: PRIVATE if listeners.issubset(members) else TRUSTED
            for circle, members in present.items()
            if strangers.issubset(members)
        }
        return cls(PUBLIC if strangers else TRUSTED, cleared)


OWNER = Gate()


def checked_audience(audience: Iterable[str] | None) -> frozenset[str] | None:
    if audience is None:
        return None
    listeners = list(audience) if isinstance(audience, Iterable) and not isinstance(audience, str) else None
    if listeners is None or not all(isinstance(listener, str) and listener for listener in listeners):
        raise InputError("audience must be a list of speaker ids")
    if not listeners:
        raise InputError("audience is empty: name the listeners, or leave it out for the owner's view")
    if len(listeners) > MAX_AUDIENCE:
        raise InputError(f"audience has more than {MAX_AUDIENCE} listeners")
    return frozenset(map(clean, listeners))


def rank_of(visibility: str) -> int:
    if visibility not in VISIBILITIES:
        raise InputError("visibility must be public, trusted or private")
    return VISIBILITIES.index(visibility)
