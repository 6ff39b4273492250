"""The units that the note taker keeps or drops. Code, paths and numbers are single words, so they stay whole."""

import re
from typing import NamedTuple

_LETTER = r"[\w\u0300-\u1fff]"  # with the vowel signs and accents that \w leaves out
_WORD = re.compile(
    rf"""
    ```(?s:.*?)(?:```|\Z)                       # a block of code
    | `[^`\n]{{1,200}}`                         # code in a line
    | \[REDACTED:[a-z_]{{1,20}}\]               # the mark of removed text
    | (?<=[\w@`])['’][sS]\b
    | (?:(?<![^\s("'“*])[-~./$#@£€]{{1,3}})?    # --flag, ./path, $5
      {_LETTER}++
      (?:(?:[-./:@+=&\\]|::|://|(?<=\d),(?=\d)|['’](?![sS]\b)){_LETTER}++)*+
      (?:\(\)|\+\+|[#%/])?                      # run(), C++, C#, 5%, folder/
    | \n\s*
    | (\S)\1*+
    """,
    re.VERBOSE,
)


class Word(NamedTuple):
    """`back` is 0 in the turn that is being read, 1 in the turn before, and so on."""

    text: str
    start: int
    end: int
    back: int = 0
    spaced: bool = True


def words_of(text: str, back: int = 0, start: int = 0) -> list[Word]:
    return [
        Word(word[0], word.start(), word.end(), back, not text[word.start() - 1 : word.start()].strip())
        for word in _WORD.finditer(text, start)
    ]
