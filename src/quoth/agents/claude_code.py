"""Claude Code's events. Each one catches up from the transcript; a prompt and a reply are also kept at once."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.agents import projects
from quoth.agents.call import BUDGET, Call
from quoth.client.spool.entry import Entry
from quoth.client.spool.folder import Spool, fingerprint
from quoth.errors import InputError
from quoth.readers.conversation import tidy
from quoth.readers.formats.claude_code import prompt_text

if TYPE_CHECKING:
    from quoth import Store

PROMPT, STOP, END = "UserPromptSubmit", "Stop", "SessionEnd"
EVENTS = ("SessionStart", PROMPT, STOP, END)
MAX_CONTEXT = 10_000  # characters; of anything longer, the model is shown only a preview

Event = dict[str, object]


def handle(call: Call) -> str:
    event = _parsed(call.read_input())
    name, folder = _text(event, "hook_event_name"), os.environ.get("CLAUDE_PROJECT_DIR") or _text(event, "cwd")
    space = call.space or projects.space_of(Path(folder))
    entry = Entry(org=call.org, space=space, session=f"claude-code:{_text(event, 'session_id')}")
    if path := _text(event, "transcript_path"):
        entry["transcript"] = {"path": str(Path(path).expanduser().absolute()), "me": call.me}
    if name == END:
        entry["ends"] = True
    role, words = _speech(name, event)
    if words:
        entry["stands_in"] = True
        entry["message"] = {"role": role, "name": call.me if role == "user" else None, "content": words}
        entry["message"] |= {"id": _place(call.spool, event, entry), "at": time.time()}
        entry["message"]["metadata"] = {"cwd": _text(event, "cwd")}
    call.keep(entry)
    if name != PROMPT or not words:
        return ""
    block = call.recall(lambda store: _context(store, call, entry))
    return json.dumps({"hookSpecificOutput": {"hookEventName": PROMPT, "additionalContext": block}}) if block else ""


def _parsed(text: str) -> Event:
    try:
        event = json.loads(text)
    except (ValueError, RecursionError):
        raise InputError("the event is not valid JSON") from None
    if not isinstance(event, dict):
        raise InputError("the event is not a JSON object")
    for name in ("hook_event_name", "session_id"):
        if not _text(event, name):
            raise InputError(f"the event has no {name}")
    return event


def _text(event: Event, name: str) -> str:
    if not isinstance(value := event.get(name) or "", str):
        raise InputError(f"the event's {name} is not text")
    return value


def _speech(name: str, event: Event) -> tuple[str, str]:
    """The role and the words, exactly as reading the transcript will give them."""
    if name == PROMPT:
        return "user", prompt_text(_text(event, "prompt"))
    return "assistant", tidy(_text(event, "last_assistant_message")) if name == STOP else ""


def _place(spool: Spool, event: Event, entry: Entry) -> object:
    """Where the event came: the same if it is delivered again, and another if only its words recur.

    A prompt is placed by the length of the transcript before it, and a reply by its prompt.
    """
    key = ("latest prompt", entry["session"])
    if event["hook_event_name"] == STOP:
        return [STOP, spool.note(*key)]
    size = 0
    with suppress(OSError):
        size = Path(entry["transcript"]["path"]).stat().st_size if "transcript" in entry else 0
    spool.keep_note(place := fingerprint(_text(event, "prompt_id"), size), *key)
    return place


def _context(store: "Store", call: Call, entry: Entry) -> str:
    from quoth.agents import preferences

    prompt = entry["message"]["content"]
    block = store.space(entry["space"], org=entry["org"]).context(prompt, budget=BUDGET)
    both = f"{block}\n{preferences.block(store, call.spool, call.org, prompt, shown=block)}".strip()
    return both if len(both) <= MAX_CONTEXT else block
