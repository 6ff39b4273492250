"""The verbs that tasks and decisions start with."""

_VERBS = frozenset(
    """
    add adjust adopt aim allow analyse analyze announce answer apply approve archive arrange ask assign attach audit
    automate back bake ban benchmark block book brief bring budget build bump buy cache calculate call cancel cap
    change charge chase check choose circulate clean clear close collect compare compile complete configure confirm
    contact convert coordinate copy count cover create cut debug define delay delete deliver demo deploy design dig
    disable distribute do document double-check draft draw drive drop edit email enable escalate estimate evaluate
    export extend fetch figure file fill finalise finalize find finish fix flag focus follow forward freeze gather
    generate get give go grab hand handle have help hire hold host implement import include increase inform install
    interview introduce investigate invite invoice keep kick label launch lead leave let limit line list load lock log
    look lower mail make map measure meet merge message migrate mock monitor move negotiate new note notify offer
    onboard open order organise organize outline own pack paint pair patch pause pay phone pick pin ping plan polish
    post postpone prep prepare present price print profile proofread provision publish pull push put raise reach read
    record redo reduce refactor release remind remove rent repair replace reply report reproduce request research
    reserve resolve return revert review revise ring roll rotate run scan schedule scope sell send set share ship sign
    sketch skip sort speak spin split start stick stop store submit summarise summarize supply survey swap switch sync
    tag take talk tell test text tidy track train translate triage try tune turn update upgrade upload use validate
    verify visit wait watch wire work wrap write
    """.split()
)
_PAST = {"made": "make", "did": "do", "went": "go", "took": "take", "gave": "give", "got": "get", "had": "have"}
_PAST |= {"ran": "run", "kept": "keep", "held": "hold", "sent": "send", "bought": "buy", "built": "build"}

VERB = rf"(?:re-?)?(?:{'|'.join(sorted(_VERBS))})(?![\w'-])"


def plain_form(verb: str) -> str | None:
    """ "move" for "moved" and "moving". None if it is no such form of a listed verb."""
    verb = verb.lower()
    stem = verb.removesuffix("ing") if verb.endswith("ing") else verb.removesuffix("ed")
    forms = (stem, stem + "e", stem[:-1]) if stem != verb else ()
    return _PAST.get(verb) or next((form for form in forms if form in _VERBS), None)
