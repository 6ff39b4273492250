"""The keys under which a claim is filed, so that it meets the few others that it could bear on."""

from quoth.reconcile.relation import keys
from quoth.reconcile.relation.clauses import clauses_of
from quoth.reconcile.relation.content import DATE, NAME, NUMBER
from quoth.records.extraction import Claim
from quoth.text import lexicon

MAX_HANDLES = 9
_TOO_WIDE = (NAME, DATE, NUMBER, "weekday", "month", "daytime", "season", "frequency")


def handles(claim: Claim) -> set[str]:
    clauses = clauses_of(claim.content, claim.subject)
    slots = [slot for clause in clauses for slot in clause.slots]
    if slot := keys.slot_of(claim):
        slots.append(slot)
    elif claim.key and not keys.is_english(claim):
        slots.append(keys.key_of(claim))
    found = [f"={slot}" for slot in slots]
    for clause in sorted(clauses, key=lambda clause: clause.stance == "affirmed"):
        found += sorted(clause.topic)[:2]
        found += [f"~{type_}" for type_ in sorted(clause.said.values) if not type_.startswith(_TOO_WIDE)][:2]
    words = [word for clause in clauses for word in (*clause.said.order, *sorted(clause.said.implied - clause.said.words))]
    words = [word for word in words if word[0] != "#" and not word[0].isdigit() and word != "like"]
    # The opening words hold the verb and its object. Of the rest, rare words find the fewest strangers.
    found += words[:3] + sorted(words[3:], key=lexicon.is_everyday)
    return set(list(dict.fromkeys(found))[:MAX_HANDLES]) or {claim.content.casefold()[:40]}
