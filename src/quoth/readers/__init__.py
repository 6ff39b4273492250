"""Reading conversations out of the files that people have. Nothing here touches a store or changes a source."""

from collections.abc import Iterator
from os import PathLike
from typing import IO

from quoth.readers.conversation import Conversation, Options
from quoth.readers.report import FileReport, Report

__all__ = ["Conversation", "FileReport", "Options", "Report", "read"]


def read(origin: str | PathLike[str] | IO[bytes], options: Options, report: Report) -> Iterator[Conversation]:
    """The conversations in a file, a folder, a zip or a stream, one at a time.

    Bad input raises nothing: what was skipped, passed over or refused is in `report`.
    """
    from quoth.readers.detection import read_origin

    return read_origin(origin, options, report)
