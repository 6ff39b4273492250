"""Contact details: e-mail addresses and phone numbers, and for privacy also street addresses and official numbers."""

import re
from collections.abc import Iterator

from quoth.language.scanning import Span, fold, lazy, merged, one_of, redacted

_DIGIT = re.compile(r"\d")
_EMAIL = lazy(r"(?<![\w.%+'-])[\w.%+'-]{1,64}+(?:@|%40)(?:[^\W_][\w-]{0,62}+\.){1,8}[^\W\d_]{2,24}(?![\w-]|:[\w~]+/)")
_SPELLED_EMAIL = lazy(
    r"(?<![\w.-])[\w.-]{1,64}+(?: dot \w{1,30}+){0,2}"
    r"(?: ?[\[(]at[\])] ?[\w-]{1,63}+(?:(?: ?[\[(]dot[\])] ?| dot |\.)\w{2,30}+){1,3}"
    r"| at [\w-]{1,63}+(?: dot \w{2,30}){0,2} dot (?:com|org|net|edu|io|uk|de)\b| at (?:gmail|hotmail|icloud)\.com\b)"
)
_FILE_ENDINGS = (".png", ".jpg", ".jpeg", ".svg", ".webp", ".gif", ".js", ".css", ".service")

_SEVEN_DIGITS = re.compile(r"\d(?:[ ().\xa0/–-]{0,3}\d){6}")
_PHONE = lazy(
    r"(?<![\w$€£¥#@/=+])(?<!\w[.,-])(?<!\d:)(?:\+ ?|\(\+?)?\d{1,15}+"
    r"(?:(?:\) ?-?|[ .–-]| ?\(| - |/(?=\d{5}))\d{1,10}+){0,7}+"
    r"(?P<extension> ?(?:x|ext\.? ?)\d{1,6})?(?![\w%€@]|[,:/]\d|-[a-z0-9])"
)
_NO_PHONE = lazy(
    r"(?:19|20)\d\d([-./ ])[01]?\d\1[0-3]?\d(?:[ -].*)?|[0-3]?\d([-./])[0-3]?\d\2(?:19|20)\d\d(?: .*)?"  # dates
    r"|\d{1,3}(?:\.\d{1,3}){3}|\+?\d+\.\d+|\+?[1-9]\d{0,2}(?:[ .]000)+"  # network addresses and amounts
    r"|(?:1[89]|20)\d\d(?:(?:[ –-]| - )(?:1[89]|20)\d\d)+|\d\d?(?: \d\d?)*(?: \d){3}(?: \d\d?)*"  # years and lists
)
_NATIONAL = lazy(
    r"(?:1[ .-]|001-)?(?:\(\d{3}\) ?\d{3}[ .-]?|\d{3}([.-])\d{3}\1|[2-9]\d\d \d{3}[ -])\d{4}"  # North America
    r"|\(0?\d{1,4}\)[ -]?\d{3,5}[ -]?\d{3,4}|0[1-9]\d{0,3}(?:[ ./-]\d{2,8}){1,4}|0[67]\d{8,9}"  # with a trunk prefix
)
_PHONE_WORD = one_of(
    r"""(?:tele|cell)?phones? tel mobile mob cell fax landline whatsapp signal viber sms hotline call(?:ed|ing|s)?
    ring dial text(?:ed)? reach(?:ed|able)? contact messages?
    (?:my|his|her|their|our|your|\w+'s)(?:~\w+)?~(?:number|no|\#)
    (?:home|work|office|desk|new|direct)~(?:number|line)"""
)
_PHONE_BEFORE = lazy(rf"(?<![a-z]){_PHONE_WORD}(?![a-z])[^\d.!?]{{0,30}}\.? ?$")
_PHONE_AFTER = lazy(
    r"[ (-]{1,2}(?:mobile|cell|fax|office|home|work)\b(?! \w)| is (?:my|his|her|our) (?:\w+ )?(?:number|cell)"
)
_OTHER_BEFORE = lazy(
    one_of(
        """order invoice ticket tracking serial account card reference ref isbn version build booking confirmation case
        policy part model sku (?<![a-z])id issue licen[cs]e passport security ssn transaction member\\w* employee"""
    )
    + r"(?: (?:number|no\.?|id|code))?(?: is| was)?[:# ]{0,3}$"
)
_UNIT_AFTER = lazy(r" ?(?:usd|eur|gbp|[nsd][oek]k|kr|dollars|euros|pounds|times|rows|users|bytes|tokens|ms|km)\b")

_STREET_KIND = one_of(
    """street st road rd avenue ave lane ln drive dr boulevard blvd court ct place pl terrace close crescent way square
    sq highway hwy parkway pkwy circle gardens grove mews row alley quay walk trail plaza hill loop"""
)
_PLAIN_STREET_KIND = one_of("street road avenue ave boulevard blvd crescent terrace lane")
_NAME = r"(?:[A-ZÀ-Þ][\w'’.-]{0,24}|\d{1,3}(?:st|nd|rd|th))"
_HOUSE = r"\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?"
_NOT_A_NAME = one_of(
    "the a an of on in at to by for and or per down up from off minutes? mins? hours? days? weeks? miles? km blocks?"
    " years?"
)
_STREET = lazy(
    rf"(?<![\w$€£.,:/-])(?:(?i:(?:flat|apt\.?|apartment|unit|suite) \w{{1,5}},? (?:at |on )?))?"
    rf"(?:{_HOUSE},? (?:{_NAME} ){{1,4}}(?=[A-Z])(?i:{_STREET_KIND})\b(?! Journal)"
    rf"|{_HOUSE} (?i:(?:(?!{_NOT_A_NAME} )[\w']{{2,20}} ){{1,2}}{_PLAIN_STREET_KIND}\b(?! (?:trip|bike|race|food)))"
    rf"|{_HOUSE},? (?i:rue|avenue|boulevard|chemin|allée|impasse|quai) (?:(?:de|du|des|la|le) ){{0,2}}(?:[ld]')?{_NAME}"
    rf"|[A-ZÀ-Þ][\w-]{{1,30}}(?i: ?(?:stra(?:ss|ß)e|str\.|gasse|allee|straat|gracht|gatan?|vägen|veien|gade|katu|utca)"
    rf"|weg|platz|laan|vej|damm| gate) {_HOUSE}\b"
    rf"|(?:Via|Viale|Piazza|Calle|Carrer|Avenida|Rua|Ulica|ul\.) (?:(?:d[aeio]l?s?|la) ){{0,2}}"
    rf"(?:{_NAME},? ){{1,3}}{_HOUSE}\b"
    r"|(?i:p\.? ?o\.? box) \d{1,6})"
    r"(?i:\.?,? (?:apt\.?|apartment|unit|suite|flat|#) ?\d\w{0,4})?"
)
_POSTCODE = lazy(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|(?<=, )[A-Z]{2} \d{5}(?:-\d{4})?)\b"
)
_NAMED_ADDRESS = lazy(
    r"\b(?:(?:my|our|his|her|their|home|mailing|postal|street|shipping|billing|delivery|new) address(?: is|:|'s)\s{1,3}"
    r"(?=[^\n.@]{0,40}\d)(?![\d.:]{7}|0x|\S{1,64}@)|(?:live|lives|living|reside|resides) at "
    r"(?=\d{1,5}[a-z]?,? [^\W\d]{3}))"
    r"([^\n.!?]{4,100})"
)
_OFFICIAL = lazy(
    r"(?<![\w-])(?:\d{3}-\d\d-\d{4}|[A-CEGHJ-PR-TW-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"  # US and UK national numbers
    r"|[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2}(?: ?\d{4}| ?[A-Z\d]{4}(?= ?\d)){1,5}(?: ?[A-Z\d]{1,3})?)(?![\w-])"  # IBAN
)
_OFFICIAL_NAME = one_of(
    r"""ssn social~security social~insurance national~insurance passport driv(?:er'?s?|ing)~licen[cs]e nhs medicare
    national~id(?:entity)? (?:identity|id)~card tax(?:payer)?~(?:id|file|number) (?:ni|sin|id|licen[cs]e)~number itin
    aadhaa?r personnummer cpf dni bsn pesel iban bank~account
    (?:account|routing)~number sort~code post~?code zip~code"""
)
_NAMED_OFFICIAL = lazy(
    rf"\b{_OFFICIAL_NAME}\b(?: (?:number|no\.?|card|id))?(?: is| was|'s)?[:# ]{{1,3}}"
    r"(?!(?:19|20)\d\d\b)((?=[a-z -]{0,6}\d)[a-z]{0,5}[\d-][a-z\d.-]{1,20}(?: \d{2,6}){0,4}(?<=\w{2}))"
)


def contact_spans(text: str) -> list[Span]:
    """Everything by which a person could be reached, found or officially identified."""
    folded = fold(text)
    spans = list(_emails(folded))
    if _DIGIT.search(text):
        spans += [*_phones(folded), *_addresses(text, folded), *_official_numbers(text, folded)]
    return merged(spans)


def redact_contacts(text: str) -> str:
    """Replace e-mail addresses and phone numbers."""
    folded = fold(text)
    finds = [*((*span, "email") for span in _emails(folded)), *((*span, "phone") for span in _phones(folded))]
    return redacted(text, finds) if finds else text


def _emails(folded: str) -> Iterator[Span]:
    if "@" in folded or "%40" in folded:
        for match in _EMAIL().finditer(folded):
            if not match[0].endswith(_FILE_ENDINGS) and not match[0].startswith("git@"):
                yield match.end() - len(match[0].lstrip("'.")), match.end()
    if " dot " in folded or "[at]" in folded or "(at)" in folded or (".com" in folded and " at " in folded):
        yield from (match.span() for match in _SPELLED_EMAIL().finditer(folded))


def _phones(folded: str) -> Iterator[Span]:
    if _SEVEN_DIGITS.search(folded):
        for match in _PHONE().finditer(folded):
            start, end = match.span()
            if len(match[0]) < 7:
                continue
            if _is_phone(folded, start, match.start("extension") if match["extension"] else end):
                yield start + (match[0][0] == "(" and ")" not in match[0]), end
            elif (inner := _NATIONAL().search(match[0])) and "-" in inner[0] and inner[0][0] != "0" and " " in match[0]:
                yield start + inner.start(), start + inner.end()  # a number that runs on into another


def _is_phone(folded: str, start: int, end: int) -> bool:
    number = folded[start:end] if ")" in folded[start:end] else folded[start:end].lstrip("(")
    digits = sum(map(str.isdigit, number))
    if not 7 <= digits <= 15 or _NO_PHONE().fullmatch(number) or _UNIT_AFTER().match(folded, end):
        return False
    if number.startswith(("+", "(+")):
        return digits >= 10 or _is_possible(number)
    before = folded[max(0, start - 50) : start]
    if _OTHER_BEFORE().search(before):
        return False
    if digits >= 9 and _NATIONAL().fullmatch(number) and not re.fullmatch(r"\d{3}-\d\d-\d{4}|\d{5}-\d{4}", number):
        return True
    if number.startswith("00") and not number.isdigit() and _is_possible("+" + number[2:]):
        return True
    return bool(_PHONE_BEFORE().search(before) or _PHONE_AFTER().match(folded, end))


def _is_possible(number: str) -> bool:
    """Whether an international number has a real country code, and a length in use there."""
    import phonenumbers

    try:
        return phonenumbers.is_possible_number(phonenumbers.parse(number))
    except phonenumbers.NumberParseException:
        return False


def _addresses(text: str, folded: str) -> Iterator[Span]:
    yield from (match.span() for match in _STREET().finditer(text))
    yield from (match.span() for match in _POSTCODE().finditer(text))
    if "address" in folded or " at " in folded:
        yield from (match.span(1) for match in _NAMED_ADDRESS().finditer(folded))


def _official_numbers(text: str, folded: str) -> Iterator[Span]:
    yield from (match.span() for match in _OFFICIAL().finditer(text))
    yield from (match.span(1) for match in _NAMED_OFFICIAL().finditer(folded) if len(match[1]) >= 5)
