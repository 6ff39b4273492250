"""What a hook leaves in the spool."""

from typing import Any, Literal, NotRequired, TypedDict


class Transcript(TypedDict):
    """A Claude Code transcript to catch up from, and the name of its user."""

    path: str
    me: str | None


class Entry(TypedDict):
    """Its parts are taken in as they stand here: the transcript, the message, the end of the session.

    A message that `stands_in` will come again in a transcript. `group` is the listener id of its whole group.
    """

    org: str
    space: str
    session: str
    transcript: NotRequired[Transcript]
    message: NotRequired[dict[str, Any]]
    stands_in: NotRequired[bool]
    participants: NotRequired[list[str]]
    group: NotRequired[str]
    ends: NotRequired[Literal[True]]
