"""The stock phrases of meetings, as patterns over tidied text (so "I will", never "I'll")."""

import re


def _any(phrases: str) -> str:
    """Alternatives, written apart by semicolons or lines."""
    return "(?:" + "|".join(part.strip() for part in re.split(r"[;\n]", phrases) if part.strip()) + ")"


def _opener(phrases: str, bare: str = "(?!)") -> re.Pattern[str]:
    """A phrase that stands by itself. The `bare` ones need no comma after them."""
    alone = rf"{_any(phrases)}(?: (?:then|too|here|though|now|for now|after all|with me|by me|for me|to me))*"
    return re.compile(
        rf"(?:{alone}(?: ?[,.!:;…—–]+| -|$| (?=but |and |let's|I |we ))|{_any(bare)}(?![\w'?-])[,.!]*) *", re.I
    )


def _anywhere(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b{_any(phrases)}(?!\w)", re.I)


VERB = "(?:re-?)?(?:{})(?![\\w'-])".format(
    "|".join(
        """
        add adjust adopt aim allow analyse analyze announce answer apply approve archive arrange ask assign attach
        audit automate back bake ban benchmark block book brief bring budget build bump buy cache calculate call cancel
        cap change charge chase check choose circulate clean clear close collect compare compile complete configure
        confirm contact convert coordinate copy count cover create cut debug define delay delete deliver demo deploy
        design dig disable distribute do document double-check draft draw drive drop edit email enable escalate
        estimate evaluate export extend fetch figure file fill finalise finalize find finish fix flag focus follow
        forward freeze gather generate get give go grab hand handle have help hire hold host implement import include
        increase inform install interview introduce investigate invite invoice keep kick label launch lead leave let limit
        line list load lock log look lower mail make map measure meet merge message migrate mock monitor move
        negotiate new note notify offer onboard open order organise organize outline own pack paint pair patch pause pay
        phone pick pin ping plan polish post postpone prep prepare present price print profile proofread provision
        publish pull push put raise reach read record redo reduce refactor release remind remove rent repair replace
        reply report reproduce request research reserve resolve return revert review revise ring roll rotate run scan
        schedule scope sell send set share ship sign sketch skip sort speak split start stick stop submit summarise
        summarize supply survey swap switch sync tag take talk tell test text tidy track train translate triage try
        tune turn update upgrade upload use validate verify visit wait wire work wrap write
        """.split()
    )
)
_THAT = r"(?:that|it|this|that one|the idea|that idea|that plan|the plan|you|your (?:plan|idea|way|suggestion))"
_VERY = r"(?:(?:really|very|totally|completely|fully|absolutely|strongly|quite|pretty|perfectly|all|definitely) )?"
_GOOD = r"(?:good|great|fine|perfect|right|fair|sensible|reasonable|excellent|brilliant|smart|okay|ok|doable|ideal)"

AGREE = _opener(
    rf"""
    (?:I |we |all |we all |we are (?:all )?)?{_VERY}(?:agreed?|concur)(?: {_VERY}| completely)?(?: (?:with|on) \w+)?
    (?:that |this |it )?(?:sounds|seems|looks) {_VERY}(?:{_GOOD}|like a (?:\w+ )?(?:plan|idea))
    (?:that|this|it) (?:is|would be) {_VERY}(?:{_GOOD}|a (?:{_GOOD} )?(?:deal|plan|idea|call|yes|go)|the plan|best)
    (?:that |this |it )?(?:works|will work|would work|should work|will do|suits me|makes {_VERY}sense); \w+ works
    {_GOOD} (?:idea|call|plan|thinking|shout|suggestion); (?:I )?{_VERY}(?:like|love|second|support|back) {_THAT}
    (?:let's|we should|we can) (?:just )?(?:do|try|go with|go for|run with|go ahead with|lock) {_THAT}(?: in)?
    let's(?: go(?: ahead)?)?; (?:please |just )?do (?:it|that); please do; go (?:for it|ahead); ship it; make it so
    (?:I am |we are )?{_VERY}(?:in|on board|for it|in favou?r|sold|convinced|game|down|up for (?:it|that))
    (?:I am |we are )?{_VERY}(?:happy|fine|good|okay|ok|on board|cool) with {_THAT}; I am with \w+(?: on (?:that|this))?
    no (?:objections?|complaints|arguments?|concerns|problem|worries|prob)(?: from me| there| at all)?; none from me
    (?:I )?(?:can|could) (?:live with|get behind|go along with|support) {_THAT}; count me in; (?:you have |that gets |it has )?(?:got )?my vote; why not
    seconded; approved; confirmed; accepted; settled; decided; deal; done(?: deal)?; (?:motion )?carrie[ds]; aye
    (?:that|it) is (?:settled|decided|agreed); that settles it; same; me too; likewise; lgtm; sgtm; wfm; ack; \+1; 👍; ✅
    """,
    bare="agreed(?! (?:to|that|on|with)\\b|:)",
)
YES = _opener(
    r"""
    will do; can do; (?:I am )?on it; (?:I would be |I am )?(?:happy|glad) to; gladly; with pleasure; sure thing
    consider it done; you got it; got it; roger(?: that)?; understood; not a problem; np; you bet; leave it (?:to|with) me
    I (?:can|will|do); of course; absolutely; definitely; certainly; exactly; indeed; for sure; totally; yes please
    fair(?: enough| point)?; good point; true; you are right; you (?:have )?(?:convinced|persuaded) me; you win; fine
    """,
    bare="yes; yeah; yep; yup; yea; sure(?! thing)",
)
NOD = _opener(
    "right; good; great; perfect; cool; nice; excellent; brilliant; lovely; awesome; super; k",
    bare="okay; ok; 'kay; alright; all right",
)
NO = _opener(
    rf"""
    no(?: way| thanks| chance| can do)?; not (?:really|now|yet|me|a chance|a fan|keen|for me|this \w+); -1; 👎; veto
    (?:absolutely|definitely|certainly|probably|maybe|better|please) no?t?; (?:I am )?afraid not; rejected; (?:hard )?pass
    let's not; (?:I would )?(?:rather|prefer) not(?: to)?; please do not; I do not think so; I doubt it; I object
    (?:I |we )?(?:have to |must )?{_VERY}(?:respectfully )?(?:disagree|do not agree)(?: with \w+| there| completely)?
    I am (?:not (?:so |at all )?(?:convinced|sold|keen|a fan|in favou?r)|against {_THAT}); I see it differently
    I am not (?:okay|ok|happy|comfortable|fine|on board) with {_THAT}
    """,
    bare="nope; nah; no(?= (?:I|we|that|it|let's|way)\\b)",
)
ASIDE = _opener(
    """
    thanks(?: \\w+)?; thank you; look; listen; now; next; first; second; finally; lastly; sorry; wait; hang on; hold on; hey; hi; hello
    (?:good )?morning(?: all| everyone)?; everyone; folks; guys; team; all; one (?:more|last|other) thing; by the way
    btw; fyi; for the record; in that case; to be honest; for my part; on my (?:side|end); as for me; me; meanwhile
    quick (?:one|question); (?:one |another |last )?question; separately; in the meantime; after that; if so
    """,
    bare="so; well; oh; and; but; also; then; plus; anyway; honestly; personally; frankly; basically; just",
)
SECOND_THOUGHT = _opener(
    "change of plans?; new plan; correction; update; on second thoughts?; on reflection; thinking about it",
    bare="actually; instead",
)
RECAP = _opener(
    r"(?:to |quick |just to |let me )?(?:recap|sum up|summari[sz]e|confirm); (?:in )?summary; as (?:agreed|discussed)"
)

CHANGE = _anywhere(
    "instead; after all; rather than; switch\\w*; revert; go back to; move\\w*; push\\w*; make (?:it|that)"
)
OBJECTION = _anywhere(
    rf"""
    (?:too|far too|way too) (?!bad)\w+; (?:bad|terrible|poor|not a good|not a great) (?:idea|plan|move|call); a mistake
    (?:will|would|does|is) not (?:going to )?(?:work|fly|scale|fit|help|happen); cannot afford; out of the question
    (?:no|not have the|not in the) (?:budget|money|time|room); not (?:worth|possible|feasible|realistic|an option)
    (?:I|we) (?:really |just )?(?:cannot(?! (?:wait|hear|see|believe|remember))|should not|do not (?:like|want|need|have))
    I do not think (?:we|that|it|so); I am (?:against|swamped|booked|slammed|away|off|out|on leave|on holiday|not able)
    I will not (?:be able|have|manage|get to|make); not sure about {_THAT}; overkill; non-?starter; (?:would )?rather not
    ask someone else; my plate is full; no (?:bandwidth|capacity); I would push back; over budget; I vote (?:no|against)
    """
)
RETRACTION = _anywhere(
    rf"""
    (?:scratch|scrap|strike|ignore|disregard|forget|cancel|undo) (?:that|this|it|what I|my|I said)\b; never ?mind
    take (?:that|it) back; withdraw\w*; retract\w*; changed (?:my|our) minds?; (?:do not|no need to) bother; no need
    (?:no longer|not) (?:needed|necessary|required|happening); (?:do not|no longer) (?:need|have) to; hold off
    (?:is|are|was|been|got) (?:now )?(?:off|cancell?ed|called off|scrapped|dropped)(?=[,.!]|$| now| after); not \w[^,.]* after all
    ^(?:you can )?(?:forget|scrap|scratch)(?! pad); ^you can (?:drop|skip); ^(?:please )?do not (?!forget|worry|know|think)\w+
    (?:drop|skip|leave) (?:that|it)(?: idea| then)?(?=[,.!]|$); (?:reverse|reversing|overturn\w*) (?:that|the|our)
    """
)
PARKING = _anywhere(
    r"""
    (?:park|table|shelve|defer|revisit)(?:ing)? (?:that|this|it)\b; ^(?:let's|we will|we can|can we) (?:park|table|revisit)
    (?:come|circle|get) back to (?!you|me)\w+; take (?:that|this|it) offline; agree to disagree; sleep on (?:it|that)
    (?:not|cannot|never) (?:going to |be able to )?(?:settle|resolve|decide|agree on|solve|answer|reach)\w*; no consensus
    (?:leave|keep|leaving) [\w ]{1,30} (?:open|for (?:next time|later|another|the next))\b; parking lot; put a pin in
    (?:discuss|decide|settle|pick|talk about|continue)[\w ]{0,30} (?:next (?:time|week|meeting)|later|another (?:day|time))
    (?:still|remains?|stays?|is) (?:an )?(?:open(?=[,.!]|$| question| for now)|undecided|unresolved|parked); (?:no|not have a) decision; tbd
    """
)
IGNORANCE = _anywhere(
    r"""
    no (?:idea|clue); (?:do|does) not (?:really |actually |yet )?know; not (?:\w+ )?(?:sure|certain|clear); dunno; idk; unclear
    (?:nobody|no[ -]one|none of us|who) (?:\w+ )?(?:knows?|has (?:checked|asked|looked)); good question; hard to say; unknown
    (?:have|has) not (?:\w+ )?(?:heard|checked|looked|asked|said|told|decided|confirmed|answered|replied|worked); beats me
    (?:will|need to|have to|let me) (?:find out|check|ask|look into); (?:cannot|could not|too early to) (?:say|tell)
    still waiting; no (?:word|answer|news); anyone's guess; remains to be seen; your guess; up in the air; wish I knew
    """
)
LESSON = _anywhere(
    r"""
    (?:it )?turn(?:s|ed) out(?: that)?; (?:I|we) (?:have |also |just )?(?:learn(?:ed|t)|discovered|found out|reali[sz]ed)(?: that)?
    (?:I|we) (?:found|noticed) that; (?:the |one |key |main |big )*(?:lessons?|takeaways?|learnings?)(?: learn\w+| here| for \w+)?(?: is| was|:)(?: that)?
    (?-i:TIL); taught (?:us|me)(?: that)?; note for next time:?; (?=(?:the )?root cause (?:was|is))
    """
)
HOUSEKEEPING = _anywhere(
    r"""
    (?:hear|see) (?:me|us|you|my screen|the screen|the slides?)\b; (?:share|sharing) (?:my|your|the) screen; (?:un|on )mute\w*
    get (?:started|going); (?:start|begin|kick off|wrap(?: it| this| things)? up|finish|stop|end|continue|dive in)(?: t?here| now| then)?\W*$
    (?:start|begin|kick off) (?:with (?:you|me|updates|the agenda|a round)|us off|the (?:meeting|call|stand-?up)); move on; moving on
    go (?:first|next|a?round)\b; call it a day; leave it there; (?:a|a \w+|coffee|lunch) break; (?:grab|get|have) (?:a |some )?(?:coffee|lunch|drink)
    (?:anything|anyone|anybody) else; any (?:other |more )?(?:questions|business|blockers|updates|thoughts|comments); is that (?:all|it|everything)
    how (?:are|is|was|were) (?:you|everyone|everybody|things|it going|your|the weekend); what is (?:next|up|new); (?:next|previous) (?:slide|item|topic)
    (?:everyone|everybody|we all|all|you) (?:here|there|ready)\W*$; who (?:is|wants to go) (?:next|first); (?:good|nice) (?:weekend|holiday)
    be (?:honest|brief|quick|right back); keep (?:it|this) (?:short|brief|quick); say (?:that|it) again; repeat that; speak up; drop off; hop off
    (?:me|let's|will) (?:see|think|say|admit|guess|explain|recap|face it|hope|bet)(?:\W*$|,| if| how| what| it| that); what do you (?:think|mean|reckon)
    (?:what|how) about you; make sense\?; (?:talk|speak|catch you) (?:soon|later|tomorrow); (?:walk|take|talk) (?:us|you) through; your update
    """
)
POLL = re.compile(
    _any(
        r"""
        any (?:objections?|concerns); (?:does )?(?:anyone|anybody) (?:object|disagree|against|opposed); all in favou?r
        (?:is |are |do |does )?(?:everyone|everybody|we|we all|you|you all|all) (?:okay|ok|happy|good|fine|agreed?|on board)
        (?:does |is |would )?(?:that |this )?(?:sounds? )?(?:okay|ok|good|work|alright|fair|right); agreed?; deal; thoughts
        """
    )
    + r"(?: (?:with|to|on|for) (?:that|this|it|you|everyone))?(?: then)?\?+$",
    re.I,
)
HEDGE = _anywhere(
    r"might; maybe I; if I (?:have|get|find|can); some ?day; at some point; one day; sometime; kidding; joking"
)
