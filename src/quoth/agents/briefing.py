"""What a coding session is told at its start. Nobody has asked for it, so nothing private is in it."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from quoth.agents.coding_agents import AGENTS
from quoth.agents.given import Section
from quoth.client.spool.entry import Entry
from quoth.client.spool.folder import Spool

if TYPE_CHECKING:
    from quoth import Memory, Space, Store

# In tokens. With a prompt's own block, they fit into what every host shows in full.
PROFILE, PREFERENCES, TASKS, LAST_SESSION = 650, 300, 250, 300
QUOTED_PROMPT, QUOTED_REPLY = 50, 120
MOST_TASKS = 20
SESSIONS_NOTED = 3


def sections(store: "Store", spool: Spool, entry: Entry, prompt: str = "") -> list[Section]:
    from quoth.agents import preferences

    space = store.space(entry["space"], org=entry["org"])
    profile = [memory for memory in space.profile(budget=PROFILE).memories if memory.visibility != "private"]
    general = [memory for memory in preferences.ranked(store, spool, space.org, prompt) if memory not in profile]
    return [
        _section("[Rules, decisions and facts]", _memory_lines(profile), PROFILE),
        _preferences(general),
        _section("[Still open]", _task_lines(space), TASKS),
        _section("[The last session]", _last_session_lines(space, spool, entry), LAST_SESSION),
    ]


def preferences_for(store: "Store", spool: Spool, org: str, prompt: str) -> Section:
    from quoth.agents import preferences

    return _preferences(preferences.sharing_words(store, spool, org, prompt))


def note_session(spool: Spool, entry: Entry) -> None:
    """Listing a space's sessions reads a row for every message, which is too slow for each start."""
    others = _other_sessions(spool, entry)
    spool.keep_note([entry["session"], *others][:SESSIONS_NOTED], "latest sessions", entry["org"], entry["space"])


def _other_sessions(spool: Spool, entry: Entry) -> list[str]:
    noted = spool.note("latest sessions", entry["org"], entry["space"]) or ()
    return [session for session in noted if session != entry["session"]]


def _section(title: str, lines: Iterable[str], budget: int) -> Section:
    from quoth.recall.context import Block

    block = Block(budget)
    for line in lines:
        block.add(line)
    return Section(title, block.lines)


def _preferences(memories: Iterable["Memory"]) -> Section:
    return _section("[The user's preferences, from all projects]", _memory_lines(memories), PREFERENCES)


def _memory_lines(memories: Iterable["Memory"]) -> list[str]:
    from quoth.recall.context import memory_line

    return [memory_line(memory).text for memory in memories]


def _task_lines(space: "Space") -> Iterator[str]:
    """Those with a deadline, and then the latest: an old one with none has often been done without a word."""
    from quoth.recall.context import task_line

    tasks, today = space.tasks(), datetime.now().astimezone().date()
    due, undated = [task for task in tasks if task.deadline], [task for task in tasks if not task.deadline]
    for task in [*due, *reversed(undated)][:MOST_TASKS]:
        if space.get(task.id).visibility != "private":
            yield task_line(task, space.name, today).text


def _last_session_lines(space: "Space", spool: Spool, entry: Entry) -> Iterator[str]:
    """How it began and how it ended, in its own words."""
    from quoth.recall.tokens import clipped

    for session in _earlier_sessions(space, spool, entry):
        said = [each for each in space.messages(session) if each.kind == "speech" and each.visibility != "private"]
        prompts = [message for message in said if message.role == "user"]
        replies = [message for message in said if message.role == "assistant"]
        chosen = {message.id for message in (*prompts[:1], *prompts[-1:], *replies[-1:])}
        for message in (message for message in said if message.id in chosen):
            words = clipped(
                " ".join(message.content.split()), QUOTED_PROMPT if message.role == "user" else QUOTED_REPLY
            )
            yield f'- {message.at.date() if message.at else "undated"} {message.name}: "{words}"'
        if chosen:
            return


def _earlier_sessions(space: "Space", spool: Spool, entry: Entry) -> Iterator[str]:
    """The latest first. Those that no hook on this machine saw, such as imported ones, come last."""
    yield from _other_sessions(spool, entry)
    for limit in (SESSIONS_NOTED, None):  # all are listed only if the latest few have nothing to quote
        for session in space.sessions(prefixes=list(AGENTS), limit=limit):
            if session.id != entry["session"] and session.id.partition(":")[0] in AGENTS:
                yield session.id
