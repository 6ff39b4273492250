"""The words that files use for who is speaking."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from quoth.readers.conversation import Turn, tidy_name
from quoth.readers.report import Reason

_ALIASES = {
    "user": "user human me you prompter",
    "assistant": "assistant ai bot model gpt chatgpt chatbot bing bard gemini copilot",
    "system": "system developer",
    "tool": "tool function function_call function_response tool_call tool_result toolresult observation ipython",
}
_ROLES = {alias: role for role, aliases in _ALIASES.items() for alias in aliases.split()}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", tidy_name(name)).rstrip(".").casefold()


def role_of(word: str) -> str | None:
    # "Ai" is a person's name; "AI" and "ai" are not.
    return None if word.strip() == "Ai" else _ROLES.get(_folded(word))


def unspoken(role: str) -> Reason | None:
    """Why the turns of this role are left out, if they are."""
    return "system" if role == "system" else "tool" if role == "tool" else None


def identify(role: str, name: str) -> tuple[str, str]:
    """The role and the name, where a file may give either in place of the other."""
    if known := "assistant" if _folded(role) == "agent" else role_of(role):
        return known, "" if _folded(name) == known else name
    if not role and (known := role_of(name)):
        return known, name if known == "assistant" and _folded(name) not in ("assistant", "ai", "bot") else ""
    return "user", name or role


def respell(turns: Sequence[Turn]) -> None:
    """In a typed file, "ana", "ANA" and "Ana." are one speaker, who gets the commonest spelling."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for name, count in Counter(turn.name for turn in turns).items():
        spellings[_folded(name)][name] = count
    usual = {
        name: max(counts, key=lambda spelling: (counts[spelling], spelling.istitle(), -len(spelling.encode())))
        for counts in spellings.values()
        for name in counts
    }
    for turn in turns:
        turn.name = usual[turn.name]
