"""How visible each incoming message is. This is settled at intake, because a queued message can already be found."""

from bisect import insort
from collections.abc import Sequence

from quoth.gate import PRIVATE, PUBLIC, TRUSTED, rank_of
from quoth.reconcile import secrecy
from quoth.reconcile.workbench import Workbench
from quoth.records.stored import StoredMessage
from quoth.storage import messages, spaces
from quoth.storage.database import Transaction
from quoth.storage.sessions import SessionRow
from quoth.text.privacy import read_privacy

SECRETS_WATCHED = 200
TURNS_BACK = 4


class Discretion:
    def __init__(self, tx: Transaction, session: SessionRow, names: Sequence[str]) -> None:
        self.tx, self.session = tx, session
        secrets = messages.recent_secrets(tx.conn, tx.space.id, SECRETS_WATCHED)
        self._secrets, self._known = secrets, " ".join(sorted(set(names)))
        self._echoes: dict[bool, secrecy.Echoes] = {}
        self._confided: list[StoredMessage] = []
        self._referring: list[StoredMessage] = []
        self._late: list[StoredMessage] = []
        self._withdrawing: list[StoredMessage] = []

    def judge(self, message: StoredMessage, given: int | None) -> None:
        """Set the visibility of a message that is about to be stored. Messages come in their order."""
        privacy = read_privacy(message.content)
        # Only a person's own words loosen anything.
        speaks = message.role == "user" and message.kind == "speech"
        if speaks and privacy.standing:
            self._set_default(message, rank_of(privacy.standing))
        base = PUBLIC if speaks and privacy.public else self._default_for(message)
        message.visibility = message.base_visibility = base if given is None else given
        message.private_spans = []
        if message.said_at < self.session.last_said_at:
            self._late.append(message)
        self.session.last_said_at = max(message.said_at, self.session.last_said_at)
        if given is not None:
            return
        spans = [*privacy.spans, *self._echoes_for(message).spans(message.content)]
        if speaks and (self.session.confiding == message.speaker_id or base > TRUSTED):
            spans, self.session.confiding = [(0, len(message.content))], None
        if speaks and privacy.covers_next:
            self.session.confiding = message.speaker_id
        if secrecy.mark_private(message, spans) and message.role == "user":
            self._confided.append(message)
        if speaks and privacy.refers_back:
            self._referring.append(message)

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

    def _echoes_for(self, message: StoredMessage) -> secrecy.Echoes:
        """A person echoes what was said in this session. An assistant may have recalled it from any other."""
        anywhere = message.role != "user"
        if anywhere not in self._echoes:
            secrets = (words for session_no, words in self._secrets if anywhere or session_no == self.session.no)
            self._echoes[anywhere] = secrecy.Echoes(secrets, self._known)
        return self._echoes[anywhere]

    def follow_up(self) -> None:
        """Once the messages are stored, reach the others that their secrets touch."""
        conn, space_id = self.tx.conn, self.tx.space.id
        following = {m.no: m for late in self._late for m in messages.after(conn, space_id, late, TURNS_BACK)}
        self._referring += [m for m in following.values() if m.role == "user" and read_privacy(m.content).refers_back]
        if not (self._confided or self._referring):
            return
        bench = Workbench(self.tx)
        for request in self._withdrawing:
            for message in self._said_under(request):
                secrecy.seal(bench, message, [(0, len(message.content))])
        for request in self._referring:
            for message in self._referred_to(request):
                secrecy.seal(bench, message, [(0, len(message.content))])
        for message in self._confided:
            secrecy.seal_echoes(bench, message)
        bench.flush()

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

    def _referred_to(self, request: StoredMessage) -> list[StoredMessage]:
        """ "That" is the last thing a person said, and the last thing that the asker said if that is another."""
        earlier = messages.before(self.tx.conn, self.tx.space.id, request, TURNS_BACK)
        human = [message for message in earlier if message.role == "user"]
        own = [message for message in human if message.speaker_id == request.speaker_id]
        return list({message.no: message for message in (*own[-1:], *human[-1:])}.values()) or earlier[-1:]
