"""Payment card numbers, with the expiry date and security code that follow them."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy
from quoth.privacy.credentials.values import Find

_MANY_DIGITS = re.compile(r"\d{4}[ .-]{0,3}\d{4}")
_NUMBER = lazy(
    r"(?<![\w.+/=-])(?=(\d{12,19}|\d{4}([ .-]| - |  )(?:\d{6}\2\d{4,5}|\d{4}\2\d{4}\2\d{1,4}))(?![\w]|[.-]\d|-[a-f]))",
    re.ASCII,
)
_ISSUED = lazy(
    r"4\d{15}(?:\d{3})?|4\d{12}|(?:5[1-5]|2[2-7])\d{14}|3[47]\d{13}|3[0689]\d{12}|(?:35|6[0245]|5[06-8]|6[37])\d{14,17}"
)
_CARD_WORD = lazy(r"\b(?:card|cc|visa|mastercard|amex|maestro|debit|credit)(?![a-z])")
_CARD_LABEL = lazy(r"\b(?:(?:credit|debit|bank|my) card|visa|mastercard|amex)(?: number| no\.?)?(?: is|:|'s)? $")
_OTHER_LABEL = lazy(
    r"(?:order|tracking|invoice|ref(?:erence)?|serial|imei|isbn|ticket|timestamp|parcel|booking|build|(?<![a-z])id)"
    r"(?:[ _]?(?:number|no\.?|id|code))?(?: is| was)?[\"':=# ]{0,4}$"
)
_DETAILS = lazy(
    r"(?:[ ,;|(]{1,3}(?:exp[a-z.]{0,8}(?: date)?:? ?)?\d\d? ?/ ?\d\d(?:\d\d)?\b)"
    r"(?:[ ,;|]{1,3}(?:(?:cv[vc]2?|code):? ?)?\d{3,4}\b)?|[ -]\d{3}\b(?! ?[a-z])"
)


def find_cards(text: str, folded: str) -> Iterator[Find]:
    if not _MANY_DIGITS.search(folded):
        return
    for match in _NUMBER().finditer(folded):
        start, end = match.span(1)
        if _is_card(re.sub(r"\D", "", match[1]), folded[max(0, start - 60) : start]):
            details = _DETAILS().match(folded, end)
            yield start, details.end() if details else end, "card"


def _is_card(digits: str, before: str) -> bool:
    if not _passes_luhn(digits):
        return bool(_CARD_LABEL().search(before))  # a mistyped digit leaves the rest of it secret
    return not _OTHER_LABEL().search(before) and bool(_ISSUED().fullmatch(digits) or _CARD_WORD().search(before))


def _passes_luhn(digits: str) -> bool:
    doubled = sum(sum(divmod(2 * int(digit), 10)) for digit in digits[-2::-2])
    return (doubled + sum(map(int, digits[::-2]))) % 10 == 0
