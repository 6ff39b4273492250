"""Recall finds a message once, by its best words. mem0's callers expect memories, and all that bear on the query."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from quoth.api.arguments import MAX_K
from quoth.api.space import Space
from quoth.mem0.entries import Entry
from quoth.records import Evidence


def search(
    space: Space, query: str, allowed: Iterable[tuple[Entry, Evidence]], count: int, threshold: float
) -> list[dict[str, Any]]:
    """Those of the allowed memories that the best messages gave, each with its message's score."""
    by_message = defaultdict(list)
    for entry, said in allowed:
        for cited in entry.latest.evidence:
            by_message[cited.session, cited.message_id].append((entry, said))
    if not by_message:
        return []
    # Many hits give no allowed memory. Only if the first few do not give enough is the rest asked for.
    for k in (min(4 * count + 20, MAX_K), MAX_K):
        hits = space.recall(query, k=k, min_score=threshold)
        found: dict[str, dict[str, Any]] = {}
        for hit in (hit for hit in hits if not hit.outdated or (hit.memory and hit.memory.status == "active")):
            best = hit.evidence[0]
            given = by_message[best.session, best.message_id]
            for entry, said in sorted(given, key=lambda each: each[0].latest.content != hit.text):
                found.setdefault(entry.id, entry.shown(said) | {"score": hit.score})
        if len(found) >= count or len(hits) < k:
            break
    return list(found.values())
