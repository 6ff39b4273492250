"""Contact details and card numbers found in Microsoft's Presidio research set (MIT, synthetic).

    python benchmarks/contacts.py --data pii.json.gz

A value counts as redacted if no stretch of four of its characters is left in its place, and as private if a private
span touches it. A false hit touches no labelled span of a kind that Quoth looks for.
"""

import argparse
import gzip
import json
from collections import Counter
from pathlib import Path

from quoth.privacy.contacts import contact_spans, redact_contacts
from quoth.privacy.credentials import redact_secrets

REDACTED = ("EMAIL_ADDRESS", "PHONE_NUMBER", "CREDIT_CARD")
PRIVATE = ("STREET_ADDRESS", "US_SSN", "US_DRIVER_LICENSE", "IBAN_CODE")
SOUGHT = (*REDACTED, *PRIVATE, "ZIP_CODE")


def touches(span, label):
    return span[0] < label["end_position"] and label["start_position"] < span[1]


def is_gone(label, text, redacted):
    value, rest = label["entity_value"], text[: label["start_position"]] + text[label["end_position"] :]
    stretches = (value[n : n + 4] for n in range(len(value) - 3))
    return not any(stretch in redacted and stretch not in rest for stretch in stretches)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    cases = json.loads(gzip.decompress(parser.parse_args().data.read_bytes()))
    labelled, caught, counts = Counter(), Counter(), Counter()
    for case in cases:
        text, labels = case["full_text"], [label for label in case["spans"] if label["entity_type"] in SOUGHT]
        spans, redacted = contact_spans(text), redact_contacts(redact_secrets(text))
        for label in labels:
            kind = label["entity_type"]
            labelled[kind] += 1
            caught[kind] += (
                is_gone(label, text, redacted) if kind in REDACTED else any(touches(s, label) for s in spans)
            )
        counts["spans"] += len(spans)
        counts["false_hits"] += sum(not any(touches(span, label) for label in labels) for span in spans)
        if not any(label["entity_type"] in REDACTED for label in labels):
            counts["texts_with_nothing_to_redact"] += 1
            counts["of_those_changed"] += redacted != text
    print(json.dumps({**{kind: f"{caught[kind]}/{labelled[kind]}" for kind in REDACTED + PRIVATE}, **counts}, indent=2))


if __name__ == "__main__":
    main()
