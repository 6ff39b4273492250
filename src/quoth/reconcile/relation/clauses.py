"""Cutting a claim into clauses, and reading each for who acts, how it is meant and what it says."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from quoth.reconcile.relation import cues
from quoth.reconcile.relation.content import Content, content_of, stems
from quoth.reconcile.relation.grammar import is_being, is_past, is_past_form, is_verb, main_verb, split_at_verb
from quoth.reconcile.relation.rules import rewritten
from quoth.reconcile.relation.slots import slots_of
from quoth.reconcile.relation.wording import notation

MAX_CLAUSES = 6
Stance = Literal["affirmed", "denied", "ended"]
Mood = Literal["state", "onset", "event", "history", "plan", "unreal", "passing"]

_FRONTED = re.compile(r"^((?:in|on|since|as of|every|after|for|at|now|#\d+)\b[^@;]{0,40}?)(?: ,)? (@.*)")
_CONJUNCTION = r" (?:, )?(?:;|but|because|although|though|whereas|so(?= @| now)) "
_NEW_DOER = r" (?:, and|,|and)(?: then)? (?=(?:@|@s (?:\S+ ){1,3}(?:is|was|has)|it|now|is|has|does|not) )"
_VERBS = "works|lives|likes|drives|uses|plays|owns|prefers|moved|joined|started|bought|switched|got|took|went|became"
_NEW_VERB = rf" (?:, )?and (?=(?:{_VERBS}) )"
_BREAK = re.compile(f"{_CONJUNCTION}|{_NEW_DOER}|{_NEW_VERB}")
_TEAM_ITSELF = re.compile(r"(?:is|has) (?!\S+(?:ing|ed) )")
_DATED = re.compile(r"(?<!since )(?<!as of )(?<!from )(?<!starting )#\d")


@dataclass(frozen=True, kw_only=True)
class Clause:
    """`actor` is whoever else than the subject it is about ("sister"), and `topic` whatever thing ("deadline")."""

    text: str
    said: Content
    stance: Stance = "affirmed"
    mood: Mood = "state"
    actor: frozenset[str] = frozenset()
    topic: frozenset[str] = frozenset()
    verb: str = ""
    slots: dict[str, str] = field(default_factory=dict)
    news: bool = False  # worded as a change: "now", "new"
    switch: bool = False  # worded as a replacement: "switched", "instead"
    addition: bool = False
    names_the_old: bool = False  # it says what it displaced, so nothing need be guessed
    successor: "Clause | None" = None  # on what was displaced: the clause that displaced it
    worded: str = ""  # the clause as it was worded, adverbs and all

    @property
    def finished(self) -> bool:
        return bool(cues.FINISHED.search(self.worded)) and not cues.DENIAL.search(self.worded)

    @property
    def is_done(self) -> bool:
        """Does it tell of a deed, as "filed the taxes" and "the taxes are filed" do?"""
        if self.topic and " @ " in f"{self.text} ":
            return False
        is_passive = self.mood == "state" and any(map(is_past_form, self.text.partition(" is ")[2].split()[:1]))
        return self.mood in ("event", "onset") or (bool(self.topic) and is_passive)

    @property
    def has_only_begun(self) -> bool:
        return bool(cues.BEGUN.search(self.worded))

    @property
    def holds(self) -> bool:
        """Does it say how things stand?"""
        return self.mood in ("state", "onset")


def clauses_of(content: str, subject: str) -> tuple[Clause, ...]:
    text = _FRONTED.sub(r"\2 \1", notation(content, subject))
    found: list[Clause] = []
    doer = "@"
    for part in _parts(text)[:MAX_CLAUSES]:
        opening = cues.FILLER.sub("", part).split()[:1]
        if found and opening and is_verb(opening[0]):
            part = f"{doer} {part}"
        doer = split_at_verb(_bare(part))[0] or "@"
        found += _read(part)
    if text.startswith("if "):
        return tuple(replace(clause, mood="unreal") for clause in found)
    return tuple(found)


def _parts(text: str) -> list[str]:
    """A lone name before "and" is half of a subject, not a clause."""
    parts: list[str] = []
    for part in _BREAK.split(text):
        if parts and len(parts[-1].split()) == 1 and parts[-1][0] in "@^":
            parts[-1] += f" and {part}"
        elif part.strip():
            parts.append(part)
    return parts


def _read(worded: str) -> list[Clause]:
    """The clause itself, and one more for anything that it says was displaced."""
    text, displaced = _without_displaced(worded)
    is_switch = bool(displaced or cues.SWITCH.search(worded))
    clause = replace(
        _plain_clause(rewritten(_bare(text), "endings"), worded),
        news=is_switch or bool(cues.NEWS.search(worded)),
        switch=is_switch,
        addition=bool(cues.ADDITION.search(worded)),
        names_the_old=bool(displaced),
    )
    if not displaced or clause.stance != "affirmed":
        return [clause]
    gone = f"prefers {displaced}" if clause.verb == "prefer" else displaced
    ended = Clause(text=gone, said=content_of(gone), stance="ended", mood=clause.mood, actor=clause.actor, news=True)
    return [clause, replace(ended, successor=clause)]


def _plain_clause(text: str, worded: str) -> Clause:
    doer, told = split_at_verb(text)
    if (ending := _ending(doer, told, worded)) is not None:
        text = rewritten(f"{doer} {ending}".strip(), "attributes")
        return _clause(text, doer, told, worded, stance="ended", mood=_mood_of_ending(worded, told), verb="")
    text, stance = _affirmative(text, worded)
    doer, predicate = split_at_verb(text)
    mood = _mood(worded, text, predicate, was_past=is_past(told))
    return _clause(text, doer, predicate, worded, stance=stance, mood=mood, verb=main_verb(predicate))


def _clause(text: str, doer: str, predicate: str, worded: str, *, stance: Stance, mood: Mood, verb: str) -> Clause:
    topic = stems(doer)
    actor = topic if topic and is_being(doer) else frozenset()
    slots = slots_of(predicate if actor else text.removeprefix("@ "), text)
    if doer == "@s team" and not _TEAM_ITSELF.match(predicate):  # it stands for "we"
        text, topic = f"@{text.removeprefix(doer)}", frozenset()
    said = content_of(text)
    return Clause(
        text=text, said=said, stance=stance, mood=mood, actor=actor, topic=topic, verb=verb, slots=slots, worded=worded
    )


def _affirmative(text: str, worded: str) -> tuple[str, Stance]:
    """The clause with any denial taken out of its words and put in its stance."""
    is_denied = len(cues.DENIAL.findall(cues.CONTINUING.sub("", text))) % 2 == 1
    if is_denied:
        text = re.sub(r" (?:does|did) (?=[a-z])", " ", " ".join(cues.DENIAL.sub("", text).split()))
    plain = rewritten(text, "attributes")
    is_denied ^= " not " in plain and " not " not in text  # "is sober"
    if not is_denied:
        return plain, "affirmed"
    return plain, "ended" if "anymore" in worded else "denied"


def _bare(text: str) -> str:
    return " ".join(cues.FILLER.sub("", cues.FILLER.sub("", text).strip()).split()).removesuffix(" ,")


def _without_displaced(text: str) -> tuple[str, str]:
    for pattern, keep in cues.DISPLACED:
        if found := pattern.search(text):
            return f"{text[: found.start()]}{found.expand(keep)}{text[found.end() :]}", _bare(found["old"])
    return text, ""


def _ending(doer: str, predicate: str, worded: str) -> str | None:
    """What the clause says has come to an end: its object, "" for its own doer, or None for nothing."""
    if cues.DENIAL.search(worded):
        return None
    if doer != "@" and cues.OVER.match(predicate) and not (predicate == "parted" and is_being(doer)):
        return ""
    if found := cues.ENDED.match(predicate) or re.match(r"used to (?P<old>.+)", predicate):
        return cues.AFTERTHOUGHT.sub("", found["old"])
    return None


def _mood_of_ending(worded: str, predicate: str) -> Mood:
    if cues.UNREAL.search(worded):
        return "unreal"
    if cues.PLAN.search(worded) and not cues.CALLED_OFF.search(predicate):
        return "plan"
    return "history" if predicate.startswith("used to") else "onset"


def _mood(worded: str, text: str, predicate: str, *, was_past: bool) -> Mood:
    if cues.UNREAL.search(worded):
        return "unreal"
    if cues.PLAN.search(worded):
        return "plan"
    if " not anymore " in worded:
        return "onset"
    if cues.HISTORY.search(worded):
        return "history"
    if cues.PASSING.search(worded) and "has been" not in worded:
        return "passing"
    if cues.ONSET.search(predicate) and (is_past(predicate) or predicate.startswith(("is unemployed", "is retired"))):
        return "onset"
    if is_past(predicate):
        return "onset" if cues.SWITCH.search(f"{worded} {predicate}") else "event"
    if was_past:  # "moved to" has become "lives in"
        return "onset"
    return "passing" if text.startswith("@ ") and _DATED.search(text) and "years_old" not in text else "state"
