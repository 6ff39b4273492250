"""A space that holds every call to what a grant allows."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from quoth.api.access.guard import guarded
from quoth.api.access.listener import ListenerWriter
from quoth.api.operations import OF_SPACE
from quoth.api.runtime import Runtime
from quoth.api.space import Audience, Space
from quoth.api.views.reader import Reader
from quoth.api.writer import Writer
from quoth.errors import NotFoundError
from quoth.records import Erasure, Memory
from quoth.records.tokens import ADMIN, READ, Grant

if TYPE_CHECKING:
    from quoth.recall import Scope


@dataclass(frozen=True)
class _GrantedReader(Reader):
    grant: Grant

    def scopes(self, others: Sequence[str], audience: Collection[str] | None) -> list["Scope"]:
        if not all(map(self.grant.covers, others)):
            raise NotFoundError("also: this token has no such space")
        return super().scopes(others, self.grant.audience(audience))


@guarded(OF_SPACE)
class GrantedSpace(Space):
    """Every read passes through `_reading` and every write through `_writer`, where a listener is held."""

    def __init__(self, runtime: Runtime, name: str, grant: Grant) -> None:
        super().__init__(runtime, name, grant.org)
        if not grant.covers(self.name):
            raise NotFoundError("space: this token has no such space")
        self.grant = grant

    @contextmanager
    def _reading(self, audience: Audience) -> Iterator[Reader]:
        with super()._reading(self.grant.audience(audience)) as reader:
            yield _GrantedReader(reader.conn, reader.space, reader.gate, self.grant)

    @property
    def _writer(self) -> Writer:
        if self.grant.listener is None:
            return super()._writer
        return ListenerWriter(self._runtime, self.org, self.name, self.grant.listener, self.grant.name)

    @property
    def _able_to_read(self) -> "GrantedSpace":
        return GrantedSpace(self._runtime, self.name, replace(self.grant, scopes=[*self.grant.scopes, READ]))

    def _shown(self, memory: Memory, content: str = "", quotes: Collection[object] = ()) -> Memory:
        """A token that may only write gets back no words but those that it has just sent."""
        if self.grant.allows(READ):
            return memory
        sent = [cited for cited in memory.evidence if cited.quote == content.strip() or cited.quote in quotes]
        if memory.content == content.strip():
            return replace(memory, evidence=sent)
        return replace(memory, content=content, subject="", key="", value="", evidence=sent)

    def remember(self, content: str, **options: Any) -> Memory:
        if self.grant.listener is None and not any(map(options.get, ("name", "speaker_id", "evidence"))):
            options |= {"name": self.grant.name, "metadata": options.get("metadata") or self._caller}
        memory = Space.remember(self._able_to_read, content, **options)
        return self._shown(memory, content, [cited["quote"] for cited in options.get("evidence", ())])

    @property
    def _caller(self) -> dict[str, str]:
        return {"caller": self.grant.id} if self.grant.id else {}

    def correct(self, id: str, content: str, **options: Any) -> Memory:
        return self._shown(Space.correct(self._able_to_read, id, content, **options), content)

    def update(self, id: str, **options: Any) -> Memory:
        return self._shown(super().update(id, **options))

    def forget(self, id: str | None = None, **options: Any) -> Erasure:
        if options.get("everything"):
            self.grant.require(ADMIN)
        if options.get("dry_run"):
            self.grant.require(READ)
        erasure = super().forget(id, **options)
        return erasure if self.grant.allows(READ) else replace(erasure, doubtful=[])

    def export(self, *, audience: Audience = None) -> list[dict[str, Any]]:
        """The owner's export holds the space's key and digests, which can confirm a guess at forgotten words."""
        self.grant.require(ADMIN if (audience := self.grant.audience(audience)) is None else READ)
        return super().export(audience=audience)
