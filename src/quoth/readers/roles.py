"""The words that files use for who is speaking."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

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


def roles_among(labels: Iterable[str]) -> set[str]:
    """The roles that a file's labels name, which tell a chat with an assistant from talk between people."""
    return {role for label in set(labels) if (role := role_of(label))}


def identify(role: str, name: str, roles: Collection[str] = ()) -> tuple[str, str]:
    """The role and the name, where a file may give either in place of the other. `roles` are the whole file's."""
    if _is_a_person(role, name, roles):
        return "user", name or role
    if known := "assistant" if _folded(role) == "agent" else role_of(role):
        return known, "" if _folded(name) == known else name
    if not role and (known := role_of(name)):
        return known, name if known == "assistant" and _folded(name) not in ("assistant", "ai", "bot") else ""
    return "user", name or role


def _is_a_person(role: str, name: str, roles: Collection[str]) -> bool:
    """ "Developer" is also a job, and "System" or "Tool" can be what a person is called."""
    if _folded(role or name) == "developer":
        as_the_api_has_it = role == "developer" and not name
        return not as_the_api_has_it and not ("user" in roles and "assistant" in roles)
    return not role and role_of(name) in ("system", "tool") and "user" not in roles and "assistant" not in roles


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
