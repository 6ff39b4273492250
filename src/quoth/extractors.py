"""For writing an extractor or a judge of your own, to pass as `quoth.open(..., extractor=..., judge=...)`."""

from quoth.errors import ExtractionError, ProviderPausedError
from quoth.records.extraction import (
    BriefItem,
    CallTrace,
    Candidate,
    Citation,
    Extraction,
    Extractor,
    KnownMemory,
    Mention,
    MinuteTaker,
    Sentence,
    Summariser,
    Turn,
    Window,
    WordUse,
)
from quoth.records.judging import Judge, Pair, Saying, Verdict

__all__ = [
    "BriefItem",
    "CallTrace",
    "Candidate",
    "Citation",
    "Extraction",
    "ExtractionError",
    "Extractor",
    "Judge",
    "KnownMemory",
    "Mention",
    "MinuteTaker",
    "Pair",
    "ProviderPausedError",
    "Saying",
    "Sentence",
    "Summariser",
    "Turn",
    "Verdict",
    "Window",
    "WordUse",
]
