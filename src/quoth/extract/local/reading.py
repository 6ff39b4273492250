"""Reading a turn for the statements that are worth keeping."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from quoth.extract.local import answers, references, replies, smalltalk, verbs
from quoth.extract.local.address import without_address
from quoth.extract.local.clauses import Clause, clauses_of
from quoth.extract.local.heads import Heads, Judgement
from quoth.extract.local.implied import as_liking, as_wish, in_passing, with_subject
from quoth.extract.local.lexicon import FIRST_PERSON, FUNCTION_WORDS
from quoth.extract.local.references import Referent
from quoth.extract.local.setting import AS_A_SELF_PORTRAIT, AS_AN_ANSWER, Setting, citing
from quoth.extract.local.substance import has_content, is_detail, is_statement
from quoth.extract.local.tokens import Token, Tokens, supplied, tokenize, words_of
from quoth.records.extraction import Citation, Sentence
from quoth.text.clean import BLANK

MAX_JOINED = 45
MAX_JOINT = 12  # characters between two clauses that may share a quote
CLAUSES_BACK = 4
ANSWER_REACH = 2  # how many clauses into a turn its speaker is still answering
STEM = 3
EASED = 0.6
SURE = 0.7
DESPITE_DOUBT = 0.6

_DONE = Judgement(0.9, "event", "short_term", "work_done")
_CHANGE = frozenset("now longer anymore quit switched moved stopped cancelled canceled sold left nowadays".split())
_CHATTER = frozenset("observation position open_question task".split())
_REMOVED = re.compile(rf"{BLANK}|REDACTED")
_TELLING = frozenset("like love hate prefer enjoy dislike keep own play speak teach drive collect".split())
_PERSONAL = frozenset("he she him her his".split())
_JOKING = frozenset({"kidding", "jk", "joking", "/s"})


@dataclass(frozen=True)
class Statement:
    """A clause that stands alone, still in the speaker's own voice."""

    clause: Clause
    judgement: Judgement
    support: tuple[Citation, ...] = ()


class TurnReader:
    def __init__(self, heads: Heads, setting: Setting, *, vectors: bool) -> None:
        self._heads, self._setting, self._turn, self._vectors = heads, setting, setting.turn, vectors
        self._kept: list[Statement] = []
        self._read: list[Clause] = []
        self._reply: Statement | None = None

    def statements(self, start: int, end: int) -> list[Statement]:
        """What the sentences that end within these offsets state."""
        own = [sentence for sentence in self._turn.sentences if sentence.own and start < sentence.end <= end]
        for sentence in own:
            tokens = without_address(tokenize(self._turn.content, sentence.start, sentence.end), self._setting.called)
            if _takes_it_back(words_of(tokens)):
                del self._kept[len(self._kept) - self._follows_kept() :]
                continue
            may_reply = (
                tokens and not self._read and not _REMOVED.search(self._turn.content, sentence.start, sentence.end)
            )
            answered_to = self._consider_reply(tokens) if may_reply else 0
            if self._turn.role != "assistant" or _may_report(tokens):
                for clause in clauses_of([token for token in tokens if token.start >= answered_to]):
                    if not _REMOVED.search(
                        self._turn.content, clause.start, min(clause.end + len(" [REDACTED"), sentence.end)
                    ):
                        self._consider(as_liking(with_subject(clause)), sentence)
        return [statement for statement in self._kept if not self._is_spelled_out_later(statement)]

    def _consider_reply(self, tokens: Tokens) -> int:
        """The offset at which the reply ends, or 0 if these words make none."""
        reply = replies.reply_in(tokens, self._setting)
        if reply is None or references.loose_end(reply.clause) is not None:
            return 0
        judgement = _DONE if reply.reports_done else self._judge(reply.clause, None, AS_AN_ANSWER)
        if judgement is None:
            return 0
        self._reply = Statement(reply.clause, judgement, (reply.support,))
        self._kept.append(self._reply)
        self._read.append(reply.clause)
        return reply.clause.end

    def _is_spelled_out_later(self, statement: Statement) -> bool:
        """The "Yes" of "Yes, I have two dogs" adds nothing."""
        if statement is not self._reply:
            return False
        said = statement.clause.words
        if len(said) == 2 and len(self._kept) > 1 and self._setting.to_a_person:  # "Do you work?" "I do. I teach."
            return True
        if "not" not in said and any(later.clause.words[:2] == said[:2] for later in self._kept[1:2]):
            return self._turn.content[statement.clause.start : statement.clause.end].lower() in answers.YES_OR_NO
        topic = said[-1][:STEM]
        return any(
            word[:STEM] == topic for later in self._kept[1:] if not later.support for word in later.clause.words[1:]
        )

    def _consider(self, whole: Clause, sentence: Sentence) -> None:
        if self._answers_itself(whole):
            return
        if whole.asks:
            if self._turn.role != "assistant":
                self._consider_asides(whole)
            self._read.append(whole)
            return
        spoken = smalltalk.without_aside(whole) if self._setting.to_a_person else whole
        clause, support = self._resolved(spoken)
        judgement = self._judge(clause, sentence if clause is spoken else None, self._bar(clause))
        if judgement is None and clause is not whole and not smalltalk.is_pleasantry(spoken):
            judgement = self._judge(whole, sentence, self._bar(whole))
        loose = references.loose_end(clause) if judgement else None
        if judgement and loose is None:
            if not (self._setting.to_a_person and smalltalk.leans_on_the_talk(clause)):
                self._keep(Statement(clause, judgement, support))
        elif loose and self._setting.to_a_person and (shortened := self._shortened(clause, loose)):
            self._keep(replace(shortened, support=support))
        elif judgement and (not self._setting.to_a_person or any(map(is_detail, spoken.tokens[1:]))):
            self._join(spoken)
        elif self._turn.role != "assistant":
            self._consider_asides(whole)
        self._read.append(clause)
        excuse = smalltalk.excuse_in(whole, spoken)
        if excuse and (not self._kept or self._kept[-1].clause.end <= spoken.end):
            self._consider(excuse, sentence)

    def _answers_itself(self, clause: Clause) -> bool:
        """ "Do you like opera? I don't." """
        if not (self._setting.to_a_person and self._read and self._read[-1].asks and answers.is_echo(clause.words)):
            return False
        question = self._read[-1]
        meant = replace(clause, tokens=answers.answered(question, clause.tokens))
        if not meant.tokens or references.loose_end(meant) is not None:
            return False
        if judgement := self._judge(meant, None, AS_AN_ANSWER):
            self._kept.append(Statement(meant, judgement, (citing(self._setting.index, self._turn, question),)))
        self._read.append(meant)
        return True

    def _shortened(self, clause: Clause, loose: int) -> Statement | None:
        head = references.without_loose_tail(clause, loose)
        judgement = head and self._judge(head, None, self._bar(head))
        return Statement(head, judgement) if head and judgement else None

    def _consider_asides(self, clause: Clause) -> None:
        for spoken in in_passing(clause, to_a_person=self._setting.to_a_person):
            aside, support = self._resolved(spoken)
            judgement = self._judge(aside, None, self._setting.bar(aside))
            if judgement and references.loose_end(aside) is None:
                self._keep(Statement(aside, judgement, support))
                return

    def _bar(self, clause: Clause) -> float:
        """Each sign that a miss would cost something lowers the setting's bar, except in pasted-looking text."""
        bar = self._setting.bar(clause)
        if self._setting.is_strict:
            return bar * EASED if self._setting.is_lone_remark and clause.words[0] == "i" else bar
        if self._setting.to_a_person and smalltalk.is_self_portrait(clause):
            return AS_A_SELF_PORTRAIT
        changes = not _CHANGE.isdisjoint(clause.words)  # a change that is missed leaves a stale fact standing
        confiding = not self._setting.to_a_person and any(kept.judgement.worth >= SURE for kept in self._kept)
        detailed = any(map(is_detail, clause.tokens[1:]))
        personal = not FIRST_PERSON.isdisjoint(clause.words)
        lone = self._setting.is_lone_remark
        signs = [changes, confiding, detailed and (personal or confiding), lone, lone and _opens_plainly(clause.words)]
        return bar * EASED ** sum(signs)

    def _judge(self, clause: Clause, sentence: Sentence | None, bar: float) -> Judgement | None:
        if bar >= 1 or clause.asks or clause.supposes or not is_statement(clause.tokens, self._heads.words.rows):
            return None
        if sentence and self._vectors:
            share = (clause.end - clause.start) / (sentence.end - sentence.start)
            judgement = self._heads.judge(clause.tokens, self._setting.role, sentence.vector, share)
        else:
            judgement = self._heads.judge(clause.tokens, self._setting.role)
        return judgement if judgement.worth >= bar and not self._is_chatter(clause, judgement) else None

    def _is_chatter(self, clause: Clause, judgement: Judgement) -> bool:
        if not self._setting.to_a_person:
            return False
        doubtful = judgement.category in _CHATTER or smalltalk.is_doubtful(clause)
        return (doubtful and judgement.worth < DESPITE_DOUBT) or smalltalk.is_pleasantry(clause)

    def _keep(self, statement: Statement) -> None:
        wish = as_wish(statement.clause)
        if not self._setting.to_a_person:
            self._kept.append(replace(statement, clause=wish))
        elif wish is statement.clause:  # between people, an imperative is mostly advice
            self._kept.append(replace(statement, clause=smalltalk.without_echo(wish)))

    def _resolved(self, clause: Clause) -> tuple[Clause, tuple[Citation, ...]]:
        """The clause with its "she" or "it" filled in, where that can be done."""
        if completed := replies.with_its_topic(clause, self._setting):
            return replace(clause, tokens=completed[0]), (completed[1],)
        if clause.asks or (loose := references.loose_end(clause)) is None or references.is_vague(clause, loose):
            return clause, ()
        if self._setting.to_a_person and smalltalk.only_comments(clause):
            return clause, ()
        referent, support = self._referent(clause.tokens[loose], agreeing=smalltalk.is_agreeing(clause))
        return (references.filled_in(clause, loose, referent), support) if referent else (clause, ())

    def _referent(self, pointer: Token, *, agreeing: bool) -> tuple[Referent | None, tuple[Citation, ...]]:
        """A person is the last one mentioned. A thing is filled in only where there is no doubt about it."""
        personal = pointer.word in _PERSONAL
        for clause in reversed(self._read[-(CLAUSES_BACK if personal else 2) :]):
            found = references.candidates(pointer, references.referents_in(clause))
            owned = [referent for referent in found if referent.tokens[0].word == "my"]
            if clause.asks and not personal:  # the speaker's own question is about something else
                return None, ()
            salient = (
                owned
                or references.is_about(clause, found)
                or any(kept.clause.end == clause.end for kept in self._kept[-2:])
            )
            cited = (citing(self._setting.index, self._turn, clause),)
            if found and (personal or (len(found) == 1 and salient)):
                return found[0], cited
            if found:
                return (owned[0], cited) if len(owned) == 1 and not self._follows_kept() else (None, ())
        moved_on = self._kept or any(has_content(clause.tokens) for clause in self._read)
        if pointer.word in ("that", "this", "those", "these") or (moved_on and not personal):
            return None, ()
        return self._earlier_referent(pointer, CLAUSES_BACK if personal else 2, agreeing=agreeing)

    def _earlier_referent(
        self, pointer: Token, reach: int, *, agreeing: bool
    ) -> tuple[Referent | None, tuple[Citation, ...]]:
        personal = pointer.word in _PERSONAL
        for cited, turn, clause in islice(self._setting.said_before(), reach):
            found = references.candidates(pointer, references.referents_in(clause))
            anothers = turn.speaker != self._turn.speaker
            answering = (clause.asks or agreeing) and len(self._read) < ANSWER_REACH
            if len(found) > 1 or (turn.role == "assistant" and not clause.asks and (found or not personal)):
                break
            if found and anothers and not (answering or personal):
                break
            if found:
                tokens = answers.turned(found[0].tokens) if anothers else found[0].tokens
                return replace(found[0], tokens=tokens), (cited,)
        return None, ()

    def _follows_kept(self) -> bool:
        return bool(self._kept and self._read) and self._kept[-1].clause.end == self._read[-1].end

    def _join(self, clause: Clause) -> None:
        """A clause that leans on the statement just before it becomes part of that statement."""
        if not self._follows_kept():
            return
        last = self._kept[-1]
        if len(last.clause.tokens) + len(clause.tokens) <= MAX_JOINED and clause.start - last.clause.end <= MAX_JOINT:
            first = clause.tokens[0]
            opening = replace(
                first, text=first.word if first.word in FUNCTION_WORDS - {"i"} else first.text, spaced=True
            )
            joint = clause.link if clause.link in ("but", "so", "because") else "and"
            tokens = [*last.clause.tokens, *supplied(f", {joint}"), opening, *clause.tokens[1:]]
            self._kept[-1] = replace(last, clause=replace(last.clause, tokens=tokens, end=clause.end))


def _opens_plainly(words: list[str]) -> bool:
    """ "I like figs", unlike "I like that" or "I like the second one"."""
    return len(words) > 2 and words[0] == "i" and words[1] in _TELLING and words[2] not in FUNCTION_WORDS


def _takes_it_back(words: list[str]) -> bool:
    said = [word for word in words if word.isalpha()]
    return bool(said) and said[-1] in _JOKING and {"not", "no", "you"}.isdisjoint(said[-3:])


def _may_report(tokens: Tokens) -> bool:
    """Most of what an assistant says is about the world, and need not be judged."""
    return any(token.word == "i" for token in tokens) or any(verbs.is_past(token.word) for token in tokens[:5])
