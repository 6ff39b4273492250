"""The built-in extractor: the note taker finds and words the statements, and code has the last word on each."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace

from quoth.extract.local.candidates import candidate_for, described
from quoth.extract.local.names import names_in
from quoth.extract.minutes import MINUTED, take_minutes
from quoth.models.graphs import on_threads
from quoth.models.note_taker.notes import TurnNotes, read_as_one, take_notes
from quoth.models.note_taker.passages import TURNS_BACK, Voice
from quoth.records.extraction import Candidate, Extraction, Turn, Window

REMEMBERED_TURNS = 4000


class LocalExtractor:
    """Reads English on the CPU."""

    def __init__(self) -> None:
        # A meeting's turns are read for their facts as they come, and again for its minutes.
        self._read_before: OrderedDict[tuple[Voice, ...], TurnNotes] = OrderedDict()
        self._lock = threading.Lock()

    def extract(self, window: Window) -> Extraction:
        return self.extract_from(self.read(window), window)

    def extract_from(self, read: Sequence[TurnNotes], window: Window) -> Extraction:
        memories = [
            candidate_for(note, window, index, turn_notes.least_worth)
            for index, turn_notes in enumerate(read)
            for note in turn_notes.notes
            if window.surface == "chat" or note.kind not in MINUTED
        ]
        # In a chat, the names in an assistant's replies are the world's, not the user's.
        named = [
            (index, turn, read[index].names)
            for index, turn in enumerate(window.turns)
            if turn.role == "user" or window.surface != "chat"
        ]
        return replace(names_in(named), memories=list(filter(None, memories)))

    def minutes(self, window: Window) -> Extraction:
        return take_minutes(window, self.read(window))

    def read(self, window: Window, *, only_people: bool = False) -> list[TurnNotes]:
        """The notes on each of the window's turns."""
        voices = [Voice(turn.speaker, turn.role, turn.content) for turn in (*window.context, *window.turns)]
        places = range(len(window.context), len(voices))
        scenes = [tuple(voices[max(0, place - TURNS_BACK) : place + 1]) for place in places]
        read_scene = _read_chat if window.surface == "chat" else self._read_meeting

        def read_wanted(scene: tuple[Voice, ...]) -> TurnNotes:
            return TurnNotes() if only_people and scene[-1].role != "user" else read_scene(scene)

        return on_threads(read_wanted, scenes)

    def _read_meeting(self, scene: tuple[Voice, ...]) -> TurnNotes:
        with self._lock:
            read = self._read_before.get(scene)
        if read is None:
            read = take_notes(scene[-1], scene[:-1], meeting=True)
            with self._lock:
                self._read_before[scene] = read
                if len(self._read_before) > REMEMBERED_TURNS:
                    self._read_before.popitem(last=False)
        return read


def _read_chat(scene: Sequence[Voice]) -> TurnNotes:
    return take_notes(scene[-1], scene[:-1], meeting=False)


def describe(turn: Turn) -> tuple[Candidate, Extraction]:
    """A finished memory, kept as it is written, with its subject, key and kind filled in; and its names."""
    if (read := read_as_one(turn)) is None:
        return Candidate(turn_index=0, quote=turn.content, content=turn.content, key="other"), Extraction()
    note, names = read
    return described(note, turn), names_in([(0, turn, names)])
