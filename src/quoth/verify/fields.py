"""The shape of an extractor's output. Users' own extractors can return anything."""

from collections.abc import Sequence
from datetime import date, datetime
from numbers import Real
from typing import get_args

from quoth.records import CATEGORIES, DURABILITIES, LABELS, EntityKind, WordKind
from quoth.records.extraction import Basis, BriefItem, BriefPart, Candidate, Citation, Mention, Window, WordUse

MAX_CONTENT = 4000
MAX_NAME = 200

_BASES, _PARTS = get_args(Basis), get_args(BriefPart)
_ENTITY_KINDS, _WORD_KINDS = get_args(EntityKind), get_args(WordKind)


def is_sound_candidate(item: object, window: Window) -> bool:
    return (
        isinstance(item, Candidate)
        and _is_index(item.turn_index, window)
        and _are_texts((item.quote, item.content, item.key, item.value))
        and _are_texts([text for text in (item.subject, item.when, item.replaces) if text is not None])
        and bool(item.content.strip())
        and len(item.content) <= MAX_CONTENT
        and max(len(item.subject or ""), len(item.key)) <= MAX_NAME
        and (item.category in CATEGORIES or item.category in window.categories)
        and _are_texts(item.labels)
        and 1 <= len(set(item.labels)) <= 3
        and all(label in LABELS for label in item.labels)
        and item.durability in DURABILITIES
        and item.basis in _BASES
        and isinstance(item.confidence, Real)
        and 0 <= float(item.confidence) <= 1
        and all(moment is None or isinstance(moment, datetime) for moment in (item.valid_from, item.valid_until))
        and isinstance(item.support, list | tuple)
        and all(map(_is_sound_citation, item.support))
        and (item.item is None or _is_sound_item(item.item))
    )


def is_sound_mention(item: object, window: Window) -> bool:
    return (
        isinstance(item, Mention)
        and _is_index(item.turn_index, window)
        and _are_texts((item.name, item.relation or ""))
        and max(len(item.name), len(item.relation or "")) <= MAX_NAME
        and item.kind in _ENTITY_KINDS
    )


def is_sound_word(item: object, window: Window) -> bool:
    return (
        isinstance(item, WordUse)
        and _is_index(item.turn_index, window)
        and isinstance(item.word, str)
        and len(item.word) <= MAX_NAME
        and _are_texts(item.misheard_as)
        and item.kind in _WORD_KINDS
    )


def _is_index(index: object, window: Window) -> bool:
    return index in range(len(window.turns)) and not isinstance(index, float | bool)


def _are_texts(texts: Sequence[object]) -> bool:
    return isinstance(texts, list | tuple) and all(isinstance(text, str) for text in texts)


def _is_sound_citation(citation: object) -> bool:
    return isinstance(citation, Citation) and isinstance(citation.turn_index, int) and isinstance(citation.quote, str)


def _is_sound_item(item: object) -> bool:
    return (
        isinstance(item, BriefItem)
        and item.part in _PARTS
        and _are_texts((item.text, item.topic))
        and max(len(item.text), len(item.topic)) <= MAX_CONTENT
        and (item.deadline is None or isinstance(item.deadline, date))
    )
