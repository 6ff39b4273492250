"""A space of a service."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

from quoth.api.operations import OF_SPACE
from quoth.api.space import Space
from quoth.client.calls import over_http, request, send
from quoth.intake.limits import checked_name
from quoth.records import Erasure, Memory, Receipt
from quoth.records.wire import PromptBlock
from quoth.storage.service import Connection


@over_http(OF_SPACE)
class RemoteSpace(Space):
    def __init__(self, connection: Connection, name: str, org: str, take_in_spool: Callable[[], object]) -> None:
        self._connection, self._take_in_spool = connection, take_in_spool
        self.name, self.org = checked_name(name, "the space's name"), checked_name(org, "the org")

    @property
    def _where(self) -> Mapping[str, str]:
        return {"org": self.org, "space": self.name}

    def add(self, messages: Any, **options: Any) -> Receipt:
        from quoth.intake.shapes import plain_messages  # a process that only reads never loads intake

        receipt: Receipt = send(self, OF_SPACE["add"], plain_messages(messages), **options)
        return receipt

    def remember(self, content: str, *, id: str | None = None, **options: Any) -> Memory:
        fields = {**options, "content": content, "id": secrets.token_hex(8) if id is None else id}
        memory: Memory = request(self, OF_SPACE["remember"], fields, Memory)
        return memory

    def forget(self, id: str | None = None, **options: Any) -> Erasure:
        self._take_in_spool()
        erasure: Erasure = send(self, OF_SPACE["forget"], id, **options)
        return erasure

    def context(self, query: str, **options: Any) -> str:
        block: PromptBlock = request(self, OF_SPACE["context"], {**options, "query": query}, PromptBlock)
        return block.text
