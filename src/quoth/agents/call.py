"""One run of a hook: its options, and the two things it can do, keep what was said and recall."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

import quoth
from quoth.client.spool.entry import Entry
from quoth.client.spool.folder import Spool, cause_of
from quoth.errors import LimitError, UnavailableError
from quoth.intake.limits import checked_name, checked_text
from quoth.language.block import strip_blocks
from quoth.storage.location import store_location

if TYPE_CHECKING:
    from quoth import Store

OPTIONS = ("--db", "--org", "--space", "--me")
MAX_INPUT_BYTES = 16 * 2**20
RECALL_SECONDS = 12  # under the time that hosts allow a hook
BUDGET = 800
SHORT_ANSWER = 120

T = TypeVar("T")


class Call:
    """Its arguments are read by hand: a parser takes time to load, and exits with 2, which blocks a prompt."""

    def __init__(self, arguments: Sequence[str]) -> None:
        words = iter(part for word in arguments for part in (word.split("=", 1) if word[:2] == "--" else [word]))
        options: dict[str, str] = {}
        self.words: list[str] = []
        for word in words:
            if word in OPTIONS:
                options[word] = next(words, "")
            else:
                self.words.append(word)
        self.spool = Spool(store_location(options.get("--db") or None))
        self.org = options.get("--org") or os.environ.get("QUOTH_ORG") or "default"
        self.space = options.get("--space") or os.environ.get("QUOTH_SPACE")
        self.me = options.get("--me") or None
        self.has_spooled = False

    def read_input(self) -> str:
        data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        if len(data) > MAX_INPUT_BYTES:
            raise LimitError(f"the input is larger than {MAX_INPUT_BYTES >> 20} MB")
        return data.decode("utf-8-sig", errors="replace")

    def keep(self, entry: Entry) -> None:
        """Make an entry durable, with the credentials taken out of its message."""
        for name in ("org", "space", "session"):
            checked_name(entry[name], f"the {name}")
        if message := entry.get("message"):
            message["content"] = self._redacted(message["content"], entry)
        self.spool.put(entry)
        self.has_spooled = True

    def _redacted(self, text: str, entry: Entry) -> str:
        """A password can be a whole message, when the turn before asked for it."""
        from quoth.privacy.credentials import asks_for_secret, redact_answer, redact_secrets

        text = strip_blocks(checked_text(text, "the message"))
        key = ("asked for a secret", entry["org"], entry["space"], entry["session"])
        is_answer = len(text) <= SHORT_ANSWER and self.spool.note(*key)
        self.spool.keep_note(asks_for_secret(text) or None, *key)
        return redact_answer(text) if is_answer else redact_secrets(text)

    def read(self, ask: Callable[["Store"], T]) -> T | None:
        """What `ask` finds, or None if the store fails or takes too long: the prompt must go on."""
        found: list[T | None] = [None]

        def run() -> None:
            with self.logging_failure("recall"), quoth.open(self.spool.location) as store:
                found.append(ask(store))

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        thread.join(RECALL_SECONDS)
        if thread.is_alive():
            self.log_failure("recall", UnavailableError(f"no answer in {RECALL_SECONDS} seconds"))
        return found[-1]

    @contextmanager
    def logging_failure(self, doing: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001  (whatever goes wrong here must not stop the host)
            self.log_failure(doing, error)

    def log_failure(self, doing: str, error: Exception) -> None:
        with suppress(OSError):
            print(f"quoth: {doing}: {cause_of(error)}", file=sys.stderr)
        with suppress(OSError):
            self.spool.log_failure(doing, error)
