"""For writing an extractor of your own, to pass as `quoth.open(..., extractor=...)`."""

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

__all__ = [
    "BriefItem",
    "CallTrace",
    "Candidate",
    "Citation",
    "Extraction",
    "ExtractionError",
    "Extractor",
    "KnownMemory",
    "Mention",
    "MinuteTaker",
    "ProviderPausedError",
    "Sentence",
    "Summariser",
    "Turn",
    "Window",
    "WordUse",
]
