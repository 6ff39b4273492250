"""Findings as the hits that callers get."""

import math
from typing import TypeVar

from quoth.recall.matching import excerpt
from quoth.recall.reader import Finding
from quoth.records import Evidence, Hit, Memory

MIDDLING_SCORE, SCORE_SPREAD = 5.0, 3.0

Record = TypeVar("Record", Memory, Evidence)


def hit_of(finding: Finding) -> Hit:
    message, memory, span = finding.turn.message, finding.memory, finding.best.piece.span
    expired = finding.reader.has_expired(finding.turn, span, finding.best.piece.memory_id)
    if memory:
        # The caller gets lists of its own, since the memory is kept for the next call.
        evidence = [_copied(cited, metadata=dict(cited.metadata)) for cited in memory.evidence]
        memory = _copied(memory, labels=list(memory.labels), evidence=evidence)
        place = (message.id, message.session, *span)
        evidence = sorted(
            evidence, key=lambda cited: (cited.message_id, cited.session, cited.start, cited.end) != place
        )
    else:
        evidence, span = [message.evidence(*span)], excerpt(finding.turn, span)
    return Hit(
        text=memory.content if memory else message.content[slice(*span)],
        score=score_of(finding),
        evidence=evidence,
        memory=memory,
        space=finding.reader.space,
        outdated=expired or bool(finding.replaced if memory else finding.turn.replaced_in(span)),
    )


def score_of(finding: Finding) -> float:
    return round(1 / (1 + math.exp((MIDDLING_SCORE - finding.score) / SCORE_SPREAD)), 4)


def _copied(record: Record, **changes: object) -> Record:
    """What `dataclasses.replace` does, at a tenth of its cost."""
    copy = object.__new__(type(record))
    vars(copy).update(vars(record), **changes)
    return copy
