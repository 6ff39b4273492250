"""The verifier, which every extractor's output passes: nothing is kept that the conversation does not bear out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime

from quoth.errors import ExtractionError
from quoth.language import words
from quoth.privacy.credentials import redact_secrets
from quoth.records.clean import clean
from quoth.records.extraction import (
    BriefItem,
    Candidate,
    Citation,
    Claim,
    Extraction,
    Finding,
    Mention,
    Span,
    Turn,
    Verified,
    Window,
    WordUse,
)
from quoth.verify import fields, times
from quoth.verify.grounds import Conversation, Grounds
from quoth.verify.quotes import Source
from quoth.verify.subjects import is_misattributed, subject_of


def verify(extraction: Extraction, window: Window) -> Verified:
    """What the window bears out. The rest is counted in `dropped`."""
    if not isinstance(extraction, Extraction):
        raise ExtractionError(f"the extractor returned {type(extraction).__name__}, not an Extraction")
    conversation = Conversation(window)
    findings = [_finding(candidate, conversation) for candidate in extraction.memories]
    entities = [_entity(mention, conversation) for mention in extraction.entities]
    uses = [_word(use, conversation) for use in extraction.words]
    return Verified(
        findings=list(filter(None, findings)),
        entities=list(filter(None, entities)),
        words=list(filter(None, uses)),
        dropped=extraction.dropped + findings.count(None) + entities.count(None) + uses.count(None),
    )


def borne_out(candidates: Sequence[Candidate], window: Window) -> list[Candidate]:
    """The candidates that `verify` would keep."""
    conversation = Conversation(window)
    return [candidate for candidate in candidates if _finding(candidate, conversation)]


def is_quoted(quote: str, turn: Turn) -> bool:
    return Source(turn).find(quote) is not None


def _finding(candidate: Candidate, conversation: Conversation) -> Finding | None:
    if not fields.is_sound_candidate(candidate, conversation.window):
        return None
    span = _locate(conversation, candidate.turn_index, candidate.quote)
    if span is None or conversation.sources[span.turn_index].is_trivial(span.start, span.end):
        return None
    grounds = Grounds(conversation, span, _support(candidate.support, conversation))
    turn = grounds.source.turn
    subject = subject_of(candidate, turn)
    if is_misattributed(candidate, subject, grounds) or not _is_borne_out(candidate, subject, grounds):
        return None
    claim = _claim(candidate, subject, grounds)
    if claim.valid_from and claim.valid_until and claim.valid_until < claim.valid_from:
        return None
    return Finding(
        claim=claim,
        span=span,
        support=grounds.support,
        about_speaker=subject == turn.speaker,
        private=bool(candidate.private),
        replaces=candidate.replaces or None,
    )


def _is_borne_out(candidate: Candidate, subject: str, grounds: Grounds) -> bool:
    if not grounds.bear_out(clean(candidate.content)):
        return False
    others = [subject, candidate.item.text, candidate.item.topic] if candidate.item else [subject]
    return all(_adds_nothing(text, candidate.content, grounds) for text in others)


def _adds_nothing(text: str, content: str, grounds: Grounds) -> bool:
    """Whether another field brings no name or number of its own making."""
    if text.casefold() in content.casefold() or text in grounds.conversation.speakers:
        return True
    text = grounds.conversation.without_speakers(text)
    return grounds.give_details(text, words.split(text))


def _claim(candidate: Candidate, subject: str, grounds: Grounds) -> Claim:
    source, span = grounds.source, grounds.span
    is_due = candidate.item is not None and candidate.item.part == "action"
    when = times.resolve(candidate.when, source, span.start, span.end, is_due=is_due or candidate.category == "task")
    content = _safe(candidate.content)
    value = candidate.value[: fields.MAX_CONTENT]
    # A secret that was cut out of the content must not live on in the value, where it has no telltale words.
    is_value_sound = _adds_nothing(value, content, grounds) and (value in content or content == candidate.content)
    return Claim(
        content=content,
        quote=source.text[span.start : span.end],
        subject=subject if subject == source.turn.speaker else _safe(subject),
        key=clean(candidate.key).strip().lower(),
        value=(value if value in content else _safe(value)) if is_value_sound else "",
        category=candidate.category,
        labels=tuple(dict.fromkeys(candidate.labels)),
        durability=candidate.durability,
        confidence=float(candidate.confidence),
        basis=candidate.basis,
        occurred_at=times.start_of(when.first, source.turn) if when else None,
        valid_from=_aware(candidate.valid_from, source.turn),
        valid_until=_aware(candidate.valid_until, source.turn),
        item=_item(candidate.item, when.last if when and is_due and candidate.when else None),
    )


def _item(item: BriefItem | None, due: date | None) -> BriefItem | None:
    if item is None:
        return None
    return replace(item, text=_safe(item.text), topic=_safe(item.topic), deadline=item.deadline or due)


def _entity(mention: Mention, conversation: Conversation) -> tuple[Mention, Span] | None:
    if not fields.is_sound_mention(mention, conversation.window):
        return None
    span = _locate(conversation, mention.turn_index, mention.name)
    if span is None or not any(map(str.isalpha, mention.name)):
        return None
    relation = clean(mention.relation or "").strip()
    if relation and not words.stems(words.split(relation)) <= conversation.stems:
        relation = ""
    return replace(mention, name=_safe(mention.name), relation=relation or None), span


def _word(use: WordUse, conversation: Conversation) -> tuple[WordUse, Span] | None:
    if not fields.is_sound_word(use, conversation.window):
        return None
    span = _locate(conversation, use.turn_index, use.word)
    if span is None:
        return None
    heard = [wrong for wrong in use.misheard_as if any(source.find(wrong) for source in conversation.sources.values())]
    return replace(use, word=_safe(use.word), misheard_as=tuple(map(_safe, heard))), span


def _support(citations: Sequence[Citation], conversation: Conversation) -> list[Span]:
    """Support that cannot be found is left out, and the statement must then stand without it."""
    return list(filter(None, (_locate(conversation, citation.turn_index, citation.quote) for citation in citations)))


def _locate(conversation: Conversation, turn_index: int, quote: str) -> Span | None:
    source = conversation.sources.get(turn_index)
    found = source.find(quote) if source else None
    return Span(int(turn_index), *found) if found else None


def _safe(text: str) -> str:
    return redact_secrets(clean(text)).strip()


def _aware(moment: datetime | None, turn: Turn) -> datetime | None:
    if moment is None or moment.utcoffset() is not None:
        return moment
    return moment.replace(tzinfo=turn.at.tzinfo if turn.at else UTC)
