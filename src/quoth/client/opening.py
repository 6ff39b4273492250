"""Choosing the kind of store from its location."""

import os
from functools import partial
from typing import Any

from quoth.api.runtime import Runtime
from quoth.api.store import Store
from quoth.client.spool import Spool, take_in
from quoth.errors import InputError
from quoth.records.extraction import Extractor
from quoth.records.judging import Judge
from quoth.settings import Settings
from quoth.storage.database import connect
from quoth.storage.location import is_service, store_location


def open_store(
    db: "str | os.PathLike[str] | None",
    token: str | None,
    extractor: Extractor | None,
    judge: Judge | None,
    keywords: dict[str, Any],
) -> Store:
    location, settings = store_location(db), Settings.load(**keywords)
    if is_service(location):
        return _open_service(location, token, settings, {**keywords, "extractor": extractor, "judge": judge})
    if token is not None:
        raise InputError("a token is for a service's http(s):// URL; to hold a database to one, use Store.with_token")
    if extractor is not None and not callable(getattr(extractor, "extract", None)):
        raise InputError("extractor must be an object with an extract(window) method")
    if judge is not None and not callable(getattr(judge, "judge", None)):
        raise InputError("judge must be an object with a judge(pairs) method")
    store = Store(runtime := Runtime(connect(location), settings, extractor, judge))
    runtime.take_in_spool = partial(take_in, store, Spool(location).location)
    return store


def _open_service(url: str, token: str | None, settings: Settings, keywords: dict[str, Any]) -> Store:
    from quoth.client.remote_store import RemoteStore
    from quoth.storage.service import Connection

    if unheeded := [name for name, value in keywords.items() if value is not None and name != "timeout"]:
        raise InputError(f"{unheeded[0]} is set where the service runs, and not by its clients")
    timeout = settings.timeout if keywords.get("timeout") or os.environ.get("QUOTH_TIMEOUT") else None
    store = RemoteStore(Connection(url, token or os.environ.get("QUOTH_TOKEN"), timeout), settings)
    if not token or token == os.environ.get("QUOTH_TOKEN"):  # the hooks' token; another could be another org's
        store._take_in_spool = partial(take_in, store, url)
    return store
