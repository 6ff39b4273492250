"""The keys under which a claim is filed, so that it meets the few others that it could bear on."""

from quoth.reconcile.relation.content import DATE, NAME, NUMBER
from quoth.reconcile.relation.reading import read
from quoth.records.extraction import Claim
from quoth.text import lexicon

MAX_HANDLES = 9
_TOO_WIDE = (NAME, DATE, NUMBER, "weekday", "month", "daytime", "season", "frequency")


def handles(claim: Claim) -> set[str]:
    reading = read(claim)
    clauses = reading.clauses
    slots = [slot for clause in clauses for slot in clause.slots]
    if reading.slot or (reading.key and not reading.is_english):
        slots.append(reading.slot or reading.key)
    found = [f"={slot}" for slot in slots]
    for clause in sorted(clauses, key=lambda clause: clause.stance == "affirmed"):
        found += sorted(clause.topic)[:2]
        found += [f"~{type_}" for type_ in sorted(clause.said.values) if not type_.startswith(_TOO_WIDE)][:2]
    words = [
        word for clause in clauses for word in (*clause.said.order, *sorted(clause.said.implied - clause.said.words))
    ]
    words = [word for word in words if word[0] != "#" and not word[0].isdigit() and word != "like"]
    # The opening words hold the verb and its object. Of the rest, rare words find the fewest strangers.
    found += words[:3] + sorted(words[3:], key=lexicon.is_everyday)
    found += [clause.verb for clause in clauses if clause.verb in ("keep", "use", "go", "get")]
    return set(list(dict.fromkeys(found))[:MAX_HANDLES]) or {claim.content.casefold()[:40]}
