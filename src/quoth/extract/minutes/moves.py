"""What a line does in the conversation: how it answers the last speaker, and what it puts forward."""

import re
from dataclasses import dataclass, replace
from typing import Literal, get_args

from quoth.extract.minutes import phrases
from quoth.extract.minutes.forms import Act, Phrase, match_form
from quoth.extract.minutes.lines import Line
from quoth.extract.minutes.people import People
from quoth.extract.minutes.topics import has_a_value

# "Good plan" agrees; "yes" and "okay" only answer the last thing said; "too slow" is a doubt and "no" a refusal.
Stance = Literal["no", "agree", "yes", "nod", "doubt"]

_OPENERS = {
    "agree": phrases.AGREE,
    "yes": phrases.YES,
    "no": phrases.NO,
    "nod": phrases.NOD,
    "reconsiders": phrases.SECOND_THOUGHT,
    "recaps": phrases.RECAP,
    "aside": phrases.ASIDE,
}
_ASKS = re.compile(
    r"(?:(?:who|what|when|where|why|which|how)(?: \w+){0,2} (?:is|are|do|does|did|will|would|should|can)"
    r"|(?:do|does|did|is|are|has|have|should) (?:we|you|they|anyone|there))\b[^.!]*$",
    re.I,
)
_CONDITION = re.compile(r"(?:if|unless|suppose|imagine|last \w+|\w+ (?:said|says|wrote|asked))\b", re.I)
_CONTRAST = re.compile(r"\b(?:but|still|though|however|rather|instead|prefer|better|disagree|would argue)\b", re.I)


@dataclass(frozen=True, eq=False)
class Move:
    """`body` is the line without its opening words and form of address. `to` is who is addressed or made owner."""

    line: Line
    body: str
    act: Act = "say"
    phrase: Phrase = Phrase("", "clause")  # noqa: RUF009  (a phrase is immutable)
    stance: Stance | None = None
    to: str | None = None
    changes: bool = False  # speaks of moving or replacing something
    reconsiders: bool = False  # goes back on what was said
    recaps: bool = False

    @property
    def speaker(self) -> str:
        return self.line.speaker

    @property
    def assents(self) -> bool:
        return self.stance in ("agree", "yes", "nod")

    @property
    def dissents(self) -> bool:
        return self.stance in ("no", "doubt")

    @property
    def contrasts(self) -> bool:
        return bool(_CONTRAST.search(self.line.text))

    @property
    def asks(self) -> bool:
        return "?" in self.body[-3:] or bool(_ASKS.match(self.body))


def read_move(line: Line, people: People) -> Move:
    body, opened, addressee = _open(line.text, people)
    stance: Stance | None = next((stance for stance in get_args(Stance) if stance in opened), None)
    stance = stance or _closing_stance(body)
    reconsiders = "reconsiders" in opened or bool(re.search(r"\b(?:instead|after all)\b", body))
    changes = reconsiders or bool(phrases.CHANGE.search(body))
    move = Move(line, body, "say", Phrase(body, "clause"), stance, addressee, changes, reconsiders, "recaps" in opened)
    move = _with_act(move, people)
    return replace(move, stance="doubt") if _doubts(move) else move


def _open(text: str, people: People) -> tuple[str, set[str], str | None]:
    """Peels "Okay, so, Ben," off the front."""
    opened: set[str] = set()
    text, addressee = people.addressed_last(text)
    while text:
        for kind, pattern in _OPENERS.items():
            if found := pattern.match(text):
                opened.add(kind)
                text = text[found.end() :]
                break
        else:
            text, named = people.addressed_first(text)
            if named is None:
                break
            addressee = f"{addressee} and {named}" if addressee and not opened else named
    return text, opened, addressee


def _closing_stance(body: str) -> Stance | None:
    """As in "Good catch, agreed" and "It's dearer, so no"."""
    ending = re.split(r", (?:so |but )?| [-–—] ", body)[-1]
    for stance in ("no", "agree", "yes") if ending != body and "?" not in ending else ():
        if _OPENERS[stance].fullmatch(ending):
            return stance
    return None


def _with_act(move: Move, people: People) -> Move:
    body = move.body
    if not any(map(str.isalnum, body)):
        return replace(move, body="", act="poll" if move.to and move.line.text.endswith("?") else "say")
    if phrases.POLL.match(body):
        return replace(move, act="poll")
    if phrases.PARKING.search(body) and not body.startswith("I will "):
        return replace(move, act="park")
    if phrases.HOUSEKEEPING.search(body) and len(move.line.words) < 6:
        return replace(move, act="chat")
    if found := match_form(body, move.to, people) or _form_after_a_comma(move, people):
        act, phrase, owner = found
        if act in ("commit", "assign") and phrases.HEDGE.search(body):
            return move
        return replace(move, act=act, phrase=phrase, to=owner or move.to)
    if move.asks and len(body.split()) <= 3 and has_a_value(body) and not _ASKS.match(body):
        return replace(move, act="propose", phrase=Phrase(body.rstrip("?").removesuffix(" then").rstrip(","), "noun"))
    if move.asks:
        return replace(move, act="ask")
    if phrases.RETRACTION.search(body) and not body.startswith(("I cannot", "I will not")):
        return replace(move, act="retract")
    if (lesson := phrases.LESSON.search(body)) and len(learnt := body[lesson.end() :].strip(" ,:")) > 12:
        return replace(move, act="learn", phrase=Phrase(learnt, "clause"))
    if phrases.IGNORANCE.search(body) and not phrases.OBJECTION.search(body):
        return replace(move, act="shrug")
    return move


def _form_after_a_comma(move: Move, people: People) -> tuple[Act, Phrase, str | None] | None:
    """As in "Having slept on it, I propose that we wait". A condition is not so lightly skipped."""
    for comma in list(re.finditer(r"[,:] | [-–—] ", move.body))[:3] if not _CONDITION.match(move.body) else ():
        rest, _, addressee = _open(move.body[comma.end() :], people)
        if (found := match_form(rest, addressee or move.to, people)) and found[0] != "opine":
            return found[0], found[1], found[2] or addressee
    return None


def _doubts(move: Move) -> bool:
    if move.act not in ("say", "opine") or move.stance == "no":
        return False
    objects = bool(phrases.OBJECTION.search(move.body))
    if move.assents:
        return objects or (move.act == "opine" and move.contrasts)
    return objects
