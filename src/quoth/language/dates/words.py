"""The words that dates are made of, as patterns over folded text, and their values."""

import re

from quoth.language.scanning import one_of

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen""".split()
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {
    **{word: value for words in (_UNITS, _ORDINALS) for value, word in enumerate(words, 1)},
    **{word: value * 10 for value, word in enumerate(_TENS, 2)},
    "twentieth": 20,
    "thirtieth": 30,
    "couple": 2,
    "few": 3,
    "several": 4,
}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_WEEKDAYS = "mon tue wed thu fri sat sun".split()

MONTH = one_of(
    """jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)?
    nov(?:ember)? dec(?:ember)?"""
)
WEEKDAY = one_of("mon(?:day)? tue(?:s|sday)? wed(?:s|nesday)? thu(?:rs?|rsday)? fri(?:day)? sat(?:urday)? sun(?:day)?")
SEASON = one_of("spring summer autumn fall winter")
UNIT = one_of("day weekend week wk fortnight month quarter year yr decade")
_SPELLED = rf"(?:(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_UNITS[:9])}))?|{'|'.join(_UNITS)})\b"
COUNT = rf"(?:\d{{1,3}}|{_SPELLED}|(?:a )?(?:couple(?: of)?|few)|several|an?)"
ORDINAL = rf"(?:[0-3]?\d ?(?:st|nd|rd|th)|(?:twenty[ -]|thirty[ -])?(?:{'|'.join(_ORDINALS)})|twentieth|thirtieth)"
DAY = rf"(?:{ORDINAL}|[0-3]?\d(?!\d)|{_SPELLED})"
YEAR = r"(?:1[5-9]\d\d|2[01]\d\d)(?!\d)"
NEAR = one_of("last past previous this~past this~last this~coming this current next coming following upcoming")
_SPOKEN_YEAR = (
    rf"(?:(?:nineteen|twenty)[ -](?=\w+(?:ty|teen)|ten|eleven|twelve){_SPELLED}|two thousand(?: (?:and )?{_SPELLED})?)"
)
OF_YEAR = (
    rf"(?:(?: ?,? ?|,? of |,? in |[/.-])(?P<year>{YEAR}|{_SPOKEN_YEAR}|'\d\d)"
    r"|,? (?:of )?(?P<year_step>last|this|next) year)"
)


def number(words: str) -> int:
    if digits := re.match(r"\d+", words):
        return int(digits[0])
    return sum(_VALUES.get(word, 0) for word in re.split("[ -]", words)) or 1


def month_number(word: str) -> int:
    return _MONTHS.index(word[:3]) + 1


def weekday_number(word: str) -> int:
    return _WEEKDAYS.index(word[:3])


def unit_name(word: str) -> str:
    return {"wk": "week", "yr": "year"}.get(word, word)


def full_year(written: str) -> int:
    if spoken := re.fullmatch("(nineteen|twenty|two thousand)(?:[ -](.+))?", written):
        return (1900 if spoken[1] == "nineteen" else 2000) + (number(spoken[2]) if spoken[2] else 0)
    value = int(written.lstrip("'"))
    return value if value > 99 else value + (2000 if value < 50 else 1900)


def step(word: str) -> int:
    """-1, 0 or 1 for "last", "this" or "next"."""
    return 0 if word in ("this", "current") else -1 if word.endswith(("last", "past", "previous")) else 1
