"""The numbers that a text states, in digits or in words."""

import re
import unicodedata

from quoth.language.words import SMALL, split, stem

_DIGITS = re.compile(
    r"(\d{1,30}(?:[.,]\d{1,30}){0,6})( ?(?:[kK]|[mM]|bn|thousand|million|billion|grand|万|千)(?![a-z]))?"
)
_LIST = re.compile(r"(?:\d{1,2},){2,}\d{1,2}")
_CLOCK = re.compile(r"(?<!\d)(\d{1,2})(?:[:.h](\d\d))? ?([ap]\.?m\b)?", re.IGNORECASE)
_HAN = re.compile("[零一二两兩三四五六七八九十百千万]{1,12}")
_HAN_DIGITS = dict(zip("零一二两兩三四五六七八九", (0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_SCALES = {"hundred": 1e2, "thousand": 1e3, "grand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}
_HAN_SCALES = {"十": 10.0, "百": 1e2, "千": 1e3, "万": 1e4}


def _counted(*rows: str, start: int = 1, step: int = 1) -> dict[str, float]:
    return {word: float(start + step * place) for row in rows for place, word in enumerate(row.split())}


_CARDINALS = _counted(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen",
    start=0,
) | _counted("twenty thirty forty fifty sixty seventy eighty ninety", start=20, step=10)
_ORDINALS = _counted(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth"
    " sixteenth seventeenth eighteenth nineteenth twentieth"
) | {"thirtieth": 30.0}
_IMPLIED = (
    _counted(
        "uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
        "un deux trois quatre cinq six sept huit neuf dix onze douze",
        "eins zwei drei vier funf sechs sieben acht neun zehn elf zwolf",
        "um dois tres quatro cinco seis sete oito nove dez",
        "una due tre quattro cinque sei sette otto nove dieci",
        "een twee drie vier vijf zes zeven acht negen tien",
        "один два три четыре пять шесть семь восемь девять десять",
    )
    | dict.fromkeys(("a", "an", "once", "single"), 1.0)
    | dict.fromkeys(("twice", "both", "couple", "pair", "twins", "fortnight", "double"), 2.0)
    | {"half": 0.5, "triplets": 3.0, "decade": 10.0, "dozen": 12.0, "noon": 12.0, "midnight": 12.0}
)
COUNTING_WORDS = frozenset([*_CARDINALS, "hundred", "thousand", "million", "billion"])


def claimed(text: str) -> list[set[float]]:
    """Each number that a text asserts, as the set of ways to read it: "1.500" is one and a half, or 1,500."""
    # "One" and the ordinals are as often not numbers at all.
    spelled = [{value} for value in _spelled(split(text), _CARDINALS) if value != 1]
    return [_readings(match) for match in _DIGITS.finditer(_ascii_digits(text))] + spelled


def stated(text: str) -> set[float]:
    """Every number that a text can be taken to give."""
    words, text = split(text), _ascii_digits(text)
    values = {*_spelled(words, _CARDINALS | _ORDINALS), *map(_han, _HAN.findall(text))}
    values.update(table[word] for table in (_CARDINALS, _IMPLIED) for word in words if word in table)
    for match in _DIGITS.finditer(text):
        values |= _readings(match)
        if _LIST.fullmatch(match[1]):
            values.update(map(float, match[1].split(",")))
    for hour, minutes, half in _CLOCK.findall(text):
        if minutes or half:
            values |= {int(hour) % 12, int(hour) % 12 + 12, int(minutes or 0)}
    return values


def miscounts(written: list[str], said: list[str]) -> bool:
    """Whether something is counted in both, but differently: "3 cats" from "2 cats and 3 dogs"."""
    given = _counts(said)
    return any(thing in given and values.isdisjoint(given[thing]) for thing, values in _counts(written).items())


def _counts(words: list[str]) -> dict[str, set[float]]:
    """Each thing that follows a number of one word."""
    counts: dict[str, set[float]] = {}
    for before, word, thing in zip(["", *words], words, words[1:], strict=False):
        if _is_numeral(word) and not (_is_numeral(before) or _is_numeral(thing) or thing in SMALL):
            counts.setdefault(stem(thing), set()).add(float(word) if word.isdecimal() else _CARDINALS.get(word, -1))
    return counts


def _is_numeral(word: str) -> bool:
    return word.isdecimal() or word in COUNTING_WORDS


def _ascii_digits(text: str) -> str:
    return text if text.isascii() else re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), text)


def _readings(match: re.Match[str]) -> set[float]:
    digits, unit = match[1], (match[2] or "").strip().lower()
    groups = re.split("[.,]", digits)
    values = set()
    if len(groups) == 1 or all(len(group) == 3 for group in groups[1:]):
        values.add(float("".join(groups)))
    if len(groups) > 1:  # a decimal; for a version such as 3.1.4, a value that only it has
        decimal = float("".join(groups[:-1]) + "." + groups[-1])
        values.add(decimal if all(len(group) == 3 for group in groups[1:-1]) else float("-." + "00".join(groups)))
    scale = _SCALES.get(unit) or _HAN_SCALES.get(unit, 1)
    return values | {round(value * scale, 6) for value in values}


def _spelled(words: list[str], table: dict[str, float]) -> list[float]:
    """Runs of English number words: "two hundred and forty five" is one number, and "two three" is two."""
    values: list[float] = []
    room = 0.0  # what may still be added to the last number
    for before, word in zip(["", *words], words, strict=False):
        if word in table:
            value = table[word]
            values.append(values.pop() + value if value < room else value)
            room = 10 if value >= 20 else 0
        elif word in ("hundred", "thousand", "million", "billion") and not before[-1:].isdigit():
            room = _SCALES[word]
            so_far = values.pop() if values and (before in table or before in _SCALES) else 1
            values.append(so_far - so_far % room + so_far % room * room if so_far % room else so_far * room)
        elif word != "and" or room < 100:
            room = 0
    return values


def _han(numeral: str) -> float:
    total, digit = 0.0, 0.0
    for character in numeral:
        if character in _HAN_DIGITS:
            digit = digit * 10 + _HAN_DIGITS[character]
        elif character == "万":
            total, digit = (total + digit or 1) * 1e4, 0
        else:
            total, digit = total + (digit or 1) * _HAN_SCALES[character], 0
    return total + digit
