"""One memory in full, for a terminal."""

import sys
from collections.abc import Mapping

from rich.text import Text

from quoth.cli import output
from quoth.records import Evidence, Memory
from quoth.records.clean import printable

SURROUNDINGS = 240


def print_memory(memory: Memory, sources: Mapping[tuple[str, str], str]) -> None:
    """`sources` has the text of the messages that the audience may hear, by session and id."""
    console = output.console()
    console.print(Text(output.one_line(memory.content), style="bold"))
    facts = {
        "id": memory.id,
        "about": f"{memory.subject}"
        + (f" · {memory.key}" if memory.key else "")
        + (f" = {memory.value}" if memory.value else ""),
        "kind": f"{memory.category} · {', '.join(memory.labels)} · {memory.durability}",
        "status": f"{memory.status} · {memory.visibility}" + (" · pinned" if memory.pinned else ""),
        "confidence": f"{memory.confidence:.2f} ({memory.confidence_level})",
        "said": output.counted(memory.extraction_count, "time"),
        "happened": memory.occurred_at and output.day(memory.occurred_at),
        "until": memory.valid_until and output.day(memory.valid_until),
        "successor": memory.superseded_by,
    }
    for name, value in facts.items():
        if value:
            console.print(Text.assemble((f"  {name:<11}", "dim"), output.one_line(value)))
    for cited in memory.evidence:
        when = f"{cited.at:%Y-%m-%d %H:%M}" if cited.at else "undated"
        console.print()
        console.print(Text(output.one_line(f"{cited.speaker}, {when}, in {cited.session}:"), style="dim"))
        console.print(_in_its_source(cited, sources.get((cited.session, cited.message_id))))


def _in_its_source(cited: Evidence, source: str | None) -> Text:
    before, after = (source[: cited.start], source[cited.end :]) if source else ("", "")
    before = before if len(before) <= SURROUNDINGS else "…" + before[-SURROUNDINGS:]
    after = after if len(after) <= SURROUNDINGS else after[:SURROUNDINGS] + "…"
    quote = cited.quote if sys.stdout.isatty() and not output.console().no_color else f"⟦{cited.quote}⟧"
    return Text.assemble("  ", printable(before), (printable(quote), "black on yellow"), printable(after))
