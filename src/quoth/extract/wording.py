"""What memories and minutes share in putting the note taker's statements into their final words."""

from itertools import groupby

from quoth.models.note_taker.notes import Note
from quoth.models.proofreader import proofread_as_spoken
from quoth.records.clean import BLANK
from quoth.records.extraction import Citation, Turn, Window

SOUND, GOOD_AS_SPOKEN = 0.2, 0.7


def is_well_worded(note: Note) -> bool:
    return note.soundness >= SOUND


def stands_as_spoken(note: Note, turn: Turn) -> bool:
    return proofread_as_spoken(turn.content[note.start : note.end]).good >= GOOD_AS_SPOKEN


def as_sentence(text: str, mark: str = ".") -> str:
    return capitalised(text.rstrip(" ,;:.?!")) + mark


def capitalised(text: str) -> str:
    """Code and names such as iOS keep their case."""
    first = text.partition(" ")[0].replace("'", "").replace("’", "").rstrip(",")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def as_spoken(note: Note, turn: Turn) -> str:
    return f'{turn.speaker}: "{" ".join(turn.content[note.start : note.end].split())}"'


def is_spoilt(note: Note, turn: Turn) -> bool:
    """Whether it held a credential or forgotten words."""
    words = note.text + turn.content[note.start : note.end]
    return BLANK in words or "[REDACTED:" in words


def support_for(note: Note, window: Window, index: int) -> list[Citation]:
    """The sentences of earlier turns from which the note took words."""
    cited = []
    for back, group in groupby(sorted(note.borrowed, key=lambda word: word.back), lambda word: word.back):
        turn, words = (window.turns if index >= back else window.context)[index - back], list(group)
        start, end = min(word.start for word in words), max(word.end for word in words)
        for sentence in turn.sentences:
            if sentence.start < end and start < sentence.end:
                start, end = min(start, sentence.start), max(end, sentence.end)
        cited.append(Citation(turn_index=index - back, quote=turn.content[start:end]))
    return cited
