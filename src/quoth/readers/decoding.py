"""Bytes to text, whichever encoding and line ends a file was saved with."""

import io
import math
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
ENCODING_SAMPLE = 4 * MB

_UNICODE = ["utf_8", "utf_32", "utf_16"]
_WESTERN = "cp1252"
_OTHERS = "utf_16_le utf_16_be cp1251 koi8_r cp1253 cp1255 cp1256 cp874 cp932 euc_jp gb18030 big5 cp949".split()
_MOST_NOISE = 0.2  # the library's own default
_DEBRIS = re.compile("[\ufeff\x00]|\x1b\\[[0-9;]{0,20}m")


@dataclass(frozen=True)
class Text:
    """A file as text. `head` is its start, by which formats are told apart."""

    source: Source
    encoding: str
    head: str

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self.source.open() as stream, io.TextIOWrapper(stream, self.encoding, "replace") as text:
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
    return data.decode(_encoding_of(data), "replace").removeprefix("\ufeff")


def text_of(reading: Reading) -> Text:
    encoding = reading.options.encoding or _encoding_of(_sample(reading.source))
    if not reading.options.encoding and not encoding.startswith("utf"):
        reading.report.warn(f"it is not Unicode, and was read as {encoding}; --encoding names another")
    with Text(reading.source, encoding, "").open() as text:
        return Text(reading.source, encoding, text.read(SAMPLE).lstrip("\ufeff"))


def _encoding_of(data: bytes) -> str:
    """Odd symbols make Unicode look noisy, and a few accents fit many code pages, so the usual ones win if they fit."""
    from charset_normalizer import from_bytes

    usual = [*_UNICODE, _WESTERN]
    matches = from_bytes(data, cp_isolation=usual + _OTHERS, threshold=math.inf, preemptive_behaviour=False)
    plausible = [match for match in matches if match.encoding in _UNICODE or match.chaos < _MOST_NOISE]
    fitting = [name for match in plausible for name in match.could_be_from_charset]
    if not fitting:
        raise UnrelatedFileError("it is not text, or is in an encoding that cannot be told")
    return next((name for name in usual if name in fitting), fitting[0])


def _sample(source: Source) -> bytes:
    """The start of a file, up to a whole character: a byte below "0" ends one in each of the encodings."""
    with source.open() as stream:
        sample = bytearray(stream.read(ENCODING_SAMPLE))
        while sample[-1:] >= b"0" and len(sample) < 2 * ENCODING_SAMPLE and (more := stream.read(4)):
            sample += more
    return bytes(sample)
