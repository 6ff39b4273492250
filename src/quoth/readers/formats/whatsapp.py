"""WhatsApp's "Export chat" text, from Android and iOS, in any language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from quoth.readers.conversation import Conversation, Reading, Turn, tidy_name
from quoth.readers.decoding import Text, split_lines
from quoth.readers.report import Reason
from quoth.readers.roles import identify
from quoth.readers.times import CLOCK, NUMERIC_DATE, Calendar

NAME = "WhatsApp"

_MARK = "\u200e"  # on iOS it opens whatever the app wrote itself, in every language
_LONGEST_HEADER = 64
_LONGEST_DATE = 18
_TITLE_LINES = 10
_STAMP = rf"({NUMERIC_DATE}[,،]? (?:(?:à|um|às|kl\.?|klo) )?{CLOCK}|{CLOCK}, {NUMERIC_DATE})"
_STYLES = (re.compile(rf" *{_STAMP} +[-–—] ", re.IGNORECASE), re.compile(rf" *\[{_STAMP}\] ", re.IGNORECASE))
_AS_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2009\u202f", " "))
_MARKS = "\u200e\u200f"
_MARK_IN_STAMP = re.compile(rf"(?<=\d)[{_MARKS}\u061c]+(?=[./،-])|(?<=^\[)[{_MARKS}]+")  # in right-to-left scripts
_LOG_LEVEL = re.compile(r"(?:\S+ - |\w+\.|\[)?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)\b")
_AUTHOR = re.compile(r"([^:\n]{1,100}):")
_QUOTED_TITLE = re.compile(r" [\"“„«‘'][^\"”“»’']*$| (?:changed|created) (?:the|this|group)\b")
_TRAILER = re.compile(rf"{_MARK}<[^<>\n]{{1,80}}>$|<This message was edited>$|<Se editó este mensaje\.>$")
_PLACEHOLDER = re.compile(r"<[^\W\d_][^<>/=\n]{1,40}[ \u00a0][^<>/=\n]{1,30}>|<[^\x00-\x7f][^<>\n]{1,40}>")
_ATTACHMENT = re.compile(
    r"[^\n]{1,200}\.\w{2,4} \((?:file attached|archivo adjunto|Datei angehängt|fichier joint|arquivo anexado|"
    r"ficheiro anexado|file allegato|bestand bijgevoegd)\)|(?:IMG|VID|PTT|AUD|STK|DOC)-\d{8}-WA\d+\S* \([^()]{1,40}\)|"
    r"(?:image|video|audio|sticker|GIF|document|Contact card) omitted|location: https://\S+|live location shared"
)
_NOTICES = frozenset(
    {
        "null",
        "this message was deleted",
        "you deleted this message",
        "waiting for this message",
        "missed voice call",
        "missed video call",
        "se eliminó este mensaje",
        "eliminaste este mensaje",
        "diese nachricht wurde gelöscht",
        "du hast diese nachricht gelöscht",
        "ce message a été supprimé",
        "vous avez supprimé ce message",
        "mensagem apagada",
        "esta mensagem foi apagada",
        "você apagou esta mensagem",
        "questo messaggio è stato eliminato",
        "hai eliminato questo messaggio",
        "dit bericht is verwijderd",
        "данное сообщение удалено",
    }
)


@dataclass
class _Entry:
    number: int
    stamp: str
    lines: list[str]


def recognises(text: Text) -> bool:
    opening = [line for line in split_lines(text.head) if line][:_TITLE_LINES]
    headers = [header for line in opening for style in _STYLES if (header := _header(style, line))]
    # A program's log has the same stamps, with a level where the name would be.
    return bool(headers) and not any(_LOG_LEVEL.match(rest) for _, rest in headers)


def _header(style: re.Pattern[str], line: str) -> tuple[str, str] | None:
    """The stamp that opens a line, and the rest of it."""
    line = line.lstrip(_MARKS)
    if not line.isascii():
        line = _MARK_IN_STAMP.sub("", line[:_LONGEST_DATE]) + line[_LONGEST_DATE:]
    found = style.match(line[:_LONGEST_HEADER].translate(_AS_SPACES))
    return (found[1], line[found.end() :]) if found else None


def read(text: Text, reading: Reading) -> Iterator[Conversation]:
    entries = _entries(text.lines())
    calendar = Calendar((entry.stamp for entry in entries), reading.options.date_order)
    turns = []
    for entry in entries:
        with reading.record(f"line {entry.number}"):
            said = _turn(entry, calendar)
            if isinstance(said, Turn):
                turns.append(said)
            else:
                reading.report.skip(said)
    return reading.conversation("whatsapp", turns, named=False)


def _entries(lines: list[str]) -> list[_Entry]:
    """The file's first header sets the style, so that a chat pasted into a message does not split it."""
    style = next(style for line in lines for style in _STYLES if _header(style, line))
    entries: list[_Entry] = []
    for number, line in enumerate(lines, 1):
        if header := _header(style, line):
            entries.append(_Entry(number, header[0], [header[1]]))
        elif entries:
            entries[-1].lines.append(line)
    return entries


def _turn(entry: _Entry, calendar: Calendar) -> Turn | Reason:
    whole = "\n".join(entry.lines).strip()
    author = _AUTHOR.match(whole)
    if author is None or _QUOTED_TITLE.search(author[1]):
        return "notice"
    body = _own_words(whole[author.end() :].strip())
    if reason := _not_speech(body):
        return reason
    role, name = identify("", tidy_name(author[1]).removeprefix("~").strip())
    return Turn(place=f"line {entry.number}", role=role, name=name, content=body, at=calendar.read(entry.stamp))


def _own_words(body: str) -> str:
    """Without the mark of an edit, and without the file that a caption came with."""
    body = _TRAILER.sub("", body).strip() or body
    first, _, caption = body.partition("\n")
    return caption.strip() if caption.strip() and _is_media(first) else body


def _is_media(line: str) -> bool:
    line = line.strip(_MARKS)
    return bool(_PLACEHOLDER.fullmatch(line) or _ATTACHMENT.fullmatch(line.rpartition(_MARK)[2]))


def _not_speech(body: str) -> Reason | None:
    if _is_media(body):
        return "media"
    if body.lstrip(_MARK).startswith(("[Forwarded]", "Forwarded\n")):
        return "forwarded"
    if body.startswith((_MARK, "POLL:\n", "Messages and calls are end-to-end encrypted.")):
        return "notice"
    return "notice" if body.rstrip(".").lower() in _NOTICES else None
