"""What every reader produces: turns as a file gives them, finished into the messages that `Space.add` takes."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import TYPE_CHECKING, Any, Literal

from quoth.errors import InputError
from quoth.intake.shapes import REUSED
from quoth.language.block import strip_blocks
from quoth.readers.report import FileReport
from quoth.records.clean import clean

if TYPE_CHECKING:
    from quoth.readers.sources import Source
    from quoth.records import Surface

DateOrder = Literal["dmy", "mdy", "ymd"]
DERIVED = "auto-"  # opens the id of a message that had none

_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a file may leave unsaid. `session` and `surface` override what it does say."""

    me: str | None = None
    timezone: tzinfo | None = None
    date_order: DateOrder | None = None
    session: str | None = None
    surface: "Surface | None" = None
    date: datetime | None = None
    encoding: str | None = None


@dataclass(frozen=True, kw_only=True)
class Conversation:
    """Messages for one session, and the place in the file of each.

    If the file does not identify the conversation, `named` is False and `session` is only the start of a name.
    If `finished`, the messages are memories, as the keywords of `Space.remember`. `owner` is whose they are, in
    a file that holds those of many users.
    """

    session: str
    messages: list[dict[str, Any]]
    places: list[str]
    report: FileReport
    surface: "Surface" = "chat"
    participants: list[str] | None = None
    named: bool = True
    finished: bool = False
    owner: str = ""


@dataclass(kw_only=True, slots=True)
class Turn:
    """Something said. `at` is a time as the file spells it, or Unix seconds if it only marks an instant."""

    place: str
    content: str
    role: str = "user"
    name: str = ""
    speaker_id: str = ""
    id: str = ""
    at: datetime | float | None = None
    time_identifies: bool = True  # False for a field that the first release did not read, so that ids stay the same
    metadata: dict[str, Any] = field(default_factory=dict)


class UnrelatedFileError(InputError):
    """The file is no conversation: an error if it was asked for, and passed over in a folder or a zip."""


class BrokenRecordError(InputError):
    """One record cannot be read. The rest of its file can."""


def digest(*parts: str) -> str:
    """A short fingerprint that saving a file again, with other spaces, quotes or accents, does not change."""
    plain = "\n".join(" ".join(unicodedata.normalize("NFKC", clean(part)).split()) for part in parts)
    return hashlib.blake2b(plain.translate(_STRAIGHT).encode(), digest_size=8).hexdigest()


class Ids:
    """Ids for messages that have none. The same words said twice get two."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, *parts: str) -> str:
        key = digest(*parts)
        self._seen[key] += 1
        return f"{DERIVED}{key}" if self._seen[key] == 1 else f"{DERIVED}{key}-{self._seen[key]}"


def tidy(content: str) -> str:
    return unicodedata.normalize("NFC", strip_blocks(clean(content).replace("\r\n", "\n"))).strip()


def tidy_name(name: str) -> str:
    return " ".join(_DIRECTION_MARKS.sub("", tidy(name)).split())


@dataclass(frozen=True)
class Reading:
    """One file being read: what each format's reader is given."""

    source: "Source"
    options: Options
    report: FileReport

    @contextmanager
    def record(self, place: str) -> Iterator[None]:
        """Read one record. If it is broken, count it and go on."""
        try:
            yield
        except BrokenRecordError as error:
            self.report.broken(place, str(error))

    def conversation(
        self,
        session: str,
        turns: Iterable[Turn],
        *,
        surface: "Surface" = "chat",
        participants: list[str] | None = None,
        named: bool = True,
    ) -> Iterator[Conversation]:
        """The turns as one conversation, or nothing if none of them has words."""
        spoken = list(self._identified(turns))
        self._tell_apart(spoken)
        if spoken:
            yield Conversation(
                session=self.options.session or clean(session),
                messages=[self._message(turn) for turn in spoken],
                places=[turn.place for turn in spoken],
                report=self.report,
                surface=self.options.surface or surface,
                participants=participants,
                named=named or bool(self.options.session),
            )

    def time(self, at: datetime | float) -> str | float:
        """With no zone from the file or the options, a time is left for the space to put in its own."""
        zone = self.options.timezone
        if isinstance(at, float):
            return datetime.fromtimestamp(at, zone).isoformat() if zone else at
        return (at if at.tzinfo else at.replace(tzinfo=zone)).isoformat()

    def _identified(self, turns: Iterable[Turn]) -> Iterator[Turn]:
        ids, before = Ids(), ""
        for turn in turns:
            turn.content, turn.name = tidy(turn.content), tidy_name(turn.name)
            if not turn.content:
                self.report.skip("empty")
                continue
            # No option goes into an id. With no time, the turn before tells one "yes" from another.
            minute = _minute(turn.at) if turn.time_identifies else ""
            turn.id = turn.id or ids.next(minute or before, turn.role, turn.name, turn.content)
            before = turn.content
            yield turn

    def _tell_apart(self, turns: list[Turn]) -> None:
        """Some files give every message its conversation's id. Each would be stored as an edit of the one before."""
        uses: dict[str, dict[tuple[object, ...], int]] = defaultdict(dict)
        for turn in turns:
            under_id = uses[turn.id]
            use = under_id.setdefault((turn.role, turn.name, turn.at, turn.content), len(under_id) + 1)
            if use > 1:
                turn.id = f"{turn.id}{REUSED}{use}"
                self.report.warn("some messages share an id; each is kept as a message of its own")

    def _message(self, turn: Turn) -> dict[str, Any]:
        at = self.options.date if turn.at is None else turn.at
        message = {
            "id": turn.id,
            "role": turn.role,
            "name": turn.name or (self.options.me if turn.role == "user" else None),
            "speaker_id": turn.speaker_id,
            "content": turn.content,
            "metadata": {key: value for key, value in turn.metadata.items() if value not in (None, "")},
        }
        timing = {"undated": True} if at is None else {"at": self.time(at)}
        return {key: value for key, value in message.items() if value} | timing


def _minute(at: datetime | float | None) -> str:
    """To the minute, because a spreadsheet that saves a file again drops the seconds."""
    if at is None:
        return ""
    moment = datetime.fromtimestamp(at, UTC) if isinstance(at, float) else at
    return f"{moment.astimezone(UTC) if moment.tzinfo else moment:%Y-%m-%dT%H:%M}"
