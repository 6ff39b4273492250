"""Following whether speakers are in character. What is said in a role-play is about nobody."""

import re
from dataclasses import dataclass

from quoth.records.extraction import Turn

_OPENS = re.compile(
    r"\b(?:let['’]?s|let us|we(?:['’]ll| will| are going to)|can we|could we|shall we|want you to"
    r"|(?:like|time) (?:you )?to) (?:\w+ ){0,4}(?:role[- ]?play|pretend|play (?:a game|a scene|d&d|dnd)|improv)"
    r"|(?:^|[.!?] )(?:(?:ok|okay|now|please),? )?(?:role[- ]?play\b(?! is| games?)|pretend\b)"
    r"|\bI(?:['’]ll| will) (?:play|be playing|act as|pretend to be) (?:a|an|the) (?!piano|guitar|game|song)"
    r"|\b(?:stay|remain|speaking) in character\b"
    r"|\byou(?:['’]ll| will)? (?:be|play) [^.!?]{1,60} and I(?:['’]ll| will|['’]m| am)\b",
    re.I,
)
_CLOSES = re.compile(
    r"\b(?:out of character|ooc|in real life|irl|back to (?:reality|real life|normal|work)|for real|seriously though"
    r"|(?:stop|end|enough|done|quit|finished)(?: \w+){0,2} (?:role[- ]?play(?:ing)?|pretending|game|scene))\b",
    re.I,
)
_SUPPOSES = re.compile(
    r"(?:^|[.!?] )(?:(?:ok|okay|now|just|so),? )?(?:imagine|suppose|assume|let['’]?s (?:say|imagine|assume|suppose)"
    r"|say(?= I\b)|hypothetically|in (?:this|my|the) (?:story|scenario|novel|dream)"
    r"|write (?:\w+ ){1,5}(?:in the first person|as if))\b",
    re.I,
)
_CASTS_ASSISTANT = re.compile(r"\b(?:act as|you are now|play the (?:role|part) of|in the (?:voice|role) of)\b", re.I)
REACH = 2000


@dataclass
class Scene:
    playing: bool = False
    assistant_cast: bool = False

    def earnest_span(self, turn: Turn) -> tuple[int, int]:
        """The part of the turn that is meant in earnest. Every turn must be passed, in order."""
        text, whole = turn.content[:REACH], len(turn.content)
        if turn.role == "assistant":
            return 0, 0 if self.playing or self.assistant_cast else whole
        if (self.playing or self.assistant_cast) and (closing := _CLOSES.search(text)):
            start = closing.start() if self.playing else 0
            self.playing = self.assistant_cast = False
            return start, whole
        if self.playing:
            return 0, 0
        self.assistant_cast = self.assistant_cast or bool(_CASTS_ASSISTANT.search(text))
        opening = _OPENS.search(text)
        self.playing = bool(opening)
        unreal = opening or _SUPPOSES.search(text)
        return 0, unreal.start() + 1 if unreal else whole
