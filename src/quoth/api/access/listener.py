"""The writes of a token with a fixed listener, who speaks only as themselves and touches only what they can hear."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from typing import Any

from quoth.api.views.reader import Reader
from quoth.api.writer import Listeners, Target, Writer
from quoth.errors import AccessError, InputError
from quoth.intake.limits import checked_name
from quoth.intake.routing import own_session
from quoth.intake.shapes import ROLES, Draft, plain_messages
from quoth.jobs.notes import NOTES_SESSION
from quoth.records import Erasure, Memory, Receipt, Status, Surface
from quoth.records.extraction import Turn
from quoth.records.stored import Statement
from quoth.storage import messages, sessions, spaces

_ONLY_GUESSED = "a listener can forget what only they have said of another, but not pin, correct or retire it"


@dataclass(frozen=True)
class ListenerWriter(Writer):
    listener: str
    display_name: str | None

    def _audience(self, asked: Listeners) -> frozenset[str]:
        return frozenset({self.listener, *(asked or ())})

    def add(
        self, given: object, session: str | None, surface: Surface, participants: list[str] | None, wait: bool
    ) -> Receipt:
        spoken = [self._as_own(message) for message in plain_messages(given)]
        session = self._own_session(session, spoken)
        return _discreet(super().add(spoken, session, surface, participants, wait))

    def end(self, name: str, wait: bool) -> Receipt:
        with self.runtime.db.read() as conn:
            session = sessions.find(conn, spaces.find_or_blank(conn, self.org, self.name).id, name)
        if session is None or self.listener not in session.speakers:
            return Receipt(status="skipped", reason="session_not_found")
        ended = super().end(name, wait)
        return Receipt(status=ended.status, reason=ended.reason, job_id=ended.job_id)  # the counts are everyone's

    def remember(
        self,
        message: Mapping[str, Any],
        fields: Mapping[str, Any],
        *,
        session: str | None,
        evidence: Sequence[Mapping[str, Any]],
        **options: Any,
    ) -> str:
        if evidence:
            raise AccessError("evidence: a listener's token cites only its own call")
        own = self._as_own(message)
        fields = {**fields, **_standing_of(self._note(own, UTC), fields.get("subject"))}
        if options["pinned"] and fields["basis"] == "hearsay":
            raise AccessError(_ONLY_GUESSED)
        return super().remember(own, fields, session=self._own_session(session, [own]), evidence=(), **options)

    def correct(self, memory_id: str, message: Mapping[str, Any], audience: Listeners) -> str:
        self._refuse_if_only_guessed(self._heard(memory_id, audience))
        return super().correct(memory_id, self._as_own(message), self._audience(audience))

    def update(
        self, memory_id: str, visibility: int | None, pinned: bool | None, status: Status | None, audience: Listeners
    ) -> Memory:
        heard = self._heard(memory_id, audience)
        if visibility is not None and not all(self._is_own(said) for said in heard if said.visibility > visibility):
            raise AccessError("visibility: a listener can loosen only a memory that rests on their own words")
        if pinned is not None or status is not None:
            self._refuse_if_only_guessed(heard)
        return super().update(memory_id, visibility, pinned, status, self._audience(audience))

    def forget(self, what: str, target: Target, audience: Listeners, **options: bool) -> Erasure | None:
        return super().forget(what, target, self._audience(audience), **options)

    def _as_own(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """It has its `content` and its `role` at the top, so that intake looks for neither in a framework's fields."""
        if ROLES.get(str(message.get("role") or "user").strip().lower(), "user") != "user":
            raise AccessError("role: a listener's token speaks only as a user")
        if str(message.get("speaker_id") or self.listener) != self.listener:
            raise AccessError("speaker_id: a listener's token speaks only as its listener")
        if (message.get("name") or self.listener) not in (self.listener, self.display_name):
            raise AccessError("name: a listener's token speaks only under its listener's id or the token's own name")
        if "content" not in message:
            raise InputError("a message has no content")
        return {**message, "role": message.get("role") or "user", "speaker_id": self.listener}

    def _own_session(self, name: str | None, spoken: Sequence[Mapping[str, Any]]) -> str:
        """To speak in a session is to hear all that follows in it, so a listener cannot walk into one.

        Nor can they open one ahead of its people under a name that an integration would use, which has a colon.
        """
        name = name or own_session(self.listener)
        ids = [checked_name(each["id"], "a message's id") for each in spoken if each.get("id") not in (None, "")]
        with self.runtime.db.read() as conn:
            space = spaces.find_or_blank(conn, self.org, self.name)
            session = sessions.find(conn, space.id, name)
            known = messages.with_ids(conn, space.id, session.no, ids) if session else {}
        is_member = self.listener in session.speakers if session else ":" not in name
        if name != own_session(self.listener) and (name == NOTES_SESSION or not is_member):
            raise AccessError(
                "session: a listener writes where they have spoken before, or to a new session with no ':' in its name"
            )
        if any(message.speaker_id != self.listener or message.role == "assistant" for message in known.values()):
            raise AccessError("id: a listener's token can edit only its own messages")
        return name

    def _heard(self, memory_id: str, audience: Listeners) -> list[Statement]:
        with self.runtime.db.read() as conn:
            space = spaces.find_or_blank(conn, self.org, self.name)
            gate = spaces.gate_for(conn, space, self._audience(audience))
            stored, _ = Reader(conn, space, gate).require(memory_id)
        statements = (said for part in stored.parts or [stored] for said in part.statements)
        return [said for said in statements if gate.admits(said.visibility, said.circle)]

    def _is_own(self, said: Statement) -> bool:
        return all(cited.message.speaker_id == self.listener for cited in said.passages)

    def _refuse_if_only_guessed(self, heard: Sequence[Statement]) -> None:
        """A right guess about another joins the memory that the listener cannot hear, and must give no hold on it.

        A wrong guess is refused alike, so that the refusal tells nothing.
        """
        votes = [said for said in heard if said.vote] or heard
        if all(
            said.passage.message.speaker_id == self.listener
            and not _is_about(said.claim.subject, said.passage.message.speaker)
            for said in votes
        ):
            raise AccessError(_ONLY_GUESSED)


def _is_about(subject: str, speaker: str) -> bool:
    return subject == speaker or subject.startswith(f"{speaker}'s ")


def _standing_of(note: Draft, subject: str | None) -> dict[str, str]:
    """What a listener notes about another is hearsay, which never replaces that person's own word."""
    from quoth.extract.local import describe

    turn = Turn(role="user", speaker=note.speaker, content=note.content)
    subject = subject or describe(turn)[0].subject or note.speaker
    return {"subject": subject, "basis": "firsthand" if _is_about(subject, note.speaker) else "hearsay"}


def _discreet(receipt: Receipt) -> Receipt:
    """That a message repeated or replaced something would tell the listener that the thing was known."""
    return replace(receipt, added=receipt.added + receipt.reinforced, reinforced=0, superseded=0)
