"""Date resolution beside dateparser, on the English DateTimeModel cases of Microsoft Recognizers-Text (MIT).

    pip install dateparser
    python benchmarks/dates.py --data dates.json.gz

A day-level case has one result, which is a date. Where the case lists a past and a future reading, either is right.
A system is right if the first date that it finds is that day. A case with no result should give no date.
"""

import argparse
import gzip
import json
import time
from datetime import UTC, datetime
from pathlib import Path

from quoth.language.dates import find_dates


def with_quoth(text, at):
    return [mention.first if mention.grain == "day" else "longer" for mention in find_dates(text, at)]


def with_dateparser(text, at):
    from dateparser.search import search_dates

    found = search_dates(text, languages=["en"], settings={"RELATIVE_BASE": at.replace(tzinfo=None)})
    return [moment.date() for _, moment in found or ()]


def expected_days(case):
    if len(case["Results"]) != 1 or case["Results"][0].get("TypeName") != "datetimeV2.date":
        return set()
    readings = case["Results"][0].get("Resolution", {}).get("values", [])
    return {reading["value"] for reading in readings if reading.get("value", "")[:1].isdigit()}


def score(find, cases):
    def found(case):
        said = case.get("Context", {}).get("ReferenceDateTime", "2016-11-07")
        at = datetime.fromisoformat(said[:19]).replace(tzinfo=UTC)
        return find(case["Input"], at)

    dated, undated = [case for case in cases if expected_days(case)], [case for case in cases if not case["Results"]]
    for case in dated[:20]:
        found(case)  # loads what is loaded once
    started = time.process_time()
    answers = [(found(case), expected_days(case)) for case in dated]
    seconds = time.process_time() - started
    right = sum(bool(days) and str(days[0]) in expected for days, expected in answers)
    return {
        "cases": len(dated),
        "right": round(right / len(dated), 3),
        "no_answer": round(sum(not days for days, _ in answers) / len(dated), 3),
        "cases_with_no_date": len(undated),
        "false_hits": sum(bool(found(case)) for case in undated),
        "ms_a_case": round(1000 * seconds / len(dated), 2),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    cases = json.loads(gzip.decompress(parser.parse_args().data.read_bytes()))
    print(json.dumps({"quoth": score(with_quoth, cases), "dateparser": score(with_dateparser, cases)}, indent=2))


if __name__ == "__main__":
    main()
