"""How visible each incoming message is. This is settled at intake, because a queued message can already be found."""

from collections.abc import Sequence

from quoth.gate import PUBLIC, TRUSTED, rank_of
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
        self._secrets, self._known = secrets, " ".join(names)
        self._echoes: dict[bool, secrecy.Echoes] = {}
        self._confided: list[StoredMessage] = []
        self._referring: list[StoredMessage] = []

    def judge(self, message: StoredMessage, given: int | None) -> None:
        """Set the visibility of a message that is about to be stored. Messages come in their order."""
        privacy = read_privacy(message.content)
        # Only a person's own words loosen anything.
        speaks = message.role == "user" and message.kind == "speech"
        if speaks and privacy.standing:
            self.tx.space.defaults[message.speaker_id] = rank_of(privacy.standing)
            spaces.save(self.tx.conn, self.tx.space, "defaults")
        base = PUBLIC if speaks and privacy.public else self.tx.space.defaults.get(message.speaker_id, TRUSTED)
        message.visibility = message.base_visibility = base if given is None else given
        message.private_spans = []
        if given is not None:
            return
        spans = [*privacy.spans, *self._echoes_for(message).spans(message.content)]
        if speaks and (self.session.confiding == message.speaker_id or base > TRUSTED):
            spans, self.session.confiding = [(0, len(message.content))], None
        if speaks and privacy.covers_next:
            self.session.confiding = message.speaker_id
        if secrecy.mark_private(message, spans):
            self._confided.append(message)
        if speaks and privacy.refers_back:
            self._referring.append(message)

    def _echoes_for(self, message: StoredMessage) -> secrecy.Echoes:
        """A person echoes what was said in this session. An assistant may have recalled it from any other."""
        anywhere = message.role != "user"
        if anywhere not in self._echoes:
            secrets = (words for session_no, words in self._secrets if anywhere or session_no == self.session.no)
            self._echoes[anywhere] = secrecy.Echoes(secrets, self._known)
        return self._echoes[anywhere]

    def follow_up(self) -> None:
        """Once the messages are stored, reach the others that their secrets touch."""
        if not (self._confided or self._referring):
            return
        bench = Workbench(self.tx)
        for request in self._referring:
            for message in self._referred_to(request):
                secrecy.seal(bench, message, [(0, len(message.content))])
        for message in self._confided:
            secrecy.seal_echoes(bench, message)
        bench.flush()

    def _referred_to(self, request: StoredMessage) -> list[StoredMessage]:
        """ "That" is the last thing a person said, and the last thing that the asker said if that is another."""
        earlier = messages.before(self.tx.conn, self.tx.space.id, request, TURNS_BACK)
        human = [message for message in earlier if message.role == "user"]
        own = [message for message in human if message.speaker_id == request.speaker_id]
        return list({message.no: message for message in (*own[-1:], *human[-1:])}.values()) or earlier[-1:]
