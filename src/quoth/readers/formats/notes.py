"""The notes that coding agents read, such as CLAUDE.md. Each bullet, paragraph or table row is a finished memory."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from quoth.language.block import EXPORTED
from quoth.readers.conversation import Conversation, Reading, UnrelatedFileError, digest, tidy
from quoth.readers.decoding import Text

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

NAME = "notes"

_FILES = ("claude.md", "claude.local.md", "agents.md", "agents.override.md", "gemini.md", "memory.md")
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:[^\n]*\n|[ -] [^\n]*\n)++---\n")
_IMPORTS = re.compile(r"(?:@\S+\s*)+")  # of other files
_LONGEST_COMMAND = 200  # characters; a longer block of code is an example, not something to remember

_Note = tuple[int, str]  # its line, and its words


def recognises(text: Text) -> bool:
    if text.head.lstrip().startswith(EXPORTED):
        raise UnrelatedFileError("it holds memories that Quoth wrote out, and those are not learned again")
    return text.source.path.name.lower() in _FILES


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    source = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), "\n".join(text.lines()))
    page = SyntaxTreeNode(MarkdownIt().enable("table").parse(source))
    at = reading.options.date and reading.time(reading.options.date)
    notes, places = {}, {}
    for section, blocks in _sections(page):
        for line, words in _notes(blocks, ""):
            if content := tidy(words):
                metadata = {"source": text.source.path.name} | ({"section": tidy(section)} if section else {})
                note = {"content": content, "name": reading.options.me, "at": at, "metadata": metadata}
                notes[digest(content)], places[digest(content)] = note, f"line {line}"
    if notes:
        yield Conversation(
            session=reading.options.session or f"notes:{text.source.path.name}",
            messages=[note | {"id": identity} for identity, note in notes.items()],
            places=list(places.values()),
            report=reading.report,
            finished=True,
        )


def _sections(page: "SyntaxTreeNode") -> list[tuple[str, list["SyntaxTreeNode"]]]:
    sections: list[tuple[str, list[SyntaxTreeNode]]] = [("", [])]
    for block in page.children:
        if block.type == "heading":
            sections.append((_words(block), []))
        else:
            sections[-1][1].append(block)
    return sections


def _notes(blocks: list["SyntaxTreeNode"], lead: str) -> Iterator[_Note]:
    """A paragraph that ends in a colon leads into the next block, and is put before each of its notes."""
    own_lead = lead
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        words = _words(block) if block.type == "paragraph" else ""
        if words.rstrip("*_").endswith(":") and following and following.type != "paragraph":
            own_lead = f"{lead}{words} "
            continue
        yield from _notes_in(block, own_lead)
        own_lead = lead


def _notes_in(block: "SyntaxTreeNode", lead: str) -> Iterator[_Note]:
    if block.type == "paragraph" and not _IMPORTS.fullmatch(_words(block)):
        yield _line(block), lead + _words(block)
    elif block.type in ("fence", "code_block"):
        commands = [f"`{line.strip()}`" for line in block.content.split("\n") if line.strip()]
        if lead and len(block.content) <= _LONGEST_COMMAND:
            yield _line(block), lead + ", ".join(commands)
        elif lead:
            yield _line(block), lead.rstrip(": ")
    elif block.type == "table":
        header, *rows = (row for part in block.children for row in part.children)
        for row in rows:
            cells = zip(map(_words, header.children), map(_words, row.children), strict=True)
            yield _line(row), lead + "; ".join(f"{name}: {value}" if name else value for name, value in cells if value)
    elif block.type in ("bullet_list", "ordered_list", "list_item", "blockquote"):
        yield from _notes(block.children, lead)


def _words(block: "SyntaxTreeNode") -> str:
    return " ".join(word for inline in block.children for word in inline.content.split())


def _line(block: "SyntaxTreeNode") -> int:
    return block.map[0] + 1 if block.map else 0
