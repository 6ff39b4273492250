"""A space that holds every call to what a grant allows."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from quoth.access.listener import ListenerWriter
from quoth.errors import NotFoundError
from quoth.records import Erasure, Memory, Receipt, SpaceConfig, SyncReport
from quoth.runtime import Runtime
from quoth.space import Audience, Space
from quoth.tokens import ADMIN, READ, WRITE, Grant
from quoth.views.reader import Reader
from quoth.writer import Writer

if TYPE_CHECKING:
    from quoth.recall import Scope


@dataclass(frozen=True)
class _GrantedReader(Reader):
    grant: Grant

    def scopes(self, others: Sequence[str], audience: Collection[str] | None) -> list["Scope"]:
        if not all(map(self.grant.covers, others)):
            raise NotFoundError("also: this token has no such space")
        return super().scopes(others, self.grant.audience(audience))


class GrantedSpace(Space):
    """Every read passes through `_reading` and every write through `_writer`, so the grant is applied there."""

    def __init__(self, runtime: Runtime, name: str, grant: Grant) -> None:
        super().__init__(runtime, name, grant.org)
        if not grant.covers(self.name):
            raise NotFoundError("space: this token has no such space")
        self.grant = grant

    @contextmanager
    def _reading(self, audience: Audience) -> Iterator[Reader]:
        self.grant.require(READ)
        with super()._reading(self.grant.audience(audience)) as reader:
            yield _GrantedReader(reader.conn, reader.space, reader.gate, self.grant)

    @property
    def _writer(self) -> Writer:
        self.grant.require(WRITE)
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
        self.grant.require(ADMIN if options.get("everything") else WRITE)
        if options.get("dry_run"):
            self.grant.require(READ)
        erasure = super().forget(id, **options)
        return erasure if self.grant.allows(READ) else replace(erasure, doubtful=[])

    def export(self, *, audience: Audience = None) -> list[dict[str, Any]]:
        """The owner's export holds the space's key and digests, which can confirm a guess at forgotten words."""
        self.grant.require(ADMIN if (audience := self.grant.audience(audience)) is None else READ)
        return super().export(audience=audience)

    def config(self) -> SpaceConfig:
        self.grant.require_owner(READ)
        return super().config()

    def configure(self, **options: Any) -> SpaceConfig:
        self.grant.require_owner(ADMIN)
        return super().configure(**options)

    def reextract(self, **options: Any) -> Receipt:
        self.grant.require_owner(ADMIN)
        return super().reextract(**options)

    def sync(self, skill: str, payload: Any, *, wait: bool = True) -> SyncReport:
        self.grant.require_owner(WRITE)
        return super().sync(skill, payload, wait=wait)

    def trust(self, speaker_id: str) -> None:
        self.grant.require_owner(WRITE)
        super().trust(speaker_id)

    def untrust(self, speaker_id: str) -> None:
        self.grant.require_owner(WRITE)
        super().untrust(speaker_id)

    def rename_entity(self, entity: str, name: str) -> None:
        self.grant.require_owner(WRITE)
        super().rename_entity(entity, name)

    def merge_entities(self, entity: str, into: str) -> None:
        self.grant.require_owner(WRITE)
        super().merge_entities(entity, into)
