"""Taking back a mark of "private", with all that was hidden only because of it."""

from collections.abc import Collection
from dataclasses import replace

from quoth.language.terms import terms
from quoth.privacy.secrecy.metadata import text_in
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.private import secrecy
from quoth.reconcile.private.secret_echoes import METADATA, Echoes, Watch, is_secret
from quoth.records.gate import PRIVATE
from quoth.records.stored import Cause, Seal, Statement, StoredMessage
from quoth.storage import messages, privacy


def unseal(changes: MemoryChanges, marked: Collection[Statement], corrected: Collection[Statement]) -> None:
    """`corrected` are the wordings behind the `marked` statements. Words that are private for another cause stay so."""
    if any(cause == Cause.MARKED for said in marked for _, _, cause in said.passage.message.seals()):
        _Unsealing(changes).run(marked, corrected)


class _Unsealing:
    """It lifts every seal that the mark could have caused, and puts back those that another secret accounts for."""

    def __init__(self, changes: MemoryChanges) -> None:
        self.changes = changes
        self.private = {message.no: message for message in privacy.all_private(changes.tx.conn, changes.tx.space.id)}
        self.statements = changes.citing(self.private.keys())
        self.lifted: dict[int, list[Seal]] = {}
        self.freed: list[str] = []

    def run(self, marked: Collection[Statement], corrected: Collection[Statement]) -> None:
        for said in marked:
            self._lift_from(said, Cause.MARKED)
        for said in corrected:
            self._lift_from(said, Cause.CORRECTED)
        for said in (*marked, *corrected):
            self._lift_from(said, Cause.ECHO)
        while self.freed:  # a person's echo is a secret in its turn, so each round can free more
            freed, self.freed = self.freed, []
            self._lift_echoes(freed)
            self._lift_borrowers(freed)
        self._keep_other_echoes()
        self._save()

    def _lift(self, message: StoredMessage, seal: Seal) -> None:
        message.private_spans = [held for held in message.private_spans if held != list(seal)]
        self.lifted.setdefault(message.no, []).append(seal)
        if is_secret(message, seal.cause):
            self.freed.append(message.content[seal.start : seal.end])

    def _lift_from(self, said: Statement, cause: Cause) -> None:
        if message := self.private.get(said.passage.message.no):
            for seal in message.seals():
                if seal.cause == cause and (seal.start, seal.end) == said.passage.span:
                    self._lift(message, seal)

    def _lift_echoes(self, freed: list[str]) -> None:
        echoes = Echoes(freed)
        for message in self.private.values():
            for seal in message.seals():
                if seal.cause == Cause.ECHO and echoes.spans(_words(message, seal)):
                    self._lift(message, seal)

    def _lift_borrowers(self, freed: list[str]) -> None:
        freed_terms = set(terms(" ".join(freed)))
        for said in self.statements:
            if secrecy.borrowed_terms(said) & freed_terms:
                self._lift_from(said, Cause.ECHO)

    def _keep_other_echoes(self) -> None:
        watch = secrecy.watch_for(self.changes.tx, self.private.values())
        for message in self.private.values():
            watch.add(message)
        for message in sorted((self.private[no] for no in self.lifted), key=StoredMessage.place):
            kept = [(seal.start, seal.end) for seal in self.lifted[message.no] if _still_echoes(watch, message, seal)]
            kept += [METADATA] if METADATA in watch.spans(message) else []
            secrecy.mark_private(message, sorted(set(kept)), Cause.ECHO)
            watch.add(message)

    def _save(self) -> None:
        changed = [self.private[no] for no in self.lifted]
        for message in changed:
            message.visibility = PRIVATE if message.private_spans else message.base_visibility
        messages.save(self.changes.tx, changed, "visibility", "private_spans")
        reopened = [self._reopened(said) for said in self.statements if self._was_lifted(said)]
        self.changes.rewrite(reopened)
        secrecy.seal_other_sayings(self.changes, {said.memory_id for said in reopened})
        for message in changed:
            earlier = messages.before(self.changes.tx.conn, self.changes.tx.space.id, message, secrecy.BORROWING_REACH)
            secrecy.seal_borrowers(self.changes, {turn.no: turn for turn in (*earlier, message)})

    def _was_lifted(self, said: Statement) -> bool:
        lifted = (cited.overlaps(self.lifted.get(cited.message.no, ())) for cited in said.passages)
        return said.visibility == PRIVATE and any(lifted)

    def _reopened(self, said: Statement) -> Statement:
        heard = (
            self.private.get(cited.message.no, cited.message).visibility_at(*cited.span) for cited in said.passages
        )
        return replace(said, visibility=max(heard))


def _words(message: StoredMessage, seal: Seal) -> str:
    return text_in(message.metadata) if (seal.start, seal.end) == METADATA else message.content[seal.start : seal.end]


def _still_echoes(watch: Watch, message: StoredMessage, seal: Seal) -> bool:
    return seal.cause == Cause.ECHO and bool(watch.spans_in(_words(message, seal), message))
