"""Which words of a message repeat a secret."""

import re
from collections import defaultdict
from collections.abc import Iterable

from quoth.language.scanning import Span
from quoth.language.sentences import sentence_spans
from quoth.language.terms import terms
from quoth.privacy.secrecy import is_echo
from quoth.privacy.secrecy.metadata import text_in
from quoth.records.stored import DIRECT, MARKS, Cause, StoredMessage

# An empty private span stands for the metadata. It hides the message, and none of the memories in it.
METADATA: Span = (0, 0)
_DIGIT = re.compile(r"\d")


class Echoes:
    """Finds where a text repeats any of many secrets, comparing it only with those that share a word with it."""

    def __init__(self, secrets: Iterable[str] = (), known: str = "") -> None:
        self._known = known
        self._unfiled = list(secrets)
        self._with_term: dict[str, set[str]] = defaultdict(set)

    def add(self, secret: str) -> None:
        self._unfiled.append(secret)

    def spans(self, text: str) -> list[Span]:
        self._file()
        if not self._with_term or self._with_term.keys().isdisjoint(_clues(text)):
            return []
        return [(start, end) for start, end in sentence_spans(text) if self._repeats(text[start:end])]

    def _file(self) -> None:
        names = set(terms(self._known)) if self._unfiled else set()
        while self._unfiled:
            secret = self._unfiled.pop()
            for term in _clues(secret) - names:
                self._with_term[term].add(secret)

    def _repeats(self, sentence: str) -> bool:
        secrets = {secret for term in _clues(sentence) for secret in self._with_term.get(term, ())}
        return any(is_echo(sentence, secret, self._known) for secret in secrets)


def _clues(text: str) -> set[str]:
    """Its terms. A number can be grouped in many ways, so all texts with digits share one more."""
    return {*terms(text), *("#" if _DIGIT.search(text) else "")}


class Watch:
    """The secrets to look out for, and who could be repeating each.

    Anyone can repeat what was said in their session. An assistant, a tool or an agent's note may have recalled it
    from any other. And a person can say again, anywhere, their own words that were marked private.
    """

    def __init__(self, names: Iterable[str]) -> None:
        known = " ".join(sorted(set(names)))
        self.anywhere = Echoes((), known)
        self._in_session: dict[int, Echoes] = defaultdict(lambda: Echoes((), known))
        self._marked_of: dict[str, Echoes] = defaultdict(lambda: Echoes((), known))

    def add(self, message: StoredMessage) -> None:
        for start, end, cause in message.seals():
            if start < end and is_secret(message, cause):
                words = message.content[start:end]
                self.anywhere.add(words)
                self._in_session[message.session_no].add(words)
                if cause in MARKS:
                    self._marked_of[message.speaker_id].add(words)

    def spans(self, message: StoredMessage) -> list[Span]:
        found = self.spans_in(message.content, message)
        if message.metadata and self.spans_in(text_in(message.metadata), message):
            found.append(METADATA)
        return found

    def spans_in(self, text: str, message: StoredMessage) -> list[Span]:
        """The echoes in a text that came with this message."""
        if may_have_recalled(message):
            return self.anywhere.spans(text)
        heard = self._in_session[message.session_no].spans(text)
        return sorted({*heard, *self._marked_of[message.speaker_id].spans(text)})


def may_have_recalled(message: StoredMessage) -> bool:
    """Not a listener's note, which is in their own session: if it turned private, that would confirm a guess."""
    is_agents_note = message.kind == "note" and message.session != DIRECT + message.speaker_id
    return message.role != "user" or is_agents_note


def is_secret(message: StoredMessage, cause: Cause) -> bool:
    """If an agent's echoes counted as secrets too, each long reply or note would make the next one private."""
    if message.role != "user":
        return cause in MARKS
    return message.kind != "note" or cause != Cause.ECHO
