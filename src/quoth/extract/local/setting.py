"""The circumstances of a turn: who is listening, and how sure the heads must be of a clause said there."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from quoth.extract.local.clauses import Clause, clauses_of
from quoth.extract.local.lexicon import FIRST_PERSON
from quoth.extract.local.rewrite import Voice
from quoth.extract.local.tokens import tokenize
from quoth.records import Surface
from quoth.records.extraction import Citation, Turn
from quoth.text.sentences import sentence_spans

# The least worth at which a clause is kept: first one in which its speaker figures, then any other.
TO_A_PERSON = (0.3, 0.8)  # what people tell an assistant is often only there to frame a request
TO_AN_ASSISTANT = (0.55, 0.65)
IN_A_LONG_MESSAGE = (0.6, 0.85)
IN_A_DOCUMENT = (0.85, 0.97)  # a long text of many lines was more likely pasted than typed
BY_AN_ASSISTANT = (0.6, 1.0)
AS_A_SELF_PORTRAIT = 0.06  # between people, "I play the oboe" is there to tell something
AS_AN_ANSWER = 0.3  # being asked for something is a sign that it matters

_ASKING = re.compile(r"\b(?:(?:do|did|are|have) (?:you|u)|(?:is|s|tell me) (?:your|ur))\b", re.I)

SHORT = 80
LONG = 300
DOCUMENT = 700
DOCUMENT_LINES = 5
TAIL = 400  # how much of an earlier turn is read for its question


class Setting:
    """`earlier` holds the turns just before this one, the latest first, each with its index.

    The `later` turns only tell to whom an opening turn was said.
    """

    def __init__(
        self, index: int, turn: Turn, earlier: Sequence[tuple[int, Turn]], later: Sequence[Turn], surface: Surface
    ) -> None:
        self.index, self.turn, self.earlier = index, turn, earlier
        around = [*(before for _, before in earlier), *later]
        self._listener = next((other for other in around if other.speaker != turn.speaker), None)
        self.called = self._listener.speaker.lower().partition(" ")[0] if self._listener else ""
        self.to_a_person = self._listener is not None and "assistant" not in (turn.role, self._listener.role)
        self.role = "person" if self.to_a_person else turn.role
        self._at_work = surface != "chat" or not self.to_a_person

    @property
    def voice(self) -> Voice:
        speaker, by_assistant = self.turn.speaker, self.turn.role == "assistant"
        if self._listener is None or self._listener.speaker.casefold() == "assistant":
            addressee = "the user" if by_assistant else "the assistant"
        else:
            addressee = self._listener.speaker
        return Voice(speaker, addressee, f"{speaker}'s team" if self._at_work and not by_assistant else None)

    @property
    def was_asked(self) -> bool:
        tail = self.earlier[0][1].content[-TAIL:] if self.earlier else ""
        return "?" in tail or bool(_ASKING.search(tail))

    @property
    def is_strict(self) -> bool:
        return self._bars in (IN_A_DOCUMENT, BY_AN_ASSISTANT)

    @property
    def is_lone_remark(self) -> bool:
        """A short sentence sent by itself, with no request beside it, is there to tell something."""
        content = self.turn.content
        return len(content) <= SHORT and len(self.turn.sentences) == 1 and "?" not in content and not self.to_a_person

    def bar(self, clause: Clause) -> float:
        return self._bars[FIRST_PERSON.isdisjoint(clause.words)]

    @cached_property
    def _bars(self) -> tuple[float, float]:
        content = self.turn.content
        if self.turn.role == "assistant":
            return BY_AN_ASSISTANT
        typed = [sentence for sentence in self.turn.sentences if sentence.own]
        length = sum(sentence.end - sentence.start for sentence in typed)
        lines = sum(content[sentence.start - 1 : sentence.start] == "\n" for sentence in typed)
        if length > DOCUMENT and (lines >= DOCUMENT_LINES or length > 3 * DOCUMENT):
            return IN_A_DOCUMENT
        if self.to_a_person:
            return TO_A_PERSON
        return IN_A_LONG_MESSAGE if length > LONG else TO_AN_ASSISTANT

    def said_before(self) -> Iterator[tuple[Citation, Turn, Clause]]:
        """The closing clauses of the turns before, the latest first."""
        for index, turn in self.earlier:
            offset = max(0, len(turn.content) - TAIL)
            for start, end in reversed(sentence_spans(turn.content[offset:])[-2:]):
                for clause in reversed(clauses_of(tokenize(turn.content, offset + start, offset + end))):
                    yield citing(index, turn, clause), turn, clause


def citing(index: int, turn: Turn, clause: Clause) -> Citation:
    return Citation(turn_index=index, quote=turn.content[clause.start : clause.end])
