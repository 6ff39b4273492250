"""Where the store is when the caller does not say."""

import os

from quoth.errors import InputError


def store_location(db: "str | os.PathLike[str] | None" = None) -> str:
    if db is not None and not isinstance(db, str | os.PathLike):
        raise InputError(f"the store must be a path or a URL, not {type(db).__name__}")
    if given := os.fspath(db) if db is not None else os.environ.get("QUOTH_DB"):
        return given
    from platformdirs import user_data_path

    return str(user_data_path("quoth", appauthor=False) / "quoth.db")


def is_service(location: str) -> bool:
    return location.startswith(("http://", "https://"))
