"""Commands that sum up a session."""

import re
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from quoth.cli import output
from quoth.cli.common import DEFAULT, Audience, Db, Json, Org, SessionName, SpaceName, open_space

if TYPE_CHECKING:
    from quoth import Brief, Evidence

_MARKDOWN = re.compile(r"[\\`*_\[\]<>#|~&]|^[-+]|(?<=^\d)\.")


def brief(
    session: SessionName,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """Print a session's decisions, action items and open points as Markdown."""
    with open_space(db, space, org) as target:
        found = target.brief(session, audience=audience)
    if as_json:
        output.print_json(found)
    else:
        output.say("\n".join(_markdown(found)))
    if not found.ended:
        output.note("This session has not ended. A meeting's minutes are taken by `quoth end SESSION`.")


def _plain(text: str) -> str:
    """Spoken words must not become links, images or headings."""
    return _MARKDOWN.sub(r"\\\g<0>", output.one_line(text))


def _cited(evidence: list["Evidence"]) -> str:
    first = evidence[0]
    minutes, seconds = divmod(int(first.offset or 0), 60)
    place = f" at {minutes}:{seconds:02}" if first.offset is not None else ""
    return f"  > “{_plain(first.quote)}” — {_plain(first.speaker)}{place}"


def _due(deadline: date | None) -> str:
    return f" (due {deadline})" if deadline else ""


def _since(status: str) -> str:
    return "" if status == "active" else f" — {status}"


def _markdown(found: "Brief") -> Iterator[str]:
    sections = {
        "Decisions": [
            f"- {_plain(d.text)} ({d.confidence} confidence){_since(d.status)}\n{_cited(d.evidence)}"
            for d in found.decisions
        ],
        "Action items": [
            f"- **{_plain(a.owner)}**: {_plain(a.task)}{_due(a.deadline)}{_since(a.status)}\n{_cited(a.evidence)}"
            for a in found.action_items
        ],
        "Unresolved": [
            "\n".join([f"- {_plain(u.topic)}", *(f"  - {_plain(p.speaker)}: {_plain(p.text)}" for p in u.positions)])
            for u in found.unresolved
        ],
        "Questions for next time": [f"- {_plain(q.text)}\n{_cited(q.evidence)}" for q in found.next_questions],
    }
    yield f"# {_plain(found.session)}"
    for title, items in sections.items():
        if items:
            yield from ("", f"## {title}", "", *items)
    if not any(sections.values()):
        yield "\nNo decisions, action items or open points."


def digest(
    session: SessionName,
    audience: Audience = None,
    db: Db = None,
    space: SpaceName = DEFAULT,
    org: Org = DEFAULT,
    as_json: Json = False,
) -> None:
    """List a session's most important memories."""
    with open_space(db, space, org) as target:
        output.memory_table(target.digest(session, audience=audience), as_json, "This session left no memories.")
