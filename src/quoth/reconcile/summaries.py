"""Keeping a consolidated memory true to its parts."""

from collections import Counter
from collections.abc import Collection, Sequence

from quoth.reconcile.heads import head_row, owners_standing
from quoth.records.stored import StoredMemory
from quoth.storage import memories, stored_memories
from quoth.storage.database import Transaction

MAX_SENTENCES = 3
Company = tuple[int, int, int]


def company_of(stored: StoredMemory) -> Company | None:
    """Its subject, visibility and circle, which all parts of a summary share. None if it cannot be a part."""
    kinds = {(statement.subject_no, statement.visibility, statement.circle) for statement in stored.statements}
    if len(kinds) != 1 or stored.pinned or owners_standing(stored).status != "active":
        return None
    return kinds.pop()


def contents_of(parts: Sequence[StoredMemory]) -> list[str]:
    heads = sorted((owners_standing(part).head for part in parts), key=lambda head: head.order)
    return [head.claim.content for head in heads]


def join(contents: Sequence[str]) -> str:
    """Every statement in its own words, in at most three sentences."""
    size = -(-len(contents) // MAX_SENTENCES)
    groups = (contents[start : start + size] for start in range(0, len(contents), size))
    return " ".join("; ".join(content.rstrip(". ") for content in group) + "." for group in groups)


def mend(tx: Transaction, summary_ids: Collection[str], reworded: Collection[str]) -> None:
    """Rebuild the summaries that lost a part, or are among `reworded`. One with a single part left is dissolved."""
    for summary in stored_memories.load(tx.conn, tx.space.id, summary_ids).values():
        everyone = summary.parts
        companies = {part.id: company_of(part) for part in everyone}
        common = Counter(filter(None, companies.values())).most_common(1)
        summary.parts = [
            part for part in everyone if common and companies[part.id] == common[0][0] and common[0][1] > 1
        ]
        released = [part for part in everyone if part not in summary.parts]
        for part in released:
            part.summary_id = None
        memories.save_heads(tx, [head_row(part, tx.next_no()) for part in released])
        if not summary.parts:
            memories.remove(tx, [summary.id])
            tx.start_epoch()
            continue
        if released or summary.id in reworded:
            summary.summary = join(contents_of(summary.parts))
        memories.save_heads(tx, [head_row(summary, tx.next_no())])
