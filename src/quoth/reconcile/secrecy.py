"""Making words private after they were stored, along with all that rests on them or repeats them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from quoth.gate import PRIVATE
from quoth.reconcile.workbench import Workbench
from quoth.records.stored import Statement, StoredMessage
from quoth.storage import messages
from quoth.text.clean import blank
from quoth.text.privacy import is_echo
from quoth.text.sentences import sentence_spans
from quoth.text.terms import terms

REPLIES_SEARCHED = 50
_DIGIT = re.compile(r"\d")
Span = tuple[int, int]


class Echoes:
    """Finds where a text repeats any of many secrets, comparing it only with those that share a word with it."""

    def __init__(self, secrets: Iterable[str], known: str = "") -> None:
        self._known = known
        self._with_term: dict[str, set[str]] = defaultdict(set)
        names = set(terms(known))
        for secret in secrets:
            for term in _clues(secret) - names:
                self._with_term[term].add(secret)

    def spans(self, text: str) -> list[Span]:
        if not self._with_term or self._with_term.keys().isdisjoint(_clues(text)):
            return []
        return [(start, end) for start, end in sentence_spans(text) if self._repeats(text[start:end])]

    def _repeats(self, sentence: str) -> bool:
        secrets = {secret for term in _clues(sentence) for secret in self._with_term.get(term, ())}
        return any(is_echo(sentence, secret, self._known) for secret in secrets)


def _clues(text: str) -> set[str]:
    """Its terms. A number can be grouped in many ways, so all texts with digits share one more."""
    return {*terms(text), *("#" if _DIGIT.search(text) else "")}


def wording_of(said: Statement) -> str:
    claim = said.claim
    return " ".join(
        (claim.content, claim.value, claim.subject, *((claim.item.text, claim.item.topic) if claim.item else ()))
    )


def borrowed_terms(said: Statement) -> set[str]:
    """What its wording took from other sentences, as when "She is strict" became "Dr Vane is strict"."""
    return set(terms(wording_of(said))).difference(terms(said.claim.quote), terms(said.passage.message.speaker))


def secret_terms(spoken: Iterable[StoredMessage]) -> set[str]:
    """The terms that these messages hold only in private spans."""
    spoken, secret = list(spoken), set[str]()
    for message in spoken:
        secret.update(*(terms(message.content[start:end]) for start, end in message.private_spans))
    for message in spoken if secret else ():
        secret.difference_update(terms(f"{message.speaker} {blank(message.content, message.private_spans)}"))
    return secret


def mark_private(message: StoredMessage, spans: Iterable[Span]) -> list[Span]:
    """Returns the spans that were not private before."""
    held = message.private_spans
    new = [(start, end) for start, end in spans if not any(low <= start and end <= high for low, high in held)]
    if new:
        message.private_spans = sorted([*held, *map(list, new)])
        message.visibility = PRIVATE
    return new


def seal(bench: Workbench, message: StoredMessage, spans: Sequence[Span]) -> None:
    """Make these words private, and their echoes later in the session."""
    if _tighten(bench, message, spans):
        seal_echoes(bench, message)


def seal_echoes(bench: Workbench, message: StoredMessage) -> None:
    later = messages.after(bench.tx.conn, bench.tx.space.id, message, REPLIES_SEARCHED)
    names = " ".join(sorted({said.speaker for said in (message, *later)}))
    echoes = Echoes((message.content[start:end] for start, end in message.private_spans), names)
    for reply in later:
        if spans := echoes.spans(reply.content):
            _tighten(bench, reply, spans)
    spoken = {said.no: said for said in (message, *later)}
    secret = secret_terms(spoken.values())
    for said in bench.citing(spoken.keys()):
        if said.visibility != PRIVATE and said.passage.message.no in spoken and borrowed_terms(said) & secret:
            _tighten(bench, spoken[said.passage.message.no], [(said.passage.start, said.passage.end)])


def seal_recalled(bench: Workbench, secrets: Iterable[str], known: str) -> None:
    """While these words were not private, an assistant may have repeated them in any session."""
    echoes = Echoes(secrets, known)
    replies = (message for message in messages.scan(bench.tx.conn, bench.tx.space.id) if message.role != "user")
    for reply, spans in [(reply, spans) for reply in replies if (spans := echoes.spans(reply.content))]:
        _tighten(bench, reply, spans)


def _tighten(bench: Workbench, message: StoredMessage, spans: Sequence[Span]) -> bool:
    tx = bench.tx
    # Read again, because the caller's copy may have missed an earlier tightening in this transaction.
    message.private_spans = messages.load(tx.conn, tx.space.id, [message.no])[message.no].private_spans
    if not (new := mark_private(message, spans)):
        return False
    messages.save(tx, [message], "visibility", "private_spans")
    bench.rewrite(
        replace(statement, visibility=PRIVATE)
        for statement in bench.citing([message.no])
        if statement.visibility != PRIVATE
        and any(cited.message.no == message.no and cited.overlaps(new) for cited in statement.passages)
    )
    return True
