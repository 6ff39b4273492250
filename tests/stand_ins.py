"""Stand-ins for the trained models, for tests that are about something else and must hold for any weights.

They know only the few plain forms of sentence that such tests use. Ask for them with the `stand_in_models` fixture.
"""

import re
from dataclasses import replace

from quoth.extractors import BriefItem, Candidate, Extraction, Mention, WordUse
from quoth.language.dates import find_dates
from quoth.models.note_taker.notes import TurnNotes

_SENTENCE = re.compile(r"[^\s█].*?(?:[.!?](?=\s|$)|$)", re.MULTILINE)
_ABOUT_SELF = re.compile(r"(?:^|(?<= ))(?:I(?:'m|'ll)? |My |(?<=Yes, )my )[^?█]*[^?█ ]$")
_ABOUT_ANOTHER = re.compile(r"(?:^|(?<=[.,] ))([A-Z][a-z]+) (?:lives|works|plays) [\w ]+\.")
_RELATION = re.compile(r"My (\w+) (?:lives|works|prefers) ")
_VERBS = {"am": "is", "have": "has", "teach": "teaches", "fly": "flies", "saw": "saw", "went": "went", "ran": "ran"}
_VERBS |= {"bought": "bought", "sold": "sold", "was": "was", "will": "will"}
_ADVERBS = ("no", "longer", "also")
# What holds one value at a time.
_SLOTS = {
    "home": re.compile(r"(?:lives? in|moved to) (\w+)"),
    "employer": re.compile(r"works at (\w+)"),
    "name": re.compile(r"'s name is (\w+)"),
    "favorite_editor": re.compile(r"favourite editor is (\w+)"),
}
_PREFERENCE = re.compile(r"\b(?:prefers|likes|loves|hates|favourite)\b")
_DAY = re.compile(r"\b(?:yesterday|today|tomorrow)\b")
_NAME = re.compile(r"(?<=[a-z] )[A-Z]\w{2,}")
_PLACE_OR_FIRM = re.compile(r" (at|in|moved to) ([A-Z]\w+)")
_PROMISE = re.compile(r"I'll (.+?)(?: by (\w+))?\.")
_DECISION = re.compile(r"(?:We decided to|Let's) (.+?)\.")


def extract(window):
    """Each "I ..." and "My ..." of a person, in the third person, and anyone's "Noor lives ...".

    In a meeting, promises are left to the minutes.
    """
    memories, entities, words = [], [], []
    for index, turn in enumerate(window.turns):
        for sentence in _SENTENCE.findall(turn.content) if turn.role == "user" else ():
            said = _ABOUT_SELF.search(sentence)
            if said and (window.surface == "chat" or not _PROMISE.match(said[0])):
                quote = said[0] if re.search("[,:]", sentence[: said.start()]) else sentence
                own = _described(index, quote, _reworded(said[0], turn.speaker))
                relation = _RELATION.match(said[0])
                memories.append(replace(own, subject=relation and f"{turn.speaker}'s {relation[1]}"))
            words += [WordUse(turn_index=index, word=name, kind="name") for name in _NAME.findall(sentence)]
        for told in _ABOUT_ANOTHER.finditer(turn.content):
            memories.append(replace(_described(index, told[0], told[0]), subject=told[1], basis="hearsay"))
    for memory in memories:
        for word, name in _PLACE_OR_FIRM.findall(memory.quote):
            kind = "organization" if word == "at" else "place"
            entities.append(Mention(turn_index=memory.turn_index, name=name, kind=kind))
    return Extraction(memories=memories, entities=entities, words=words)


def _reworded(said, speaker):
    opening, *words = said.replace("I'm ", "I am ").replace("I'll ", "I will ").replace(" my ", " their ").split()
    if opening.lower() == "my":
        return " ".join([f"{speaker}'s", *words])
    place = next((place for place, word in enumerate(words) if word not in _ADVERBS), 0)
    verb = words[place]
    words[place] = _VERBS.get(verb) or (verb if re.fullmatch(r"\w+[^e]ed", verb) else f"{verb}s")
    return " ".join([speaker, *words])


def _described(index, quote, content):
    key, value = _slot(content)
    day = _DAY.search(quote)
    category = "preference" if _PREFERENCE.search(content) else "event" if day else "fact"
    return Candidate(
        turn_index=index, quote=quote, content=content, key=key, value=value, category=category, when=day and day[0]
    )


def _slot(content):
    found = ((key, match[1]) for key, pattern in _SLOTS.items() if (match := pattern.search(content)))
    return next(found, ("", ""))


def describe(turn):
    """A finished memory is about the name that it opens with."""
    name = re.match(r"[A-Z][a-z]+(?= [a-z]+s )", turn.content)
    subject = name[0] if name and name[0] not in ("The", "She", turn.speaker) else None
    return replace(_described(0, turn.content, turn.content), subject=subject), Extraction()


def minutes(window):
    memories = []
    for index, turn in enumerate(window.turns):
        if promise := _PROMISE.search(turn.content):
            days = find_dates(promise[2], turn.at, "future") if promise[2] else []
            item = BriefItem(part="action", text=promise[1], deadline=days[0].last if days else None)
            task = Candidate(turn_index=index, quote=promise[0], content=f"{turn.speaker} will {promise[1]}.")
            memories.append(replace(task, category="task", item=item))
        if decided := _DECISION.search(turn.content):
            item = BriefItem(part="decision", text=decided[1])
            decision = Candidate(turn_index=index, quote=decided[0], content=f"The team decided to {decided[1]}.")
            memories.append(replace(decision, subject="team", category="decision", item=item))
    return Extraction(memories=memories)


def verdict(pair):
    """A new value of what holds one at a time replaces the old one, and "no longer" ends what it repeats."""
    earlier, later = pair.earlier, pair.later
    if later.content.replace("no longer ", "") == earlier.content != later.content:
        return "ends"
    (old_key, old), (new_key, new) = _slot(earlier.content), _slot(later.content)
    if not old_key or old_key != new_key or earlier.subject != later.subject:
        return "both"
    return "same" if old == new else "replaces"


def install(monkeypatch):
    local = "quoth.extract.local.LocalExtractor"
    monkeypatch.setattr(f"{local}.read", lambda _, window, **options: [TurnNotes() for _ in window.turns])
    monkeypatch.setattr(f"{local}.extract_from", lambda _, read, window: extract(window))
    monkeypatch.setattr(f"{local}.minutes", lambda _, window: minutes(window))
    monkeypatch.setattr("quoth.jobs.notes.describe", describe)
    monkeypatch.setattr("quoth.models.judge.LocalJudge.judge", lambda _, pairs: [verdict(pair) for pair in pairs])
