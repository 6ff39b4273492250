"""From the spool into the store. An entry is deleted only once it is committed, and taking it in twice is harmless."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from quoth.client.spool.entry import Entry, Transcript
from quoth.client.spool.folder import Spool, fingerprint
from quoth.errors import AccessError, InputError, NotFoundError
from quoth.intake.stand_ins import STAND_IN
from quoth.privacy.credentials import redact_secrets
from quoth.readers import Options
from quoth.readers.formats import claude_code

if TYPE_CHECKING:
    from quoth import Space, Store

CHUNK = 100
ABANDONED_SECONDS = 600


class Rosters(dict[tuple[str, str, str], set[str]]):
    """Who has spoken in each group, and so heard what was said there next."""

    def joined(self, space: "Space", session: str, speaker_id: str) -> set[str]:
        if (key := (space.org, space.name, session)) not in self:
            self[key] = set()
            with suppress(AccessError):  # a token that may only write
                self[key] = {message.speaker_id for message in space.messages(session)}
        self[key].add(speaker_id)
        return self[key]


def deliver(store: "Store", spool: Spool) -> int:
    taken, barred, rosters = 0, set[tuple[str, str]](), Rosters()
    with FileLock(spool.part(".") / "delivery.lock", mode=0o600):
        _sweep(spool)
        for path in spool.waiting():
            if (entry := _read(spool, path)) is None:
                path.unlink()
            elif (entry["org"], entry["space"]) not in barred:
                try:
                    _take(spool, store.space(entry["space"], org=entry["org"]), entry, rosters)
                    taken += 1
                except InputError as error:
                    spool.log_failure("an entry was refused", error)
                except (AccessError, NotFoundError) as error:
                    # Another token may be let in, so this space's entries go on waiting, in their order.
                    spool.log_failure("entries are waiting", error)
                    barred.add((entry["org"], entry["space"]))
                    continue
                path.unlink()
    return taken


def _sweep(spool: Spool) -> None:
    """A hook that was killed while it wrote leaves words behind, which no `forget` would reach."""
    for path in spool.part("waiting").glob(".*.partial"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


def _read(spool: Spool, path: Path) -> Entry | None:
    with suppress(ValueError):
        entry: Entry = json.loads(path.read_bytes())
        if isinstance(entry, dict) and entry.keys() >= Entry.__required_keys__:
            return entry
    spool.log_failure("an entry was refused", InputError(f"{path.name} is damaged"))
    return None


def _take(spool: Spool, space: "Space", entry: Entry, rosters: Rosters) -> None:
    session = entry["session"]
    if "transcript" in entry:
        _catch_up(spool, space, session, entry["transcript"])
    if (message := entry.get("message")) and not _is_wake_up(entry):
        if entry.get("stands_in"):
            message = {**message, "id": STAND_IN + fingerprint(message["id"], message["content"])}
        if group := entry.get("group"):
            present = [group, *rosters.joined(space, session, message["speaker_id"])]
            space.add(message, session=session, surface="team", participants=present, wait=False)
        else:
            space.add(message, session=session, participants=entry.get("participants"), wait=False)
    if entry.get("ends"):
        space.end(session, wait=False)


def _is_wake_up(entry: Entry) -> bool:
    """If the user did type the same words, the transcript brings them."""
    if "transcript" not in entry or entry["message"]["role"] != "user":
        return False
    try:
        scheduled = claude_code.scheduled_prompts(Path(entry["transcript"]["path"]))
    except OSError:  # catching up has logged it
        return False
    return entry["message"]["content"] in map(redact_secrets, scheduled)


def _catch_up(spool: Spool, space: "Space", session: str, transcript: Transcript) -> None:
    key = ("read up to", space.org, space.name, transcript["path"])
    try:
        found, offset = claude_code.read_from(
            Path(transcript["path"]), spool.note(*key) or 0, Options(me=transcript["me"])
        )
    except FileNotFoundError:  # there is none until the first turn is over
        return
    except (OSError, InputError) as error:
        spool.log_failure("reading a transcript", error)
        return
    for conversation in found:
        for start in range(0, len(conversation.messages), CHUNK):
            chunk = conversation.messages[start : start + CHUNK]
            _add(spool, space, conversation.session if conversation.named else session, chunk)
    spool.keep_note(offset or None, *key)


def _add(spool: Spool, space: "Space", session: str, messages: Sequence[dict[str, Any]]) -> None:
    """A message that is refused does not take the others with it."""
    try:
        space.add(messages, session=session, wait=False)
    except InputError as error:
        if len(messages) == 1:
            spool.log_failure("a transcript's message was refused", error)
        else:
            _add(spool, space, session, messages[: len(messages) // 2])
            _add(spool, space, session, messages[len(messages) // 2 :])
