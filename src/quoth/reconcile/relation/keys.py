"""Change by an extractor's own word, where the judge finds no pattern: another language, or an unusual wording.

A key can be wrong, so in English it counts only beside a word of change or a model's hint.
"""

from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import stems
from quoth.reconcile.relation.reading import Reading
from quoth.reconcile.relation.slots import clash
from quoth.text import lexicon

_FRAME_WORDS = 2  # a clause with more words than this beside its value is about something else too


def says_so(new: Clause, old: Clause, later: Reading, earlier: Reading, hinted: bool) -> bool:
    if not (new.holds and old.holds):
        return False
    is_trusted = hinted or not later.is_english
    ours, theirs = _slots(new, later, is_trusted), _slots(old, earlier, is_trusted)
    if shared := ours.keys() & theirs.keys():
        is_news = hinted or new.news or new.mood == "onset"
        is_sure = is_trusted or (is_news and not new.slots.keys() & old.slots.keys())
        return is_sure and any(clash(slot, ours[slot], theirs[slot], is_news=is_news) for slot in shared)
    if not hinted or (ours and theirs):
        return False
    if later.is_many_valued or earlier.is_many_valued:
        is_reversal = not later.is_english and later.value == earlier.value
        return new.switch or is_reversal
    return bool(old.said.words - new.said.words) and (later.key == earlier.key or new.news)


def _slots(clause: Clause, reading: Reading, is_trusted: bool) -> dict[str, str]:
    if clause.slots or not (reading.slot and reading.value):
        return clause.slots
    return {reading.slot: reading.value} if is_trusted or _bears_out(clause, reading) else {}


def _bears_out(clause: Clause, reading: Reading) -> bool:
    """Whether the clause is little but a name or a number, as "has been in Nairobi for years" is."""
    value, key = stems(reading.value), stems(reading.key.replace("_", " "))
    if reading.slot == "occupation":
        return clause.text.startswith(("@ is a ", "@ works in ")) and "^" not in reading.value
    if not (reading.value[0] == "^" or reading.value[0].isdigit()) or not value <= clause.said.words:
        return False
    name = reading.value.replace("^", "")
    is_place = bool(lexicon.place_rank(name)) or name in lexicon.group("venue")
    if (reading.slot == "employer" and is_place) or (clause.topic and clause.topic.isdisjoint(key)):
        return False
    frame = clause.said.words - value - key - clause.said.typed("")
    return len(frame) <= _FRAME_WORDS and not clause.said.products and (not frame or clause.verb in ("is", "has"))
