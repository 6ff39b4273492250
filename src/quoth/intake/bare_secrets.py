"""Secrets that only the turns around them give away: the answer to "What's the PIN?", and a password said again."""

import json
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import Any

from quoth.intake.identity import was_seen
from quoth.intake.shapes import Draft
from quoth.language.scanning import MARK, redacted
from quoth.privacy.contacts import redact_contacts
from quoth.privacy.credentials import announces_secret, asks_for_secret, redact_answer, redact_as_first_released
from quoth.privacy.credentials.repeats import (
    REPEATED_KINDS,
    Outline,
    find_repeats,
    is_unmistakable,
    outline,
    removed_values,
    words_like_secrets,
)
from quoth.privacy.credentials.values import looks_like_password
from quoth.records.stored import StoredMessage
from quoth.storage import sessions
from quoth.storage.database import Transaction

SHORT_ANSWER = 120
NEAR = 4  # turns
MOST_WATCHED = 50  # secrets

Turns = Sequence[Draft | StoredMessage]


def without_bare_secrets(
    tx: Transaction, session: str, drafts: Sequence[Draft], stored_before: Callable[[int], Turns]
) -> list[Draft]:
    """`stored_before` gives so many of the session's turns before the first draft."""
    if drafts[0].kind == "note":  # it is kept as it was described, and is no turn of a conversation
        return list(drafts)
    earlier = cache(lambda: stored_before(NEAR))
    answered: list[Draft] = []
    for draft in drafts:
        answered.append(_as_answer(tx, session, draft, answered, earlier, is_listed=len(drafts) > 1))
    return _without_earlier_secrets(tx, session, _without_repeats(answered), earlier)


def note_outlines(tx: Transaction, session: str, new: Sequence[Draft]) -> None:
    """A later call cannot compare words with a secret that is gone, so it compares their outlines."""
    outlines = [outline(value) for draft in new for value in removed_values(draft.given, draft.content)]
    if outlines:
        thread = _thread(tx, session)
        latest = list(dict.fromkeys(outlines))[-MOST_WATCHED:]
        sessions.mark_seen(tx, [(thread, json.dumps(each).encode(), thread) for each in latest])


def _thread(tx: Transaction, session: str) -> bytes:
    return tx.space.digest("outlines", session)


def _as_answer(
    tx: Transaction, session: str, draft: Draft, before: Turns, earlier: Callable[[], Turns], *, is_listed: bool
) -> Draft:
    """A password can be a whole message, when a turn before asked for it or said that it would follow."""
    is_short = len(draft.content) <= SHORT_ANSWER
    opening = [word for word in words_like_secrets(draft.content[:SHORT_ANSWER]) if looks_like_password(word)]
    content = redact_answer(draft.content) if is_short else draft.content
    if content == draft.content and not opening:
        return draft
    turns = before[-NEAR:] if len(before) >= NEAR else [*earlier(), *before][-NEAR:]
    if is_short:
        answer = _with_content(draft, content, *_as_first_released(draft))
        if _is_awaited(draft, turns):
            return answer
        # It may come again without its question, alone or at the head of a sliding history.
        if not before and (is_listed or draft.id) and was_seen(tx, session, answer):
            return answer
    return _without(draft, opening) if _is_still_awaited(draft, turns) else draft


def _as_first_released(draft: Draft) -> tuple[str, str]:
    left = redact_as_first_released(draft.given, is_answer=True)
    return left, redact_as_first_released(redact_contacts(draft.given), is_answer=True)


def _is_awaited(draft: Draft, turns: Turns) -> bool:
    """Whether the last turn asked for a secret, or this speaker's last turn announced one."""
    own = [turn for turn in turns[-2:] if turn.speaker_id == draft.speaker_id]
    return bool(turns and asks_for_secret(turns[-1].content)) or bool(own and announces_secret(own[-1].content))


def _is_still_awaited(draft: Draft, turns: Turns) -> bool:
    """A "one moment" may come between. Then only a word that could be nothing else is taken for the secret."""
    for turn in reversed(turns):
        if MARK.search(turn.content):
            return False
        leads_up_to_it = announces_secret if turn.speaker_id == draft.speaker_id else asks_for_secret
        if leads_up_to_it(turn.content):
            return True
    return False


def _without_repeats(drafts: Sequence[Draft]) -> list[Draft]:
    """Within a call, the secrets are still at hand. A plain word or a number counts only just after it was one."""
    removed = [removed_values(draft.given, draft.content) for draft in drafts]
    if not any(removed):
        return list(drafts)
    watched = deque(islice(filter(looks_like_password, chain(*removed)), MOST_WATCHED), MOST_WATCHED)
    cleaned = []
    for n, draft in enumerate(drafts):
        watched.extend(value for value in removed[n] if looks_like_password(value) and value not in watched)
        near = islice(chain(*reversed(removed[max(0, n - NEAR) : n + 1])), MOST_WATCHED)
        cleaned.append(_without(draft, {*watched, *near}))
    return cleaned


def _without_earlier_secrets(
    tx: Transaction, session: str, drafts: Sequence[Draft], earlier: Callable[[], Turns]
) -> list[Draft]:
    """An unmistakable word goes wherever it has a secret's outline. Any other must also closely follow a secret."""
    known = cache(lambda: _outlines(tx, session))
    cleaned = []
    for n, draft in enumerate(drafts):
        came_redacted = any(_held_a_secret(turn.given) for turn in drafts[max(0, n - NEAR) : n])
        words = words_like_secrets(draft.content) if n < NEAR or came_redacted or known() else []
        stored = earlier()[n - NEAR :] if words and n < NEAR else []
        is_near = came_redacted or any(_held_a_secret(turn.content) for turn in stored)
        if is_near and not known():  # a hook took it out before it came here, so not even its outline is known
            repeats = [word for word in words if draft.role == "assistant" and is_unmistakable(word)]
        else:
            repeats = [word for word in words if outline(word) in known() and (is_near or is_unmistakable(word))]
        cleaned.append(_without(draft, repeats[:MOST_WATCHED]))
    return cleaned


def _outlines(tx: Transaction, session: str) -> set[Outline]:
    return {tuple(json.loads(each)) for _, each in sessions.turns_seen(tx, _thread(tx, session), MOST_WATCHED)}


def _held_a_secret(text: str) -> bool:
    return any(kind in REPEATED_KINDS for kind in MARK.findall(text))


def _without(draft: Draft, values: Collection[str]) -> Draft:
    if not values:
        return draft
    return _with_content(replace(draft, metadata=_cleared(draft.metadata, values)), _cleared(draft.content, values))


def _cleared(value: Any, secrets: Collection[str]) -> Any:
    """Metadata often holds the raw event, and so the message's own words."""
    if isinstance(value, dict):
        return {key: _cleared(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleared(item, secrets) for item in value]
    if not isinstance(value, str) or not any(secret in value for secret in secrets):
        return value
    # "password" is a password too, and must not be cut out of a mark.
    masked = MARK.sub(lambda mark: "\0" * len(mark[0]), value)
    return redacted(value, find_repeats(masked, secrets))


def _with_content(draft: Draft, content: str, *also_known_as: str) -> Draft:
    if content == draft.content:
        return draft
    return replace(draft, content=content, also_known_as=(*draft.also_known_as, draft.content, *also_known_as))
