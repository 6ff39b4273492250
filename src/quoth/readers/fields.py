"""Reading JSON that has no contract: a field that is missing, null or of another type reads as empty."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from quoth.readers.report import FileReport, Reason

Json = dict[str, Any]

_TEXT_BLOCKS = frozenset({"", "text", "input_text", "output_text", "voice_note", "audio_transcription", "refusal"})


class Record(NamedTuple):
    """A JSON object and where it stands, as in "line 7" or "record 2, message 5"."""

    place: str
    fields: Json


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def label(value: object) -> str:
    """An id or a name, which some files write as a number."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip() if isinstance(value, str | int | float) and not isinstance(value, bool) else ""


def keyword(value: object) -> str:
    return unicodedata.normalize("NFKC", string(value)).strip().rstrip(".").lower()


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def is_array(value: object) -> bool:
    """A list, or one that is streamed from a large file."""
    return isinstance(value, Iterable) and not isinstance(value, str | dict)


def array(value: Any) -> Iterable[Any]:
    return value if is_array(value) else ()


def objects(value: object) -> Iterator[Json]:
    return (item for item in array(value) if isinstance(item, dict))


def first_of(fields: Json, *names: str) -> Any:
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def records_in(value: object, within: str, report: FileReport, noun: str = "message") -> Iterator[Record]:
    """The objects of an array that lies inside a record. Anything else in it is counted as broken."""
    for number, item in enumerate(array(value), 1):
        place = f"{within}, {noun} {number}"
        if isinstance(item, dict):
            yield Record(place, item)
        else:
            report.broken(place, "it is not a JSON object")


def spoken_parts(content: object) -> list[str]:
    """The text of a message's content, which is a string or a list of blocks, without tool traffic or reasoning."""
    blocks = content if isinstance(content, list) else [content]
    return [text for block in blocks if (text := _block_text(block)).strip()]


def spoken_text(content: object) -> str:
    return "\n\n".join(spoken_parts(content))


def _block_text(block: object) -> str:
    if not isinstance(block, dict):
        return string(block)
    spoken = _block_type(block) in _TEXT_BLOCKS and not block.get("thought")
    return string(first_of(block, "text", "refusal")) if spoken else ""


def _block_type(block: Json) -> str:
    return keyword(first_of(block, "type", "content_type"))


def why_silent(content: object) -> Reason:
    """What a message with no spoken text holds instead."""
    kinds = " ".join(_block_type(block) for block in objects(content))
    if "tool" in kinds:
        return "tool"
    if "thinking" in kinds or "reasoning" in kinds:
        return "hidden"
    return "media" if any(kind in kinds for kind in ("image", "audio", "file", "document")) else "empty"


def branch_to(leaf: str, parents: dict[str, str]) -> list[str]:
    """The ids from the root of a tree down to a leaf. A cycle ends the climb."""
    climbed: dict[str, None] = {}
    while leaf in parents and leaf not in climbed:
        climbed[leaf] = None
        leaf = parents[leaf]
    return list(reversed(climbed))
