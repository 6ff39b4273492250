"""The entry of `quoth hook`. It takes its input on standard input, and always exits with 0."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NoReturn

from quoth.agents import background, coding_hook, messaging
from quoth.agents.call import Call
from quoth.agents.coding_agents import AGENTS
from quoth.errors import InputError

HOOKS: dict[str, Callable[[Call], str]] = {"message": messaging.capture, "context": messaging.context}
HOOKS |= {name: partial(coding_hook.handle, agent) for name, agent in AGENTS.items()}
USAGE = """\
Usage: quoth hook message|context|AGENT [--db DB] [--org ORG] [--space SPACE]

  What a host runs on each turn. It reads standard input, and always exits with 0: `quoth doctor` reports failures.

  message      Keep the text. With --json, print whether the host can let go of it.
  context      Print what bears on the text, as far as this sender or group may hear it.
  AGENT        Take an event of claude-code, codex, gemini-cli or cursor. --me names the user.

  `message` and `context` read SENDER_NAME, SENDER_ID, IS_GROUP, SOURCE_SESSION_ID and SOURCE_TIMESTAMP, and if set,
  SOURCE_CHANNEL_TRANSCRIPT_ID, SOURCE_CHANNEL_SESSION_ID, SENDER_ROLE and RECIPIENT_ID."""


def main(arguments: Sequence[str]) -> NoReturn:
    try:
        if not arguments or "--help" in arguments:
            print(USAGE)
        else:
            _run(Call(arguments))
    finally:
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(0)  # at once, and even if a recall is still waiting for its store


def _run(call: Call) -> None:
    names = [word for word in call.words if word != "--json"]
    with call.logging_failure(f"hook {names[0]}" if names and names[0] in HOOKS else "hook"):
        if len(names) != 1 or names[0] not in HOOKS:
            raise InputError("the arguments are not understood; see `quoth hook --help`")
        if answer := HOOKS[names[0]](call):
            sys.stdout.buffer.write(f"{answer}\n".encode(errors="replace"))
    if call.has_spooled:  # last, so that a recall neither competes with the extraction nor finds its own prompt
        with call.logging_failure("starting the background work"):
            background.start(call.spool)
