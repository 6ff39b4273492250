"""What kinds of answer a turn holds, whatever the query."""

import re

OPENING = 600  # the characters of a message that are read for its traits

TIME, NUMBER, NAME, FIRST_PERSON, ENDS_ASKING = (1 << bit for bit in range(5))

MONTHS = "january february march april may june july august september october november december".split()
_TIME_WORDS = frozenset(
    """yesterday today tomorrow tonight ago last next since recently week weeks weekend weekends month months year years
    days night morning monday tuesday wednesday thursday friday saturday sunday spring summer autumn winter""".split()
).union(month for month in MONTHS if month != "may")
_NUMBER_WORDS = frozenset(
    "two three four five six seven eight nine ten eleven twelve twenty once twice second third couple dozen".split()
)
_OWN_WORDS = frozenset("i im ive me my we our".split())
_WORD = re.compile("[a-z]+")
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
# A capital after a lower-case word, so that the "Sam" of "Hi Sam" and "Thanks, Sam" does not count.
_NAME = re.compile(r""" [a-z]++ ["“']?[A-Z][A-Za-z]""")


def traits_of(opening: str) -> int:
    words = set(_WORD.findall(opening.lower()))
    digits = _DIGIT.search(opening)
    return (
        TIME * bool(words & _TIME_WORDS or (digits and _YEAR.search(opening)))
        | NUMBER * bool(digits or words & _NUMBER_WORDS)
        | NAME * bool(_NAME.search(opening))
        | FIRST_PERSON * bool(words & _OWN_WORDS)
        | ENDS_ASKING * ("?" in opening[-4:])
    )
