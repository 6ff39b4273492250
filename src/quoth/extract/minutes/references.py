"""Spelling out "it", "that" and bare answers, so that an item stands alone."""

import re

from quoth.extract.minutes.forms import Phrase
from quoth.extract.minutes.lines import Line
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.points import Point, Table
from quoth.extract.minutes.topics import has_a_value, noun_phrase, undated_words, with_value

_PRONOUN = (
    r"(?:it|them|one(?=$| up| by| to\w+)|(?:that|this|those)(?: one)?"
    r"(?=$|,| (?:by|on|to|for|up|out|over|off|in|after|before|to\w+|now|then|this|next|from|instead|myself)\b))(?!\w)"
)
HAS_PRONOUN = re.compile(rf"((?:(?!the |an? |our )\w+ |a look at ){{0,3}}?){_PRONOUN}", re.I)
STANDS_IN = re.compile(
    r"(?:(?:do|take|handle|own|grab|cover|pick|have|get|sort|take care of|deal with|get on|get to|help with|be on) )?"
    rf"{_PRONOUN}|(?:take over|help|volunteer|try|do so|do|step in|cover|give it a \w+"
    r"|implement\w*|start\w*|fix\w*|doing|work\w* on|handl\w+|(?:have|take) a look(?: at (?:it|that))?)"
    r"(?:$| (?:by|for|from|then|now|instead)\b)",
    re.I,
)
LOOKS_UP = re.compile(
    r"(?:find out|check|ask(?: \w+)?|look into|look)(?: (?:it|that)(?: up)?)?"
    r"(?:$|(?= (?:and|by|with|today|tomorrow)\b))"
)
_WANTS_DOING = re.compile(r"(.+?) (?:still )?(?:needs?|has|have) to be (.+?)\W*$")


def spelt_out(move: Move, table: Table) -> tuple[Phrase, Point | None]:
    """The move's phrase in words that stand alone, and the earlier point that lent them."""
    recent = table.points[:-5:-1]
    if move.phrase.shape == "noun":  # a bare "Friday" amends the proposal, not the objection to it
        recent.sort(key=lambda point: point.kind == "remark")
    for earlier in recent:
        if earlier.words and earlier.is_near(move, 3) and (phrase := _with_words_of(earlier, move)):
            return phrase, earlier
    return move.phrase, None


def lines_of(point: Point | None) -> list[Line]:
    return [point.move.line] if point else []


def _with_words_of(earlier: Point, move: Move) -> Phrase | None:
    text, shape = move.phrase
    if shape == "quotation":
        return None
    if earlier.kind == "question" and LOOKS_UP.match(text):
        return Phrase(f"{text}: {earlier.phrase.text.rstrip('?')}", "verb")
    if STANDS_IN.match(text) and shape in ("verb", "noun"):
        if earlier.kind == "proposal" and earlier.phrase.shape == "verb":
            return earlier.phrase
        if wanted := _WANTS_DOING.match(earlier.phrase.text):
            return Phrase(f"get {noun_phrase(wanted[1]) or wanted[1]} {wanted[2]}", "verb")
    thing = _thing(earlier, text.partition(" ")[0])
    if thing and (found := HAS_PRONOUN.match(text)) and not undated_words(thing) & undated_words(text):
        return Phrase(found[1] + thing + text[found.end() :], shape)
    is_bare = shape == "noun" and len(text.split()) <= 3 and move.act in ("propose", "decide")
    if is_bare and earlier.kind == "proposal" and (changed := with_value(earlier.phrase.text, text)):
        return Phrase(changed, earlier.phrase.shape)
    if is_bare and (has_a_value(text) or earlier.kind == "question") and (thing := noun_phrase(earlier.phrase.text)):
        return None if undated_words(thing) & undated_words(text) else Phrase(f"{text} for {thing}", "noun")
    return None


def _thing(point: Point, verb: str) -> str:
    """What a point is about: the object of the same verb, else the first thing it names, else the X of "use X"."""
    words = point.phrase.text.rstrip(".?!").split()
    if verb in words[-4:-1]:
        return " ".join(words[words.index(verb) + 1 :])
    is_object = point.kind in ("proposal", "task") and point.phrase.shape in ("verb", "noun") and 2 <= len(words) <= 3
    return noun_phrase(point.phrase.text) or (" ".join(words[1:]) if is_object else "")
