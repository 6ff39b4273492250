"""Long-term memory for AI agents, where every memory cites who said it and in which words."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from quoth.errors import (
    AccessError,
    EncoderError,
    ExtractionError,
    ForgottenError,
    InputError,
    LimitError,
    NotFoundError,
    ProviderPausedError,
    QuothError,
    StoreError,
    StoreUnavailableError,
    UnavailableError,
)

if TYPE_CHECKING:
    from quoth.api.space import Space
    from quoth.api.store import Store
    from quoth.records import (
        ActionItem,
        BlockLine,
        Brief,
        Decision,
        Entity,
        Erasure,
        Evidence,
        Explanation,
        Hit,
        Job,
        Listener,
        Memory,
        Message,
        NextQuestion,
        Position,
        Profile,
        Receipt,
        Session,
        SpaceConfig,
        StoreStatus,
        SyncReport,
        Task,
        UnresolvedTopic,
        UpkeepReport,
        Word,
        WorkReport,
    )
    from quoth.records.extraction import Extractor
    from quoth.records.judging import Judge
    from quoth.records.tokens import NewToken, Token

__version__ = "0.1.0"
__all__ = [
    "AccessError",
    "ActionItem",
    "BlockLine",
    "Brief",
    "Decision",
    "EncoderError",
    "Entity",
    "Erasure",
    "Evidence",
    "Explanation",
    "ExtractionError",
    "ForgottenError",
    "Hit",
    "InputError",
    "Job",
    "LimitError",
    "Listener",
    "Memory",
    "Message",
    "NewToken",
    "NextQuestion",
    "NotFoundError",
    "Position",
    "Profile",
    "ProviderPausedError",
    "QuothError",
    "Receipt",
    "Session",
    "Space",
    "SpaceConfig",
    "Store",
    "StoreError",
    "StoreStatus",
    "StoreUnavailableError",
    "SyncReport",
    "Task",
    "Token",
    "UnavailableError",
    "UnresolvedTopic",
    "UpkeepReport",
    "Word",
    "WorkReport",
    "open",
]


def __getattr__(name: str) -> Any:
    # Classes load on first use, so that `quoth --help` and the hooks start at once.
    if name not in __all__:
        raise AttributeError(f"module 'quoth' has no attribute {name!r}")
    homes = {"Space": "api.space", "Store": "api.store", "Token": "records.tokens", "NewToken": "records.tokens"}
    return getattr(import_module(f"quoth.{homes.get(name, 'records')}"), name)


def open(
    db: "str | os.PathLike[str] | None" = None,
    *,
    token: str | None = None,
    extractor: "Extractor | None" = None,
    judge: "Judge | None" = None,
    **settings: Any,
) -> "Store":
    """Open a SQLite path, a `postgresql://` URL, or with a `token`, a Quoth service's `http(s)://` URL.

    With no `db`, it is `QUOTH_DB` or else a file in the user's data folder. Other keywords are settings.
    """
    from quoth.client.opening import open_store

    return open_store(db, token, extractor, judge, settings)
