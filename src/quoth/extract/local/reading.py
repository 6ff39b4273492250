"""Reading a conversation turn by turn for the statements that are worth keeping."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from quoth.extract.local import answers, references, verbs
from quoth.extract.local.clauses import Clause, clauses_of
from quoth.extract.local.heads import Heads, Judgement
from quoth.extract.local.implied import as_wish, in_passing, with_subject
from quoth.extract.local.lexicon import FIRST_PERSON, FUNCTION_WORDS, SPEECH
from quoth.extract.local.references import Referent
from quoth.extract.local.tokens import Token, Tokens, supplied, tokenize, words_of
from quoth.records.extraction import Citation, Sentence, Turn
from quoth.text.clean import BLANK
from quoth.text.sentences import sentence_spans

KEEP = 0.5
KEEP_ASSISTANT = 0.7
KEEP_ANSWER = 0.35  # being asked for something is a sign that it matters
MAX_JOINED = 45
TAIL = 400  # how much of the turn before is read for its question

_DONE = Judgement(0.9, "event", "short_term", "work_done")


@dataclass(frozen=True)
class Statement:
    """A clause that stands alone, still in the speaker's own voice."""

    clause: Clause
    judgement: Judgement
    support: tuple[Citation, ...] = ()


class TurnReader:
    """Reads one turn. `earlier` holds the turns just before it, the latest first, each with its index."""

    def __init__(self, heads: Heads, turn: Turn, earlier: list[tuple[int, Turn]], *, vectors: bool) -> None:
        self._heads, self._turn, self._earlier, self._vectors = heads, turn, earlier, vectors
        self._kept: list[Statement] = []
        self._read: list[Clause] = []

    def statements(self, start: int, end: int) -> list[Statement]:
        """What the sentences that lie within these offsets state."""
        own = [sentence for sentence in self._turn.sentences if sentence.own and start < sentence.end <= end]
        for number, sentence in enumerate(own):
            tokens = tokenize(self._turn.content, sentence.start, sentence.end)
            if number == 0 and (reply := self._reply(tokens, sentence)):
                self._kept.append(reply)
                self._read.append(reply.clause)
            for clause in clauses_of(tokens):
                if not (self._kept and clause.start < self._kept[-1].clause.end):
                    self._consider(with_subject(clause), sentence)
        return self._kept

    def _consider(self, clause: Clause, sentence: Sentence) -> None:
        if judgement := self._judge(clause, sentence):
            clause = self._keep(Statement(clause, judgement))
        elif self._turn.role != "assistant":
            for aside in in_passing(clause):
                if judgement := self._judge(aside, None):
                    self._keep(Statement(aside, judgement))
                    break
        self._read.append(clause)

    def _judge(self, clause: Clause, sentence: Sentence | None, bar: float = KEEP) -> Judgement | None:
        if clause.asks or clause.supposes or not self._is_statement(clause):
            return None
        role = self._turn.role
        if sentence and self._vectors:
            share = (clause.end - clause.start) / (sentence.end - sentence.start)
            judgement = self._heads.judge(clause.tokens, role, sentence.vector, share)
        else:
            judgement = self._heads.judge(clause.tokens, role)
        return judgement if judgement.worth >= (KEEP_ASSISTANT if role == "assistant" else bar) else None

    def _is_statement(self, clause: Clause) -> bool:
        words = clause.words
        if len(words) < 2 + (words[0] == "i" and words[-1] in verbs.AUXILIARIES) or BLANK in words:
            return False
        if any(token.text.startswith("REDACTED") for token in clause.tokens) or _quotes_someone(clause.tokens):
            return False
        if self._turn.role == "assistant" and FIRST_PERSON.isdisjoint(words):
            return False
        return self._is_english(clause.tokens)

    def _is_english(self, tokens: Tokens) -> bool:
        common = [token.word for token in tokens if token.text.isalpha() and not token.is_name]
        known = sum(word in self._heads.words.rows or word in FUNCTION_WORDS for word in common)
        has_verb = any(
            word in FIRST_PERSON or word in verbs.BASES or verbs.is_finite(word) for word in words_of(tokens)
        )
        return has_verb and 2 * known >= len(common)

    def _keep(self, statement: Statement) -> Clause:
        """Keeps the statement if it can be made to stand alone, and returns its clause as then understood."""
        clause = statement.clause
        loose = references.loose_end(clause)
        if loose is not None:
            referent, support = self._referent(clause.tokens[loose])
            if referent is None:
                self._join(clause)
                return clause
            statement = replace(statement, clause=references.filled_in(clause, loose, referent), support=support)
            if references.loose_end(statement.clause) is not None:
                self._join(clause)
                return clause
        self._kept.append(replace(statement, clause=as_wish(statement.clause)))
        return statement.clause

    def _referent(self, pointer: Token) -> tuple[Referent | None, tuple[Citation, ...]]:
        """A person is the last one mentioned. A thing is filled in only where there is no doubt about it."""
        personal = pointer.word in ("he", "she", "him", "her", "his")
        for clause in reversed(self._read[-4:]):
            found = references.candidates(pointer, references.referents_in(clause))
            owned = [referent for referent in found if referent.tokens[0].word == "my"]
            if found and (personal or len(found) == 1):
                return found[0], ()
            if found:
                return (owned[0] if len(owned) == 1 and not self._follows_kept() else None), ()
        for index, turn, clause in self._said_before():
            found = references.candidates(pointer, references.referents_in(clause))
            if len(found) == 1 and pointer.word not in ("that", "this") and (clause.asks or turn.role != "assistant"):
                cited = (Citation(turn_index=index, quote=turn.content[clause.start : clause.end]),)
                own = turn.speaker == self._turn.speaker
                return (found[0] if own else replace(found[0], tokens=answers.turned(found[0].tokens))), cited
            break
        return None, ()

    def _follows_kept(self) -> bool:
        return bool(self._kept and self._read) and self._kept[-1].clause.end == self._read[-1].end

    def _join(self, clause: Clause) -> None:
        """A clause that leans on the statement just before it becomes part of that statement."""
        if not self._follows_kept():
            return
        last = self._kept[-1]
        if len(last.clause.tokens) + len(clause.tokens) <= MAX_JOINED and clause.start - last.clause.end <= 12:
            first = clause.tokens[0]
            opening = replace(
                first, text=first.word if first.word in FUNCTION_WORDS - {"i"} else first.text, spaced=True
            )
            tokens = [*last.clause.tokens, *supplied(f", {clause.link or 'and'}"), opening, *clause.tokens[1:]]
            self._kept[-1] = replace(last, clause=replace(last.clause, tokens=tokens, end=clause.end))

    def _said_before(self) -> Iterator[tuple[int, Turn, Clause]]:
        """The closing clauses of the turns before, the latest first."""
        for index, turn in self._earlier:
            offset = max(0, len(turn.content) - TAIL)
            for start, end in reversed(sentence_spans(turn.content[offset:])[-2:]):
                for clause in reversed(clauses_of(tokenize(turn.content, offset + start, offset + end))):
                    yield index, turn, clause

    def _reply(self, tokens: Tokens, sentence: Sentence) -> Statement | None:
        """The statement that a short first sentence makes together with the turn before it."""
        done = answers.reports_done(tokens)
        if len(tokens) > answers.MAX_ANSWER + 4 or not (done or self._turn.role != "assistant"):
            return None
        for index, turn, before in self._said_before():
            if done:
                meant = answers.carried_out(with_subject(before))
            elif turn.speaker == self._turn.speaker or index != self._earlier[0][0]:
                return None
            else:
                meant = answers.answered(before, tokens) if before.asks else answers.agreed(before, tokens)
            clause = Clause(meant, sentence.start, sentence.end)
            if meant and references.loose_end(clause) is None:
                judgement = _DONE if done else self._judge(clause, None, KEEP_ANSWER)
                cited = Citation(turn_index=index, quote=turn.content[before.start : before.end])
                return Statement(clause, judgement, (cited,)) if judgement else None
        return None


def _quotes_someone(tokens: Tokens) -> bool:
    """Reported speech, as in: Kim wrote "I am vegan"."""
    quoted = next(
        (n for n, token in enumerate(tokens) if token.text[0] in "\"“'‘" and not token.text.endswith("'s")), None
    )
    if quoted is None:
        return False
    return not SPEECH.isdisjoint(words_of(tokens[max(0, quoted - 4) : quoted]))
