"""App data as bounded working memory. An integration needs only `register`, `Field` and `Item`."""

from quoth.sync.fields import Field, Item
from quoth.sync.jobs import accept, forget, prepare, report, skill_id
from quoth.sync.reading import documents, section
from quoth.sync.registry import register

__all__ = [
    "Field",
    "Item",
    "accept",
    "documents",
    "forget",
    "prepare",
    "register",
    "report",
    "section",
    "skill_id",
]
