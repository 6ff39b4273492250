"""Text as the numbered pieces that both models read."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("weights")
OPENING, BREAK = 1, 2  # the pieces that open a text, and that part it
MOST_PER_WORD = 6


def load_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_file(str(path))
    if hasattr(tokenizer, "compile"):  # from version 1 on
        tokenizer.padding = None
        return tokenizer.compile()
    tokenizer.no_padding()
    return tokenizer


@cache
def _tokenizer() -> Any:
    return load_tokenizer(WEIGHTS / "tokenizer.json")


@lru_cache(maxsize=20_000)
def pieces_of(word: str, spaced: bool = True) -> tuple[int, ...]:
    """A long word, such as a path, is known well enough by its two ends."""
    plain = " ".join(word.replace("’", "'").split())
    ids = _tokenizer().encode(" " * spaced + plain).ids or [BREAK]
    if len(ids) > MOST_PER_WORD:
        ids = ids[: MOST_PER_WORD - 2] + ids[-2:]
    return tuple(ids)
