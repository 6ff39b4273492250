"""Findings as the hits that callers get."""

import math
from dataclasses import replace

from quoth.recall.matching import excerpt
from quoth.recall.reader import Finding
from quoth.records import Hit

MIDDLING_SCORE, SCORE_SPREAD = 5.0, 3.0


def hit_of(finding: Finding) -> Hit:
    message, memory, span = finding.turn.message, finding.memory, finding.best.piece.span
    if memory:
        # The caller gets lists of its own, since the memory is kept for the next call.
        evidence = [replace(cited, metadata=dict(cited.metadata)) for cited in memory.evidence]
        memory = replace(memory, labels=list(memory.labels), evidence=evidence)
        place = (message.id, message.session, *span)
        evidence = sorted(
            evidence, key=lambda cited: (cited.message_id, cited.session, cited.start, cited.end) != place
        )
    else:
        evidence = [message.evidence(*span)]
    return Hit(
        text=memory.content if memory else message.content[slice(*excerpt(finding.turn, span))],
        score=round(1 / (1 + math.exp((MIDDLING_SCORE - finding.score) / SCORE_SPREAD)), 4),
        evidence=evidence,
        memory=memory,
        space=finding.reader.space,
        outdated=finding.replaced is not None,
    )
