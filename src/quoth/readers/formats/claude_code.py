"""Claude Code's session transcripts. They are read in file order, because their parent links have gaps."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from quoth.readers.conversation import Conversation, Options, Reading, Turn
from quoth.readers.fields import Json, Record, keyword, label, mapping, spoken_parts, string, why_silent
from quoth.readers.injected import typed_text
from quoth.readers.json_records import line_records
from quoth.readers.report import FileReport, Reason
from quoth.readers.sources import file_source
from quoth.readers.times import instant

NAME = "Claude Code"

_NOT_TYPED = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")


def session_name(session_id: str) -> str:
    return f"claude-code:{session_id}"


def recognises(fields: Json) -> bool:
    if fields.get("type") in ("user", "assistant") and "content" in mapping(fields.get("message")):
        return True
    return "sessionId" in fields and "type" in fields and "parentUuid" in fields


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    sessions: dict[str, list[Turn]] = defaultdict(list)
    seen, identity = set(), ""
    for place, line in records:
        identity = label(line.get("sessionId") or line.get("session_id")) or identity
        uuid = label(line.get("uuid"))
        if uuid in seen:
            reading.report.skip("duplicate")
            continue
        if uuid:
            seen.add(uuid)
        with reading.record(place):
            said = _turn(place, line)
            if isinstance(said, Turn):
                sessions[identity].append(said)
            else:
                reading.report.skip(said)
    for identity, turns in sessions.items():
        session = session_name(identity) if identity else "claude-code"
        yield from reading.conversation(session, turns, named=bool(identity))


def read_from(path: Path, offset: int = 0, options: Options | None = None) -> tuple[list[Conversation], int]:
    """What a transcript holds after a byte offset, and the offset at which its last complete line ends.

    A line that is still being written is left for the next call. A file that has shrunk is read from its start.
    """
    source = file_source(path, asked=True, shared={})
    end = offset if offset <= source.size else 0

    def complete_lines() -> Iterator[str]:
        nonlocal end
        with path.open("rb") as stream:
            stream.seek(end)
            while (line := stream.readline()).endswith(b"\n"):
                end += len(line)
                yield line.decode(errors="replace")

    reading = Reading(source, options or Options(), FileReport(source.name, NAME))
    return list(read(line_records(complete_lines(), reading.report), reading)), end


def _turn(place: str, line: Json) -> Turn | Reason:
    role, content = _role_and_content(line)
    if reason := _not_speech(line, role):
        return reason
    parts = spoken_parts(content)
    if not parts:
        return why_silent(content)
    text = "\n\n".join(filter(None, map(typed_text, parts)) if role == "user" else parts)
    if not text:
        return "injected"
    metadata = {"cwd": string(line.get("cwd")), "branch": string(line.get("gitBranch"))}
    at = instant(line.get("timestamp"))
    # A queued prompt can lack a uuid. Its exact time names it, wherever in the file the reading began.
    identity = label(line.get("uuid")) or (f"{role}-{at:.3f}" if at and "attachment" in line else "")
    return Turn(place=place, id=identity, role=role, content=text, at=at, metadata=metadata)


def _role_and_content(line: Json) -> tuple[str, object]:
    """What is typed while a tool runs is saved as an attachment."""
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
    by_host = role == "user" and mapping(marks.get("origin")).get("kind", "human") != "human"
    return "injected" if by_host or any(marks.get(flag) for flag in _NOT_TYPED) else None
