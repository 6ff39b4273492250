"""The outbox: handing each extracted memory to another Quoth service, with one `POST /v1/memories`.

A delivery is a job that commits with the memory. It holds a number and no text, so forgetting reaches it too.
"""

import hashlib
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from quoth.errors import ExtractionError, ForgottenError, InputError, NotFoundError, QuothError, UnavailableError
from quoth.records.gate import VISIBILITIES
from quoth.records.stored import Passage, Statement
from quoth.records.wire import IDEMPOTENCY_KEY
from quoth.settings import Settings
from quoth.storage import jobs, outbox, sessions, stored_memories
from quoth.storage.database import Database, Transaction
from quoth.storage.jobs import JobResult, JobRow
from quoth.storage.spaces import SpaceRow

if TYPE_CHECKING:
    from quoth.storage.service import Connection

LANE = -1
MAX_EVIDENCE = 50
Commit = Callable[[Transaction], JobResult]
Prepare = Callable[[Database, SpaceRow, JobRow], Commit]


class Outbox:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def after(self, prepare: Prepare) -> Prepare:
        """The same handler, whose commit also queues the delivery of what it found."""
        if self.settings.memory_url is None:
            return prepare
        return lambda db, space, job: _then_queue(prepare(db, space, job))

    @cached_property
    def _service(self) -> "Connection":
        from quoth.storage.service import Connection

        url, token = self.settings.memory_url, self.settings.memory_token
        if url is None or token is None:
            raise UnavailableError("memories wait to be delivered: set QUOTH_MEMORY_URL and QUOTH_MEMORY_TOKEN")
        try:
            return Connection(url, token, self.settings.timeout)
        except QuothError as error:
            raise UnavailableError(f"memories wait to be delivered: {error}") from None

    def check(self) -> object:
        return self._service

    def prepare(self, db: Database, space: SpaceRow, job: JobRow) -> Commit:
        with db.read() as conn:
            wanted = outbox.statement_id(conn, space.id, job.targets[0])
            stored = stored_memories.resolve(conn, space.id, wanted) if wanted else None
            said = next((each for each in stored.statements if each.id == wanted), None) if stored else None
            heard_by = sorted(sessions.members_of(conn, space.id, [said.circle])) if said else []
        result = self._send(space, said, heard_by) if said else JobResult("skipped", "forgotten_or_replaced")
        return lambda tx: result

    def _send(self, space: SpaceRow, said: Statement, heard_by: list[str]) -> JobResult:
        try:
            self._service.send(
                "POST", "/v1/memories", _body(space, said, heard_by), {IDEMPOTENCY_KEY: _key(space, said)}
            )
        except ForgottenError:
            return JobResult("skipped", "forgotten_there")
        except (InputError, NotFoundError) as error:  # the latter: an org or a space that the token is not for
            raise ExtractionError(f"the memory service refused it: {error}") from None
        except QuothError as error:  # an outage, or a token or address that a person must put right
            raise UnavailableError(f"memories wait to be delivered: {error}") from None
        return JobResult("ok")


def _then_queue(commit: Commit) -> Commit:
    def both(tx: Transaction) -> JobResult:
        since, result = tx.space.counter, commit(tx)
        for no in outbox.take_news(tx, since):
            jobs.enqueue(tx, LANE, "deliver", [no])
        return result

    return both


def _key(space: SpaceRow, said: Statement) -> str:
    """The same memory from the same message has the same key, in whatever order or store it was extracted."""
    message = said.passage.message
    return hashlib.sha256(ascii((space.name, message.session, message.id, said.claim.content)).encode()).hexdigest()


def _body(space: SpaceRow, said: Statement, heard_by: list[str]) -> dict[str, Any]:
    claim = said.claim
    fields = ("content", "subject", "category", "labels", "confidence", "basis", "valid_from", "valid_until")
    return {name: getattr(claim, name) for name in fields} | {
        "org": space.org,
        "space": space.name,
        "session_id": said.passage.message.session,
        "at": said.passage.message.at,
        "visibility": VISIBILITIES[said.visibility],
        "participants": heard_by,
        "evidence": [_evidence(cited) for cited in said.passages[:MAX_EVIDENCE]],
    }


def _evidence(cited: Passage) -> dict[str, Any]:
    message = cited.message
    fields = ("session", "role", "speaker", "speaker_id", "at", "metadata")
    return {name: getattr(message, name) for name in fields} | {
        "quote": cited.quote,
        "message_id": message.id,
        "undated": not message.dated,
    }
