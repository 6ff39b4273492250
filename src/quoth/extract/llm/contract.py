"""What a model must return, and the one JSON Schema dialect that every provider accepts."""

from copy import deepcopy
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from quoth.records import CATEGORIES, Durability, EntityKind, Label, WordKind
from quoth.records.extraction import Basis, BriefPart

Schema = dict[str, Any]

# Anthropic may return an enum's value with other capitals.
_Lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_PORTABLE_KEYWORDS = ("type", "enum", "items", "properties")


class _Item(BaseModel):
    """Providers are asked for every field. A server that enforces no schema may leave out, or null, the minor ones."""

    model_config = ConfigDict(hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: object) -> object:
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data


class _Container(_Item):
    """Items under a name of the model's own making must not read as "nothing to keep"."""

    model_config = ConfigDict(extra="forbid")


class Support(_Item):
    turn_index: int
    quote: str


class MemoryItem(_Item):
    quote: str
    content: str
    subject: str = ""
    key: str = ""
    value: str = ""
    category: str = Field("fact", json_schema_extra={"enum": list(CATEGORIES)})
    labels: list[Annotated[Label, _Lower]] = []
    durability: Annotated[Durability, _Lower] = "long_term"
    confidence: float = 0.8
    basis: Annotated[Basis, _Lower] = "firsthand"
    private: bool = False
    valid_from: str = ""
    valid_until: str = ""
    replaces: str = ""
    support: list[Support] = []


class EventItem(_Item):
    quote: str
    content: str
    subject: str = ""
    when: str = ""
    private: bool = False


class EntityItem(_Item):
    quote: str
    name: str
    kind: Annotated[EntityKind, _Lower]
    relation: str = ""


class WordItem(_Item):
    quote: str
    word: str
    kind: Annotated[WordKind, _Lower]
    misheard_as: list[str] = []


class TurnResult(_Container):
    turn_index: int
    memories: list[MemoryItem]
    events: list[EventItem] = []
    entities: list[EntityItem] = []
    vocabulary: list[WordItem] = []


class BatchExtractionResult(_Container):
    turns: list[TurnResult]


class MinutesItem(_Item):
    part: Annotated[BriefPart, _Lower]
    turn_index: int
    quote: str
    text: str
    owner: str = ""
    topic: str = ""
    when: str = ""
    confidence: float = 0.8
    support: list[Support] = []


class MinutesResult(_Container):
    items: list[MinutesItem]


class SummaryResult(_Container):
    summary: str


@cache
def schema_of(contract: type[BaseModel]) -> Schema:
    """References inlined, every property required, and no bounds, defaults or unions."""
    schema = contract.model_json_schema()
    return _portable(schema, schema.get("$defs", {}))


@cache
def schema_with_any_category() -> Schema:
    """For a space with categories of its own. Providers cache schemas, so a space's words stay out of them."""
    schema = deepcopy(schema_of(BatchExtractionResult))
    del schema["properties"]["turns"]["items"]["properties"]["memories"]["items"]["properties"]["category"]["enum"]
    return schema


def _portable(node: Schema, definitions: Schema) -> Schema:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    schema = {keyword: node[keyword] for keyword in _PORTABLE_KEYWORDS if keyword in node}
    if "items" in schema:
        schema["items"] = _portable(schema["items"], definitions)
    if "properties" in schema:
        properties = {name: _portable(value, definitions) for name, value in schema["properties"].items()}
        schema |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    return schema
