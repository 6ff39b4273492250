"""The words that say how a clause is meant: as a change, an addition, a plan, the past, or something passing."""

import re


def _any(alternatives: str) -> re.Pattern[str]:
    joined = "".join(line.lstrip() for line in alternatives.splitlines())
    return re.compile(rf"(?<![^ ])(?:{joined})(?![^ ])")


SWITCH = _any(
    """instead|switched|switch(?= to| from| over)|changed|migrated|swapped|replaced|upgraded|downgraded|converted|
    renamed|rewrote|rewritten|ported|traded|moved|pushed|postponed|rescheduled|delayed|extended|brought forward|
    bumped|shifted|raised(?! in| by)|increased|reduced|lowered|decreased|cut|dropped to|doubled|halved|(?:went|
    gone|is|got) (?:up|down)|(?:rose|grew|grown|fell|shrank|slipped|jumped|updated|revised|reset|climbed)(?= to|
     from)|promoted|transferred|correction|relocated"""
)
NEWS = _any(
    """now|(?:a|@s|the|brand) new|again|actually|anymore|since|recently|just|became|become|started|began|turned|
    back to|back on|as of|after all|officially|finally|no,"""
)
ADDITION = _any(
    """(?<!^)also|too$|too ,|as well|another|additional|additionally|a second|@s second|other|extra|on the side|
    side \\S+|in addition|on top of|alongside|besides|both|plus|spare|backup|1 of"""
)
UNREAL = _any(
    """if|unless|would|wish(?:es)?|might|may|could|should|maybe|perhaps|possibly|probably|almost|nearly|hop(?:e|es|
    ing)|dream(?:s|ing)? (?:of|about)|think(?:s|ing)? (?:of|about)|thought (?:of|about)|consider(?:s|ing|ed)|
    tempted|wonder(?:s|ing)?|whether|someday|1 day|eventually|pretend\\S*|imagin\\S+|suppose|appl(?:ied|ying)|
    interview(?:s|ed|ing)? (?:at|with|for)|offered|offer from|aspiring|not sure|tr(?:y|ies|ying|ied) to|
    evaluating|propos(?:e|es|ed|ing)|suggest(?:s|ed|ing)?|training to"""
)
PLAN = _any(
    """will|shall|going to(?! (?:the|a|\\^\\S+|\\S+ing))|\\^?gonna|about to|(?<!@s )(?<!the )(?<!a )plan(?:s|ning|
    ned)?|intend(?:s|ing)?|aim(?:s|ing)|(?:wants?|wanted|needs?|has|decided|agreed|promised|expects?|due|supposed|
    looking|saving(?: up)?|preparing|remember) (?:not )?to(?! be called)|must|soon|is (?:moving|relocating|
    starting|joining|leaving|quitting|selling|switching|getting|turning|retiring|buying|migrating)|(?:starts?|
    begins?|turns?|moves?)(?= .*#)|next \\S+$"""
)
HISTORY = _any(
    """(?<!is )(?<!got )(?<!get )(?<!getting )used to|formerly|previously|former|ex|previous|@s old|back then|
    back in #\\d+|at the time|in the past|as a (?:baby|child|kid|teen|teenager|student|boy|girl)|when @ was|
    growing up|once(?! \\d)|before (?:that|this|then)"""
)
PASSING = _any(
    """temporar\\S+|for now|for the time being|on (?:holiday|vacation|loan|secondment|leave|a trip)|staying|visiting|
    while|until|till|(?<!been )for (?:a few|a couple of|a|the|\\d+)(?: \\d+)? (?:days?|weeks?|weekend|months?|
    summer|winter|semester|bit|while)|for \\^?lent|interim|acting|covering|rental|borrow\\S*|trying(?: out)?|
    testing|yet"""
)
ONSET = _any(
    """bought|adopted|got|started|began|begun|joined|took up|taken up|picked up|signed up|subscribed|became|parted|
    unemployed|retired"""
)
CALLED_OFF = _any(
    """cancell?ed|(?:called|is) off|quit|dropped|scrapped|abandoned|shelved|decided against|fell through|out of|
    g[ai]ven? up|anymore|after all"""
)
FINISHED = _any("finished|completed|done|wrapped up|sorted|took care of|taken care of")
BEGUN = _any("started|began|begun|half|partly|part of|some of")
DENIAL = _any("not|no|nobody|nothing|neither")
CONTINUING = _any("not (?:stop|quit|give up|wait|get enough)|not only|not just|no matter|no doubt")

# Adverbs and the like, which the cues above have used by the time a clause is matched against patterns.
FILLER = _any(
    """now|new|just|recently|actually|finally|officially|still|really|already|anymore|again|also|too|instead|very|
    totally|completely|absolutely|definitely|basically|honestly|truly|fully|quite|pretty|entirely|permanently|
    simply|indeed|originally|current|for good|after all|brand|^(?:well|so|oh|and|but|yes|yeah|ok|okay|update|
    correction|no(?= ,)|,)"""
)

# An ending that leaves the rest of the clause standing. `old` is what ended, and `keep` what stays in its place.
_OLD = r"(?P<old>(?:(?!to |for |with |and |, )\S+ ?){1,6}?)"
DISPLACED = [
    (re.compile(pattern), keep)
    for pattern, keep in (
        (
            r" (?:, )?(?:instead of|rather than|in place of|to replace|replacing|as opposed to|(?<=, )not|"
            rf"and not) {_OLD}(?= to | for | , |$)",
            "",
        ),
        (rf"^instead of {_OLD}(?:, )?(?=@)", ""),
        (rf"(?P<keep>\bprefers? .+?) over {_OLD}(?= for | when | in |$)", r"\g<keep>"),
        (
            r"(?P<keep>\b(?:switched|moved|migrated|changed|went|gone|upgraded|downgraded|converted|transferred|"
            r"ported|relocated|pushed|shifted|rescheduled|promoted|increased|raised|reduced|dropped|grew|rose|"
            r"renamed)"
            rf"(?: \S+){{0,3}}?) (?:away from|from|off of|off) {_OLD}(?= (?:over )?to | onto | , |$)",
            r"\g<keep>",
        ),
        (
            rf"\b(?:replaced|swapped(?: out)?|traded(?: in)?|ditched|dropped|dumped) {_OLD} (?:with|for|"
            r"in favou?r of)\b",
            "switched to",
        ),
        (rf"\b(?:left|quit) {_OLD} (?:for|to join)(?= \^)", "joined"),
        (rf"(?P<keep>^\^\S+(?: \^\S+)?) (?:has )?replaced (?!.* as ){_OLD}(?= for |$)", r"\g<keep> is"),
    )
]
ENDED = re.compile(
    r"^(?:has )?(?:quit|quits|stopped|sold|cancell?ed|dropped(?! (?:off|to|by|in|@s \S+ (?:off|at|in|on)))|ditched|"
    r"abandoned|scrapped|left(?! .*\b(?:at|in|on the|early|late|behind)\b)|ended|closed|deleted|uninstalled|removed|"
    r"retired|discontinued|deprecated|decommissioned|disabled|returned(?! to| from| home)|rehomed|donated|totall?ed|"
    r"lost|finished|completed|shaved(?: off)?|shelved|killed|dumped|fired)(?! (?:by|at|to|for|in|on|after|a|some|"
    r"several|\d+)\b| #) (?P<old>.+)"
)
OVER = re.compile(
    r"^(?:has |is |was |got |been ){0,2}(?:died|ended|over|gone|closed|cancell?ed|called off|off|healed|cured|sold|"
    r"stolen|scrapped|expired|finished|resolved|fixed|quit|retired|deprecated|removed|dropped|shelved|cleared up|"
    r"went away|fell through|parted|(?:all )?(?:better|fine)|recovered)(?: (?:in|on|after|since|because|#|,).*)?$"
)
# What follows an ending and only explains or dates it.
AFTERTHOUGHT = re.compile(
    r" (?:due to|thanks to|after (?!\d)|since|when|as of|to (?!work)[a-z]|, |for (?:@s|good|now|a|\d|health|"
    r"personal)|(?:in |on )?#).*| \S+ \S+ ago.*"
)

# In the spoken words: the past that is long past.
LONG_AGO = re.compile(
    r"\b(?:years? ago|decades? ago|back in|when (?:i|we) w|as a (?:child|kid|teen|student)|in (?:19|20)\d\d\b)", re.I
)
SPOKEN_ADDITION = re.compile(r"(?<=\w )also\b|\bas well\b|\btoo[.!]?$", re.I)
