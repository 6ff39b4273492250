"""The words around a statement that are no part of it: greetings, fillers, hedges and requests for secrecy."""

import re

# These are also ordinary words ("No dairy", "Great Danes"), so they go only before a pause or a new clause.
_INTERJECTIONS = frozenset(
    """no nope nah yes yeah yea yep yup sure right well good great cool nice neat awesome fine true same sorry
    thanks man dude like then plus though still look listen see update correction note reminder context
    background news morning evening totally definitely absolutely exactly agreed interesting perfect again
    first second wait please currently seriously really there or yet remember""".split()
)
_SHORTHAND = "btw|fyi|tbh|tbf|ngl|imh?o|fwiw|jsyk|ftr"
_MARKER = re.compile(
    r"(?:and|but|so|also|oh+|ah+|aw+|um+|uh+|hm+|ha(?:ha)*h?|lol|lmao|omg|wow|ugh|yay|hey|hi|hello|ok|okay|alright"
    r"|anyways?|actually|honestly|basically|frankly|personally|unfortunately|fortunately|luckily|sadly|thankfully"
    rf"|obviously|however|besides|additionally|incidentally|apparently|{_SHORTHAND}|ps|p\.s|by the way|in fact"
    r"|of course|for sure|after all|not yet(?= ,)|makes sense"
    r"|(?:that )?sounds (?:like )?\w+(?= i | my )"
    r"|dang(?: it)?|(?:heck|hell) (?:yes|yeah|no)|my(?= i )"
    r"|(?:ever )?since (?:we|i) (?:last )?(?:spoke|talked|chatted|caught up)(?: last)?(?= ,| i | my | we )"
    r"|since our last (?:chat|talk|conversation)|for me(?= , i | i )|me to(?= i | just | ,)|ya|yea+h+|whoa|woah|gosh"
    r"|in the meantime|in other news|on a (?:different|brighter|side) note"
    r"|(?:that is|probably|likely) (?:why|the reason)(?= i | my | we )"
    r"|(?:i )?forgot to (?:tell you|mention|say)(?: that)?(?= i | my | we )|i am not going to lie"
    r"|awe|congrats|(?:that|it) is (?:so |really )?(?:cool|great|awesome|nice|funny|true)(?= i | my )"
    r"|to be (?:honest|fair|clear)"
    r"|for (?:context|the record|reference|example|instance|what it is worth|your information|future reference)"
    r"|just so you know|so you know|just fyi|you know(?: what)?(?= ,| i )|i mean(?= ,| i )|guess what|fun fact"
    r"|(?:good|great|big|bad|sad) news|quick (?:update|note|question)|heads up|believe it or not|that said"
    r"|on another note|speaking of which|come to think of it|now that i think (?:of|about) it"
    r"|(?:it )?turns out(?: that)?|the thing is|the (?:\w+ )?news is(?: that)?(?= i | my | we )"
    r"|i (?:have found|find|have noticed|have learned) that(?= \w+ )"
    r"|(?:as|like) i (?:have )?(?:said|say|mentioned|told you)(?: (?:before|earlier|already|last time|yesterday))?"
    r"|as (?:previously |already )?(?:mentioned|said|noted|discussed)(?: (?:before|earlier|previously))?(?= ,| i "
    r"| my )|(?:once )?again(?= ,)|to (?:reiterate|be precise)"
    r"|as you (?:may |might |already )?(?:know|remember|recall)|in case (?:you forgot|it matters|it helps)|me too"
    r"|me neither|(?:just )?(?:a reminder|to remind you|to repeat|to recap|to clarify)|same here|thank you"
    r"|good (?:morning|evening)"
    r"|(?:please )?(?:remember|note|keep in mind|bear in mind|do not forget)(?: that)?(?= i | my | we | our | the )"
    r"|(?:did|have) i (?:ever )?(?:mention|mentioned|tell you|told you)(?: that)?(?= i | my | we )"
    r"|did you know(?= i | my )"
    r"|i (?:should|forgot to|wanted to|have to|must|will) (?:also )?(?:mention|say|add|admit|tell you)(?: that)?(?= i "
    r"| my | we | ,)|i (?:just |also )?(?:remember|remembered|recall|realized|realised|mentioned"
    r"|said)(?: earlier)?(?: that)?(?= i | my | we )"
    r"|i (?:have )?(?:just |recently )?(?:found out|learned|learnt)(?: that)?(?= i | my | we )"
    r"|i am (?:so |really |just )?(?:glad|happy|afraid|proud to say|sorry)(?: that)?(?= i | my | we )"
    r"|(?:please )?(?:keep (?:this|it|that) (?:one )?(?:strictly |just )?(?:between (?:us|you and me|ourselves)"
    r"|to yourself|private|quiet|confidential|(?:a )?secret)"
    r"|do not (?:tell|share this with|mention this to) (?:anyone|anybody|a soul)(?: else)?(?: this)?(?: that)?)"
    r"|(?:this (?:is|stays) )?(?:just |strictly )?(?:between (?:us|you and me|ourselves)|off the record|in confidence)"
    r"|out of character|ooc|in real life|irl|not to mention|trust me"
    r"|i have (?:found|noticed|reali[sz]ed)(?: that)?(?= i | my )"
    r"|i (?:know|find)(?: that)?(?= i | my )|confidentially|privately|this is (?:private|confidential|a secret|public)"
    r"|(?:you can|feel free to) (?:tell|share this with) (?:anyone|everyone)) "
)
_HEDGE = re.compile(
    r"(?:i (?:also |really |do )?(?:think|guess|believe|suppose|suspect|reckon|feel like|would say)"
    r"|i am (?:pretty |fairly )?sure|maybe|perhaps)(?: that)? (?=(?:i|my|we|our) )"
)
_TAIL = re.compile(
    rf" (?:lol|lmao|ha(?:ha)*h?|{_SHORTHAND}|though|by the way|actually|anyway|to be honest|of course|either"
    r"|since (?:we (?:last )?(?:spoke|talked|chatted|caught up)|our last (?:chat|talk))|in my opinion"
    r"|if that (?:helps|matters)|(?<=, )(?:finally|every(?:one|body) does)|you name it"
    r"|(?:thanks|cheers|thank you) for asking"
    r"|no lie|i guess|i suppose|he(?:he)+|or something|or so"
    r"|ya know|anyways|(?:do|are) (?:not )?(?:we|they)|huh|or whatever|and stuff|for sure|believe me"
    r"|(?<=, )(?:you know|right|thanks|sadly|honestly|unfortunately|remember|please|sorry|really|myself|yeah|ok)"
    r"|(?:and |(?<=, ))(?:you|yourself)|(?:how|what) about (?:you|yourself)|just so you know|and|but|so|: [dp]"
    r"|(?<=, )(?:as|like) i (?:said|mentioned)(?: before| earlier)?|(?:just )?between (?:us|you and me))$"
)
_OPENERS = frozenset("i my we our it he she they what how do can just".split())
_REACH = 12


def skip_opening(words: list[str], index: int) -> tuple[int, bool]:
    """Where the statement that begins around `index` really starts, and whether it was hedged."""
    sure, hedged = index, False
    while index < len(words):
        ahead = " ".join(words[index : index + _REACH]) + " "
        if not any(map(str.isalnum, words[index])):
            sure = index = index + 1
        elif marker := _MARKER.match(ahead):
            sure = index = index + marker.group().count(" ")
        elif hedge := _HEDGE.match(ahead):
            sure = index = index + hedge.group().count(" ")
            hedged = True
        elif words[index] in _INTERJECTIONS:
            index += 1
        else:
            return index if words[index] in _OPENERS else sure, hedged
    return index, hedged


def drop_closing(words: list[str], start: int, end: int) -> int:
    """Where the statement in `words[start:end]` really ends."""
    while end > start:
        if not any(map(str.isalnum, words[end - 1])) and words[end - 1] != ")":
            end -= 1
        elif tail := _TAIL.search(" ".join(words[max(start, end - 6) : end])):
            end -= tail.group().count(" ")
        else:
            break
    return end
