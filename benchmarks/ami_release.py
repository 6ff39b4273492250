"""Read the AMI Meeting Corpus's manual annotations (release 1.6.2, CC BY 4.0), which are in NXT XML.

    python benchmarks/ami_release.py ami_public_manual_1.6.2 training ami_train.json.gz

A meeting becomes its dialogue acts in order of time, as `utterances`, and the sections of its minutes (`abstract`,
`actions`, `decisions`, `problems`), whose items name the utterances that the annotators linked them to.
This has been run on small files of our own in the release's layout, but not on the release.
"""

import argparse
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, parse

NITE = "{http://nite.sourceforge.net/}"
# The corpus's standard partition, by series of four meetings. Every other meeting with linked minutes is for training.
SPLITS = {
    **dict.fromkeys(["ES2003", "ES2011", "IS1008", "TS3004", "TS3006"], "development"),
    **dict.fromkeys(["ES2004", "ES2014", "IS1009", "TS3003", "TS3007"], "test"),
}


def meetings(release: Path, split: str) -> Iterator[dict[str, Any]]:
    for links in sorted(release.glob("extractive/*.summlink.xml")):
        name = links.name.split(".")[0]
        if SPLITS.get(name[:6], "training") != split:
            continue
        acts = [act for path in sorted(release.glob(f"dialogueActs/{name}.?.dialog-act.xml")) for act in spoken(path)]
        acts.sort(key=lambda act: act["start"])
        ids = {act["id"]: f"u{n}" for n, act in enumerate(acts)}
        yield {
            "meeting": name,
            "utterances": [act | {"id": ids[act["id"]]} for act in acts],
            **minutes(release / "abstractive" / f"{name}.abssumm.xml", links, ids),
        }


def spoken(path: Path) -> Iterator[dict[str, Any]]:
    """One speaker's dialogue acts, less those that are only a laugh or a noise."""
    meeting, speaker = path.name.split(".")[:2]
    tokens = list(parse(path.parent.parent / "words" / f"{meeting}.{speaker}.words.xml").getroot())
    places = {token.get(f"{NITE}id"): n for n, token in enumerate(tokens)}
    start = 0.0
    for act in parse(path).iter("dact"):
        ranges = [targets(child) for child in act.iter(f"{NITE}child")]
        words = [w for ids in ranges for w in tokens[places[ids[0]] : places[ids[-1]] + 1] if w.tag == "w" and w.text]
        if words:
            start = float(words[0].get("starttime", start))  # a few words have no time
            text = "".join(w.text if w.get("punc") else f" {w.text}" for w in words).strip()
            yield {"id": act.get(f"{NITE}id"), "speaker": speaker, "start": start, "text": text}


def minutes(summary: Path, links: Path, ids: dict[str, str]) -> dict[str, list[dict[str, Any]]]:
    linked = defaultdict(set)
    for link in parse(links).iter("summlink"):
        ends = {pointer.get("role"): targets(pointer)[0] for pointer in link.iter(f"{NITE}pointer")}
        linked[ends.get("abstractive")].add(ends.get("extractive"))
    return {
        section.tag: [
            {"text": (item.text or "").strip(), "evidence": [ids[a] for a in ids if a in linked[item.get(f"{NITE}id")]]}
            for item in section.iter("sentence")
        ]
        for section in parse(summary).getroot()
    }


def targets(reference: Element) -> list[str]:
    """The id that a reference names, or the two ends of its range."""
    return re.findall(r"id\(([^)]+)\)", reference.attrib["href"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", type=Path, help="the unpacked release")
    parser.add_argument("split", choices=["training", "development", "test"])
    parser.add_argument("output", type=Path, help="the gzipped JSON file to write")
    args = parser.parse_args()
    rows = list(meetings(args.release, args.split))
    if not rows:
        parser.error(f"no {args.split} meetings in {args.release}")
    args.output.write_bytes(gzip.compress(json.dumps(rows).encode()))


if __name__ == "__main__":
    main()
