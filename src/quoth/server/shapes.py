"""What the routes take. These check types; `Space` checks values, with the same messages as it gives in Python."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from inspect import signature
from operator import or_
from types import NoneType
from typing import Annotated, Any, Literal, get_args

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, SkipValidation, StrictBool, StrictInt, create_model

from quoth.api.arguments import MAX_BUDGET, MAX_K
from quoth.api.operations import OF_SPACE, Operation
from quoth.api.space import Space
from quoth.api.store import DEFAULT_ORG, Store
from quoth.records import Label, Status, Visibility
from quoth.records.extraction import Basis
from quoth.records.times import When
from quoth.records.tokens import Scope
from quoth.records.wire import MAX_PAGE
from quoth.server.paging import CURSOR

Name = Annotated[str, Field(coerce_numbers_to_str=True, json_schema_extra={"minLength": 1, "maxLength": 512})]
Time = Annotated[str | float, Field(description="ISO 8601, or Unix seconds.", examples=["2026-03-10T09:00:00Z"])]
Audience = Annotated[list[Name] | None, Field(description="The speaker ids of all who will hear the answer.")]
Wait = Annotated[StrictBool, Field(description="Also run the job before answering.")]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def options(self, *omitted: str) -> dict[str, Any]:
        """The fields, as keywords for the call of the same name."""
        return {name: value for name, value in self if name not in omitted}

    def of(self, store: Store) -> Any:
        """What that call is made on."""
        return store


class InOrg(Shape):
    org: Name = Field(
        DEFAULT_ORG, description="The token decides the org. If another is named here, the answer is 404."
    )


class InSpace(InOrg):
    space: Name = "default"

    def of(self, store: Store) -> Space:
        return store.space(self.space, org=self.org)

    def options(self, *omitted: str) -> dict[str, Any]:
        return super().options("space", "org", *omitted)


class OrgOrSpace(InOrg):
    space: Name | None = Field(None, description="Only this space.")


class Heard(InSpace):
    audience: Audience = None


class Paged(InOrg):
    limit: int = Field(100, ge=1, le=MAX_PAGE)
    cursor: str | None = Field(None, pattern=CURSOR, description="The `next_cursor` of the page before.")


class MessageIn(BaseModel):
    """A message. OpenAI's and Anthropic's shapes are taken too."""

    model_config = ConfigDict(extra="allow")

    content: str | list[Any] = Field(examples=["I moved to Oslo last week."])
    role: Literal["user", "assistant", "system", "tool"] = "user"
    name: Name | None = None
    speaker_id: Name | None = None
    id: Name | None = Field(None, description="Unique in its session. It makes a repeated request safe.")
    at: Time | None = None
    metadata: dict[str, Any] | None = None


class EvidenceIn(BaseModel):
    """Words that a memory rests on. If the space has that message, the quote must stand in it."""

    quote: str
    message_id: Name | None = None
    session: Name | None = None
    speaker: Name | None = None
    speaker_id: Name | None = None
    role: Literal["user", "assistant"] = "user"
    at: Time | None = None
    metadata: dict[str, Any] | None = None


class Remember(InSpace):
    content: str = Field(examples=["Ana prefers window seats."])
    id: Name | None = Field(
        None, validation_alias=AliasChoices("id", "idempotency_key"), description="In place of `Idempotency-Key`."
    )
    session: Name | None = Field(None, validation_alias=AliasChoices("session", "session_id"))
    labels: list[Label] | None = None
    confidence: float | None = Field(None, ge=0, le=1, strict=True)
    valid_from: Time | None = None
    valid_until: Time | None = None
    evidence: SkipValidation[list[EvidenceIn]] = []
    basis: Basis | None = Field(None, description="Hearsay never replaces what a person said firsthand.")
    subject: Name | None = None
    category: Name | None = None
    visibility: Visibility | None = None
    participants: list[Name] | None = None
    pinned: StrictBool = False
    at: Time | None = None
    name: Name | None = None
    speaker_id: Name | None = None
    metadata: dict[str, Any] | None = None


class ListMemories(Heard):
    session: Name | None = None
    category: Name | None = None
    status: Status | Literal["all"] | None = "active"
    as_of: str | None = Field(None, description="ISO 8601. A bare date means the end of that day.")
    newest_first: bool = False
    limit: int = Field(100, ge=1, le=MAX_PAGE)
    cursor: Name | None = Field(None, description="The `next_cursor` of the page before.")


class SearchMemories(ListMemories):
    subject: Name | None = None
    contains: str | None = Field(None, description="Words that must all stand in the memory.")
    entity: Name | None = Field(None, description="The id of the entity that the memory is about.")
    naming: Name | None = Field(None, description="A name that must stand in the memory, as whole words.")


class ForgetMemory(Heard):
    dry_run: bool = Field(False, description="Change nothing, and list the words that would go.")


class ListMessages(Heard, Paged):
    session: Name | None = None
    offset: int = Field(0, ge=0, le=10**8, description="Where the first page starts.")


# How an argument is written in a request: by its name if that is here, and else by its type.
_BY_NAME: dict[str, Any] = {
    "audience": Audience,
    "budget": Annotated[StrictInt, Field(ge=1, le=MAX_BUDGET, description="In tokens.")],
    "content": str,
    "instructions": str | None,
    "k": Annotated[StrictInt, Field(ge=1, le=MAX_K)],
    "messages": Annotated[list[MessageIn | str] | MessageIn | str, SkipValidation],
    "min_score": Annotated[float, Field(ge=0, le=1, strict=True, description="Leaves out hits that score less.")],
    "query": Annotated[str, Field(examples=["Where does Ana live?"])],
    "scopes": list[Scope],
    "turns": Annotated[list[MessageIn] | None, SkipValidation],
    "wait": Wait,
    "where": Annotated[
        dict[str, Any] | None,
        Field(
            description="Metadata keys, each with a value or with operators: eq, ne, gt, gte, lt, lte, in, nin.",
            examples=[{"repo": "web", "ticket": {"gt": 3}}],
        ),
    ],
}
_BY_TYPE: dict[Any, Any] = {
    str: Name,
    When: Time,
    Iterable[str]: list[Name],
    Sequence[str]: list[Name],
    Mapping[str, Any]: dict[str, Any],
}
_IN_JSON = {bool: StrictBool, int: StrictInt}  # a query string has only text
_DEFAULTS = {"wait": False, "org_id": DEFAULT_ORG}  # where a request's is not the method's


def shape_of(operation: Operation) -> type[Shape]:
    """The method's arguments, less those that stand in the path."""
    verb, path = operation.route.split()
    types = _BY_TYPE if verb in ("GET", "DELETE") else _BY_TYPE | _IN_JSON
    _, *parameters = signature(operation.method).parameters.values()
    fields: dict[str, Any] = {}
    for parameter in parameters:
        if parameter.name == "limit" and operation.paged_by:
            continue  # in a request, it is the size of a page
        if parameter.name != "org" and f"{{{parameter.name}}}" not in path:
            written = _BY_NAME.get(parameter.name) or _written(parameter.annotation, types)
            default = ... if parameter.default is parameter.empty else parameter.default
            fields[parameter.name] = written, _DEFAULTS.get(parameter.name, default)
    bases: list[type[Shape]] = [InSpace] if operation in OF_SPACE.values() else []
    if operation.paged_by:
        bases.append(Paged)
    if not bases:
        bases.append(InOrg if any(parameter.name == "org" for parameter in parameters) else Shape)
    title = (operation.route_name or operation.name).title().replace("_", "")
    return create_model(title, __base__=tuple(bases), **fields)


def _written(annotation: Any, types: Mapping[Any, Any]) -> Any:
    choices = get_args(annotation)
    if NoneType in choices:
        return _written(reduce(or_, (choice for choice in choices if choice is not NoneType)), types) | None
    return types.get(annotation, annotation)
