"""What a date expression is read against: the day of the message, and the words around it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from quoth.language.dates.periods import Period
from quoth.language.dates.words import full_year, step, weekday_number
from quoth.language.scanning import lazy, one_of

_PAST = one_of(
    r"""was were did had been went got came saw met took made gave left began ran won lost bought sold sent spoke told
    said wrote ate drank flew drove broke fell found felt kept paid built taught caught brought thought spent slept swam
    sang threw wore woke became held heard rode grew chose forgot sat quit born (?:was|were|did|had)n'?t
    (?!(?:hundr|unit|shr)ed)[a-z]{2,20}[^e\W]ed used agreed"""
)
_FUTURE = one_of(
    r"""will \w+'ll won'?t shall gonna going~to about~to due deadline plan(?:s|ning)? let'?s should must needs?~to
    ha(?:ve|s)~to got~to wants?~to hop(?:e|ing) can could please remind see~you upcoming am is are \w+'(?:m|re) it's
    (?:scheduled|planned|booked|postponed|slated)(?:~\S+){0,4}~(?:for|to|until) supposed~to
    (?:decided|agreed|promised|asked~\w+)~to (?:'d|would)~(?:like|love)"""
)
# "will be finished" and "am excited" are not in the past.
_TENSE = lazy(
    rf"\b(?:(?P<future>{_FUTURE}(?: (?:be|get|getting|have it|so|really|very))?(?: [a-z]{{2,20}}ed\b)?)|{_PAST})\b"
)
_CLAUSE_BREAK = lazy(r"[.!?;\n](?:\s|$)")
_MOVED_TO = lazy(r"\b(?:moved|pushed|bumped|rescheduled|delayed|shifted)\b.{0,40} (?:to|until) (?:the )?$")
# A timetable's present tense looks ahead, whatever tense came before it.
_TIMETABLED = lazy(
    r"\b(?:starts|begins|(?:re)?opens|resumes|kicks off|arrives|departs|closes|ends|expires|runs out)"
    r" (?:(?:on|in) )?(?:the )?$"
)
# In "signed up for the race on 18 October", the date is the race's, unless it has only just passed.
_BOOKED = lazy(r"\b(?:(?:signed up|registered|enrolled|tickets?|a place) (?:for|in|to)|booked|entered) [^,.;]{1,60} $")
JUST_PASSED = 45  # days


@dataclass(frozen=True)
class Scene:
    text: str
    folded: str
    on: date | None
    prefer: Literal["past", "future"] | None

    @property
    def today(self) -> date:
        if self.on is None:
            raise ValueError("a relative date needs the time of its message")
        return self.on

    def follows(self, match: re.Match[str], words: str) -> bool:
        """Whether one of these words (a pattern) comes just before the match."""
        return bool(re.search(rf"\b(?:{words})[ :-]+$", self.folded[max(0, match.start() - 30) : match.start()]))

    def precedes(self, match: re.Match[str], pattern: str) -> bool:
        return bool(re.match(pattern, self.folded[match.end() : match.end() + 30]))

    def is_capitalised(self, match: re.Match[str], group: str) -> bool:
        return self.text[match.start(group)].isupper()

    def direction(self, match: re.Match[str]) -> int:
        """-1 if the sentence looks back, 1 if it looks ahead, 0 if it does not say."""
        if self.follows(match, "since(?: the)?|back (?:in|on)(?: the)?") and not self.follows(
            match, r"(?:be|'m|am) back \w+"
        ):
            return -1
        if self.prefer:
            return -1 if self.prefer == "past" else 1
        before = _CLAUSE_BREAK().split(self.folded[max(0, match.start() - 140) : match.start()])[-1]
        if _MOVED_TO().search(before) or _TIMETABLED().search(before):
            return 1
        after = _CLAUSE_BREAK().split(self.folded[match.end() : match.end() + 80])[0]
        cues = list(_TENSE().finditer(before))
        opens_clause = re.search(r"(?:,|\band|\bbut|\bthen) (?:on |in )?(?:the )?$", before)
        cue = (_TENSE().search(after) if opens_clause or not cues else None) or (cues[-1] if cues else None)
        if cue:
            return 1 if cue["future"] else -1
        return 1 if self.follows(match, "by|until|till|before") else 0

    def choose(self, match: re.Match[str], options: Iterable[Period], direction: int | None = None) -> Period:
        """Of periods in order, the one that the sentence means. With no tense, the nearest, leaning ahead."""
        today, periods = self.today, list(options)
        behind = [period for period in periods if period.first <= today][-1:]
        ahead = [period for period in periods if period.last >= today][:1]
        direction = self.direction(match) if direction is None else direction
        is_long_past = behind and (today - behind[0].last).days > JUST_PASSED
        if is_long_past and ((direction < 0 and self._is_booked(match)) or self._runs_until(match, ahead)):
            direction = 1
        if direction:
            return min((behind if direction < 0 else ahead) or periods, key=lambda period: period.first)
        return min(behind + ahead, key=lambda period: max((period.first - today).days, 2 * (today - period.last).days))

    def _runs_until(self, match: re.Match[str], ahead: list[Period]) -> bool:
        """ "Paused until 29 June", said on the 11th, is not about last year."""
        is_soon = any(period.grain == "day" and (period.first - self.today).days <= JUST_PASSED for period in ahead)
        return is_soon and not self.prefer and self.follows(match, "(?:until|till)(?: the)?")

    def _is_booked(self, match: re.Match[str]) -> bool:
        is_open = not self.prefer and not match.groupdict().get("near") and self.follows(match, "on(?: the)?")
        return is_open and bool(_BOOKED().search(self.folded, max(0, match.start() - 90), match.start()))

    def yearly(self, match: re.Match[str], build: Callable[[int], Period]) -> Period:
        """Something that comes round each year, in the year that the match names or implies."""
        groups = match.groupdict()
        if groups.get("year"):
            return build(full_year(groups["year"])).fixed()
        if groups.get("year_step"):
            return build(self.today.year + step(groups["year_step"]))
        options = list(possible(build, range(self.today.year - 4, self.today.year + 5)))
        if weekday := groups.get("weekday"):
            fitting = [one for one in options[3:6] if one.first.weekday() == weekday_number(weekday)]
            return self.choose(match, fitting or options)
        if not groups.get("near"):
            return self.choose(match, options)
        if direction := step(groups["near"]):
            return self.choose(match, [one for one in options if not one.first <= self.today <= one.last], direction)
        nearest = self.choose(match, options)
        return nearest if abs((nearest.first - self.today).days) < 240 else build(self.today.year)


def possible(build: Callable[[int], Period], numbers: Iterable[int]) -> Iterable[Period]:
    """Not every year has a 29 February, nor every month a 31st."""
    for number in numbers:
        try:
            yield build(number)
        except ValueError:
            continue


Resolver = Callable[[re.Match[str], Scene], Period | None]


@dataclass(frozen=True)
class Rule:
    """A form of date. It is tried only on a text that has its `needs`; `resolve` may turn a match down."""

    needs: str
    pattern: Callable[[], re.Pattern[str]]
    resolve: Resolver


class Rules(list[Rule]):
    def add(self, needs: str, pattern: str) -> Callable[[Resolver], Resolver]:
        """Decorate the resolver of a pattern, which matches only whole words."""

        def register(resolve: Resolver) -> Resolver:
            self.append(Rule(needs, lazy(rf"(?<![\w$£€#@/])(?<!\w\.)(?<!\d:)(?:{pattern})(?![\w%@]|[.:/]\d)"), resolve))
            return resolve

        return register
