"""Whether a statement denies what its source affirms, or affirms what it denies."""

import re
from dataclasses import dataclass, field

from quoth.language.words import ENGLISH, FRAMING, WORD, is_english, plain, split, stem, stems

SCOPE = 3  # how many words of substance a "not" surely covers

_DENIES = (
    r"not|no|never|none|neither|nor|nobody|nothing|without|cannot|nope|nah|non|unable|[a-z]{1,8}n['’]t"
    r"|(?:do|does|did|is|are|was|were|ca|wo|have|has|could|would|should|ai)nt"
    r"|dislik(?:es?|ed)|hat(?:es?|ed)|detests?|avoid(?:s|ed|ing)?|refus(?:es?|ed)|reject(?:s|ed)?"
)
# After these, a faithful restatement may or may not need a "not": "I sold my car", "I'm allergic to nuts".
_ENDS = (
    r"stop(?:s|ped)?|quits?|left|leav(?:es?|ing)|sold|lost|used to|former(?:ly)?|ex|g[ai]ve[ns]? up|dropp?(?:ed|ing)?"
    r"|allerg\w{1,4}|intoleran\w{1,2}|instead|rather than|against|free|off|out|over|cancell?ed|broke|ended|done"
    r"|divorced|retired|died|passed away|skip|hardly|barely|rarely|lacks?|only|except|un[a-z]{4,12}|[a-z]{3,12}less"
    r"|forbid\w{0,4}|banned|prohibit\w{0,3}|fail(?:s|ed)|forg[eo]ts?|yet to|opposes?|disagrees?|previously|bad|afraid"
    r"|(?:mov|switch|chang|migrat|resign|away)\w{0,3} from"
)
_IDIOMS = re.compile(
    r"\b(?:can(?:['’]?t|not) (?:wait|believe|get enough|stop|help|(?:live|function|do|go|start)(?: \w+){0,3} without)"
    r"|not (?:only|just|to mention|gonna lie|going to lie)|(?:do(?:es)?(?:n['’]?t| not)|never) (?:forgets?|minds?|miss)"
    r"|no (?:doubt|wonder|problem|worries)|nothing (?:but|beats|better than|like)|why not|or not"
    r"|could(?:n['’]?t| not) be \w+|never been (?:so|more|this|happier|better))\b"
)
_FOREIGN_DENIAL = re.compile(
    r"\b(?:nunca|jamás|ni|sin|tampoco|ningun\w*|não|nem|sem|pas|jamais|aucune?|sans|ne|n(?=['’])|nicht|nie|niemals"
    r"|kein\w*|ohne|nein|mai|senza|niet|geen|nooit|ikke|aldri|aldrig|inte|ingen|ei|değil|yok|tidak|bukan|không"
    r"|не|нет|ні|никогда|без|δεν|όχι|לא|אין|لا|ليس|لست|لم|لن)\b"
    r"|नहीं|ไม่|不(?![错过少久仅])|[没沒]|ない|なかった|ません|않|없|못|\b안 "
)
_CEASED = re.compile(r"\b(?:(?:quit|stopped|g[ai]ven? up) (\w+ing)|(?:i|we|he|she|they) used to (\w+))\b")
_PORTUGUESE = re.compile(r"\b(?:eu|em|meu|minha|uma?|sou|mor[oa]|trabalh[oa]|é)\b")
_DENIAL = re.compile(rf"\b(?:{_DENIES})\b")
_ENDING = re.compile(rf"\b(?:{_ENDS})\b")
_TOKEN = re.compile(rf"[,;:!?()—–\n]|\.(?!\w)| - |{WORD.pattern}")
_CLAUSE = re.compile(r"[,;.!?，。；！？、\n]| (?:pero|mais|aber|sondern|ma|mas|maar|men|но|y|et|und|e|и) ")
_NEW_CLAUSE = frozenset("but and because so though although since while whereas however yet when if unless who".split())
_SUBJECTS = frozenset("i we he she they".split())
_PRESUPPOSING = frozenset("my our his her their your that what how why where about".split())
_NO = re.compile(r"\W*(?:no|nope|nah|never|not)\b")
_YES = re.compile(r"\W*(?:yes|yeah|yep|yup|sure|absolutely|definitely|of course)\b")


@dataclass
class _Reading:
    affirmed: set[str] = field(default_factory=set)
    unsure: set[str] = field(default_factory=set)
    endings: set[str] = field(default_factory=set)
    denials: list[list[str]] = field(default_factory=list)

    @property
    def denied(self) -> set[str]:
        return {term for denial in self.denials for term in denial}


def contradicts(content: str, sentence: str, question: str) -> bool:
    """`sentence` holds the quote, and `question` is what it answers or leans on, if anything."""
    content, sentence, question = content.lower(), sentence.lower(), question.lower()
    if _revives(content, sentence):
        return True
    if not (_may_deny(content) or _may_deny(sentence)):
        return False
    if not (is_english(sentence) and is_english(content)):
        return _contradicts_by_clause(content, sentence, question)
    said, written = _read(sentence), _read(content)
    if [denial[:1] for denial in said.denials] == [denial[:1] for denial in written.denials]:
        return False
    _add_question(said, sentence, question)
    if _affirms_denied(written, said):
        return True
    has_ground = bool(said.denials or _ENDING.search(sentence) or _DENIAL.search(question))
    return any(_is_groundless(denial, said, has_ground) for denial in written.denials)


def opposes(one: str, other: str) -> bool:
    """Whether either statement affirms what the other denies. A denial of something else is no opposition."""
    one, other = one.lower(), other.lower()
    if not (is_english(one) and is_english(other)):
        return _denies(one) != _denies(other)
    first, second = _read(one), _read(other)
    return _affirms_denied(first, second) or _affirms_denied(second, first)


def _affirms_denied(written: _Reading, said: _Reading) -> bool:
    clashes = (written.affirmed | written.endings) & (said.denied - said.affirmed - said.unsure - written.denied)
    if written.affirmed & said.affirmed:  # "I don't live in Paris, I'm in Rome" denies Paris, and not living
        clashes -= {denial[0] for denial in said.denials if len(denial) > 1}
    return bool(clashes)


def _revives(content: str, sentence: str) -> bool:
    """Whether "I quit smoking" has become "smokes"."""
    ceased = {stem(plain(verb or other)) for verb, other in _CEASED.findall(sentence)}
    if not ceased or _ENDING.search(content) or _DENIAL.search(content) or " now" in sentence:
        return False
    return any(word.endswith("s") and stem(word) in ceased for word in split(content))


def _may_deny(text: str) -> bool:
    return bool(_DENIAL.search(text) or _FOREIGN_DENIAL.search(text))


def _read(text: str) -> _Reading:
    """Sort a text's stems by the scope of its negations, each of which runs to the end of its clause."""
    reading = _Reading()
    denial: list[str] | None = None
    unsure, before = False, ""
    for token in _TOKEN.findall(_IDIOMS.sub(", only ", text)):
        word = plain(token)
        if _DENIAL.fullmatch(token):
            if denial == [] and before not in ("no", "nope", "nah"):  # "I don't dislike it"
                denial, unsure = None, True
            else:
                denial, unsure = [], False
                reading.denials.append(denial)
        elif (
            not token[0].isalnum() or word in _NEW_CLAUSE or (word in _SUBJECTS and before not in ("think", "believe"))
        ):
            denial, unsure = None, word == "and" and denial is not None
        elif denial is not None and (word in _PRESUPPOSING or token[-2:] in ("'s", "’s") or len(denial) >= SCOPE):
            denial, unsure = None, True
        elif denial is None and (_ENDING.fullmatch(token) or _ENDING.fullmatch(f"{before} {token}")):
            unsure = True
            reading.endings.add(stem(word))
        elif word not in ENGLISH and denial is not None:
            denial.append(stem(word))
        elif word not in ENGLISH:
            (reading.unsure if unsure else reading.affirmed).add(stem(word))
        before = word
    return reading


def _add_question(said: _Reading, answer: str, question: str) -> None:
    """A bare "no" denies what was asked, and a bare "yes" affirms it."""
    asked = stems(split(question)) - said.affirmed - said.denied
    is_bare = not (said.affirmed - {"yep", "yup", "sure"} or said.denied) and not _DENIAL.search(question)
    if is_bare and _NO.match(answer):
        said.denials.append(sorted(asked))
    elif is_bare and _YES.match(answer):
        said.affirmed |= asked
    elif said.denials or _DENIAL.search(question):
        said.unsure |= asked


def _is_groundless(denial: list[str], said: _Reading, has_ground: bool) -> bool:
    if denial and denial[0] in said.endings - said.denied:  # "not allergic" from "allergic"
        return True
    shared = set(denial) & (said.affirmed | said.unsure | said.denied)
    telling = shared - FRAMING or shared
    return telling <= said.affirmed - said.unsure - said.denied if telling else not has_ground


def _contradicts_by_clause(content: str, sentence: str, question: str) -> bool:
    """Word order differs between languages, so here a negation is taken to cover its whole clause."""
    if _denies(content):
        return not (_denies(sentence) or _denies(question) or _ENDING.search(sentence))
    wanted = stems(split(content))
    clauses = [(len(wanted & stems(split(part))), not _denies(part)) for part in _CLAUSE.split(sentence) if split(part)]
    return bool(clauses) and not max(clauses)[1] and not _ENDING.search(content)


def _denies(text: str) -> bool:
    if _PORTUGUESE.search(text):  # where "no" means "in the"
        return bool(_FOREIGN_DENIAL.search(text))
    return _may_deny(text)
