"""Codex CLI rollouts. Speech is logged twice: as an event, and as a response item mixed with injected context."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

from quoth.readers.conversation import BrokenRecordError, Conversation, Ids, Reading, Turn
from quoth.readers.fields import Json, Record, first_of, keyword, label, mapping, spoken_parts, string
from quoth.readers.injected import typed_text
from quoth.readers.report import FileReport, Reason
from quoth.readers.times import instant

NAME = "Codex"

_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context")
_EVENT_ROLES = {
    "user_message": "user",
    "agent_message": "assistant",
    "usermessage": "user",
    "agentmessage": "assistant",
}
_PAUSE = 1  # seconds: copying a line takes less, and a person or a model more
_IDE_REQUEST = re.compile(r"^#{1,3} My request for Codex:?", re.MULTILINE)
_IMAGE_FRAME = re.compile(r"</?image\b[^<>]{0,200}>")


class _Copy(NamedTuple):
    """A turn as one of the log's streams has it."""

    stream: str
    turn: Turn


class _Opening:
    """The lines that were written at once as the file was made. In a fork they repeat the parent, with new times."""

    def __init__(self) -> None:
        self._places: set[str] = set()
        self._latest: float | None = None
        self._is_over = False

    def see(self, place: str, line: Json) -> None:
        if self._is_over:
            return
        with suppress(BrokenRecordError):
            at = instant(line.get("timestamp"))
            self._is_over = at is None or at - (self._latest or at) > _PAUSE
            self._latest = at
        if not self._is_over:
            self._places.add(place)

    def inherited(self, turns: list[Turn]) -> int:
        """How many turns are the parent's. A prompt that a fork was started with is its own, and is answered later."""
        count = sum(turn.place in self._places for turn in turns)
        roles = [turn.role for turn in turns[count - 1 : count + 1]]
        return count - 1 if count and roles == ["user", "assistant"] else count


def recognises(fields: Json) -> bool:
    if fields.get("type") in _ENVELOPES and isinstance(fields.get("payload"), dict):
        return True
    return _is_bare_header(fields) or fields.get("record_type") == "state"


def _is_bare_header(fields: Json) -> bool:
    """The first rollouts had no envelopes."""
    return {"id", "timestamp", "instructions"} <= fields.keys() and "type" not in fields


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    header: Json = {}
    copies: list[_Copy] = []
    opening = _Opening()
    for place, line in records:
        payload = mapping(line.get("payload")) or line
        opening.see(place, line)
        if line.get("type") == "session_meta" or _is_bare_header(line):
            header = header or payload  # a fork goes on to repeat its parent's header
        elif payload.get("type") == "thread_rolled_back":
            _roll_back(copies, payload.get("num_turns"), reading.report)
        else:
            with reading.record(place):
                said = _copy(place, payload, first_of(line, "timestamp") or first_of(header | payload, "timestamp"))
                if isinstance(said, _Copy):
                    copies.append(said)
                else:
                    reading.report.skip(said)
    if "subagent" in mapping(header.get("source")):
        reading.report.skip("tool", len(copies))  # its "user" is another agent
        return
    identity = label(header.get("id"))
    turns = list(_described(_once_each(copies, reading.report), header))
    if header.get("forked_from_id"):
        inherited = opening.inherited(turns)
        reading.report.skip("duplicate", inherited)
        turns = turns[inherited:]
    yield from reading.conversation(f"codex:{identity}" if identity else "codex", turns, named=bool(identity))


def _copy(place: str, payload: Json, stamp: object) -> _Copy | Reason:
    stream = keyword(payload.get("type"))
    item = mapping(payload.get("item")) if stream == "item_completed" else payload
    role = keyword(item.get("role")) if stream == "message" else _EVENT_ROLES.get(keyword(item.get("type")), "")
    if role not in ("user", "assistant"):
        return "system" if role else "tool" if "call" in stream else "hidden" if "reasoning" in stream else "notice"
    parts = spoken_parts(first_of(item, "message", "content", "text"))
    text = "\n\n".join(filter(None, map(prompt_text, parts)) if role == "user" else parts).strip()
    if not text or item.get("kind") in ("user_instructions", "environment_context"):
        return "injected" if parts else "empty"
    return _Copy(stream, Turn(place=place, role=role, content=text, at=instant(stamp)))


def prompt_text(text: str) -> str:
    """An editor puts its open files first, and the request under a heading."""
    return _IMAGE_FRAME.sub("", typed_text(_IDE_REQUEST.split(text)[-1])).strip()


def _roll_back(copies: list[_Copy], turns: object, report: FileReport) -> None:
    before = len(copies)
    for _ in range(min(turns, before) if isinstance(turns, int) else 0):
        while copies and copies[-1].turn.role != "user":
            copies.pop()
        asked = copies[-1].turn.content if copies else None
        while copies and copies[-1].turn.role == "user" and copies[-1].turn.content == asked:
            copies.pop()
    report.skip("hidden", before - len(copies))


def _once_each(copies: list[_Copy], report: FileReport) -> Iterator[Turn]:
    """Within one side's run of turns, words that two streams both have were said once."""
    for role, group in groupby(copies, key=lambda copy: copy.turn.role):
        run = list(group)
        # Where there are events, a user's response item that no event confirms was injected.
        confirmed = {turn.content for stream, turn in run if stream != "message"}
        streams: dict[str, str] = {}
        for stream, turn in run:
            if role == "user" and confirmed and turn.content not in confirmed:
                report.skip("injected")
            elif streams.setdefault(turn.content, stream) == stream:
                yield turn
            else:
                report.skip("duplicate")


def _described(turns: Iterator[Turn], header: Json) -> Iterator[Turn]:
    ids = Ids()
    for turn in turns:
        turn.id = ids.next(turn.role, turn.content)  # without the time, which differs between the two copies
        turn.metadata = {"cwd": string(header.get("cwd")), "branch": string(mapping(header.get("git")).get("branch"))}
        yield turn
