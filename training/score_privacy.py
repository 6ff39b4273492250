"""Score what a store makes private, rules and note taker together, against `text/notes_test/privacy.txt`."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

import conversations

import quoth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each turn that was judged wrongly")
    options = parser.parse_args()
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder, quoth.open(Path(folder, "quoth.db")) as store:
        for number, conversation in enumerate(conversations.read(options.file, [])):
            space, last = store.space(str(number)), conversation.turns[-1]
            said = [{"role": turn.role, "name": turn.speaker, "content": turn.content} for turn in conversation.turns]
            space.add(said, session="chat")
            wanted, hidden = bool(last.private), space.messages()[-1].visibility == "private"
            counts[wanted, hidden] += 1
            if options.errors and wanted != hidden:
                print("missed" if wanted else "hidden", last.content)
    print(f"found {counts[True, True]} of {counts[True, True] + counts[True, False]} private turns")
    print(f"hid {counts[False, True]} of {counts[False, True] + counts[False, False]} others")


if __name__ == "__main__":
    main()
