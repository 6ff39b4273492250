"""How visible each incoming message is. This is settled at intake, because a queued message can already be found."""

from bisect import insort
from collections.abc import Sequence

from quoth.privacy.secrecy import is_private_metadata, read_privacy
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.private import confiding, secrecy
from quoth.reconcile.private.secret_echoes import METADATA, Watch, is_secret
from quoth.records.gate import PRIVATE, PUBLIC, TRUSTED, rank_of
from quoth.records.stored import Cause, Passage, StoredMessage
from quoth.storage import messages, privacy, spaces
from quoth.storage.database import Transaction
from quoth.storage.sessions import SessionRow


class Discretion:
    def __init__(self, tx: Transaction, session: SessionRow, names: Sequence[str]) -> None:
        self.tx, self.session, self._names = tx, session, names
        self._watch: Watch | None = None
        self._has_request = False  # whether a turn of this session asks for secrecy about others
        self._speech: list[StoredMessage] = []
        self._confided: set[int] = set()
        self._withdrawing: list[StoredMessage] = []

    def judge(self, message: StoredMessage, given: int | None) -> None:
        """Set the visibility of a message that is about to be stored. Messages come in their order."""
        read = read_privacy(message.content)
        # Only a person's own words loosen anything.
        speaks = message.role == "user" and message.kind == "speech"
        if speaks and read.standing:
            self._set_default(message, rank_of(read.standing))
        base = PUBLIC if speaks and read.public else self._default_for(message)
        message.visibility = message.base_visibility = base if given is None else given
        message.private_spans = []
        self.session.last_said_at = max(message.said_at, self.session.last_said_at)
        if given is not None:
            return
        secrecy.mark_private(message, [(0, len(message.content))] if speaks and base > TRUSTED else read.spans)
        if message.metadata and is_private_metadata(message.metadata):
            secrecy.mark_private(message, [METADATA])
        watch = self._watch_for(message)
        echoes = watch.spans(message)
        watch.add(message)
        secrecy.mark_private(message, echoes, Cause.ECHO)
        if any(is_secret(message, cause) for _, _, cause in message.seals()):
            self._confided.add(message.no)
        if message.kind == "speech":
            self._speech.append(message)
            self._has_request |= bool(confiding.requested_by(message))

    def _watch_for(self, message: StoredMessage) -> Watch:
        if self._watch is None:
            limit = secrecy.SECRETS_WATCHED_FOR_NOTES if message.kind == "note" else secrecy.SECRETS_WATCHED
            confided = privacy.lately_confided(self.tx.conn, self.tx.space.id, self.session.no, limit)
            here = (source for source in confided if source.session_no == self.session.no)
            self._has_request = any(map(confiding.requested_by, here))
            self._watch = secrecy.watch_for(self.tx, confided, self._names)
            for source in confided:
                if source.no != message.no:  # an edit is no echo of its earlier self
                    self._watch.add(source)
        return self._watch

    def _set_default(self, message: StoredMessage, rank: int) -> None:
        held = self.tx.space.defaults.setdefault(message.speaker_id, [])
        insort(held, [message.said_at, rank], key=lambda entry: entry[0])
        spaces.save(self.tx.conn, self.tx.space, "defaults")
        if rank == PRIVATE:
            self._withdrawing.append(message)

    def _default_for(self, message: StoredMessage) -> int:
        """The one that held when it was said, unless the speaker has since asked for more."""
        held = self.tx.space.defaults.get(message.speaker_id, [])
        then = [rank for since, rank in held if since <= message.said_at]
        return max(then[-1] if then else TRUSTED, held[-1][1]) if held else TRUSTED

    def follow_up(self) -> None:
        """Once the messages are stored, reach the others that their secrets and requests touch."""
        if not (self._confided or self._has_request):
            return
        changes = MemoryChanges(self.tx)
        withdrawn = [message for request in self._withdrawing for message in self._said_under(request)]
        secrecy.seal_all(changes, [Passage(message, 0, len(message.content)) for message in withdrawn])
        if self._has_request and self._speech:
            confiding.seal_requested(changes, self._speech)
        if self._confided:
            secrecy.seal_echoes(changes, self._confided)
        changes.flush()

    def _said_under(self, request: StoredMessage) -> list[StoredMessage]:
        """What the speaker said after asking for a private default, but which arrived before the request."""
        held = self.tx.space.defaults[request.speaker_id]
        until = min((since for since, _ in held if since > request.said_at), default=None)
        spoken = messages.scan(self.tx.conn, self.tx.space.id, said_before=until)
        return [
            m
            for m in spoken
            if m.speaker_id == request.speaker_id and m.said_at > request.said_at and m.no < request.no
        ]
