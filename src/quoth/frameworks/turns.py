"""What every adapter does around a turn: recall for it, then capture it. Neither may fail the turn."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

from quoth.aio import AsyncSpace
from quoth.api.arguments import MAX_BUDGET
from quoth.api.space import Space
from quoth.errors import InputError, QuothError
from quoth.intake.limits import checked_count, checked_name
from quoth.intake.shapes import Draft, read_drafts
from quoth.privacy.credentials import redact_secrets

T = TypeVar("T")
PerRun: TypeAlias = T | Callable[[Any], T]  # a value, or a function that finds it in the framework's own context
AnySpace: TypeAlias = Space | AsyncSpace

BUDGET = 1000
log = logging.getLogger("quoth.frameworks")


class TurnMemory:
    """Both calls block. `run` is what the framework knows of the run, for the settings that are functions."""

    def __init__(
        self,
        space: PerRun[AnySpace],
        name: PerRun[str | None],
        session: PerRun[str | None],
        budget: int,
        wait: bool,
    ) -> None:
        # Checked now, because during a turn a mistake would only be logged.
        if not callable(space):
            _blocking(space)
        for what, value in (("name", name), ("session", session)):
            if value is not None and not callable(value):
                checked_name(value, what)
        self._space, self._name, self._session = space, name, session
        self._budget, self._wait = checked_count(budget, "budget", MAX_BUDGET), wait

    def recall(self, messages: Sequence[object], run: object) -> str:
        """The profile, and what bears on the user's latest words. Empty if there is nothing, or if memory fails."""
        with _forgiven("recall"):
            asked = "\n".join(draft.content for draft in _latest_turn(messages) if draft.role == "user")
            space = _blocking(_for_run(self._space, run))
            return space.context(redact_secrets(asked), budget=self._budget, profile=True)
        return ""

    def capture(self, messages: Sequence[object], run: object) -> None:
        """Store the latest turn of a conversation that ends with the agent's reply."""
        with _forgiven("capture"):
            self._add(_latest_turn(messages), run)

    def capture_reply(self, before: Sequence[object], reply: str, run: object) -> None:
        """Store a reply, with those of the user's words in `before` that had no answer yet."""
        with _forgiven("capture"):
            turn = _latest_turn(before)
            unanswered = turn if turn and turn[-1].role == "user" else []
            self._add([*unanswered, *_spoken({"role": "assistant", "content": reply})], run)

    def _add(self, turn: list[Draft], run: object) -> None:
        space, name = _blocking(_for_run(self._space, run)), _for_run(self._name, run)
        messages = [_as_message(draft, name) for draft in turn]
        receipt = space.add(messages, session=_for_run(self._session, run), wait=self._wait)
        if receipt.status == "dead":
            log.warning("a turn is stored, but its extraction failed; `quoth replay` tries job %s", receipt.job_id)


def joined(instructions: str | None, block: str) -> str:
    """The block comes last, so that the instructions stay a prefix that a provider can cache."""
    return f"{instructions}\n\n{block}" if instructions else block


def _latest_turn(messages: Sequence[object]) -> list[Draft]:
    """The user's last run of messages and the replies since. The rest of the history is not read."""
    turn: list[Draft] = []
    for message in reversed(messages):
        for draft in reversed(_spoken(message)):
            if draft.role == "assistant" and turn and turn[0].role == "user":
                return turn
            turn.insert(0, draft)
    return turn


def _spoken(message: object) -> list[Draft]:
    """Without instructions, tool traffic and recalled blocks. `add` redacts the rest."""
    return [draft for draft in read_drafts([message], redact=str) if draft.role in ("user", "assistant")]


def _as_message(draft: Draft, name: str | None) -> dict[str, Any]:
    speaker = name if name and draft.speaker == "User" else draft.speaker
    return {"role": draft.role, "name": speaker, "content": draft.content, "id": draft.id, "at": draft.at}


def _for_run(setting: PerRun[T], run: object) -> T:
    return setting(run) if callable(setting) else setting


def _blocking(space: object) -> Space:
    space = space.blocking if isinstance(space, AsyncSpace) else space
    if not isinstance(space, Space):
        raise InputError(f"space must be a Space, such as store.space('ana'), not {type(space).__name__}")
    return space


@contextmanager
def _forgiven(step: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # noqa: BLE001
        # Only Quoth's own errors are known to hold none of a user's text.
        cause = f"{type(error).__name__}: {error}" if isinstance(error, QuothError) else type(error).__name__
        log.warning("%s failed, and the turn goes on without it (%s)", step, cause)
