"""Spelling out "it", "that" and bare answers, so that an item stands alone."""

import re

from quoth.extract.minutes.forms import Phrase
from quoth.extract.minutes.lines import Line
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.points import Point, Table
from quoth.extract.minutes.topics import has_a_value, noun_phrase, undated_words

_PRONOUN = (
    r"(?:it|them|(?:that|this|those)(?: one)?"
    r"(?=$|,| (?:by|on|to|for|up|out|over|off|in|after|before|to\w+|now|then|this|next|from|instead|myself)\b))(?!\w)"
)
HAS_PRONOUN = re.compile(rf"((?:\w+ ){{0,3}}?){_PRONOUN}", re.I)
STANDS_IN = re.compile(
    r"(?:(?:do|take|handle|own|grab|cover|pick|have|get|sort|take care of|deal with|get on|get to|help with|be on) )?"
    rf"{_PRONOUN}|(?:take over|help|volunteer|try|do so|do|step in|cover|give it a \w+)"
    r"(?:$| (?:by|for|from|on|then|instead)\b)",
    re.I,
)
LOOKS_UP = re.compile(
    r"(?:find out|check|ask(?: \w+)?|look into|look)(?: (?:it|that)(?: up)?)?(?:$|(?= (?:and|by|with|today|tomorrow)\b))"
)
_WANTS_DOING = re.compile(r" (?:needs?|has|have) to be | needs? \w+ing\b")


def spelt_out(move: Move, table: Table) -> tuple[Phrase, Point | None]:
    """The move's phrase in words that stand alone, and the earlier point that lent them."""
    for earlier in table.points[:-5:-1]:
        if earlier.words and earlier.is_near(move, 3) and (phrase := _with_words_of(earlier, move)):
            return phrase, earlier
    return move.phrase, None


def lines_of(point: Point | None) -> list[Line]:
    return [point.move.line] if point else []


def _with_words_of(earlier: Point, move: Move) -> Phrase | None:
    text, shape = move.phrase
    if earlier.kind == "question" and LOOKS_UP.match(text):
        return Phrase(f"{text}: {earlier.phrase.text.rstrip('?')}", "verb")
    if STANDS_IN.match(text) and shape != "clause":
        if earlier.kind == "proposal" and earlier.phrase.shape == "verb":
            return earlier.phrase
        if _WANTS_DOING.search(earlier.phrase.text):
            return Phrase(f"see that {earlier.phrase.text[0].lower()}{earlier.phrase.text[1:].rstrip('.')}", "verb")
    thing = _thing(earlier)
    if thing and (found := HAS_PRONOUN.match(text)) and not undated_words(thing) & undated_words(text):
        return Phrase(found[1] + thing + text[found.end() :], shape)
    is_bare = shape == "noun" and len(text.split()) <= 3 and move.act in ("propose", "decide")
    if is_bare and (has_a_value(text) or earlier.kind == "question") and (thing := noun_phrase(earlier.phrase.text)):
        return None if undated_words(thing) & undated_words(text) else Phrase(f"{text} for {thing}", "noun")
    return None


def _thing(point: Point) -> str:
    """What a point is about: the first thing that it names, else the object of "use X"."""
    words = point.phrase.text.split()
    is_object = point.kind in ("proposal", "task") and point.phrase.shape != "clause" and 2 <= len(words) <= 3
    return noun_phrase(point.phrase.text) or (" ".join(words[1:]) if is_object else "")
