"""Reading a turn for the statements that are worth keeping."""

from dataclasses import dataclass, replace

from quoth.extract.local import answers, references, verbs
from quoth.extract.local.clauses import Clause, clauses_of
from quoth.extract.local.heads import Heads, Judgement
from quoth.extract.local.implied import as_wish, in_passing, with_subject
from quoth.extract.local.lexicon import FUNCTION_WORDS
from quoth.extract.local.references import Referent
from quoth.extract.local.setting import AS_AN_ANSWER, Setting
from quoth.extract.local.substance import is_statement
from quoth.extract.local.tokens import Token, Tokens, supplied, tokenize, words_of
from quoth.records.extraction import Citation, Sentence, Turn

MAX_JOINED = 45
MAX_JOINT = 12  # characters between two clauses that may share a quote
CLAUSES_BACK = 4
EASED = 0.6  # what is left of the bar for a change, or for a figure or name in a message that has told something

_DONE = Judgement(0.9, "event", "short_term", "work_done")
_CHANGE = frozenset(
    "now longer anymore quit switched moved stopped cancelled canceled sold left nowadays always never".split()
)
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

    def statements(self, start: int, end: int) -> list[Statement]:
        """What the sentences that end within these offsets state."""
        own = [sentence for sentence in self._turn.sentences if sentence.own and start < sentence.end <= end]
        for number, sentence in enumerate(own):
            tokens = tokenize(self._turn.content, sentence.start, sentence.end)
            if _takes_it_back(words_of(tokens)):
                del self._kept[len(self._kept) - self._follows_kept() :]
            elif number == 0 and (reply := self._reply(tokens, sentence)):
                self._kept.append(reply)
                self._read.append(reply.clause)
            elif self._turn.role != "assistant" or _may_report(tokens):
                for clause in clauses_of(tokens):
                    self._consider(with_subject(clause), sentence)
        return self._kept

    def _consider(self, spoken: Clause, sentence: Sentence) -> None:
        clause, support = self._resolved(spoken)
        judgement = self._judge(clause, sentence if clause is spoken else None, self._bar(clause))
        if judgement is None and clause is not spoken:
            judgement = self._judge(spoken, sentence, self._bar(spoken))
        if judgement and references.loose_end(clause) is not None:
            self._join(spoken)
        elif judgement:
            self._keep(Statement(clause, judgement, support))
        elif self._turn.role != "assistant":
            self._consider_asides(spoken)
        self._read.append(clause)

    def _consider_asides(self, clause: Clause) -> None:
        for spoken in in_passing(clause):
            aside, support = self._resolved(spoken)
            judgement = self._judge(aside, None, self._setting.bar(aside))
            if judgement and references.loose_end(aside) is None:
                self._keep(Statement(aside, judgement, support))
                return

    def _bar(self, clause: Clause) -> float:
        bar = self._setting.bar(clause)
        if bar < EASED and not _CHANGE.isdisjoint(clause.words):
            return bar * EASED  # a change or a rule that is missed leaves a stale one standing
        detailed = any(token.is_name or token.word[-1].isdigit() for token in clause.tokens[1:])
        return bar * EASED if detailed and self._kept and bar < EASED else bar

    def _judge(self, clause: Clause, sentence: Sentence | None, bar: float) -> Judgement | None:
        if bar >= 1 or clause.asks or clause.supposes or not is_statement(clause.tokens, self._heads.words.rows):
            return None
        if sentence and self._vectors:
            share = (clause.end - clause.start) / (sentence.end - sentence.start)
            judgement = self._heads.judge(clause.tokens, self._setting.talk, sentence.vector, share)
        else:
            judgement = self._heads.judge(clause.tokens, self._setting.talk)
        return judgement if judgement.worth >= bar else None

    def _keep(self, statement: Statement) -> None:
        wish = as_wish(statement.clause)
        if wish is statement.clause or not self._setting.to_a_person:  # between people, an imperative is mostly advice
            self._kept.append(replace(statement, clause=wish))

    def _resolved(self, clause: Clause) -> tuple[Clause, tuple[Citation, ...]]:
        """The clause with its "she" or "it" filled in, where that can be done."""
        if clause.asks or (loose := references.loose_end(clause)) is None:
            return clause, ()
        referent, support = self._referent(clause.tokens[loose])
        return (references.filled_in(clause, loose, referent), support) if referent else (clause, ())

    def _referent(self, pointer: Token) -> tuple[Referent | None, tuple[Citation, ...]]:
        """A person is the last one mentioned. A thing is filled in only where there is no doubt about it."""
        personal = pointer.word in ("he", "she", "him", "her", "his")
        for clause in reversed(self._read[-(CLAUSES_BACK if personal else 2) :]):
            found = references.candidates(pointer, references.referents_in(clause))
            owned = [referent for referent in found if referent.tokens[0].word == "my"]
            salient = owned or clause.asks or any(kept.clause.end == clause.end for kept in self._kept[-2:])
            if found and (personal or (len(found) == 1 and salient)):
                return found[0], ()
            if found:
                return (owned[0] if len(owned) == 1 and not self._follows_kept() else None), ()
        return (
            (None, ())
            if self._kept or pointer.word in ("that", "this", "those", "these")
            else self._earlier_referent(pointer)
        )

    def _earlier_referent(self, pointer: Token) -> tuple[Referent | None, tuple[Citation, ...]]:
        for index, turn, clause in self._setting.said_before():
            found = references.candidates(pointer, references.referents_in(clause))
            if len(found) != 1 or (turn.role == "assistant" and not clause.asks):
                break
            tokens = found[0].tokens if turn.speaker == self._turn.speaker else answers.turned(found[0].tokens)
            return replace(found[0], tokens=tokens), (_citing(index, turn, clause),)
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

    def _reply(self, tokens: Tokens, sentence: Sentence) -> Statement | None:
        """The statement that a short first sentence makes together with a turn before it."""
        if len(tokens) > answers.MAX_ANSWER + 4:
            return None
        done = answers.reports_done(tokens)
        for index, turn, before in self._setting.said_before() if done or self._turn.role != "assistant" else ():
            if done:
                meant = answers.carried_out(with_subject(before))
            elif turn.speaker == self._turn.speaker or index != self._setting.earlier[0][0]:
                return None
            else:
                meant = answers.answered(before, tokens) if before.asks else answers.agreed(before, tokens)
            clause = Clause(meant, sentence.start, sentence.end)
            if meant and references.loose_end(clause) is None:
                judgement = _DONE if done else self._judge(clause, None, AS_AN_ANSWER)
                return Statement(clause, judgement, (_citing(index, turn, before),)) if judgement else None
        return None


def _citing(index: int, turn: Turn, clause: Clause) -> Citation:
    return Citation(turn_index=index, quote=turn.content[clause.start : clause.end])


def _takes_it_back(words: list[str]) -> bool:
    said = [word for word in words if word.isalpha()]
    return bool(said) and said[-1] in _JOKING and {"not", "no", "you"}.isdisjoint(said[-3:])


def _may_report(tokens: Tokens) -> bool:
    """Most of what an assistant says is about the world, and need not be judged."""
    return any(token.word == "i" for token in tokens) or any(verbs.is_past(token.word) for token in tokens[:5])
