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
from quoth.sync.fields import BUCKETS, MAX_ITEMS, Field, Item, key_words
from quoth.sync.payload import MAX_TEXT, clean_text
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


def select_items(skill: str, fields: Sequence[Field]) -> list[ItemRow]:
    added = [item for rule in rules_for(skill) for item in rule(fields)]
    if not all(isinstance(item, Item) and item.bucket in BUCKETS for item in added):
        raise ExtractionError(f"a sync rule must give Items for {', '.join(BUCKETS)}")
    candidates = _counted([*added, *common_rules(fields)])
    _count_in_text([one for one in candidates if one.item.bucket == "entities"], fields)
    rows: list[ItemRow] = []
    # Private items have places of their own, so that a listener cannot tell them by a gap.
    taken: Counter[tuple[str, int]] = Counter()
    for candidate in sorted(candidates, key=lambda one: -one.worth):
        item = candidate.item
        if taken[item.bucket, TRUSTED] < MAX_ITEMS:
            text, visibility = _clipped(item.text), PRIVATE if _is_private(item) else TRUSTED
            taken[item.bucket, visibility] += 1
            if taken[item.bucket, visibility] <= MAX_ITEMS:
                path = item.source.json_path[:MAX_ITEM_LENGTH]
                rows.append(ItemRow(skill, item.bucket, len(rows), text, path, candidate.mentions, visibility, None))
    return rows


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


def _clipped(text: str) -> str:
    line = " ".join(clean_text(text, MAX_TEXT).split())
    if len(line) <= MAX_ITEM_LENGTH:
        return line
    opening = line[: MAX_ITEM_LENGTH - 1]
    return (opening.rpartition(" ")[0] if " " in opening[-30:] else opening) + "…"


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
