"""A whole turn, read: its statements in words, its names, and how private it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import sqrt

from quoth.models.judge import SPEAKER
from quoth.models.note_taker import labels
from quoth.models.note_taker.edits import Step, spell
from quoth.models.note_taker.passages import TURNS_BACK, Spoken, Voice, passages_of
from quoth.models.note_taker.reading import IS_CHANGE, Marked, Name, Reading
from quoth.models.note_taker.wording import NO_WORDING, Wording
from quoth.models.note_taker.words import Word
from quoth.models.proofreader import LISTENER, Grades, proofread

# Real talk is less clear-cut than the training text, so the model underrates it, and talk between people most of all.
LEAST_WORTH, LEAST_WORTH_BETWEEN_PEOPLE, LEAST_WORTH_IN_A_MEETING = 0.12, 0.02, 0.2
# An assistant says what it has done at the top of its reply. The rest explains.
MOST_STRETCHES = {"user": 40, "assistant": 2}
MOST_CHARACTERS = 30_000
MOST_DRAFTS = 2
WORTH_PROOFREADING = 0.1  # a wording less likely than this is seldom sound
SOUND_ENOUGH = 0.6  # a draft that is this likely to be well worded is taken, and no other is tried
IF_BORROWED = 0.8  # a word from an earlier turn is often the wrong one, and the proofreader cannot see that


@dataclass(frozen=True, kw_only=True)
class Note:
    """One statement. `sureness` is the probability of its `text`, which a bare reply does not have."""

    start: int
    end: int
    worth: float
    kinds: dict[str, float]
    durability: str
    key: str
    changes: float
    text: str = ""
    subject: str = ""
    value: str = ""
    sureness: float = 0.0
    grades: Grades = field(default_factory=Grades)
    names: Sequence[str] = ()
    borrowed: Sequence[Word] = ()  # its words that came from earlier turns

    @property
    def soundness(self) -> float:
        """How far its wording can be trusted. The pointer and the proofreader err in different places."""
        return self.grades.sound * sqrt(self.sureness) * (IF_BORROWED if self.borrowed else 1)

    @property
    def is_change(self) -> bool:
        return self.changes >= IS_CHANGE

    @property
    def kind(self) -> str:
        return self.kind_among(labels.KINDS)

    def kind_among(self, kinds: Sequence[str]) -> str:
        return max(kinds, key=self.kinds.__getitem__)


@dataclass
class TurnNotes:
    notes: list[Note] = field(default_factory=list)
    least_worth: float = 0.0  # the bar that they passed, which depends on the setting
    names: list[Name] = field(default_factory=list)
    secret: float = 0.0  # the probability that it asks for secrecy
    health: float = 0.0


def _least_worth(turn: Spoken, earlier: Sequence[Spoken], *, meeting: bool) -> float:
    if meeting:
        return LEAST_WORTH_IN_A_MEETING
    others = [other for other in earlier[-TURNS_BACK:] if other.speaker != turn.speaker]
    is_between_people = turn.role == "user" and any(other.role == "user" for other in others)
    return LEAST_WORTH_BETWEEN_PEOPLE if is_between_people else LEAST_WORTH


def take_notes(turn: Spoken, earlier: Sequence[Spoken], *, meeting: bool) -> TurnNotes:
    """`earlier` has the latest turn last."""
    listener = next((other.speaker for other in reversed(earlier) if other.speaker != turn.speaker), "")
    voice = Voice(turn.speaker, turn.role, turn.content[:MOST_CHARACTERS])
    found = TurnNotes(least_worth=_least_worth(turn, earlier, meeting=meeting))
    for passage in islice(passages_of(voice, earlier, meeting=meeting), MOST_STRETCHES.get(turn.role, 0)):
        reading = Reading(passage)
        found.notes += [_best_draft(each, voice, listener) for each in reading.statements(found.least_worth)]
        found.names += reading.names
        found.secret = max(found.secret, reading.probability("secret"))
        found.health = max(found.health, reading.probability("health"))
    return found


def likeliest_note(turn: Spoken, earlier: Sequence[Spoken]) -> Note | None:
    """The likeliest statement in the opening of a meeting's turn, whatever its worth. None if it has no words."""
    voice = Voice(turn.speaker, turn.role, turn.content[:MOST_CHARACTERS])
    for passage in passages_of(voice, earlier, meeting=True):
        return _best_draft(Reading(passage).likeliest(), voice, "")
    return None


def read_as_one(turn: Spoken) -> tuple[Note, list[Name]] | None:
    """A turn's opening as a single statement, whatever its worth. None if it has no words."""
    voice = Voice(turn.speaker, "user", turn.content[:MOST_CHARACTERS])
    for passage in passages_of(voice, (), meeting=False):
        whole = Reading(passage).whole()
        return _note(whole, whole.wording, voice, ""), whole.reading.names
    return None


def _best_draft(marked: Marked, voice: Voice, listener: str) -> Note:
    """The likeliest wording that the proofreader passes, or else the soundest."""
    words = marked.reading.passage.words
    best = _note(marked, NO_WORDING, voice, listener)
    for wording in islice(marked.wordings(), 0 if best.kind in labels.REPLIES else MOST_DRAFTS):
        if not listener and any(step.link == labels.LISTENER for step in wording.steps):
            continue
        if best.text and wording.sureness < WORTH_PROOFREADING:
            break
        draft = _note(marked, wording, voice, listener)
        if wording.sureness >= WORTH_PROOFREADING:
            said = voice.content[draft.start : draft.end]
            draft = replace(draft, grades=proofread(spell(wording.steps, words, SPEAKER, LISTENER), said))
        if not best.text or draft.soundness > best.soundness:
            best = draft
        if draft.grades.sound >= SOUND_ENOUGH:
            break
    return best


def _note(marked: Marked, wording: Wording, voice: Voice, listener: str) -> Note:
    words, (steps, sureness) = marked.reading.passage.words, wording
    copied = [words[step.place] for step in steps if step.place is not None]

    def part(role: str) -> str:
        return spell(_first_run(steps, role), words, voice.speaker, listener)

    return Note(
        start=words[marked.first].start,
        end=words[marked.last].end,
        worth=marked.worth,
        kinds=marked.kinds,
        durability=marked.durability,
        key=marked.key,
        changes=marked.changes,
        text=spell(steps, words, voice.speaker, listener),
        subject=part("subject"),
        value=part("value"),
        sureness=sureness,
        names=[voice.content[name.start : name.end] for name in marked.reading.names],
        borrowed=[word for word in copied if word.back],
    )


def _first_run(steps: Sequence[Step], role: str) -> list[Step]:
    run: list[Step] = []
    for step in steps:
        if step.role == role:
            run.append(step)
        elif run:
            break
    return run
