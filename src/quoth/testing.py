"""A scripted extractor and judge, so that an application's tests decide what is remembered and what changes."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from quoth.errors import ExtractionError
from quoth.records.extraction import Candidate, Extraction, Window
from quoth.records.judging import Pair, Verdict

__all__ = ["ScriptedExtractor", "ScriptedJudge"]


class ScriptedExtractor:
    """Proposes a memory wherever a turn holds a scripted quote. Its proposals pass the verifier like any others.

        extractor = ScriptedExtractor({"moved to Oslo": "{speaker} moved to Oslo."})
        extractor.on("hate olives", "{speaker} hates olives.", category="preference")

    `windows` holds each window that it was given, in order.
    """

    def __init__(self, script: Mapping[str, str] | None = None) -> None:
        self.windows: list[Window] = []
        self._script: list[Candidate] = []
        self._failures: list[Exception] = []
        self._lock = threading.Lock()
        for quote, content in (script or {}).items():
            self.on(quote, content)

    def on(self, quote: str, content: str | None = None, **fields: Any) -> Self:
        """Add a line to the script. `content` defaults to the quote, and `fields` are those of `Candidate`."""
        self._script.append(Candidate(turn_index=0, quote=quote, content=content or quote, **fields))
        return self

    def fail(self, error: Exception | None = None, *, times: int = 1) -> Self:
        """Raise from the next calls. By default the job ends dead; a `ProviderPausedError` leaves it waiting."""
        with self._lock:
            self._failures += [error or ExtractionError("scripted failure")] * times
        return self

    def extract(self, window: Window) -> Extraction:
        with self._lock:
            self.windows.append(window)
            if self._failures:
                raise self._failures.pop(0)
        memories = [
            replace(line, turn_index=index, content=line.content.replace("{speaker}", turn.speaker))
            for index, turn in enumerate(window.turns)
            for line in self._script
            if line.quote.casefold() in turn.content.casefold()
        ]
        return Extraction(memories=memories)


class ScriptedJudge:
    """Gives a verdict wherever the earlier and the later memory hold the scripted words. All else stands.

        judge = ScriptedJudge().on("lives in Oslo", "moved to Rome", "replaces")

    `pairs` holds each pair that it was given, in order.
    """

    def __init__(self) -> None:
        self.pairs: list[Pair] = []
        self._script: list[tuple[str, str, Verdict]] = []

    def on(self, earlier: str, later: str, verdict: Verdict) -> Self:
        self._script.append((earlier.casefold(), later.casefold(), verdict))
        return self

    def judge(self, pairs: Sequence[Pair]) -> list[Verdict]:
        self.pairs += pairs
        return [self._verdict(pair) for pair in pairs]

    def _verdict(self, pair: Pair) -> Verdict:
        for earlier, later, verdict in self._script:
            if earlier in pair.earlier.content.casefold() and later in pair.later.content.casefold():
                return verdict
        return "both"
