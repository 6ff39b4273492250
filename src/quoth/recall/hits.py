"""Findings as the hits that callers get."""

import math

from quoth.recall.parts import excerpt
from quoth.recall.reader import Finding
from quoth.records import Hit

MIDDLING_SCORE, SCORE_SPREAD = 5.0, 3.0


def hit_of(finding: Finding) -> Hit:
    message, memory, (start, end) = finding.source.message, finding.memory, finding.best.span
    if memory:
        place = (message.id, message.session, start, end)
        evidence = sorted(memory.evidence, key=lambda e: (e.message_id, e.session, e.start, e.end) != place)
        text = memory.content
    else:
        evidence = [message.evidence(start, end)]
        text = (
            message.content[slice(*excerpt(finding.source, (start, end)))] if finding.sentences else evidence[0].quote
        )
    return Hit(
        text=text,
        score=round(1 / (1 + math.exp((MIDDLING_SCORE - finding.score) / SCORE_SPREAD)), 4),
        evidence=evidence,
        memory=memory,
        space=finding.reader.scope.space.name,
        outdated=finding.outdated,
    )
