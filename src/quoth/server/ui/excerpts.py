"""Cutting a message into plain and quoted runs, so that a template can mark quotes without ever building HTML."""

from collections.abc import Iterable
from dataclasses import dataclass

from quoth.records import Evidence, Memory, Message

Citation = tuple[Evidence, Memory]


@dataclass(frozen=True)
class Run:
    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Excerpt:
    """`number` is the message's place in its session, and `memories` are those that quote it."""

    message: Message
    number: int
    runs: list[Run]
    memories: list[Memory]
    shortened: bool


def stands_in(cited: Evidence, message: Message) -> bool:
    is_its_source = (cited.session, cited.message_id) == (message.session, message.id)
    return is_its_source and message.content[cited.start : cited.end] == cited.quote


def excerpt(message: Message, number: int, citations: Iterable[Citation], reach: int | None) -> Excerpt:
    """Plain text is kept to `reach` characters on either side of a quote. None keeps it all."""
    own = [(cited, memory) for cited, memory in citations if stands_in(cited, message)]
    text, runs, done = message.content, [], 0
    for start, end in _merged((cited.start, cited.end) for cited, _ in own):
        runs += [Run(_shortened(text[done:start], reach, head=done > 0, tail=True)), Run(text[start:end], quoted=True)]
        done = end
    runs.append(Run(_shortened(text[done:], reach, head=True, tail=False)))
    memories = {memory.id: memory for _, memory in sorted(own, key=lambda citation: citation[0].start)}
    shortened = "".join(run.text for run in runs) != text
    return Excerpt(message, number, [run for run in runs if run.text], list(memories.values()), shortened)


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _shortened(text: str, reach: int | None, *, head: bool, tail: bool) -> str:
    if reach is None or len(text) <= reach * (head + tail):
        return text
    return f"{text[:reach] if head else ''} … {text[-reach:] if tail else ''}"
