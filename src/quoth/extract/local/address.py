"""Calling the listener by name, as in "Thanks, Ola!". The name is no part of what is said."""

from quoth.extract.local.lexicon import PREPOSITIONS
from quoth.extract.local.tokens import Tokens

_CALLS = frozenset("hey hi hello thanks yeah yes yep yup no wow oh ok okay sorry congrats sure bye morning".split())
_STOPS = frozenset([",", ".", "!", "?", "-", "—", "–", ";", "...", ""])


def without_address(tokens: Tokens, listener: str) -> Tokens:
    """`listener` is a first name, in lower case."""
    index = next((n for n, token in enumerate(tokens) if token.word == listener), None)
    if index is None:
        return tokens
    before = tokens[index - 1].word if index else ""
    after, then = [*(token.word for token in tokens[index + 1 : index + 3]), "", ""][:2]
    if after not in _STOPS:
        return tokens
    if not index:  # by itself, the name may be an answer
        return tokens[2:] if after == "," and then != "and" else tokens
    if before in _CALLS:
        return [*tokens[:index], *tokens[index + 1 :]]
    among_names = after == "," and (then in ("and", "or") or (index > 2 and tokens[index - 2].is_name))
    mid_clause = after == "," and then in PREPOSITIONS
    return [*tokens[: index - 1], *tokens[index + 1 + mid_clause :]] if before == "," and not among_names else tokens
