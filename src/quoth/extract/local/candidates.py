"""From the note taker's statement to a proposed memory."""

from dataclasses import replace
from itertools import takewhile
from math import sqrt
from typing import cast

from quoth.extract.local.timing import timed
from quoth.extract.wording import as_sentence, as_spoken, is_spoilt, is_well_worded, stands_as_spoken, support_for
from quoth.models.note_taker.labels import CATEGORIES, REPLIES
from quoth.models.note_taker.notes import Note
from quoth.records import Durability, Label
from quoth.records.extraction import Candidate, Turn, Window

# The less a statement matters, the surer its wording has to be.
LEAST_MERIT = 0.15
# A bare quote is of less use than a sentence, so it has to matter more, and stand alone as it is.
WORTH_AS_SPOKEN = 0.25
WORTH_HOWEVER_SPOKEN = 0.9  # what surely matters is better kept vague than lost
FEWEST_WORDS_OF_A_CLAUSE = 5
WORTH_OF_A_CHANGE_AS_SPOKEN = 0.25  # a change that is missed leaves a stale fact standing
SOUND_IN_SPEECH = 0.5  # speech is full of scraps that only look like facts, and are no use as quotes either

_LABEL_OF_CATEGORY: dict[str, Label] = {"preference": "preference", "event": "episodic"}
_LABEL_OF_KEY: dict[str, Label] = {"routine": "behavioral", "hobby": "behavioral", "style": "procedural"}


def candidate_for(note: Note, window: Window, index: int, least_worth: float) -> Candidate | None:
    turn = window.turns[index]
    # However small a to-do is, it matters until it is done.
    worth = note.worth if note.kind == "task" or note.is_change else note.worth * (1 - note.grades.trivial)
    if note.kind in REPLIES or worth < least_worth or is_spoilt(note, turn):
        return None
    if window.surface == "meeting" and not note.is_change and note.soundness < SOUND_IN_SPEECH:
        return None
    merit = sqrt(worth) * note.soundness
    if is_well_worded(note) and merit >= LEAST_MERIT:
        timing = timed(as_sentence(note.text), turn.at, note.names, is_task=note.kind == "task")
        worded = replace(described(note, turn), content=timing.content, support=support_for(note, window, index))
        worded = replace(worded, when=timing.when, valid_until=timing.valid_until)
    elif _is_worth_quoting(note, turn, worth):
        worded = replace(described(note, turn), content=as_spoken(note, turn), subject=None, value="", when=None)
    else:
        return None
    if worded.category == "task" and note.is_change and worded.when is None:
        worded = replace(worded, category="event")  # it drops or hands over a to-do, and is not one itself
    return replace(
        worded,
        turn_index=index,
        quote=turn.content[note.start : note.end],
        confidence=round(0.4 + 0.5 * merit**2, 2),
        basis="hearsay" if worded.subject else "firsthand",
    )


def _is_worth_quoting(note: Note, turn: Turn, worth: float) -> bool:
    if note.is_change:
        return worth >= WORTH_OF_A_CHANGE_AS_SPOKEN
    is_clause = len(turn.content[note.start : note.end].split()) >= FEWEST_WORDS_OF_A_CLAUSE
    if is_clause and worth >= WORTH_HOWEVER_SPOKEN:
        return True
    return worth >= WORTH_AS_SPOKEN and stands_as_spoken(note, turn)


def described(note: Note, turn: Turn) -> Candidate:
    """The whole turn, with all that the note says about it."""
    category = note.kind_among(CATEGORIES)
    first = _LABEL_OF_CATEGORY.get(category, "factual")
    second = "procedural" if category == "learning" else _LABEL_OF_KEY.get(note.key)
    return Candidate(
        turn_index=0,
        quote=turn.content,
        content=turn.content,
        subject=_subject(note, turn.speaker),
        key=note.key,
        value=note.value,
        category=category,
        labels=(first, second) if second else (first,),
        # What it would be dangerous to forget never fades.
        durability="permanent" if note.key == "allergy" else cast(Durability, note.durability),
        private=note.key == "health",
        when=timed(turn.content[note.start : note.end], turn.at, note.names).when,
    )


def _subject(note: Note, speaker: str) -> str | None:
    """ "Ana's cousin Edda" is Edda, and "Ana's cousin" stays as it is."""
    phrase = note.subject.removesuffix("'s").removesuffix("’s").lstrip("@")
    if not phrase or phrase == speaker:
        return None
    if note.text.startswith(note.subject) and not phrase.startswith(speaker):
        phrase = phrase[0].upper() + phrase[1:]
    name = list(takewhile(lambda word: not word[0].islower() and not word.endswith("'s"), reversed(phrase.split())))
    return " ".join(reversed(name)) or phrase
