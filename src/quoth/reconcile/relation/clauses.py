"""Cutting a claim into clauses, and reading each for who acts, how it is meant and what it says."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from quoth.reconcile.relation import cues
from quoth.reconcile.relation.content import Content, content_of, stems
from quoth.reconcile.relation.slots import slots_of
from quoth.reconcile.relation.wording import notation, rewritten
from quoth.text import lexicon
from quoth.text.terms import stem

MAX_CLAUSES = 6
Stance = Literal["affirmed", "denied", "ended"]
Mood = Literal["state", "onset", "event", "history", "plan", "unreal", "passing"]

_AUXILIARIES = frozenset("is was has had does did can will would should must may might could not".split())
_NO_VERB_AFTER = frozenset("@s the a of for to in on at with this that every".split())
_FRONTED = re.compile(r"^((?:in|on|since|as of|every|after|for|at|now|#\d+)\b[^@;]{0,40}?)(?: ,)? (@.*)")
_BREAK = re.compile(
    r" (?:, )?(?:;|but|because|although|though|whereas|so(?= @| now)) | (?:, and|,|and)(?: then)? (?=@ |"
    r"@s (?:\S+ ){1,3}(?:is|was|has) |it |now |is |has |does |not (?:anymore|likes) )| (?:, )?and (?=(?:works|lives|"
    r"likes|drives|uses|plays|owns|prefers|moved|joined|started|bought|switched|got|took|went|became) )"
)
_PERFECT_STATE = re.compile(r"has been|has .*\b(?:since|for \S+ (?:years|months)|so far|always)\b")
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
        is_passive = self.mood == "state" and any(map(_is_past_form, self.text.partition(" is ")[2].split()[:1]))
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
        if found and opening and _is_verb(opening[0]):
            part = f"{doer} {part}"
        doer = _split_at_verb(_bare(part))[0] or "@"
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


def _read(text: str) -> list[Clause]:
    """The clause itself, and one more for anything that it says was displaced."""
    spoken = text
    text, displaced = _without_displaced(text)
    text = rewritten(_bare(text), "endings")
    doer, predicate = _split_at_verb(text)
    ending, was_past = _ending(doer, predicate, spoken), _is_past(predicate)
    if ending is None:
        denied = len(cues.DENIAL.findall(cues.CONTINUING.sub("", text))) % 2 == 1
        text = rewritten(cues.DENIAL.sub("", text).replace("  ", " ") if denied else text, "attributes")
        denied ^= " not " in text and " not " not in spoken
        text = re.sub(r" (?:does|did) (?=[a-z])", " ", text) if denied else text
        doer, predicate = _split_at_verb(text)
        stance: Stance = "affirmed" if not denied else "ended" if "anymore" in spoken else "denied"
    else:
        text, stance = rewritten(f"{doer} {ending}" if ending else doer, "attributes"), "ended"
    mood = _mood(spoken, text, predicate, is_ending=ending is not None, was_past=was_past)
    actor, topic = _actor_and_topic(doer)
    slots = slots_of(predicate if actor else text.removeprefix("@ "), text)
    if doer == "@s team" and not re.match(r"(?:is|has) (?!\S+(?:ing|ed) )", predicate):  # it stands for "we"
        text, topic = f"@ {predicate}", frozenset()
    main = Clause(
        text=text,
        said=content_of(text),
        stance=stance,
        mood=mood,
        actor=actor,
        topic=topic,
        verb="" if ending is not None else _main_verb(predicate),
        slots=slots,
        news=bool(displaced or cues.NEWS.search(spoken) or cues.SWITCH.search(spoken)),
        switch=bool(displaced or cues.SWITCH.search(spoken)),
        addition=bool(cues.ADDITION.search(spoken)),
        names_the_old=bool(displaced),
        worded=spoken,
    )
    if not displaced or stance != "affirmed":
        return [main]
    gone = f"prefers {displaced}" if main.verb == "prefer" else displaced
    return [
        main,
        Clause(text=gone, said=content_of(gone), stance="ended", mood=mood, actor=actor, news=True, successor=main),
    ]


def _bare(text: str) -> str:
    return " ".join(cues.FILLER.sub("", cues.FILLER.sub("", text).strip()).split()).removesuffix(" ,")


def _without_displaced(text: str) -> tuple[str, str]:
    for pattern, keep in cues.DISPLACED:
        if found := pattern.search(text):
            return f"{text[: found.start()]}{found.expand(keep)}{text[found.end() :]}", _bare(found["old"])
    return text, ""


def _ending(doer: str, predicate: str, spoken: str) -> str | None:
    """What the clause says has come to an end: its object, "" for its own subject, or None for nothing."""
    if cues.DENIAL.search(spoken):
        return None
    if doer != "@" and cues.OVER.match(predicate) and not (predicate == "parted" and _actor_and_topic(doer)[0]):
        return ""
    if found := cues.ENDED.match(predicate) or re.match(r"used to (?P<old>.+)", predicate):
        return cues.AFTERTHOUGHT.sub("", found["old"])
    return None


def _mood(spoken: str, text: str, predicate: str, *, is_ending: bool, was_past: bool) -> Mood:
    if cues.UNREAL.search(spoken):
        return "unreal"
    if cues.PLAN.search(spoken) and not (
        is_ending and re.search(r"\b(?:cancell?ed|quit|dropped|scrapped|abandoned)", predicate)
    ):
        return "plan"
    if is_ending or (" not anymore " in spoken and not spoken.partition(" not ")[0].endswith("was")):
        return "history" if predicate.startswith("used to") else "onset"
    if cues.HISTORY.search(spoken):
        return "history"
    if cues.PASSING.search(spoken) and "has been" not in spoken:
        return "passing"
    if predicate.startswith(("parted", "has parted", "joined", "has joined")):
        return "onset"
    if _is_past(predicate):
        return "onset" if cues.SWITCH.search(f"{spoken} {predicate}") or cues.ONSET.search(predicate) else "event"
    if was_past or "unemployed" in text or "retired" in text:
        return "onset"
    return "passing" if text.startswith("@ ") and _DATED.search(text) and "years_old" not in text else "state"


def _is_past(predicate: str) -> bool:
    first, second, *_ = [*predicate.split(), "", ""]
    if first == "has":
        return _is_past_form(second) and not _PERFECT_STATE.match(predicate)
    return _is_past_form(first)


def _is_past_form(word: str) -> bool:
    return word in lexicon.group("past") or (word.endswith("ed") and not word.endswith("eed") and len(word) > 3)


def _is_verb(word: str) -> bool:
    if word[0] in "@^#":
        return False
    return word in _AUXILIARIES or _is_past_form(word) or (word.endswith("s") and not word.endswith(("ss", "us", "is")))


def _split_at_verb(text: str) -> tuple[str, str]:
    tokens = text.split()
    if tokens[:1] == ["@"]:
        return "@", " ".join(tokens[1:])
    for index in range(1, len(tokens)):
        word, after = tokens[index], tokens[index + 1 : index + 2]
        if tokens[index - 1] in _NO_VERB_AFTER and word not in _AUXILIARIES:
            continue
        follows_plural = tokens[index - 1].endswith("s") and word.isalpha() and word not in _NO_VERB_AFTER
        if word in _AUXILIARIES or ((_is_verb(word) or follows_plural) and _AUXILIARIES.isdisjoint(after)):
            return " ".join(tokens[:index]), " ".join(tokens[index:])
    return "", text


def _main_verb(predicate: str) -> str:
    """The first verb that is no helper: "send" in "needs to send". It is "is" or "has" where there is no other."""
    tokens = re.sub(
        r"^(?:.*?\b(?:needs?|has|wants?|going|plans?|planning|decided|agreed|promised) to )", "", predicate
    ).split()
    for word, after in zip(tokens, [*tokens[1:], ""], strict=False):
        is_helper = word in ("is", "was", "has", "been", "be") and (after.endswith("ing") or _is_past_form(after))
        if not is_helper and (word not in _AUXILIARIES or word in ("is", "was", "has")) and word != "go":
            return (
                "is"
                if word in ("is", "was", "be", "been")
                else word
                if word == "has"
                else min(stems(word), default=stem(word))
            )
    return ""


def _actor_and_topic(doer: str) -> tuple[frozenset[str], frozenset[str]]:
    if doer == "@":
        return frozenset(), frozenset()
    tokens = doer.split()
    beings = lexicon.beings()
    head = [word for word in re.split(" (?:of|for|at|in|with|from) ", doer)[0].split() if word[0] not in "^,"][-1:]
    is_being = any(word in beings or word.removesuffix("s") in beings for word in head)
    is_name = not head and any(lexicon.is_given_name(word[1:]) for word in tokens)
    words = content_of(doer).words
    return (words, words) if is_being or is_name else (frozenset(), words)
