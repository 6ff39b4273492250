"""Finding the files under a path, and opening them in place: plain, compressed or inside a zip."""

import gzip
import io
import os
import posixpath
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any

from quoth.errors import InputError, LimitError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MB = 1 << 20
MAX_UNPACKED = 4096 * MB
MAX_RATIO = 200  # text packs about tenfold; past FREE_UNPACKED, far more than that is a bomb
FREE_UNPACKED = 100 * MB
READ_ERRORS = (OSError, EOFError, zipfile.BadZipFile, zlib.error, zstd.ZstdError)

_MEDIA = frozenset(
    ".aac .avi .bmp .dat .docx .gif .heic .jpeg .jpg .m4a .mov .mp3 .mp4 .ogg .opus .pdf .png .pptx .svg .tgs .wav "
    ".webm .webp .xlsx".split()
)
_CLUTTER = frozenset({"__MACOSX", "node_modules", "__pycache__"})
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Source:
    """A file that can be read more than once. `asked` says that it was named, not found in a folder or a zip.

    `nearby` opens another file of the same export, by a relative path; `shared` is a cache for what those hold.
    """

    name: str
    path: PurePath
    size: int
    opener: Opener
    asked: bool = False
    nearby: Callable[[str], "Source | None"] = lambda _: None
    shared: dict[Any, Any] = field(default_factory=dict)

    @property
    def is_media(self) -> bool:
        return self.path.suffix.lower() in _MEDIA

    def starts_with(self, *marks: bytes) -> bool:
        with self.opener() as stream:
            return stream.read(16).startswith(marks)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, unpacked if they are gzip or Zstandard."""
        packing = gzip if self.starts_with(b"\x1f\x8b") else zstd if self.starts_with(b"\x28\xb5\x2f\xfd") else None
        with self.opener() as stream:
            if packing is None:
                yield stream
            else:
                with packing.open(stream, "rb") as unpacked:
                    yield io.BufferedReader(_Bounded(unpacked.read1, self.size))


class _Bounded(io.RawIOBase):
    """A stream that stops at the limit on unpacking."""

    def __init__(self, read: Callable[[int], bytes], packed_size: int) -> None:
        self._read, self._packed_size, self._given = read, packed_size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        self._given += len(data)
        _check_unpacked(self._given, self._packed_size)
        buffer[: len(data)] = data
        return len(data)


def _check_unpacked(size: int, packed_size: int) -> None:
    if size > min(MAX_UNPACKED, max(FREE_UNPACKED, packed_size * MAX_RATIO)):
        raise LimitError(
            f"it unpacks to more than {MAX_UNPACKED // MB} MB, or to more than {MAX_RATIO} times its size; "
            "if you trust it, unpack it and give the result"
        )


def file_source(path: Path, *, asked: bool, shared: dict[Any, Any]) -> Source:
    whole = Path(os.path.normpath(path.absolute()))

    def nearby(relative: str) -> Source | None:
        other = Path(os.path.normpath(whole.parent / relative))
        return file_source(other, asked=False, shared=shared) if other.is_file() else None

    return Source(str(path), whole, path.stat().st_size, lambda: path.open("rb"), asked, nearby, shared)


@contextmanager
def stream_source(stream: IO[bytes], name: str) -> Iterator[Source]:
    """A pipe can be read only once, so it is held in memory, or past 32 MB in a file that has no name."""
    with tempfile.SpooledTemporaryFile(32 * MB) as spool:
        shutil.copyfileobj(stream, spool)
        yield Source(name, PurePath(name), spool.tell(), lambda: io.BufferedReader(_View(spool)), asked=True)


class _View(io.RawIOBase):
    """A position of its own in a shared file, which closing leaves open."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        data = self._file.read(len(buffer))
        self._position += len(data)
        buffer[: len(data)] = data
        return len(data)


def files_under(folder: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """Regular files in name order, without hidden ones. Links to folders are not followed."""
    for root, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        paths = (Path(root, name) for name in sorted(names) if not _is_clutter(name))
        yield from (path for path in paths if os.path.isfile(path))  # noqa: PTH113 - Path.is_file can raise


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in _CLUTTER


def is_zip(source: Source) -> bool:
    return not source.is_media and source.starts_with(b"PK\x03\x04", b"PK\x05\x06")


@dataclass
class Unpacking:
    """What a zip and the zips inside it unpack to, which is limited as a whole."""

    packed_size: int
    size: int = 0

    def add(self, size: int) -> None:
        _check_unpacked(self.size + size, self.packed_size)
        self.size += size


@contextmanager
def zip_members(source: Source, unpacking: Unpacking) -> Iterator[list[Source]]:
    """The files in a zip. None is written to disk under its name, so no name in it can lead anywhere."""
    with ExitStack() as stack:
        stream = stack.enter_context(source.opener())
        if isinstance(stream, zipfile.ZipExtFile):  # each step back in it would unpack it again from its start
            copy = stack.enter_context(stream_source(stream, source.name))
            stream = stack.enter_context(copy.opener())
        archive = stack.enter_context(zipfile.ZipFile(stream))
        members: dict[str, Source] = {}
        shared: dict[Any, Any] = {}
        for info in archive.infolist():
            path = PurePosixPath(_member_name(info))
            if info.is_dir() or path.name.startswith(".") or _CLUTTER.intersection(path.parts):
                continue
            nearby = partial(_nearby_member, members, path)
            opener = partial(_open_member, archive, info)
            members[str(path)] = Source(f"{source.name}/{path}", path, info.file_size, opener, False, nearby, shared)
        unpacking.add(sum(member.size for member in members.values() if not member.is_media))
        yield [members[name] for name in sorted(members)]


def _nearby_member(members: dict[str, Source], path: PurePosixPath, relative: str) -> Source | None:
    return members.get(posixpath.normpath(path.parent / relative))


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ENCRYPTED:
        raise InputError("it is locked with a password; unpack the zip and give the folder")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is packed by a method other than deflate; unpack the zip and give the folder")
    return archive.open(info)


def _member_name(info: zipfile.ZipInfo) -> str:
    """Slack and macOS write names in UTF-8 without saying so."""
    name = info.filename.replace("\\", "/")
    try:
        return name if info.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    except UnicodeError:
        return name
