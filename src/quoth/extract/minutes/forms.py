"""Sentence forms that put something forward, each with the part of it that says what."""

import re
from typing import Literal, NamedTuple

from quoth.extract.minutes.people import People
from quoth.extract.minutes.phrases import VERB

Act = Literal[
    "propose",  # stands once someone accepts it
    "need",  # something that wants doing, by nobody in particular
    "decide",  # stands unless someone objects
    "commit",
    "request",  # a task once it is accepted
    "assign",  # a task unless it is declined
    "opine",
    "ask",
    "poll",  # "Any objections?"
    "park",
    "shrug",  # "No idea."
    "retract",
    "learn",
    "chat",
    "say",
]
Shape = Literal["verb", "noun", "clause"]


class Phrase(NamedTuple):
    """As a verb, "launch in May"; as a noun, "a May launch"; as a clause, "the launch is in May"."""

    text: str
    shape: Shape


_PARTS = {
    "<verb>": r"(?P<verb>\w.*)",
    "<do>": rf"(?P<verb>{VERB}.*)",
    "<noun>": r"(?P<noun>\S.*)",
    "<doing>": r"(?P<noun>\w{2,}ing\b.*)",
    "<clause>": r"(?P<clause>\S.*)",
    "<any>": rf"(?:(?:that )?we (?:should |will |just )*(?P<verb>\w.*)|(?:that )?(?P<noun>\S.*))",
    "<who>": r"(?P<who>[\w-]+(?: (?-i:[A-Z])[\w-]+)?(?: and [\w-]+)?)",
    "<think>": r"(?:(?:I (?:\w+ly |do |still |also )?(?:think|guess|feel|reckon|believe|suppose)(?: that| like)?|maybe|perhaps),? )",
    "<just>": r"(?:(?:just|also|then|all|really|probably|definitely|maybe|please|quickly|still|now|simply|actually|happily"
    r"|(?:have|need) to(?= \w+ (?:the|a|an|our|my))|go ahead and|try (?:to|and)|make sure (?:to|I)|possibly|kindly|perhaps) )*",
    "<when>": r"(?P<when>(?:today|tomorrow|tonight|(?:this|next|on|by|before|after|from|starting) [\w ]{1,25}?|\w+day),? )?",
    "<will>": r"(?:will|shall|(?:am|is|are) going to)",
    "<someone>": r"(?:some(?:one|body)|any(?:one|body)|one of (?:you|us))",
    "<not>": r"(?!not\b|never\b|no longer\b)",
    "<idle>": r"(?!(?:be (?!\w+ing\b|responsible|in charge)|have to|need\b|miss\b|see\b|hear\b|tell you\b|imagine|understand))",
}
_FORMS: list[tuple[Act, str]] = [
    ("decide", r"(?:the |our |my )?(?:final )?(?:decision|verdict|decided|agreed|resolved|final call|conclusion)(?: made)?(?::| is(?: to| that|:)?| [-–—]) <any>"),
    ("decide", r"(?:(?:we|I|the \w+) )?(?:have |has |had |all |are |already |just )*(?:decided|agreed|resolved|voted|chosen?|opted) to <verb>"),
    ("decide", r"(?:we|I|the \w+|\w+) (?:have |has |all |are |already |just )*(?:decided|agreed|settled|chosen?|picked|opted|approved)(?: on| for)? <any>"),
    ("decide", r"(?:it|that) (?:is|was|has been) (?:decided|settled|agreed|final|official)(?: then)?[,:]? <any>"),
    ("decide", r"(?P<noun>\S+(?: \S+){0,4}) it is(?:,? then)?\W*$"),
    ("decide", r"(?P<clause>(?:we are )?(?:going (?:with|for|ahead)|sticking (?:with|to)) .*[^?])$"),
    ("decide", r"we <will> <just>(?P<verb>(?:go (?:with|for|ahead)|stick|stay|settle on) .*[^?])$"),
    ("decide", r"(?P<clause>we are (?:now |not )?(?:switch|mov|dropp|keep|launch|shipp|cancell?|postpon|stay|push|delay|scrapp)ing .*[^?])$"),
    ("decide", r"(?P<clause>(?:from now on|going forward|effective \w+),? .*)"),
    ("request", r"<when>(?:can|could|would|will) (?:you|<someone>)(?: be able to| like to| mind if I)? <just>(?!mind)<verb>"),
    ("request", r"(?:(?:would|do) you )?mind <doing>"),
    ("request", r"(?:any chance|do you think|I (?:was wondering|wonder) if|it would (?:be \w+|help) if|maybe|perhaps) (?:you|<someone>) (?:can|could) <just><verb>"),
    ("request", r"(?:are you (?:able|okay|ok|free|happy|willing)|(?:do )?you (?:want|have time)|can I (?:ask|get) you) to <verb>"),
    ("request", r"(?:who|<someone>) (?:can|could|will|wants to|want to|is going to|would like to|able to|free to|volunteers to) <verb>"),
    ("request", r"(?:who is|any volunteers? for|<someone> up for) (?P<noun>(?:taking|doing|handling|writing|bringing) .*)"),
    ("request", r"(?:(?:we|I) (?:still |also )?need (?:<someone>|a volunteer) to|<someone> (?:needs to|has to|should|must)|any volunteers? to) <verb>"),
    ("commit", r"<when><think>?I (?:<will>|plan to|intend to|promise to|volunteer to|am (?:happy|glad|planning|about) to) <just><not><idle><verb>"),
    ("commit", r"<when>(?:I can|let me|happy to|(?:my|the) plan (?:for )?(?:today )?is to|I (?:still )?(?:need|have) to|will|going to) <just><idle><do>"),
    ("commit", r"(?P<when>today|tomorrow|this week|next|plan|todo)(?: up)?: (?:I will )?(?:<do>|<noun>)"),
    ("commit", r"(?=.*\b(?:today|tomorrow|tonight|this (?:week|\w+noon|morning)|by \w+day)\b)<when>I am <just>(?!going|feeling|waiting|working from|leaving|having|hoping|getting (?:a|over))<doing>"),
    ("commit", r"<when>(?:I am (?:on|taking|picking up|handling)(?! (?:holiday|leave|vacation|call|board|mute|a |my way))|I have got(?= th| it)|put me down for|count me in for) <noun>"),
    ("commit", r"(?:you can )?leave <noun> (?:to|with) me\b"),
    ("commit", r"<noun> (?:is|are) (?:mine|on me|my job)\b"),
    ("commit", r"(?P<verb>you will (?:have|get) (?:it|them|that) .*)"),
    ("assign", r"(?:action(?: items?| points?|s)?|todo|ai|task|next steps?)(?: for|:| [-–—]) <who>(?::|,| to| will| [-–—])? <do>"),
    ("assign", r"<when>you (?:<will>|need to|have to|should|can) <just><not><idle><do>"),
    ("assign", r"(?:(?:I|we) (?:need|want|would like) you to|make sure (?:you|to)|(?:do not forget|remember) to|your (?:job|task) is to) <verb>"),
    ("assign", r"(?:you are (?:on|in charge of|responsible for)|you own|you take) <noun>"),
    ("assign", r"you (?!have|get|do not|make|look|let|keep|talk)<do>"),
    ("assign", r"please <just><do>"),
    ("assign", r"(?:let's have|I (?:need|want|would like|have asked|asked)) <who> (?:to )?<do>"),
    ("assign", r"(?:I am |let's |I will )?(?:assign|giv|hand)(?:e|ing)? <noun> (?:over )?to <who>\W*$"),
    ("assign", r"<when><who> (?:<will>|to|needs to|has to|agreed to|offered to|has agreed to|can) <just><not><idle><do>"),
    ("assign", r"<who> (?:owns|takes|handles|is (?:taking|handling|in charge of|responsible for)) <noun>"),
    ("request", r"(?:can|could) <who> <just><do>"),
    ("propose", r"(?:I (?:would |would like to |want to )?(?:propose|suggest|recommend|move|vote)|I (?:would )?say(?= we)|my (?:proposal|suggestion|vote|recommendation|idea) (?:is|would be))(?: for| to)?:? <any>"),
    ("propose", r"(?:proposal|suggestion|idea|motion|recommendation)(?::| to) <any>"),
    ("propose", r"<when><think>?(?:let's|why do not we|why not|shall we|(?:should|could|can) not we) <just><verb>"),
    ("propose", r"(?:can|could|do|shall) we (?:all )?(?:agree|settle)(?: on)? (?!to )<any>"),
    ("propose", r"(?:should|can|could|do) we (?:all )?(?:agree to |want to |(?<!do we ))<just>(?!.* or )<do>"),
    ("propose", r"(?:how about|what about|what if|suppose|what do you (?:think|say) (?:about|of|to)|how do (?:you|we) feel about) <any>"),
    ("propose", r"(?:any objections? (?:to|if)|(?:is |are )?(?:everyone|everybody|we|we all|you) (?:okay|ok|happy|good|fine) (?:with|if)|all in favou?r of) <any>"),
    ("propose", r"(?:does|would|will) <noun> (?:work|suit)(?: for)?(?: \w+)?\?"),
    ("propose", r"<think>?(?:it (?:would|might|may) (?:be (?:\w+ )?(?:better|best|good|wise|safer|easier|idea)|make sense)|it makes sense|the plan is|I would like us) to <verb>"),
    ("propose", r"<think>?we (?:\w+ly )?(?:should|could|ought to|might as well|had better|would better) <just><verb>"),
    ("need", r"<think>?we (?:\w+ly |still |also |will )?(?:need to|have to|must|have got to) <just><verb>"),
    ("propose", r"<when><think>?we (?:<will>|can) <just><idle>(?P<verb>(?:not )?" + VERB + r".*[^?])$"),
    ("opine", r"I would (?:\w+ )?(?:rather|prefer to) (?:we )?<verb>"),
    ("opine", r"I would <just><do>"),
    ("opine", r"I (?:would |still |much |really )*(?:prefer|favou?r|lean towards?|am (?:leaning towards?|for|in favou?r of)|want(?! to)) <noun>"),
    ("opine", r"(?:I (?:\w+ly |do |still |also )?(?:think|believe|feel|reckon|would (?:say|argue))(?: that| like)?|in my (?:view|opinion)|imh?o|to me|for me|if you ask me|my (?:view|take|position) is(?: that)?)[,:]? <clause>"),
    ("opine", r"(?P<clause>(?!I |you )\w[^?]{0,80} (?:should|ought to|must|(?:is|are|would be) (?:\w+ )?(?:better|best|safer|cheaper|easier|simpler|faster|fairer|the way to go|the right \w+))\b[^?]*)$"),
]  # fmt: skip
_ORDER = re.compile(rf"(?:please |just )?({VERB} .*)", re.I)
_GIST = re.compile(rf"^[^:]{{3,40}}: |^(?:\S+ ){{0,6}}?(?:to|we|you|I|can|could|will|would|should) (?={VERB} )")
_STARTS_WITH_VERB = re.compile(rf"{VERB} (?!(?:is|are|will|should|of)\b)", re.I)
_HAS_FINITE_VERB = re.compile(
    r"(?:\S+ ){1,6}(?:is|are|will|should|must|be|goes|stays|needs?|moves|gets|ships|starts)\b"
)


def _compiled(form: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"(?<!\?P)<\w+>", lambda part: _PARTS[part[0]], form), re.I)


_PATTERNS = [(act, _compiled(form)) for act, form in _FORMS]


def match_form(body: str, addressee: str | None, people: People) -> tuple[Act, Phrase, str | None] | None:
    """The act of the first form that fits, its phrase, and the owner if the form names one."""
    for act, pattern in _PATTERNS:
        if found := pattern.match(body):
            parts = {name: text for name, text in found.groupdict().items() if text}
            owner = people.anyone(parts["who"]) if "who" in parts else None
            if owner or "who" not in parts:
                return act, _phrase(parts), owner
    if addressee and (order := _ORDER.match(body)) and not body.lower().startswith(("do you", "have you")):
        return "assign", Phrase(order[1], "verb"), addressee
    return None


def as_phrase(text: str) -> Phrase:
    if _HAS_FINITE_VERB.match(text):
        return Phrase(text, "clause")
    return Phrase(text, "verb" if _STARTS_WITH_VERB.match(text) else "noun")


def loose_phrase(text: str) -> Phrase:
    """The gist of a line that fits no form: what follows its colon or its first "to", else all of it."""
    text = text.rstrip(" .,!?")
    if found := _GIST.search(text):
        return as_phrase(text[found.end() :])
    return Phrase(text, "clause")


def _phrase(parts: dict[str, str]) -> Phrase:
    if "noun" in parts:
        phrase = as_phrase(parts["noun"])
    else:
        phrase = Phrase(parts["verb"], "verb") if "verb" in parts else Phrase(parts["clause"], "clause")
    text = phrase.text.rstrip(" .,!?")
    if when := parts.get("when", "").strip(", "):
        text += " " + (
            when
            if when.lower().endswith("day") and when.lower() != "today" and " " not in when
            else when[0].lower() + when[1:]
        )
    return Phrase(text, phrase.shape)
