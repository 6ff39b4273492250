"""The built-in extractor: trained heads choose the statements, and code makes them stand alone."""

from collections.abc import Iterator

from quoth.extract.local.candidates import candidate_for
from quoth.extract.local.heads import shipped_heads
from quoth.extract.local.reading import TurnReader
from quoth.extract.local.scene import Scene
from quoth.extract.local.setting import Setting
from quoth.extract.local.written import described
from quoth.records.extraction import Candidate, Extraction, Turn, Window
from quoth.settings import DEFAULT_ENCODER

LOOK_BACK = 3
LOOK_AHEAD = 3
_MINUTED = frozenset({"decision", "position", "task", "open_question"})


class LocalExtractor:
    """Reads English on the CPU. Given another encoder than the heads were trained on, it goes by the words alone."""

    def __init__(self, encoder: str = DEFAULT_ENCODER) -> None:
        self._encoder = encoder

    def extract(self, window: Window) -> Extraction:
        found = self._candidates(window)
        if window.surface != "chat":
            found = (candidate for candidate in found if candidate.category not in _MINUTED)
        return Extraction(memories=list(found))

    def describe(self, turn: Turn) -> Candidate:
        """A finished memory, kept as it is written, with its subject, key and kind filled in."""
        return described(turn, shipped_heads())

    def _candidates(self, window: Window) -> Iterator[Candidate]:
        heads, scene = shipped_heads(), Scene()
        vectors = self._encoder.rstrip("/").endswith(heads.encoder.partition("/")[2])
        turns = list(enumerate([*window.context, *window.turns], -len(window.context)))
        for place, (index, turn) in enumerate(turns):
            earnest = scene.earnest_span(turn)
            if index >= 0:
                earlier = turns[max(0, place - LOOK_BACK) : place][::-1]
                later = [after for _, after in turns[place + 1 : place + 1 + LOOK_AHEAD]]
                setting = Setting(index, turn, earlier, later, window.surface)
                for statement in TurnReader(heads, setting, vectors=vectors).statements(*earnest):
                    yield candidate_for(statement, turn, index, setting.voice, heads)
