"""What a request for secrecy covers."""

import re
from dataclasses import dataclass, field
from typing import Literal

from quoth.language.scanning import Span, fold, lazy
from quoth.language.sentences import sentence_spans
from quoth.language.terms import STOP_WORDS, stem, words
from quoth.privacy.secrecy import cues
from quoth.privacy.secrecy.permissions import read_permissions

Direction = Literal["back", "ahead", "both"]

_NEW_TOPIC = lazy(
    r"\W*(?:anyway|anyhow|by the way|btw|unrelated|separately|on (?:another|a different|a lighter|a separate"
    r"|an unrelated)"
    r"|in other news|moving on|other than that|apart from that|also|oh,? and|one more thing|publicly|officially)\b"
)
_LEANS_BACK = lazy(
    r"\b(?:they|them|their|he|she|him|his|her|it|its|that|there|this)\b|^\W*(?:and|but|so|because|the)\b"
)
# What people tell anyone about themselves. Beside a secret, it is taken for a matter of its own.
_PROFILE = lazy(
    r"\W*(?:(?:hi|hello|hey)\W+)?(?:(?:i|we) (?:\w+ly |also |still )?(?:live|work|like|love|enjoy|prefer|play|speak"
    r"|drive|teach|keep|own|use|study"
    r"|grew up|run|have an? (?:dog|cat))\b|i(?:'m| am) (?:an? |from |based |\d\d\b)"
    r"|my (?:name|favou?rite|dog|cat|hobby)\b)"
)
_POINTS_BACK = lazy(r"\b(?:that|it)\b")
_NAMES_A_TOPIC = lazy(r"\W*(?:about|of|regarding)\b")
_OWN_CLAUSE = lazy(r"(?:,? (?:and|but)|;) (?:please )?$")


@dataclass
class _Sentence:
    start: int
    end: int
    text: str
    cues: list[re.Match[str]]
    before: set[str]  # the stems of what it says ahead of its first cue; of all of it, if it has none
    after: set[str]
    opens_paragraph: bool

    @property
    def matter(self) -> set[str]:
        return self.before | self.after


@dataclass
class Requests:
    spans: list[Span] = field(default_factory=list)
    refers_back: bool = False
    covers_next: bool = False
    points_nowhere: bool = False  # so it may be about what comes next as much as about what came before


def read_requests(text: str, folded: str) -> Requests:
    found = Requests()
    spans = sentence_spans(text) if cues.HINT.search(folded) else []
    matches = [_cues_in(folded[start:end]) for start, end in spans]
    if not any(matches):
        return found
    sentences = [_sentence(folded, *span, own) for span, own in zip(spans, matches, strict=True)]
    for index, sentence in enumerate(sentences):
        if sentence.cues:
            earlier, later = _run(sentences, index, -1), _run(sentences, index, 1)
            (_with_matter if sentence.matter else _alone)(found, sentence, earlier, later)
    if not any(sentence.matter for sentence in sentences):
        found.spans = [(spans[0][0], spans[-1][1])]
    return found


def direction_of(text: str) -> Direction | None:
    """Where the secret lies, if the text asks for secrecy about other turns."""
    folded = fold(text)
    found = read_requests(text, folded)
    if not (found.refers_back or found.covers_next) or read_permissions(text, folded)[1]:
        return None
    if found.points_nowhere or (found.refers_back and found.covers_next):
        return "both"
    return "back" if found.refers_back else "ahead"


def has_matter(text: str) -> bool:
    """Whether it says anything, as "ok so" does not."""
    return bool(_matter(fold(text)))


def _cues_in(sentence: str) -> list[re.Match[str]]:
    if not cues.HINT.search(sentence):
        return []
    found = []
    for cue in cues.REQUEST().finditer(sentence):
        near = sentence[max(0, cue.start() - 80) : cue.end() + 40]
        is_setting = cue[0].endswith(("private", "quiet", "private:")) and cues.SETTING().search(near)
        if not is_setting and not cues.WAIVED().search(sentence, max(0, cue.start() - 30), cue.start()):
            found.append(cue)
    return found


def _sentence(folded: str, start: int, end: int, own: list[re.Match[str]]) -> _Sentence:
    text = folded[start:end]
    edges = [0, *(edge for cue in own for edge in cue.span()), len(text)]
    before, *rest = (text[low:high] for low, high in zip(edges[::2], edges[1::2], strict=True))
    rest += [named[1] for cue in own if (named := cues.NAMED_MATTER().search(cue[0]))]
    opens_paragraph = folded[max(0, start - 4) : start].count("\n") > 1
    return _Sentence(start, end, text, own, _matter(before), _matter(" ".join(rest)), opens_paragraph)


def _matter(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in STOP_WORDS and word not in cues.FILLER}


def _run(sentences: list[_Sentence], index: int, step: int) -> list[_Sentence]:
    """The sentences that say something on one side of a request, nearest first, up to the next request."""
    run = []
    index += step
    while 0 <= index < len(sentences) and not sentences[index].cues:
        run += [sentences[index]] if sentences[index].matter else []
        index += step
    return run


def _with_matter(found: Requests, request: _Sentence, earlier: list[_Sentence], later: list[_Sentence]) -> None:
    """The request's own sentence holds the secret, or names it."""
    cue = request.cues[0]
    lead, rest = request.text[: cue.start()], request.text[cue.end() :]
    introduces = rest.startswith(":") or not re.search("keep|tell|this|that|it", cue[0])
    own_clause = request.after and introduces and _OWN_CLAUSE().search(lead[-20:].rstrip() + " ")
    found.spans.append((request.start + (cue.start() if own_clause else 0), request.end))
    covered = _same_matter(request, later, 1)
    names_it = _NAMES_A_TOPIC().match(rest) or not (request.before or _matter(rest))
    # "Don't tell anyone that, my boss would be furious" gives a reason, not the secret.
    gives_reason = (
        not request.before
        and _POINTS_BACK().search(cue[0] + rest[:6].partition(",")[0])
        and not re.match(r"(?: that)? (?:i|my|we)\b|:|,? but|, i(?:'m|'ve| am| have| just| got)\b", rest)
    )
    if names_it or gives_reason or cues.BEHIND().search(request.text):
        related = [sentence for sentence in earlier if sentence.matter & request.matter]
        covered += related or [*earlier[:1], *(_same_matter(earlier[0], earlier[1:], -1) if earlier else ())]
        found.refers_back |= not earlier and not (later and cues.NAMED_MATTER().search(cue[0]))
    elif request.before and _LEANS_BACK().search(lead):
        covered += _same_matter(request, earlier, -1)
    found.spans += [(sentence.start, sentence.end) for sentence in covered]


def _alone(found: Requests, request: _Sentence, earlier: list[_Sentence], later: list[_Sentence]) -> None:
    """The sentence is only a request. Where it could point either way, it covers both."""
    found.spans.append((request.start, request.end))
    behind = cues.BEHIND().search(request.text) or re.search(r"\bthat\b", request.text)
    ahead = cues.AHEAD().search(request.text) and not cues.BEHIND().search(request.text)
    later = [] if later and _NEW_TOPIC().match(later[0].text) else later
    if ahead:
        earlier, found.covers_next = [], not later and not found.spans[:-1]
    elif not earlier:
        found.refers_back |= bool(behind or not later) and not found.spans[:-1]
        found.points_nowhere |= not behind and not later
    if earlier and later:
        plain_before, plain_after = (_PROFILE().match(side[0].text) for side in (earlier, later))
        if behind or (plain_after and not plain_before):
            later = later if _LEANS_BACK().search(later[0].text) else []
        elif (
            plain_before
            and not plain_after
            and not _POINTS_BACK().search(request.text)
            and not _LEANS_BACK().search(later[0].text)
        ):
            earlier = []
    for side, step in ((earlier, -1), (later, 1)):
        covered = [side[0], *_same_matter(side[0], side[1:], step)] if side else []
        found.spans += [(sentence.start, sentence.end) for sentence in covered]


def _same_matter(secret: _Sentence, others: list[_Sentence], step: int) -> list[_Sentence]:
    """The sentences that run on from a secret, or up to it, until one is plainly about something else."""
    taken = [secret]
    for other in others:
        second = other if step > 0 else taken[-1]
        if not other.matter & secret.matter or (step < 0 and _PROFILE().match(other.text)):
            if second.opens_paragraph or _NEW_TOPIC().match(second.text):
                break
            if _PROFILE().match(other.text) and not _LEANS_BACK().search(other.text if step > 0 else second.text[:6]):
                break
        taken.append(other)
    return taken[1:]
