"""General preferences, which follow their owner from project to project.

Nothing is copied. A note in the spool lists their ids, and each prompt reads them from the spaces in which they were
said, so one that is forgotten, corrected or made private there is gone everywhere at once.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING

from quoth.client.spool import Spool
from quoth.errors import AccessError, NotFoundError
from quoth.language.terms import terms
from quoth.records import Memory
from quoth.records.judging import Pair, Saying
from quoth.records.stored import PROJECT

if TYPE_CHECKING:
    from quoth import Space, Store

MOST_FOLLOWED = 40
PREFERENCES_READ, NEWS_READ = 100, 30  # of each project's latest memories
MOST_JUDGED = 3
_NOTE = "general preferences"
_PARTS = "project|repo|repository|codebase|code base|app|application|service|package|library|module|folder|directory"
_PARTS += "|branch|file|table|endpoint|component|ticket|task|feature|client|site|team|monorepo|api|backend|frontend"
_LOCAL = re.compile(
    rf"""\b(?:this|that|these|the)\ (?:[\w-]{{1,30}}\ )?(?:{_PARTS.replace(" ", "[ ]")})s?\b
       | \b(?:here|we|our|for\ now|this\ time|this\ one|today)\b
       | (?<![\w/])(?:[\w.-]{{1,40}}/){{2}} | \w/(?!\w) | \w\.(?:py|tsx?|rs|go|java|rb|sql|md|json|ya?ml|toml)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def ranked(store: "Store", spool: Spool, org: str, prompt: str) -> list[Memory]:
    """The followed preferences. Those with the prompt's words come first, then the latest."""
    return [memory for _, memory in _by_shared_words(store, spool, org, prompt)]


def sharing_words(store: "Store", spool: Spool, org: str, prompt: str) -> list[Memory]:
    return [memory for shared, memory in _by_shared_words(store, spool, org, prompt) if shared]


def _by_shared_words(store: "Store", spool: Spool, org: str, prompt: str) -> list[tuple[int, Memory]]:
    asked = set(terms(prompt[:10_000]))
    counted = [(len(asked & _words(memory)), memory) for memory in _followed(store, spool, org)]
    return sorted(counted, key=lambda pair: -pair[0])


def _words(memory: Memory) -> set[str]:
    return set(terms(memory.content.replace(memory.subject, " ")))


def _followed(store: "Store", spool: Spool, org: str) -> Iterator[Memory]:
    for name, memory_id in spool.note(_NOTE, org) or ():
        with suppress(NotFoundError):
            space = store.space(name, org=org)
            memory = space.get(memory_id)
            if memory.status == "superseded":
                memory = space.history(memory_id)[-1]
            if _may_follow(memory) and memory.category == "preference":
                yield memory


def _may_follow(memory: Memory) -> bool:
    return memory.status == "active" and memory.visibility != "private" and _is_general(memory)


def _is_general(memory: Memory) -> bool:
    """Whether its words tie it to no project. In doubt, it stays at home."""
    words = f"{memory.content}\n{memory.evidence[0].quote}"
    project = re.escape(memory.space.rpartition("/")[2])
    named = re.search(rf"\b(?:in|for|on|to|of) (?:the )?`?{project}\b|\b{project}'s", words, re.IGNORECASE)
    return memory.key != "project" and not named and not _LOCAL.search(words)


def review(store: "Store", spool: Spool) -> None:
    """Choose the preferences to follow. One that was taken back in another project is archived in its own."""
    with suppress(AccessError):  # a token that may only write
        projects = sorted((space for space in store.spaces() if space.name.startswith(PROJECT)), key=lambda s: s.org)
        for org, spaces in groupby(projects, lambda space: space.org):
            said = [memory for space in spaces for memory in _own_words(space)]
            # A correction may be in another's name, so what was followed before stays in the running.
            distinct = {(memory.space, memory.id): memory for memory in (*said, *_followed(store, spool, org))}
            standing, outdated = _sorted_out(sorted(distinct.values(), key=_confirmed, reverse=True))
            for memory in outdated:
                with suppress(NotFoundError):
                    store.space(memory.space, org=org).update(memory.id, status="archived")
            spool.keep_note([[memory.space, memory.id] for memory in standing[:MOST_FOLLOWED]], _NOTE, org)


def _own_words(space: "Space") -> list[Memory]:
    """What the user last said of themselves in a project. A change of mind need not be worded as a preference."""
    latest = space.memories(category="preference", newest_first=True, limit=PREFERENCES_READ)
    latest += space.memories(newest_first=True, limit=NEWS_READ)
    return [m for m in latest if m.subject == m.evidence[0].speaker != "Assistant" and _may_follow(m)]


def _sorted_out(latest_first: Sequence[Memory]) -> tuple[list[Memory], list[Memory]]:
    """The preferences that stand, each once, and those that a later word in another project replaced."""
    from quoth.models.judge import LocalJudge

    standing: list[Memory] = []
    outdated: list[Memory] = []
    later: list[tuple[Memory, set[str]]] = []
    for memory in latest_first:
        words = _words(memory)
        if memory.category == "preference" and len(standing) < MOST_FOLLOWED:
            rivals = _rivals(memory, words, later)
            verdicts = LocalJudge().judge([Pair(_saying(memory), _saying(other)) for other in rivals])
            repeats = [other for other, verdict in zip(rivals, verdicts, strict=True) if verdict == "same"]
            if {"replaces", "ends"}.intersection(verdicts):
                outdated.append(memory)
                continue
            if not any(other.category == "preference" for other in repeats):
                standing.append(memory)
        later.append((memory, words))
    return standing, outdated


def _rivals(memory: Memory, words: set[str], later: Sequence[tuple[Memory, set[str]]]) -> list[Memory]:
    """The later memories of other projects that share the most with it."""
    shared = [
        (len(words & theirs) + (other.key == memory.key), other)
        for other, theirs in later
        if other.space != memory.space and other.subject == memory.subject
    ]
    return [other for count, other in sorted(shared, key=lambda pair: -pair[0])[:MOST_JUDGED] if count]


def _confirmed(memory: Memory) -> float:
    return memory.last_confirmed_at.timestamp() if memory.last_confirmed_at else 0


def _saying(memory: Memory) -> Saying:
    first = memory.evidence[0]
    return Saying(content=memory.content, subject=memory.subject, speaker=first.speaker, quote=first.quote)
