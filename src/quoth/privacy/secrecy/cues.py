"""The wordings of a request for secrecy, as patterns over folded text."""

import re

from quoth.language.scanning import lazy, one_of

# Every cue has one of these, and few other sentences do.
HINT = re.compile(
    r"between|secret|priva|confiden|the.record|quiet|hush|a word|the word|(?:eyes|ears) only|further|entre nous"
    r"|rself|rselves"
    r"|wraps|your hat|down.?low|the (?:dl|qt)\b|this (?:room|chat|conv)|\bnda\b|embargo"
    r"|keep (?:\w+ ){1,4}(?:from|close)|mouth shut"
    r"|a lid|keep mum|(?:stay|remain)s? (?:here|with)|no[ -]?one|nobody|not (?:for|public|official|announced|to be)"
    r"|only (?:tel|one|per|you)|discreet|want (?:this|that|it)\b"
    r"|(?:n'?t|not|never|not to)(?: ever| go)? (?:tell|told|share|repeat|disclos|reveal|spread|leak|discuss|forward"
    r"|mention|say"
    r"|breathe|pass|let|bring|find out|hear|know(?! \w)|know (?:about|th|yet))|to (?:know|find out|hear)|knowing"
    r"|finding out|rather|prefer"
)

_THIS = one_of(
    r"""this(?:~one|~part|~bit|~info\w*|~news|~conversation)?
    that(?:~one|~last~\w+|~part|~bit)? it these all~(?:of~)?th(?:is|at)
    the~(?:following|above|next~\w+|news) what~i(?:'m|~am|'ve)?(?:~\w+){1,5}"""
)
_THING = rf"(?:{_THIS}|(?:my|our|the|his|her)(?: [\w'-]+){{1,4}}?)"
_WE = one_of("us(?:~two)? ourselves (?:the~)?two~of~us (?:you|u)~(?:and|&|n)~(?:me|i) me~and~you")
_US = rf"{_WE}\b(?!\sand\s(?:the|our|them))"
_HUSHED = one_of(
    rf"""(?:just~|strictly~)?between~{_US} to~(?:yourself|yourselves|ourselves|urself) (?:a~|our~(?:little~)?)?secret
    (?:strictly~|completely~|totally~)?(?:private|confidential)
    quiet(?!~and~(?!do)|~(?:to|so|during|at)\b) hush(?:.hush)? under~(?:wraps|your~hat)
    on~the~(?:down.?low|dl|qt|quiet) off.the.record
    in~(?:confidence|this~(?:room|chat)) close~to~(?:your|the)~(?:chest|vest)"""
)
_DONT = (
    r"(?:don'?t|do not|never|not to|(?:must|should|can|wo)n'?t|(?:must|should|will|can) ?not"
    r"|rather you (?:didn'?t|not))(?: ever| go)?"
)
_OTHERS = one_of(
    r"""any(?:one|body)(?:~else)? a~soul others people everyone him her them (?:my|the|our|his|her)(?:~[\w-]+){1,2}"""
)
_NOBODY = r"(?:no[ -]?one|nobody)(?: else| at \w+| here)?"
_OPENS = r"(?:^|(?<=[,;:(—–-])|(?<=\band)|(?<=\bbut)|(?<=\bso)|(?<=\bok)|(?<=\bokay)|(?<=\balso)|(?<=\bbtw)) ?"
_PAUSE = (
    r"(?=\s*(?:$|[^\w\s'])| (?:i|i'm|im|i've|my|he|she|they|but|though|for now|please|pls|ok|okay|until|so|and i)\b)"
)

REQUEST = lazy(
    "|".join(
        [
            rf"\b(?:keep(?:ing)?|(?<!\bi )(?<!we )(?<!he )(?<!they )kept)(?: {_THING})? {_HUSHED}"
            r"(?! (?:keys?|repo\w*|data|info\w*|notes|files?|methods?)\b)",
            rf"\bkeep {_THIS} from {_OTHERS}(?! \w+ing)|\bkeep (?:your mouth shut|a lid on (?:it|this|that)|mum)\b",
            rf"\b(?:stay|remain)(?:s|ed)? (?:{_HUSHED}|(?:here|with you){_PAUSE})",
            rf"\b(?:{_THIS}|which)(?: is|'s| was| are)(?: (?:all|still|very|highly|top|super|kind of|a bit|really))* "
            rf"(?!quiet)(?:{_HUSHED}|in strict\w* confidence|under (?:nda|embargo)|not (?:public|official|announced)"
            rf"(?: knowledge| yet)*){_PAUSE}",
            rf"\b(?:treat|consider|mark) {_THING}(?: as)? {_HUSHED}",
            rf"{_OPENS}(?:(?:just|strictly|only|totally) )?(?:between {_US}|off.the.record|confidentially|privately"
            r"|secretly"
            rf"|in (?:strict\w* )?confidence|entre nous|on the (?:down.?low|dl)|in private){_PAUSE}",
            rf"{_OPENS}(?:strictly |top )?(?:confidential|private|secret)(?: note| info)?(?:[:\])]|[.!]*$| [-–—])",
            rf"(?<!\bi )(?<!\bwe )(?<!they )(?<!\bi'd )\b{_DONT} (?:"
            rf"tell(?:ing)? (?:{_THIS} to )?(?!me\b|us\b|if\b|whether\b|what\b|the (?:diff|truth|time)"
            rf"|a (?:lie|joke|story)|which\b|you\b|how\b|from\b|lies\b)(?:{_OTHERS}|\w+)"
            rf"|(?:share|repeat|disclose|reveal|spread|leak|discuss|forward) {_THIS}(?: around|{_PAUSE}"
            rf"| (?:with|to|outside) (?:{_OTHERS}|\w+))"
            rf"|(?:share|repeat|disclose|reveal|mention|say)(?: {_THING}| anything)? (?:with|to|in front of) "
            rf"(?!me\b)(?:{_OTHERS}|\w+{_PAUSE})"
            rf"|mention (?:this|that){_PAUSE}|say anything{_PAUSE}|(?:say|breathe) a word|pass {_THIS} (?:on|along)"
            rf"|let (?:{_OTHERS}|\w+) (?:know|find out|hear)|let (?:{_THIS}|word) (?:get out|slip|leave)"
            rf"|bring {_THIS} up (?:with|around|in front))",
            rf"\b(?:{_NOBODY}|(?:my|the) \w+ (?=\w+n'?t|\w+ ?not))"
            r"(?: ?(?:can|must|should|needs? to|is to|is supposed to)(?:n'?t|'t| ?not)?) (?:ever )?"
            rf"(?:know|find out|hear)(?: about)?(?: {_THIS})?(?: yet)?{_PAUSE}",
            rf"\b{_NOBODY} knows(?: (?:about )?(?:this|that|it)(?: yet)?| yet){_PAUSE}|\btell no[ -]?(?:one|body)",
            rf"\bi (?:don'?t|do not|wouldn'?t) want (?:{_OTHERS}|\w+) (?:to know|to find out|knowing|finding out"
            r"|to hear)",
            rf"\b(?:rather|prefer)(?: that)? (?:{_NOBODY}|(?:{_OTHERS}|\w+) (?:didn'?t|not)) "
            r"(?:knew|know|f[io]u?nd out)",
            r"\b(?:haven'?t|have not|never|not) told (?:any(?:one|body)|a soul)"
            r"|\bonly (?:telling you|(?:one|person) (?:who knows|i've told))",
            r"\bfor your (?:eyes|ears) only|\bnot for (?:sharing|publication|public consumption"
            r"|(?:anyone else|other people)\S*)|\bnot to be (?:shared|repeated)",
            r"\b(?:goes|go) no further|\b(?:doesn'?t|not|can'?t|shouldn'?t|never) "
            r"(?:leaves? this (?:room|chat|conversation)|go any further)",
            rf"\b(?:don'?t|do not) want {_THIS} (?:shared|repeated|known|getting (?:out|around)|to get out)",
            rf"\bbe discreet{_PAUSE}|\bonly you know{_PAUSE}|\btelling you (?:this|that) privately",
            r"\bmum'?s the word|\bnot a word (?:to \w+|about th\w+)|\b(?:telling|tell|told) you(?: this| that)? in "
            r"(?:strict\w* )?confidence",
            r"\b(?:tell you|here'?s|i have|i've got|know|let you in on|it'?s) a (?:little |big )?secret" + _PAUSE,
        ]
    )
)

# "Keep my new job quiet" names its matter inside the cue.
NAMED_MATTER = lazy(
    r"(?:keep|treat|mention|share|reveal|disclose) (?:my|our|the|his|her) (.*?) (?:to|with|as|between|under|on|off"
    r"|\w+$)"
)
# Just ahead of a cue, these undo it.
WAIVED = lazy(
    r"(?:no need to|(?:n'?t|not) (?:have|need) to|needn'?t|no longer|don'?t|do not|how (?:do i|to|can i)|why)"
    r"(?: \w+)? $"
)
# Where these are spoken of, "keep it private" is a setting.
SETTING = lazy(
    r"\b(?:repo\w*|methods?|functions?|fields?|class|variables?|constructor|bucket|subnet|package|module|channel"
    r"|playlist"
    r"|gist|members?|attributes?|property|endpoint|profile|logger|logs|fan)\b"
)
AHEAD = lazy(
    r"keep a secret|\ba (?:little |big )?secret\W*$(?<!'s a secret\.)|about to|(?:going to|gonna) (?:tell|say|share)"
    r"|following|\bnext\b|\bif i tell|tell you something|something (?:to tell|in confidence)|:\s*$"
)
BEHIND = lazy(
    r"\b(?:just (?:said|told|mentioned|shared|wrote)|(?:i|i've) (?:said|told you|mentioned|wrote)|above|earlier"
    r"|last (?:message|part|bit|thing)|that was)\b"
)

# What a request may hold, besides its cue, and still say nothing of its own.
FILLER = frozenset(
    """please pls plz ok okay oh hey actually also anyway btw way thanks thank kindly yet now moment time being still
    though promise promised seriously really mean sure make want like love need let lets rather prefer appreciate would
    could remember note just said say saying told tell telling mentioned shared
    share wrote earlier last message part bit
    thing things one something anything anyone anybody else other others people ever right alright yeah yes well wait
    going gonna next following above info information news official public announced ready nobody knows know early days
    trust counting course obviously goes without important sensitive personal listen look um hmm sorry forgot ps fyi
    matter keep secret private confidential quiet work office team family boss especially even least mind""".split()
)
