"""Cutting a message into sentences, and telling the speaker's own words from code and pasted text."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from quoth.language.scanning import Span, lazy

MAX_CHARACTERS = 450  # about 128 tokens of English
MAX_WIDE_CHARACTERS = 120  # in Chinese, Japanese and Korean each character is a token
MAX_OWN = 120
MAX_OWN_OF_ASSISTANT = 12
OPENING_SENTENCES = 4
MAX_BORROWED = 4

_STOP = lazy(r"[.!?…।؟]{1,9}[\"'”’)\]*_]{0,4}(?=\s)|[。！？]{1,9}[」』”）]{0,2}|(?<=[a-z]{2})[.!?](?=I[ '’])|\n")
_ABBREVIATION = lazy(
    r"(?<![\w'’.])(?:(?i:mrs?|ms|mx|dr|prof|st|mt|vs|cf|approx|e\.g|i\.e|rev|sgt|capt|ft|feat|vol)|[A-HJ-Z]"
    r"|(?:[A-Z]\.)+[A-Z])$"
)
_SHORT_FORM = lazy(r"\b(?:etc|inc|ltd|co|jr|sr|no|apt|ave|[ap]\.m|ph\.d|jan|feb|aug|sept?|oct|nov|dec|oz|lbs?)$", re.I)
_LIST_NUMBER = lazy(r"\s*\d{1,3}")
_WIDE = lazy("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_WORD = lazy(r"\w")
_FIRST_PERSON = lazy(r"\b(?:I|i|[Mm]y|[Ww]e|[Oo]ur)\b")
_REPORTED_WORK = lazy(r"\bI\b|^\W{0,4}[A-Z][a-z]{1,12}ed (?:the|a|an|all|your|\d)")

_LINE = lazy(r"[^\n]+")
_FENCE = lazy(r'```|~~~|"""')
_TAG = lazy(r"<(/?)([A-Za-z][\w-]{1,40})(?: [^<>\n]{0,200})?>")
_QUOTE_MARK = lazy(r'["“”]|\n\s{0,8}\n')
_CODE_LINE = lazy(
    r"\s{0,40}(?:>|\$ |//|/\*|#include|#!|Traceback \(|File \"|at [\w.$]{1,200}\(|\|.{0,400}\||[{}]"
    r"|\[?\d{4}-\d\d-\d\d[T ]\d\d:|(?:def|class|func|fn|function) \w{1,80}[(:]|import [\w.]{1,80}$"
    r"|from [\w.]{1,80} import |(?:const|let|var) \w{1,80} =|[\w.\[\]]{1,80} [-+:]?= "
    r"|[\w.]{1,80}\([^ ]|\"\w{1,80}\":|SELECT |INSERT |\w{1,40}(?:Error|Exception): )"
)
_TEXT_KIND = (
    r"e-?mail|letter|message|text|article|essay|post|story|poem|paragraph|passage|excerpt|transcript|review|draft"
    r"|script|lyrics|speech|sentences?|quote|reply|note|tweet|comment|document|log|output|error|code|chapter|dialogue"
    r"|prompt|example"
)
_LEAD_IN = lazy(
    r"\b(?:translate|proofread|summari[sz]e|rewrite|re-?phrase|paraphrase|reword|tl;?dr)\b"
    r"|^\W{0,4}(?:(?:please|pls|can you|could you|now|help me) ){0,3}(?:edit|fix|correct|check|improve|polish|shorten"
    r"|classify|analy[sz]e|review|continue|complete|read|rate|reply|respond)\b"
    rf"|\b(?:this|following|here(?:['’]s| is| are)|below)\b[^:.]{{0,40}}\b(?:{_TEXT_KIND})\b"
    r"|\b(?:wrote|writes|says|said|reads|sent(?: me| us)?(?: this)?|posted|texted(?: me)?|replied"
    r"|forwarded)(?: \w+)?\W{0,2}$"
    rf"|^\W{{0,4}}(?:{_TEXT_KIND}|subject|from)\W{{0,3}}$",
    re.I,
)
_OWN_LEAD_IN = lazy(r"\b(?:I|we)(?: \w+)? (?:said|wrote)\b|\b(?:remember|about me|that said|between us)\b", re.I)
_LEAD_IN_END = lazy(r":(?=\s)|[.?](?=[ \t]{0,4}\n)")
_POINTS_AHEAD = lazy(r"\b(?:this|these|following|below)\b", re.I)
_LETTER = lazy(r"^(?:Dear [A-Z]|-{2,20} ?(?:Forwarded|Original) [Mm]essage)", re.M)


def sentence_spans(text: str) -> list[Span]:
    """Every sentence of the text, in any script, without the space around it."""
    return list(_sentences(text, 0, len(text)))


def passages(content: str, role: str) -> list[tuple[int, int, bool]]:
    """The spans to encode, in order, each marked as the speaker's own words or not. Long messages give a selection."""
    own: list[Span] = []
    borrowed: list[Span] = []
    position = 0
    for start, end in [*_borrowed_blocks(content), (len(content), len(content))]:
        quotations = _quotations(content, position, start)
        for sentence in _sentences(content, position, start):
            (borrowed if _opens_within(sentence, quotations) else own).extend(_pieces(content, *sentence))
        borrowed.extend(_pieces(content, start, min(end, start + MAX_BORROWED * MAX_CHARACTERS)))
        position = end
    worded = [span for span in own if _WORD().search(content, *span)]
    chosen = [(*span, True) for span in _selection(content, worded, role)]
    chosen += [(*span, False) for span in borrowed[: 1 if role == "assistant" else MAX_BORROWED]]
    return sorted(chosen) or [(*span, True) for span in own[:1]]


def _selection(content: str, spans: list[Span], role: str) -> list[Span]:
    """Of a long message, the opening and the sentences in which the speaker figures."""
    limit, telling = (MAX_OWN_OF_ASSISTANT, _REPORTED_WORK) if role == "assistant" else (MAX_OWN, _FIRST_PERSON)
    if len(spans) <= limit // 2:
        return spans
    later = [(start, end) for start, end in spans[OPENING_SENTENCES:] if telling().search(content[start:end])]
    return [*spans[:OPENING_SENTENCES], *later][:limit]


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    for stop in _STOP().finditer(text, start, end):
        if _ends_sentence(text, start, stop):
            yield from _trimmed(text, start, stop.end())
            start = stop.end()
    yield from _trimmed(text, start, end)


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    at = stop.start()
    before, after = text[max(start, at - 12) : at], text[stop.end() : stop.end() + 6].lstrip(" ")
    if stop.group() == "\n":
        wrapped = 60 <= at - text.rfind("\n", max(0, at - 101), at) <= 100 and at - start >= 20
        return not (wrapped and after[:1].islower() and not _FIRST_PERSON().match(after))
    if stop.group() != ".":
        return not (after[:1].islower() and stop.group()[-1] in '"”)…')
    if at - start < 6 and _LIST_NUMBER().fullmatch(before):
        return False
    if _ABBREVIATION().search(before):
        return bool(_FIRST_PERSON().match(after)) or after.startswith(("It ", "It'", "The ", "What ", "Can ", "Do "))
    return not (_SHORT_FORM().search(before) and not after[:1].isupper() and not _FIRST_PERSON().match(after))


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if stripped := piece.strip():
        start += len(piece) - len(piece.lstrip())
        yield start, start + len(stripped)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """The span in parts that the encoder can read whole, cut at the best pause."""
    limit = MAX_WIDE_CHARACTERS if _WIDE().search(text, start, min(end, start + MAX_CHARACTERS)) else MAX_CHARACTERS
    while end - start > limit:
        pauses = (text.rfind(mark, start + limit // 3, start + limit) for mark in ("\n", ". ", "; ", ", ", "，", " "))
        cut = next((pause + 1 for pause in pauses if pause > 0), start + limit)
        yield from _trimmed(text, start, cut)
        start = cut
    yield from _trimmed(text, start, end)


def _quotations(text: str, start: int, end: int) -> list[Span]:
    found, opened = [], None
    for mark in _QUOTE_MARK().finditer(text, start, end):
        if opened is not None:
            if mark.group() != "“":
                found.append((opened, mark.start()))
            opened = None
        elif mark.group() in '"“' and not text[mark.start() - 1 : mark.start()].isalnum():
            opened = mark.start()
    return found


def _opens_within(sentence: Span, quotations: list[Span]) -> bool:
    """A sentence that only holds a quotation after its own opening words is still the speaker's."""
    index = bisect_right(quotations, sentence[0], key=lambda span: span[0]) - 1
    if index < 0:
        return False
    opened, closed = quotations[index]
    return sentence[0] < closed and (opened < sentence[0] or closed >= sentence[1] - 3)


def _borrowed_blocks(text: str) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted([*_fenced(text), *_tagged(text), *_code_lines(text), *_pasted(text)]):
        if merged and (start <= merged[-1][1] or text[merged[-1][1] : start].isspace()):
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _fenced(text: str) -> Iterator[Span]:
    position = 0
    while opening := _FENCE().search(text, position):
        closing = text.find(opening.group(), opening.end())
        position = len(text) if closing < 0 else closing + 3
        yield opening.start(), position


def _tagged(text: str) -> Iterator[Span]:
    opened: dict[str, int] = {}
    for tag in _TAG().finditer(text):
        if not tag[1]:
            opened.setdefault(tag[2], tag.start())
        elif tag[2] in opened:
            yield opened.pop(tag[2]), tag.end()


def _code_lines(text: str) -> Iterator[Span]:
    for line in _LINE().finditer(text):
        if _CODE_LINE().match(line.group()) or line.group().rstrip().endswith(("{", ");", "};")):
            yield line.span()


def _pasted(text: str) -> Iterator[Span]:
    """What follows "Translate this:" or "Kim wrote:", to the end of its quotation marks or else of the message."""
    if letter := _LETTER().search(text, 1):
        yield letter.start(), len(text)
    position = 0
    for mark in _LEAD_IN_END().finditer(text):
        reach = text[max(position, mark.start() - 160) : mark.start()]
        position = mark.end()
        lead_in = re.split(r"[.!?]\s|\n", reach)[-1]
        if not _LEAD_IN().search(lead_in) or _OWN_LEAD_IN().search(lead_in):
            continue
        quoted = text[position : position + 8].lstrip().startswith(('"', "“", "```", ">"))
        if not quoted and (mark.group() == ":" or _POINTS_AHEAD().search(lead_in)):
            yield position, len(text)
            return
