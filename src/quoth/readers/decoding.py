"""Bytes to text, whichever encoding and line ends a file was saved with."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from quoth.errors import LimitError
from quoth.readers.conversation import Reading, UnrelatedFileError
from quoth.readers.sources import MB, Source

MAX_TEXT = 256 * MB
SAMPLE = 1 << 16

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "euc_jp", "gb18030", "big5", "cp949"]
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_DEBRIS = re.compile("[\ufeff\x00]|\x1b\\[[0-9;]{0,20}m")
_STRAY_BYTES = "quoth-stray-bytes"


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """A stray byte in UTF-8 is nearly always from a line that was saved on Windows."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    stray = error.object[error.start : error.end]
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error(_STRAY_BYTES, _as_western)


@dataclass(frozen=True)
class Text:
    """A file as text. `head` is its start, by which formats are told apart."""

    source: Source
    encoding: str
    head: str

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self.source.open() as stream, io.TextIOWrapper(stream, self.encoding, _STRAY_BYTES) as text:
            yield text

    def lines(self) -> list[str]:
        """The whole file, split on line ends only: `splitlines` would also break on U+2028."""
        with self.open() as text:
            whole = text.read(MAX_TEXT + 1)
        if len(whole) > MAX_TEXT:
            raise LimitError(f"a text file may hold {MAX_TEXT // MB} MB; split it")
        return split_lines(whole)


def split_lines(text: str) -> list[str]:
    """Without what copying from a terminal or a web page leaves behind."""
    return [line.rstrip() for line in _DEBRIS.sub("", text).replace("\u00a0", " ").split("\n")]


def decode(data: bytes) -> str:
    """For input that is small enough to hold whole."""
    sample = data[:SAMPLE]
    return data.decode(_unicode_encoding(sample) or _legacy_encoding(sample), _STRAY_BYTES)


def text_of(reading: Reading) -> Text:
    with reading.source.open() as stream:
        sample = stream.read(SAMPLE)
    encoding = reading.options.encoding or _unicode_encoding(sample)
    if encoding is None:
        encoding = _legacy_encoding(sample)
        reading.report.warn(f"it is not Unicode, and was read as {encoding}; --encoding names another")
    with Text(reading.source, encoding, "").open() as text:
        return Text(reading.source, encoding, text.read(SAMPLE).lstrip("\ufeff"))


def _unicode_encoding(sample: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 10 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(_CONTROL.findall(sample)) > max(4, len(sample) / 50):
        raise UnrelatedFileError("it is not text")
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    invalid = text.count("\ufffd") - sample.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return "utf-8" if invalid <= beyond_ascii / (2 if _is_latin(sample) else 10) else None


def _is_latin(sample: bytes) -> bool:
    """Accents stand alone among ASCII letters. Other scripts come in runs."""
    runs = [len(run) for run in _HIGH_RUN.findall(sample)]
    return sum(length for length in runs if length > 2) <= sum(runs) / 3


def _legacy_encoding(sample: bytes) -> str:
    """A detector only tells scripts apart well: on short Western text it often picks a neighbour's code page."""
    if _is_latin(sample):
        return "cp1252"
    from charset_normalizer import from_bytes

    whole_lines = sample[: sample.rfind(b"\n")] if len(sample) == SAMPLE else sample
    best = from_bytes(whole_lines, cp_isolation=_LEGACY).best()
    return best.encoding if best else "cp1252"
