"""Importing files into a space, through its public methods only, so that a remote space works as a local one does."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from quoth.errors import ForgottenError, InputError, UnavailableError
from quoth.readers import Conversation, Options, Report, read
from quoth.readers.detection import read_found
from quoth.readers.naming import SessionFinder
from quoth.readers.sources import files_under
from quoth.records import Receipt

if TYPE_CHECKING:
    from quoth import Space

MAX_SPEAKER_ID = 512
_NUMBERED_SPEAKER = re.compile(r"(?:speaker|spk|participant|unknown)[ _-]?(?:\d+|[a-z])", re.IGNORECASE)
CHUNK_MESSAGES = 200
CHUNK_CHARACTERS = 500_000

Origin = str | os.PathLike[str] | IO[bytes]
Progress = Callable[[Report], None]
SpaceOf = Callable[[str], "Space"]


def ingest(
    space: "Space",
    origins: Iterable[Origin],
    options: Options | None = None,
    *,
    wait: bool = True,
    progress: Progress | None = None,
    space_of: SpaceOf | None = None,
) -> Report:
    """Store what the files, folders, zips and streams hold. Running it again stores only what is new.

    A file that cannot be read stops nothing: it is in the report's `errors`. With `space_of`, each user of a
    mem0 export gets the space that it gives for their id.
    """
    run = _Import(space, wait, progress, space_of)
    for origin in origins:
        run.take(read(origin, options or Options(), run.report))
    return run.report


def watch(
    space: "Space",
    paths: Sequence[Path],
    options: Options,
    *,
    wait: bool = True,
    interval: float = 2,
    space_of: SpaceOf | None = None,
) -> Iterator[Report]:
    """Import the paths, and from then on each file that appears or changes. Yields a report for each such pass."""
    done: dict[Path, tuple[int, int]] = {}
    while True:
        now = _versions(paths)
        if changed := [path for path, version in now.items() if done.get(path) != version]:
            run = _Import(space, wait, space_of=space_of, watching=True)
            try:
                for path in changed:
                    if path in paths:
                        run.take(read(path, options, run.report))
                run.take(read_found((path for path in changed if path not in paths), options, run.report))
                done = now
            except UnavailableError as error:
                run.report.waiting_for = str(error)  # the next pass tries the same files again
            yield run.report
        time.sleep(interval)


def _versions(paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    versions = {}
    for file in (file for path in paths for file in (files_under(path) if path.is_dir() else [path])):
        try:
            status = file.stat()
        except OSError:
            continue  # gone since it was listed
        versions[file] = (status.st_mtime_ns, status.st_size)
    return versions


@dataclass
class _Import:
    space: "Space"
    wait: bool
    progress: Progress | None = None
    space_of: SpaceOf | None = None
    watching: bool = False
    report: Report = field(default_factory=Report)

    @cached_property
    def _finder(self) -> SessionFinder:
        return SessionFinder(self.space.sessions(), self.space.messages)

    def take(self, conversations: Iterator[Conversation]) -> None:
        """A session that comes in many files, as a Slack channel does, is ended once, after the last of them."""
        for session, parts in groupby(conversations, self._session_of):
            receipts: list[Receipt] = []
            has_brief = False
            for conversation in parts:
                if conversation.finished:
                    self._remember(conversation, session)
                    continue
                has_brief |= conversation.surface != "chat"
                for chunk in _chunks(conversation.messages):
                    receipts += self._send(conversation, session, chunk)
            self._finish(conversation, session, receipts, has_brief and bool(receipts))

    def _session_of(self, conversation: Conversation) -> str:
        return conversation.session if conversation.named else self._finder.find(conversation)

    def _finish(self, conversation: Conversation, session: str, receipts: list[Receipt], has_brief: bool) -> None:
        # Batch mode holds a session's jobs until it ends, which one that is being watched has not.
        held = self.wait and not self.watching and any(receipt.status == "queued" for receipt in receipts)
        if has_brief or held:
            receipts = [self.space.end(session, wait=self.wait)]
            self._count(conversation, receipts[0])
        if has_brief and session not in self.report.briefs:
            self.report.briefs.append(session)
        for receipt in receipts:
            if receipt.status == "queued":
                self.report.queued, self.report.waiting_for = True, receipt.reason

    def _send(self, conversation: Conversation, session: str, chunk: range) -> Iterator[Receipt]:
        """A refused chunk is halved until the message at fault stands alone."""
        try:
            receipt = self.space.add(
                [_with_own_id(message, session) for message in conversation.messages[chunk.start : chunk.stop]],
                session=session,
                surface=conversation.surface,
                participants=conversation.participants,
                wait=self.wait,
            )
        except InputError as error:
            if len(chunk) == 1:
                _refuse(conversation, chunk.start, error)
            else:
                yield from self._send(conversation, session, chunk[: len(chunk) // 2])
                yield from self._send(conversation, session, chunk[len(chunk) // 2 :])
        else:
            self._count(conversation, receipt)
            yield receipt

    def _remember(self, conversation: Conversation, session: str) -> None:
        try:
            space = self._space_for(conversation.owner)
            known = {message.id for message in space.messages(session)}
        except InputError as error:
            for position in range(len(conversation.messages)):
                _refuse(conversation, position, error)
            return
        for position, note in enumerate(conversation.messages):
            try:
                space.remember(**note, session=session)
            except ForgottenError:
                self.report.known += 1
            except InputError as error:
                _refuse(conversation, position, error)
            else:
                new = int(note["id"] not in known)
                self._count(conversation, Receipt(status="ok", stored=new, known=1 - new, added=new))

    def _space_for(self, owner: str) -> "Space":
        if not (owner and self.space_of):
            return self.space
        space = self.space_of(owner)
        if space.name not in self.report.spaces:
            self.report.spaces.append(space.name)
        return space

    def _count(self, conversation: Conversation, receipt: Receipt) -> None:
        report = self.report
        report.stored += receipt.stored
        report.known += receipt.known
        report.added += receipt.added
        report.reinforced += receipt.reinforced
        report.superseded += receipt.superseded
        if receipt.status == "dead":
            conversation.report.error = (
                f"its messages are stored, but extraction failed ({receipt.reason}); `quoth replay` tries again"
            )
        if self.progress:
            self.progress(report)


def _with_own_id(message: dict[str, Any], session: str) -> dict[str, Any]:
    """ "Speaker 1" is another person in every recording."""
    name = message.get("name")
    if isinstance(name, str) and _NUMBERED_SPEAKER.fullmatch(name) and not message.get("speaker_id"):
        return {**message, "speaker_id": f"{name} in {session}"[:MAX_SPEAKER_ID]}
    return message


def _refuse(conversation: Conversation, position: int, error: InputError) -> None:
    report = conversation.report
    report.messages -= 1
    report.broken(conversation.places[position], str(error))


def _chunks(messages: Sequence[dict[str, Any]]) -> Iterator[range]:
    start = size = 0
    for position, message in enumerate(messages):
        size += len(message["content"])
        if position > start and (position - start == CHUNK_MESSAGES or size > CHUNK_CHARACTERS):
            yield range(start, position)
            start, size = position, len(message["content"])
    yield range(start, len(messages))
