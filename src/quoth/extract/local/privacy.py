"""What the note taker finds private. It only ever adds to what the rules found at intake."""

from collections.abc import Sequence

from quoth.language.scanning import Span
from quoth.language.sentences import sentence_spans
from quoth.models.note_taker.notes import MOST_CHARACTERS, Note, TurnNotes, take_notes
from quoth.models.note_taker.passages import Voice
from quoth.privacy.secrecy import read_privacy
from quoth.records.extraction import PrivateWords, Turn, Window

# The probabilities from which a turn counts as asking for secrecy, and as telling of someone's health.
ASKS_FOR_SECRECY = 0.2
TELLS_OF_HEALTH = 0.2

WORTH_OF_A_SECRET = 0.5
# "Keep this between us" may itself be noted, as a wish or a task. These kinds are news.
_NEWS = ("identity", "fact", "event", "goal", "decision")


def private_words(window: Window, read: Sequence[TurnNotes]) -> list[PrivateWords]:
    """`read` has the notes on each of the window's turns. Only people confide, so only their turns count."""
    found = []
    for index, (turn, notes) in enumerate(zip(window.turns, read, strict=True)):
        if turn.role != "user":
            continue
        if notes.secret >= ASKS_FOR_SECRECY:
            found += _requested(index, turn, notes)
        if notes.health >= TELLS_OF_HEALTH:
            found += [PrivateWords(index, *span) for span in _health_spans(turn, meeting=window.surface != "chat")]
    return found


def _requested(index: int, turn: Turn, notes: TurnNotes) -> list[PrivateWords]:
    by_rule = read_privacy(turn.content)
    holds_secret = any(map(_is_news, notes.notes))
    if by_rule.standing == "private" or (by_rule.requested and holds_secret):
        return []  # the rules know better which words are meant
    return [PrivateWords(index, 0, len(turn.content), is_bare_request=not holds_secret)]


def _is_news(note: Note) -> bool:
    return note.worth >= WORTH_OF_A_SECRET and note.kind in _NEWS


def _health_spans(turn: Turn, *, meeting: bool) -> list[Span]:
    """The sentences that tell of health when read alone. If none does, it takes the whole turn to say it."""
    sentences = sentence_spans(turn.content[:MOST_CHARACTERS])
    telling = []
    for start, end in sentences if len(sentences) > 1 else ():
        alone = Voice(turn.speaker, turn.role, turn.content[start:end])
        if take_notes(alone, (), meeting=meeting).health >= TELLS_OF_HEALTH:
            telling.append((start, end))
    return telling or [(0, len(turn.content))]
