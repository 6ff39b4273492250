"""Whom a statement is about, and whether its quote can be about them."""

import re

from quoth.language.words import split
from quoth.records import TEAM
from quoth.records.extraction import Candidate, Turn
from quoth.verify.grounds import Grounds
from quoth.verify.quotes import REACH

_SELF = frozenset({"", "i", "me", "myself", "self", "speaker", "the speaker"})
_GROUP = frozenset({TEAM, "the team", "we", "us"})
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my|me|mine|we|our)\b", re.IGNORECASE)
_ONLY_SELF = re.compile(r"\W*(?:i|im|ive|my)\b(?!.*\b(?:you|your|he|she|him|his|her|they|them|we|us|our|too)\b)", re.I)
_REPORTED = re.compile(
    r"(?<!\bI )\b(?:said|says|wrote|writes|told \w+|texted(?: me)?|replied|asked|goes|reads|posted|(?:was|is) like)"
    r"[,:]? ?[\"“«][^\"”»]*$"
)
_RELATIVE = re.compile(
    r"\W*my (?:\w+ )?(sister|brother|mother|father|wife|husband|partner|son|daughter|friend|boss|colleague|neighbou?r"
    r"|cousin|aunt|uncle|roommate|girlfriend|boyfriend|mum|mom|dad)\b(?!.*\b(?:i|me|my|we|us|our)\b)",
    re.IGNORECASE,
)
_KIN = re.compile(r"['’]s\b|\b(?:mother|father|married|child|sibling|parent|partner|spouse|has an?)\b")


def subject_of(candidate: Candidate, turn: Turn) -> str:
    """The speaker's own name if the statement is about the speaker, however the extractor put that."""
    subject = " ".join((candidate.subject or "").split())
    folded, speaker = subject.casefold(), turn.speaker.casefold()
    if folded in _SELF or folded.removeprefix("the ") in (speaker, turn.role, speaker.partition(" ")[0]):
        return turn.speaker
    if folded in _GROUP:
        return TEAM
    return f"{turn.speaker}'s {subject[3:]}" if folded.startswith("my ") else subject


def is_misattributed(candidate: Candidate, subject: str, grounds: Grounds) -> bool:
    source, span = grounds.source, grounds.span
    speaker, quote = source.turn.speaker, source.text[span.start : span.end]
    if subject.startswith(speaker) and _is_anothers_voice(grounds):
        return True
    if candidate.item or candidate.support:  # an exchange can give one person's words to another: "I need X." "On it."
        return False
    lead = grounds.conversation.speaker_pattern.match(candidate.content)
    for other in {subject, lead[1] if lead else speaker} & grounds.conversation.speakers - {speaker}:
        if _ONLY_SELF.match(quote) and speaker not in candidate.content and not {*split(other)} & {*source.words}:
            return True
    relative = _RELATIVE.match(grounds.sentence)
    if not (relative and candidate.content.startswith(f"{speaker} ")):
        return False
    return relative[1].lower() not in candidate.content.lower() and not _KIN.search(candidate.content)


def _is_anothers_voice(grounds: Grounds) -> bool:
    """The "I" of pasted text or of reported speech is not the speaker."""
    source, span = grounds.source, grounds.span
    if source.is_borrowed(span.start, span.end):
        return True
    first_person = _FIRST_PERSON.search(source.text, span.start, span.end)
    if first_person is None:
        return False
    before = source.text[max(0, span.start - REACH) : first_person.start()]
    return any(mark in before for mark in '"“«') and bool(_REPORTED.search(before))
