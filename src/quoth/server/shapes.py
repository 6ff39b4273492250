"""What the routes take. These check types; `Space` checks values, with the same messages as it gives in Python."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, SkipValidation, StrictBool, StrictInt

from quoth.arguments import MAX_BUDGET, MAX_K
from quoth.records import Label, Status, Surface, Visibility
from quoth.records.extraction import Basis
from quoth.server.paging import CURSOR
from quoth.space import Space
from quoth.store import DEFAULT_ORG, Store
from quoth.tokens import READ, WRITE, Scope
from quoth.wire import MAX_PAGE

Name = Annotated[str, Field(coerce_numbers_to_str=True, json_schema_extra={"minLength": 1, "maxLength": 512})]
Time = Annotated[str | float, Field(description="ISO 8601, or Unix seconds.", examples=["2026-03-10T09:00:00Z"])]
Audience = Annotated[list[Name] | None, Field(description="The speaker ids of all who will hear the answer.")]
Wait = Annotated[StrictBool, Field(description="Also run the job before answering.")]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def options(self, *omitted: str) -> dict[str, Any]:
        """The fields, as keywords for the call of the same name."""
        return {name: value for name, value in self if name not in ("space", "org", *omitted)}


class InOrg(Shape):
    org: Name = Field(
        DEFAULT_ORG, description="The token decides the org. If another is named here, the answer is 404."
    )


class InSpace(InOrg):
    space: Name = "default"

    def of(self, store: Store) -> Space:
        return store.space(self.space, org=self.org)


class OrgOrSpace(InOrg):
    space: Name | None = Field(None, description="Only this space.")


class Heard(InSpace):
    audience: Audience = None


class Paged(InOrg):
    limit: int = Field(100, ge=1, le=MAX_PAGE)
    cursor: str | None = Field(None, pattern=CURSOR, description="The `next_cursor` of the page before.")


class HeardPage(Heard, Paged):
    pass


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


class Add(InSpace):
    messages: SkipValidation[list[MessageIn | str] | MessageIn | str]
    session: Name | None = None
    surface: Surface = "chat"
    participants: list[Name] | None = None
    wait: Wait = False


class ListMessages(HeardPage):
    session: Name | None = None
    offset: int = Field(0, ge=0, le=10**8, description="Where the first page starts.")


class End(InSpace):
    session: Name
    wait: Wait = False


class ExtractSession(Shape):
    org_id: Name = DEFAULT_ORG
    agent_id: Name = Field(description="The space.")
    session_id: Name
    turns: SkipValidation[list[MessageIn] | None] = Field(None, description="Turns to store, which complete it.")


class OfSession(Heard):
    session: Name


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


class Correct(Heard):
    content: str
    name: Name | None = None
    speaker_id: Name | None = None


class Update(Heard):
    visibility: Visibility | None = None
    pinned: StrictBool | None = None
    status: Literal["active", "completed", "archived"] | None = None


class ForgetMemory(Heard):
    dry_run: bool = Field(False, description="Change nothing, and list the words that would go.")


class Forget(Heard):
    """Exactly one of `id`, `session`, `speaker`, `skill` and `everything`."""

    id: Name | None = None
    session: Name | None = None
    speaker: Name | None = None
    skill: Name | None = None
    everything: StrictBool = False
    dry_run: StrictBool = Field(False, description="Change nothing, and list the words that would go.")


class Recall(Heard):
    query: str = Field(examples=["Where does Ana live?"])
    k: StrictInt = Field(10, ge=1, le=MAX_K)
    as_of: Time | None = None
    now: Time | None = None
    where: dict[str, Any] | None = Field(None, description="Values that the message's metadata must have.")
    agent: Name | None = None
    also: list[Name] = Field([], description="Further spaces to search.")


class Context(Recall):
    k: StrictInt = Field(50, ge=1, le=MAX_K)
    budget: StrictInt = Field(1000, ge=1, le=MAX_BUDGET, description="In tokens.")


class Sync(InSpace):
    skill: Name
    payload: Any
    wait: Wait = False


class RenameEntity(InSpace):
    entity: Name
    name: Name


class MergeEntities(InSpace):
    entity: Name
    into: Name


class Trust(InSpace):
    speaker_id: Name


class Configure(InSpace):
    instructions: str | None = None
    categories: list[Name] | None = None
    timezone: Name | None = Field(None, examples=["Europe/Oslo"])
    default_visibility: dict[str, Visibility] | None = None


class Reextract(InSpace):
    dry_run: StrictBool = False
    wait: Wait = False


class Replay(OrgOrSpace):
    id: StrictInt | None = Field(None, description="One dead job. Left out: all with fewer than five attempts.")
    wait: Wait = False


class Maintain(OrgOrSpace):
    now: Time | None = None


class ForgetSpeaker(InOrg):
    speaker: Name


class CreateToken(InOrg):
    scopes: list[Scope] = [READ, WRITE]
    spaces: list[Name] | None = None
    listener: Name | None = None
    name: Name | None = None
