"""From all that the rules found, the few items worth a place."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.errors import ExtractionError
from quoth.privacy.health import is_clinical
from quoth.privacy.secrecy import read_privacy
from quoth.records.gate import PRIVATE, TRUSTED
from quoth.storage.appdata import ItemRow
from quoth.sync import entries
from quoth.sync.fields import BUCKETS, CLOSED_TO_OTHERS, MAX_ITEMS, Field, Item, Path, key_words
from quoth.sync.gathering import Found
from quoth.sync.payload import MAX_TEXT, clean_line
from quoth.sync.registry import rules_for
from quoth.sync.rules import common_rules

MAX_ITEM_LENGTH = 180
_HEALTH_KEYS = frozenset(
    "health medical condition conditions symptoms diagnosis diagnoses prescriptions therapy".split()
)


@dataclass
class _Candidate:
    item: Item
    mentions: int = 1

    @property
    def worth(self) -> float:
        if self.item.bucket == "entities":
            return self.item.weight * self.mentions
        return self.item.weight * (1 + math.log(self.mentions) / 4)


def select_items(skill: str, fields: Sequence[Field], found: Sequence[Found]) -> list[ItemRow]:
    """The lines of the documents, and the entries. All that is part of a private record is private."""
    closed = {one.path[: one.depth] for one in found if _is_closed(one)}
    closed |= {field.path[:-1] for field in fields if _closes_its_event(field)}
    rows = _lines(skill, fields, closed, {one.path[: one.depth] for one in found if one.entry.done})
    for entry, path, depth, _ in found:
        visibility = PRIVATE if entry.kind == "email" or path[:depth] in closed else TRUSTED
        cited = Field(path, entry.title, False).json_path[:MAX_ITEM_LENGTH]
        rows.append(ItemRow(skill, entries.BUCKET, len(rows), entry.packed(), cited, 1, visibility, None))
    return rows


def _is_closed(found: Found) -> bool:
    texts = filter(None, (found.entry.title, found.entry.details))
    return found.secret or any(_is_private(Item("entities", text, Field(found.path, text, False))) for text in texts)


def _closes_its_event(field: Field) -> bool:
    """For an event that is past the most that are kept as entries."""
    in_list = len(field.path) > 1 and isinstance(field.path[-2], int)
    return in_list and field.key in ("visibility", "sensitivity") and field.value in CLOSED_TO_OTHERS


def _lines(skill: str, fields: Sequence[Field], closed: set[Path], finished: set[Path]) -> list[ItemRow]:
    added = [item for rule in rules_for(skill) for item in rule(fields)]
    if not all(isinstance(item, Item) and item.bucket in BUCKETS for item in added):
        raise ExtractionError(f"a sync rule must give Items for {', '.join(BUCKETS)}")
    common = [item for item in common_rules(fields) if item.bucket != "goals" or not _lies_in(item, finished)]
    candidates = _counted([*added, *common])
    _count_in_text([one for one in candidates if one.item.bucket == "entities"], fields)
    rows: list[ItemRow] = []
    # Private items have places of their own, so that a listener cannot tell them by a gap.
    taken: Counter[tuple[str, int]] = Counter()
    for candidate in sorted(candidates, key=lambda one: -one.worth):
        item = candidate.item
        if taken[item.bucket, TRUSTED] < MAX_ITEMS:
            is_private = _is_private(item) or _lies_in(item, closed)
            text, visibility = clean_line(item.text, MAX_ITEM_LENGTH), PRIVATE if is_private else TRUSTED
            taken[item.bucket, visibility] += 1
            if taken[item.bucket, visibility] <= MAX_ITEMS:
                path = item.source.json_path[:MAX_ITEM_LENGTH]
                rows.append(ItemRow(skill, item.bucket, len(rows), text, path, candidate.mentions, visibility, None))
    return rows


def _lies_in(item: Item, records: set[Path]) -> bool:
    path = item.source.path
    return any(path[:depth] in records for depth in range(len(path) + 1))


def _counted(items: list[Item]) -> list[_Candidate]:
    """Each wording once, in the order of the payload."""
    seen: dict[tuple[str, str], _Candidate] = {}
    sources: set[tuple[tuple[str, str], Field]] = set()
    for item in items:
        wording = (item.bucket, " ".join(re.findall(r"\w+", item.text.casefold())))
        if wording[1] and (wording, item.source) not in sources:
            sources.add((wording, item.source))
            if (known := seen.setdefault(wording, _Candidate(item, 0))).item.weight < item.weight:
                known.item = item
            known.mentions += 1
    return list(seen.values())


def _count_in_text(entities: list[_Candidate], fields: Sequence[Field]) -> None:
    """A name recurs in titles and notes too."""
    lengths = {len(_tokens(one.item.text)) for one in entities}
    runs: Counter[tuple[str, ...]] = Counter()
    for field in fields if entities else ():
        tokens = _tokens(str(field.value))
        runs.update({tokens[n : n + size] for size in lengths for n in range(len(tokens) - size + 1)})
    for entity in entities:
        entity.mentions = max(entity.mentions, runs[_tokens(entity.item.text)])


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text))


def _is_private(item: Item) -> bool:
    """App data is about its user, so a bare "insulin" is as personal as "I take insulin"."""
    keys = [word for step in item.source.path if isinstance(step, str) for word in key_words(step)]
    if _HEALTH_KEYS.intersection(keys) or any(map(is_clinical, [*keys, *key_words(item.text)])):
        return True
    whole = str(item.source.value)
    privacy, start = read_privacy(whole), whole.find(item.text)
    if start >= 0 and any(low < start + len(item.text) and start < high for low, high in privacy.spans):
        return True
    return bool(read_privacy(f"My {item.text[:MAX_TEXT]}").spans)
