"""Claude Code's session transcripts. They are read in file order, because their parent links have gaps."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from quoth.readers.conversation import Conversation, Options, Reading, Turn, digest, tidy
from quoth.readers.fields import (
    Json,
    Record,
    keyword,
    label,
    mapping,
    objects,
    spoken_parts,
    spoken_text,
    string,
    why_silent,
)
from quoth.readers.formats.claude_code_tools import typed_into_tools
from quoth.readers.injected import typed_text
from quoth.readers.json_records import line_records, parse_line
from quoth.readers.report import FileReport, Reason
from quoth.readers.sources import file_source
from quoth.readers.times import instant

NAME = "Claude Code"

_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "scheduledTaskId")
_SCHEDULING_TOOLS = ("ScheduleWakeup", "CronCreate")
_SLASH_COMMAND = re.compile(r"\A/[\w:-]+(?=\s|\Z)")
# These sort lines without parsing them. Inside a text, the quotation marks would be escaped.
_SCHEDULING_LINE = re.compile("|".join(f'"{tool}"' for tool in _SCHEDULING_TOOLS).encode())
_QUEUED_LINE = re.compile(rb'"type": ?"(?:queue-operation|queued_command)"')
_REPLY_LINE = re.compile(rb'"type": ?"assistant"')


def session_name(session_id: str) -> str:
    return f"claude-code:{session_id}"


def recognises(fields: Json) -> bool:
    if fields.get("type") in ("user", "assistant") and "content" in mapping(fields.get("message")):
        return True
    return "sessionId" in fields and "type" in fields and "parentUuid" in fields


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    sessions: dict[str, list[Turn]] = defaultdict(list)
    seen, identity, queue = set(), "", _Queue()
    for place, line in records:
        identity = label(line.get("sessionId") or line.get("session_id")) or identity
        uuid = label(line.get("uuid"))
        if uuid in seen:
            reading.report.skip("duplicate")
            continue
        if uuid:
            seen.add(uuid)
        with reading.record(place):
            said = _turns(place, line)
            if isinstance(said, str):
                reading.report.skip(said)
            sessions[identity] += queue.ordered(line, [] if isinstance(said, str) else said)
    for identity, turns in sessions.items():
        session = session_name(identity) if identity else "claude-code"
        yield from reading.conversation(session, turns, named=bool(identity))


class _Queue:
    """A prompt typed during a turn is logged as it leaves the queue, and by some versions again, before or after.

    Only the other copy says who sent it, so the queue's own counts if there is no other by the time of the reply.
    """

    def __init__(self) -> None:
        self._taken: list[Turn] = []
        self._logged: set[str] = set()

    def ordered(self, line: Json, turns: list[Turn]) -> list[Turn]:
        """The turns that stand once this line is read."""
        if line.get("type") == "queue-operation":
            self._taken += turns
            return []
        if line.get("type") != "assistant":
            queued = mapping(line.get("attachment")).get("prompt")
            self._logged.add(_typed(queued or mapping(line.get("message")).get("content")))
            return turns
        missing = [turn for turn in self._taken if turn.content not in self._logged]
        self._taken, self._logged = [], set()
        return missing + turns


def read_from(path: Path, offset: int = 0, options: Options | None = None) -> tuple[list[Conversation], int]:
    """What a transcript holds after a byte offset, and the offset to go on from.

    A line that is still being written is left for the next call, and a queued prompt with no reply yet is read again.
    A file that has shrunk is read from its start.
    """
    source = file_source(path, asked=True, shared={})
    end = offset if offset <= source.size else 0
    unanswered: list[int] = []

    def complete_lines() -> Iterator[str]:
        nonlocal end
        with path.open("rb") as stream:
            stream.seek(end)
            while (line := stream.readline()).endswith(b"\n"):
                if _QUEUED_LINE.search(line):
                    unanswered.append(end)
                elif _REPLY_LINE.search(line):
                    unanswered.clear()
                end += len(line)
                yield line.decode(errors="replace")

    reading = Reading(source, options or Options(), FileReport(source.name, NAME))
    conversations = list(read(line_records(complete_lines(), reading.report), reading))
    return conversations, min(unanswered, default=end)


def prompt_text(prompt: str) -> str:
    """What the transcript will give for a prompt as the hook gets it, where a slash command is not yet in tags."""
    return tidy(typed_text(_SLASH_COMMAND.sub("", prompt)))


def scheduled_prompts(path: Path) -> set[str]:
    """The prompts that the model has set for itself. When one is due, the prompt hook gets it as if it were typed."""
    with path.open("rb") as stream:
        lines = [parse_line(line.decode(errors="replace")) for line in stream if _SCHEDULING_LINE.search(line)]
    blocks = [block for line in objects(lines) for block in objects(mapping(line.get("message")).get("content"))]
    calls = [mapping(block.get("input")) for block in blocks if block.get("name") in _SCHEDULING_TOOLS]
    return {prompt_text(string(call.get("prompt"))) for call in calls}


def _turns(place: str, line: Json) -> list[Turn] | Reason:
    role, content = _role_and_content(line)
    if reason := _not_speech(line, role):
        return reason
    text = _typed(content) if role == "user" else spoken_text(content)
    said = typed_into_tools(line) if role == "user" else []
    if text:
        said.append((role, text))
    if not said:
        return "injected" if spoken_parts(content) else why_silent(content)
    metadata = {"cwd": string(line.get("cwd")), "branch": string(line.get("gitBranch"))}
    at = instant(line.get("timestamp"))
    # A queued prompt can lack a uuid. Its exact time names it, wherever in the file the reading began.
    identity = label(line.get("uuid")) or (f"{role}-{at:.3f}" if at and "message" not in line else "")
    if line.get("type") == "queue-operation":
        identity += f"-{digest(text)}"  # several can leave the queue in one instant
    ids = [identity and f"{identity}-{number}" for number in range(1, len(said))] + [identity]
    return [
        Turn(place=place, id=own_id, role=speaker, content=words, at=at, metadata=metadata)
        for own_id, (speaker, words) in zip(ids, said, strict=True)
    ]


def _typed(content: object) -> str:
    return "\n\n".join(filter(None, map(typed_text, spoken_parts(content))))


def _role_and_content(line: Json) -> tuple[str, object]:
    """What is typed while a tool runs is saved as an attachment, or only as it leaves the queue."""
    if line.get("type") == "queue-operation":
        was_read = line.get("operation") == "remove" and line.get("reason") in (None, "absorbed_mid_turn")
        return "user" if was_read else "", line.get("content")
    queued = mapping(line.get("attachment"))
    if queued.get("type") == "queued_command" and queued.get("commandMode", "prompt") == "prompt":
        return "user", queued.get("prompt")
    return keyword(line.get("type")), mapping(line.get("message")).get("content")


def _not_speech(line: Json, role: str) -> Reason | None:
    if role not in ("user", "assistant") or line.get("isApiErrorMessage"):
        return "notice"
    if mapping(line.get("message")).get("model") == "<synthetic>":
        return "notice"
    if line.get("isSidechain"):
        return "tool"
    marks = mapping(line.get("attachment")) | line
    origin = mapping(marks.get("origin")).get("kind", "human")
    by_host = role == "user" and (origin != "human" or marks.get("promptSource") == "system")
    return "injected" if by_host or any(marks.get(flag) for flag in _NOT_TYPED) else None
