"""Reading and applying rules.txt."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from quoth.text import lexicon

Rule = tuple[re.Pattern[str], str]


def rewritten(text: str, section: str) -> str:
    """The text after each rule of a section, in turn."""
    text = f" {text}"
    for pattern, replacement in _rules(section):
        if pattern.search(text):
            text = " " + " ".join(pattern.sub(f" {replacement}", text).split())
    return text.strip()


def readings(text: str, section: str) -> Iterator[str]:
    """What each rule of a section gives, if it matches at the start of the text."""
    text = f" {text}"
    return (found.expand(result) for pattern, result in _rules(section) if (found := pattern.match(text)))


@cache
def _rules(section: str) -> list[Rule]:
    macros: dict[str, str] = {}
    rules, current = [], ""
    for line in _lines():
        if line.startswith("["):
            current = line.strip("[]")
        elif " := " in line:
            name, pattern = line.split(" := ")
            macros[name] = f"(?:{_expanded(pattern, macros)})"
        elif current == section:
            pattern, result = line.split(" =>")
            rules.append((_whole_tokens(_expanded(pattern, macros)), result.strip()))
    return rules


def _lines() -> list[str]:
    text = Path(__file__).with_name("rules.txt").read_text("utf-8").replace("\n    ", "")
    return [line for line in text.splitlines() if line and not line.startswith("# ")]


def _expanded(pattern: str, macros: dict[str, str]) -> str:
    return re.sub(r"<([A-Za-z]+)>", lambda name: macros.get(name[1]) or _one_of(name[1]), pattern)


def _one_of(group: str) -> str:
    words = lexicon.products() if group == "product" else lexicon.group(group)
    spellings = (r" \^?".join(map(re.escape, re.split("[ -]", word))) for word in sorted(words))
    return f"(?:{'|'.join(spellings)})"


def _whole_tokens(pattern: str) -> re.Pattern[str]:
    """It opens with a space, which the engine finds far faster than the edge of a token."""
    anchored = re.sub(r"(?:^|(?<=[|:]))\^", "(?<=^ )", pattern)
    return re.compile(rf" (?:{anchored})(?![^ ])")
