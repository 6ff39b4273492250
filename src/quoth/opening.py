"""Choosing the kind of store from its location."""

import os
from typing import Any

from quoth.errors import InputError
from quoth.location import store_location
from quoth.records.extraction import Extractor
from quoth.runtime import Runtime
from quoth.settings import Settings
from quoth.storage.database import connect
from quoth.store import Store


def open_store(
    db: "str | os.PathLike[str] | None", token: str | None, extractor: Extractor | None, keywords: dict[str, Any]
) -> Store:
    location, settings = store_location(db), Settings.load(**keywords)
    if extractor is not None and not callable(getattr(extractor, "extract", None)):
        raise InputError("extractor must be an object with an extract(window) method")
    return Store(Runtime(connect(location), settings, extractor))
