"""The hook of every coding agent. It keeps prompts and replies, briefs a session, and recalls for each prompt."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.agents import briefing, projects
from quoth.agents.call import BUDGET, Call
from quoth.agents.coding_agents import CLAUDE_CODE, Agent
from quoth.agents.coding_event import Event
from quoth.agents.given import Given, Section, sections_of
from quoth.client.spool.entry import Entry
from quoth.client.spool.folder import Spool, fingerprint

if TYPE_CHECKING:
    from quoth import Store

_OPTED_OUT = "opted out"


def handle(agent: Agent, call: Call) -> str:
    event = Event(agent, call.read_input())
    if event.is_for_another or not (space := _space(call, event)):
        return ""
    entry = _entry(call, event, space)
    call.keep(entry)
    given = Given(call.spool, entry)
    if event.empties_context:
        given.clear()
    if "message" in entry:
        briefing.note_session(call.spool, entry)
    if event.moment == "start":
        sections = call.read(lambda store: briefing.sections(store, call.spool, entry))
    elif event.moment == "prompt" and "message" in entry:
        sections = call.read(lambda store: _for_prompt(store, call.spool, entry, is_briefed=given.is_briefed))
    else:
        return ""
    return "" if sections is None else event.answer(given.block_of_new(sections))


def _space(call: Call, event: Event) -> str | None:
    """None where nothing is to be kept or recalled."""
    if (folder := event.folder) is None:
        return call.space
    if projects.has_opted_out(folder):
        call.spool.keep_note(True, _OPTED_OUT, event.session)
        return None

    def exists(name: str) -> bool | None:
        return call.read(lambda store: projects.is_in(store, call.org, name))

    return call.space or projects.space_of(folder, call.spool, call.org, exists)


def _entry(call: Call, event: Event, space: str) -> Entry:
    entry = Entry(org=call.org, space=space, session=event.session)
    # If a project opts in again, the transcript must not bring what was said meanwhile.
    catches_up = event.agent is CLAUDE_CODE and not call.spool.note(_OPTED_OUT, event.session)
    if catches_up and (path := event.text("transcript_path")):
        entry["transcript"] = {"path": str(Path(path).expanduser().absolute()), "me": call.me}
    if event.moment == "end":
        entry["ends"] = True
    if words := event.words:
        is_prompt = event.moment == "prompt"
        entry["stands_in"] = True
        entry["message"] = {
            "role": "user" if is_prompt else "assistant",
            "name": call.me if is_prompt else None,
            "content": words,
            "id": _place(call.spool, event, entry),
            "at": time.time(),
            "metadata": {"cwd": event.text("cwd") or str(event.folder or "")},
        }
    return entry


def _place(spool: Spool, event: Event, entry: Entry) -> object:
    """Where the event came: the same if it is delivered again, and another if only its words recur.

    A prompt is placed by its turn and the length of the transcript before it, and a reply by its prompt.
    """
    key = ("latest prompt", entry["session"])
    if event.moment == "reply":
        return ["Stop", spool.note(*key)]
    size = 0
    with suppress(OSError):
        size = Path(entry["transcript"]["path"]).stat().st_size if "transcript" in entry else 0
    spool.keep_note(place := fingerprint(event.text(event.agent.turn_field), size), *key)
    return place


def _for_prompt(store: "Store", spool: Spool, entry: Entry, *, is_briefed: bool) -> list[Section]:
    """A session that missed its briefing, or lost it in a compaction, gets it with its next prompt."""
    prompt = entry["message"]["content"]
    recalled = store.space(entry["space"], org=entry["org"]).context(prompt, budget=BUDGET)
    if is_briefed:
        return [*sections_of(recalled), briefing.preferences_for(store, spool, entry["org"], prompt)]
    return [*briefing.sections(store, spool, entry, prompt), *sections_of(recalled, "[For this prompt]")]
