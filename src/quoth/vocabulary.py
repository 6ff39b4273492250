"""Using a space's vocabulary with a speech model: as a prompt, as hotwords, as a file, and to correct a transcript."""

import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from quoth.errors import InputError
from quoth.language import lexicon, sounds
from quoth.language.terms import STOP_WORDS
from quoth.records import Word
from quoth.records.clean import printable

__all__ = ["as_json", "correct_transcript", "hotwords", "whisper_prompt", "write_file"]

Format = Literal["whisper", "hotwords", "json"]
WHISPER_TOKENS = 223  # Whisper reads 224, of which one marks the prompt's start
_TOKEN = re.compile(r"[^\W_]+(?:['’](?!s\b)[^\W_]+)*")
_JOINT = re.compile(r"[ -]")
_SYLLABLE = re.compile("[b-df-hk-pr-tvz][aeiou][b-df-hk-pr-tvz]|[aeiou][b-df-hk-pr-tvz][aeiou]")
_MAX_RUN = 4
_SHORTEST_SOUND = 5
_CLOSE = 0.87
_CLOSE_IN_LOWER_CASE = 0.92  # with no capital, it may be a real word that the lexicon lacks


def whisper_prompt(words: Iterable[Word]) -> str:
    """As many words as are sure to fit Whisper's prompt. The most used stands last, where it weighs most."""
    kept, room = [], WHISPER_TOKENS
    for word in hotwords(words):
        if (cost := _token_bound(word) + 1) <= room:
            kept.append(word)
            room -= cost
    return ", ".join(reversed(kept)) + "." if kept else ""


def hotwords(words: Iterable[Word]) -> list[str]:
    """Each word once, the most used first."""
    spellings: dict[str, str] = {}
    for word in _by_use(words):
        spelling = " ".join(printable(word.word).split())
        spellings.setdefault(spelling.casefold(), spelling)
    return list(filter(None, spellings.values()))


def as_json(words: Iterable[Word]) -> str:
    return json.dumps([asdict(word) for word in _by_use(words)], ensure_ascii=False, indent=2)


def write_file(path: str | os.PathLike[str], words: Iterable[Word], format: Format = "whisper") -> bool:
    """Replace the file in one step, so that a reader never sees half of it. Returns False if it was already current."""
    if format not in _FORMATS:
        raise InputError(f"the vocabulary format must be one of {', '.join(_FORMATS)}")
    target, data = Path(path).expanduser().resolve(), f"{_FORMATS[format](words)}\n".encode()
    try:
        if target.is_file() and target.read_bytes() == data:
            return False
        _replace(target, data)
    except OSError as error:
        raise InputError(f"cannot write the vocabulary to {path}: {error.strerror}") from None
    return True


def correct_transcript(text: str, words: Iterable[Word]) -> str:
    """Put right each known mishearing, and each word that is not ordinary and sounds like one of `words`."""
    glossary = _Glossary(_by_use(words))
    tokens = list(_TOKEN.finditer(text))
    pieces, done, index = [], 0, 0
    while index < len(tokens):
        run = _run(text, tokens, index)
        length, word = glossary.match([token[0] for token in run]) if run else (1, None)
        if word:
            pieces += [text[done : run[0].start()], word]
            done = run[length - 1].end()
        index += length
    return "".join(pieces) + text[done:]


class _Glossary:
    def __init__(self, words: Sequence[Word]) -> None:
        self._spellings = {_key(word.word): word.word for word in reversed(words)}
        self._mishearings = {_key(heard): word.word for word in reversed(words) for heard in word.misheard_as}
        self._by_opening: dict[str, list[str]] = defaultdict(list)
        for word in words:
            if len(sounds.sound(word.word)) >= _SHORTEST_SOUND and not _is_ordinary(_key(word.word)):
                self._by_opening[sounds.blurred(word.word)[0]].append(word.word)
        self._guesses: dict[tuple[str, ...], tuple[float, str]] = {}

    def match(self, run: list[str]) -> tuple[int, str | None]:
        """How many of these tokens to take, and the word to put for them, if any."""
        keys = [_key(" ".join(run[:length])) for length in range(len(run), 0, -1)]
        for key in keys:
            if key in self._spellings:
                return len(key), None if _is_ordinary(key) else self._spellings[key]
            if key in self._mishearings and not _is_plain_speech(key, run[0]):
                return len(key), self._mishearings[key]
        (score, word), key = max(((self._guess(key), key) for key in reversed(keys)), key=lambda found: found[0][0])
        rest = self._guess(key[1:])[0] if len(key) > 1 else 0
        close = _CLOSE_IN_LOWER_CASE if "".join(run[: len(key)]).islower() else _CLOSE
        return (len(key), word) if score >= close and score > rest and key[1:] not in self._spellings else (1, None)

    def _guess(self, key: tuple[str, ...]) -> tuple[float, str]:
        if all(map(_is_known, key)) or key[-1] in STOP_WORDS:  # a guess must not swallow the next small word
            return 0, ""
        if key not in self._guesses:
            heard = " ".join(key)
            size = len(sounds.sound(heard))
            near = (
                w for w in self._by_opening.get(sounds.blurred(heard)[:1], ()) if abs(len(sounds.sound(w)) - size) <= 2
            )
            scores = [(sounds.likeness(heard, word), word) for word in near if not _is_inflection(key, word)]
            self._guesses[key] = max(scores, key=lambda scored: scored[0], default=(0, ""))
        return self._guesses[key]


def _by_use(words: Iterable[Word]) -> list[Word]:
    return sorted(words, key=lambda word: (-word.count, not word.misheard_as, word.word))


def _token_bound(word: str) -> int:
    """The most tokens that Whisper can spend on a word, without loading its tokenizer.

    It has a token for a space with any letter, and for any common consonant beside a vowel, so three such letters take
    two tokens at most. Anything else may cost a token a byte.
    """
    return len(word.encode()) - len(_SYLLABLE.findall(word)) + (not re.match("[A-Za-z]", word))


def _replace(target: Path, data: bytes) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
        draft = Path(folder) / target.name
        draft.write_bytes(data)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)


def _run(text: str, tokens: list[re.Match[str]], start: int) -> list[re.Match[str]]:
    """The next few tokens, as far as only a space or a hyphen parts them."""
    run = [tokens[start]]
    for token in tokens[start + 1 : start + _MAX_RUN]:
        if not _JOINT.fullmatch(text, run[-1].end(), token.start()):
            break
        run.append(token)
    around = text[max(0, run[0].start() - 1) : run[0].start()], text[run[0].end() : run[0].end() + 2]
    is_in_address = around[0] in ("@", "/", ".", "_") or re.match(r"[@/_]|\.\w", around[1])
    return [] if is_in_address else run


def _key(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(lexicon.fold(text)))


def _is_ordinary(key: tuple[str, ...]) -> bool:
    return all(map(lexicon.is_ordinary, key))


def _is_plain_speech(key: tuple[str, ...], as_written: str) -> bool:
    """Someone once heard "cloud" for Claude, but most clouds are clouds."""
    return len(key) == 1 and lexicon.is_ordinary(key[0]) and (as_written.islower() or lexicon.is_everyday(key[0]))


def _is_known(word: str) -> bool:
    is_name = lexicon.is_given_name(word) or lexicon.place_rank(word) or lexicon.is_known_name(word)
    return bool(is_name) or word.isdigit() or len(word) < 2 or "'" in word or lexicon.is_ordinary(word)


def _is_inflection(key: tuple[str, ...], word: str) -> bool:
    """Whether it is the word itself with something after it, as a plural is."""
    return "".join(key).startswith("".join(_key(word))) and "".join(key) != "".join(_key(word))


_FORMATS: dict[str, Callable[[Iterable[Word]], str]] = {
    "whisper": whisper_prompt,
    "hotwords": lambda words: "\n".join(hotwords(words)),
    "json": as_json,
}
