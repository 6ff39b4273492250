"""Extraction by a language model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from quoth.errors import ExtractionError
from quoth.extract.llm import prompt
from quoth.extract.llm.caller import Caller, TooLongError
from quoth.extract.llm.contract import (
    BatchExtractionResult,
    MinutesResult,
    SummaryResult,
    schema_of,
    schema_with_any_category,
)
from quoth.extract.llm.parts import Budget, Part, split
from quoth.extract.llm.proposals import Proposals
from quoth.extract.llm.providers.exchange import Provider, Request
from quoth.records.extraction import CallTrace, Candidate, Extraction, KnownMemory, Turn, Window
from quoth.settings import Settings
from quoth.verify import verify


@dataclass(frozen=True)
class _Task:
    name: prompt.PromptName
    contract: type[BatchExtractionResult] | type[MinutesResult]
    max_turns: int


_EXTRACT = _Task("extract", BatchExtractionResult, max_turns=50)
_MINUTES = _Task("minutes", MinutesResult, max_turns=400)


class LlmExtractor:
    """Connects on its first call, so a provider that is not set up pauses jobs and refuses no message."""

    def __init__(self, settings: Settings, provider: Provider | None = None) -> None:
        self._settings = settings
        self._provider = provider
        self._caller = Caller(settings, provider)

    def extract(self, window: Window) -> Extraction:
        return self._run(_EXTRACT, window, prompt.label_known(window.known(), self._budget(window).known))

    def minutes(self, window: Window) -> Extraction:
        return self._run(_MINUTES, window, {})

    def summarise(self, statements: Sequence[str], traces: list[CallTrace]) -> str:
        request = Request(
            system=prompt.fixed_prompt("summary"),
            data=prompt.as_data({"statements": list(statements)}),
            name="summary",
            schema=schema_of(SummaryResult),
            max_tokens=Budget.of(self._settings.context_tokens).output,
        )
        summary = self._caller.ask(request, SummaryResult, traces).summary
        source = "\n".join(statements)
        window = Window(turns=[Turn(role="user", speaker="", content=source)])
        verified = verify(Extraction(memories=[Candidate(turn_index=0, quote=source, content=summary)]), window)
        traces[-1] = replace(traces[-1], kept=len(verified.findings), dropped=verified.dropped)
        if not verified.findings:
            raise ExtractionError("the model's summary says what its statements do not")
        return verified.findings[0].claim.content

    def calls_for(self, window: Window) -> int:
        """How many calls `extract` makes if each succeeds."""
        return len(split(window, self._budget(window), _EXTRACT.max_turns))

    def check(self) -> None:
        """Make one small call, with no retries. Raises a `QuothError` that says what to fix."""
        once = LlmExtractor(replace(self._settings, retries=0), self._provider)
        once.extract(Window(turns=[Turn(role="user", speaker="user", content="Hello.")]))

    def _budget(self, window: Window) -> Budget:
        return Budget.of(self._settings.context_tokens, " ".join([window.instructions, *window.categories]))

    def _run(self, task: _Task, window: Window, known: Mapping[str, KnownMemory]) -> Extraction:
        found = list(self._answers(task, window, known))
        return Extraction(
            memories=[memory for extraction in found for memory in extraction.memories],
            entities=[mention for extraction in found for mention in extraction.entities],
            words=[use for extraction in found for use in extraction.words],
            dropped=sum(extraction.dropped for extraction in found),
        )

    def _answers(self, task: _Task, window: Window, known: Mapping[str, KnownMemory]) -> Iterator[Extraction]:
        budget = self._budget(window)
        waiting = split(window, budget, task.max_turns)[::-1]
        while waiting:
            part = waiting.pop()
            try:
                yield self._answer(task, window, part, known)
            except TooLongError:
                if not (halves := part.halves(budget)):
                    raise
                waiting += halves[::-1]

    def _answer(self, task: _Task, window: Window, part: Part, known: Mapping[str, KnownMemory]) -> Extraction:
        has_own_categories = task is _EXTRACT and window.categories
        request = Request(
            system=prompt.system_prompt(task.name, window),
            data=prompt.transcript(part, known),
            name=task.name,
            schema=schema_with_any_category() if has_own_categories else schema_of(task.contract),
            max_tokens=self._budget(window).output,
        )
        result: BatchExtractionResult | MinutesResult = self._caller.ask(request, task.contract, window.traces)
        held = Proposals(window, part, known).read(result)
        kept = len(held.memories) + len(held.entities) + len(held.words)
        window.traces[-1] = replace(window.traces[-1], kept=kept, dropped=held.dropped)
        return held
