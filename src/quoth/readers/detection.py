"""Telling formats apart by their structure, and reading each file that a path holds."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from quoth.errors import InputError
from quoth.readers import sources
from quoth.readers.conversation import Conversation, Options, Reading, UnrelatedFileError
from quoth.readers.decoding import Text, text_of
from quoth.readers.fields import Json, Record, is_array, objects, records_in
from quoth.readers.formats.known import JSON_FORMATS, TEXT_FORMATS, JsonFormat
from quoth.readers.json_records import is_json, json_records
from quoth.readers.report import FileReport, Report
from quoth.readers.sources import Source

_RECORDS_TO_TRY = 200
_ZIPS_DEEP = 3
_WRAPPERS = ("conversations", "data", "chats", "messages", "items")
_NO_CONVERSATION = "it is not a conversation in a format that Quoth reads"
_OPENCLAW_DATABASE = (
    "it is an SQLite database. For OpenClaw's, pipe the transcripts in: sqlite3 -readonly FILE "
    '"select event_json from transcript_events order by session_id, seq" | quoth ingest -'
)


def read_origin(origin: str | os.PathLike[str] | IO[bytes], options: Options, report: Report) -> Iterator[Conversation]:
    name = os.fspath(origin) if isinstance(origin, str | os.PathLike) else "standard input"
    first = len(report.files)
    try:
        if not isinstance(origin, str | os.PathLike):
            yield from _read_stream(origin, name, options, report)
        elif (path := Path(origin)).is_dir():
            found = sources.files_under(path, lambda error: _fail(report.open(str(error.filename)), error))
            yield from read_found(found, options, report)
        elif path.is_file():
            yield from _read_source(sources.file_source(path, asked=True, shared={}), options, report)
        else:
            with path.open("rb") as pipe:
                yield from _read_stream(pipe, name, options, report)
    except OSError as error:
        _fail(report.open(name), error)
    if not any(file.messages or file.error for file in report.files[first:]):
        report.open(name).error = "there is no conversation in it that Quoth can read"


def read_found(paths: Iterable[Path], options: Options, report: Report) -> Iterator[Conversation]:
    """Files that were found in a folder, where one that is no conversation is no error."""
    shared: dict[Any, Any] = {}
    for path in paths:
        try:
            source = sources.file_source(path, asked=False, shared=shared)
        except OSError as error:
            _fail(report.open(str(path)), error)
        else:
            yield from _read_source(source, options, report)


def _read_stream(stream: IO[bytes], name: str, options: Options, report: Report) -> Iterator[Conversation]:
    with sources.stream_source(stream, name) as source:
        yield from _read_source(source, options, report)


def _read_source(
    source: Source, options: Options, report: Report, depth: int = 0, unpacking: sources.Unpacking | None = None
) -> Iterator[Conversation]:
    """`depth` counts the zips around the source, and `unpacking` is that of the outermost."""
    try:
        if depth == _ZIPS_DEEP or not sources.is_zip(source):
            yield from _read_file(Reading(source, options, report.open(source.name)))
            return
        unpacking = unpacking or sources.Unpacking(source.size)
        with sources.zip_members(source, unpacking) as members:
            for member in members:
                yield from _read_source(member, options, report, depth + 1, unpacking)
    except (InputError, NotImplementedError, UnicodeError, *sources.READ_ERRORS) as error:
        _fail(report.open(source.name), error)


def _read_file(reading: Reading) -> Iterator[Conversation]:
    report = reading.report
    try:
        for conversation in _conversations(reading):
            report.conversations += 1
            report.messages += len(conversation.messages)
            yield conversation  # its taker may find more of it broken
        if not report.messages:
            raise UnrelatedFileError(_why_empty(report))
    except UnrelatedFileError as error:
        if reading.source.asked or (report.format and report.problems):
            report.error = str(error)
        else:
            report.passed_over = str(error)
        if not report.format:
            report.skipped.clear()
        report.problems.clear()
        report.warnings.clear()
    except (InputError, UnicodeError, *sources.READ_ERRORS) as error:
        _fail(report, error)


def _fail(report: FileReport, error: Exception) -> None:
    if isinstance(error, InputError):
        report.error = str(error)
    elif isinstance(error, OSError) and error.strerror:
        report.error = error.strerror.lower()
    else:
        report.error = "it is damaged or cut off"


def _why_empty(report: FileReport) -> str:
    what = f"it looks like {report.format}, but has no readable message" if report.format else _NO_CONVERSATION
    if report.problems:
        return f"{what} ({report.problems[0]})"
    skipped = ", ".join(f"{count} {reason}" for reason, count in report.skipped.items())
    return f"{what} (skipped: {skipped})" if skipped and report.format else what


def _conversations(reading: Reading) -> Iterator[Conversation]:
    _refuse_binary(reading.source)
    text = text_of(reading)
    if not text.head.strip() and not any(text.lines()):
        raise UnrelatedFileError("it is empty")
    return _from_json(text, reading) if is_json(text) else _from_text(text, reading)


def _refuse_binary(source: Source) -> None:
    if source.path.suffix.lower() == ".xlsx":
        raise UnrelatedFileError("it is a workbook; save the sheet as CSV")
    if source.is_media and not source.asked:
        raise UnrelatedFileError("it is not text")
    if source.starts_with(b"SQLite format 3"):
        # Passing over OpenClaw's database would hide that its live sessions were not read.
        raise (InputError if "openclaw" in source.path.name else UnrelatedFileError)(_OPENCLAW_DATABASE)
    if sources.is_zip(source):
        raise UnrelatedFileError(f"it is a zip inside {_ZIPS_DEEP} others; unpack those first")


def _from_text(text: Text, reading: Reading) -> Iterator[Conversation]:
    if text.head.lstrip()[:15].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise UnrelatedFileError("it is HTML or XML; export the chat as JSON or as text")
    for reader in TEXT_FORMATS:
        if reader.recognises(text):
            reading.report.format = reader.NAME
            return reader.read(text, reading)
    raise UnrelatedFileError(_NO_CONVERSATION)


def _from_json(text: Text, reading: Reading) -> Iterator[Conversation]:
    """The first record that a format knows decides. A recognised file never falls back to plain text."""
    records = _unwrapped(json_records(text, reading.report), reading.report)
    tried = []
    for record in islice(records, _RECORDS_TO_TRY):
        tried.append(record)
        if reader := _format_of(record.fields):
            reading.report.format = reader.NAME
            return reader.read(chain(tried, records), reading)
        _refuse_lookalike(record.fields, reading.source)
    return iter(())


def _format_of(fields: Json) -> JsonFormat | None:
    return next((reader for reader in JSON_FORMATS if reader.recognises(fields)), None)


def _unwrapped(records: Iterator[Record], report: FileReport) -> Iterator[Record]:
    """Open a wrapper such as {"conversations": [...]}, where the wrapper is not itself a conversation."""
    for record in islice(records, 1):
        inner = next((record.fields[key] for key in _WRAPPERS if is_array(record.fields.get(key))), None)
        if not _format_of(record.fields) and any(map(_format_of, islice(objects(inner), _RECORDS_TO_TRY))):
            yield from records_in(inner, record.place, report, "item")
        else:
            yield record
    yield from records


def _refuse_lookalike(fields: Json, source: Source) -> None:
    if "quoth_export" in fields:
        raise UnrelatedFileError("it is a Quoth export; load it with `quoth import`")
    files = (item for value in fields.values() if isinstance(value, list) for item in objects(value))
    if source.path.name.startswith("manifest") and any("url" in key.lower() for item in files for key in item):
        raise UnrelatedFileError("it only lists the parts of an export; download the zips that it links to")
