"""A meeting as a list of lines: clauses that each do one thing, with who said them and where."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quoth.extract.minutes.speech import tidy
from quoth.extract.minutes.topics import topic_words
from quoth.records.extraction import Citation, Turn, Vector
from quoth.text.sentences import sentence_spans

MAX_LINE_CHARACTERS = 600  # longer unbroken text is a paste, or too tangled to word an item from

_UNDERTAKING = (
    r"(?:(?:I|i|we|you)(?:['’]ll|['’]m (?:gonna|\w+ing)| will| can| won['’]t| cannot)\b"
    r"|let['’]s\b|(?:can|could) (?:you|some)"
    r"|[A-Z][a-z]+(?: will|['’]ll| can| to|, (?:can|could|please|you))\b)"
)
_JOINT = re.compile(rf"; |(?:,? (?:and|but|so)(?: then)? |, (?:then )?| [-–—] |—)(?={_UNDERTAKING})")
_LEADS_IN = re.compile(r"^(?:if|when|once|after|before|by|on|from|this|next|as|for|since)\b|^(?:\w+ and )?\S+$", re.I)
_NAMES_ONLY = re.compile(r"(?:\w+, )*[A-Z]\w+")


@dataclass(frozen=True, eq=False)
class Line:
    """`round` counts changes of speaker, so that a run of turns by one person is one round."""

    index: int
    turn: int
    round: int
    speaker: str
    quote: str
    text: str
    words: frozenset[str]
    vector: "Vector | None"

    @property
    def citation(self) -> Citation:
        return Citation(turn_index=self.turn, quote=self.quote)


def read_lines(turns: Sequence[Turn]) -> list[Line]:
    lines: list[Line] = []
    for number, turn in enumerate(turns):
        for quote, vector in _clauses(turn) if turn.role in ("user", "assistant") else ():
            text = tidy(quote)
            round_ = lines[-1].round + (lines[-1].speaker != turn.speaker) if lines else 0
            lines.append(Line(len(lines), number, round_, turn.speaker, quote, text, topic_words(text), vector))
    return lines


def _clauses(turn: Turn) -> Iterator[tuple[str, "Vector | None"]]:
    """The speaker's own clauses, each with the vector of the passage that it starts in."""
    passages = iter(turn.sentences)
    passage = next(passages, None)
    fenced, read = False, 0
    for start, end in sentence_spans(turn.content):
        while passage and passage.end <= start:
            passage = next(passages, None)
        within = passage if passage and passage.start < end else None
        fenced ^= turn.content.count("```", read, end) % 2 == 1
        read = end
        if fenced or (within and not within.own) or end - start > MAX_LINE_CHARACTERS:
            continue
        for clause in _split(turn.content[start:end]):
            yield clause, within.vector if within else None


def _split(sentence: str) -> Iterator[str]:
    start = 0
    for joint in _JOINT.finditer(sentence):
        before = sentence[start : joint.start()].strip()
        joins_two_names = joint[0] == " and " and _NAMES_ONLY.fullmatch(before)
        only_leads_in = joint[0] in (", ", ", then ") and _LEADS_IN.search(before.rpartition(", ")[2])
        if before and not joins_two_names and not only_leads_in:
            yield before
            start = joint.end()
    if rest := sentence[start:].strip():
        yield rest
