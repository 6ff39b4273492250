"""Random calls in random order, with the seven promises checked after each. `expected.py` says what should hold.

A failure prints the calls that led to it. To search further, set QUOTH_TEST_SEEDS to a number of seeds.
"""

import json
import logging
import os
import random
import socket
import string
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from itertools import count, permutations

import pytest
from expected import TRUSTED, VERBS, Expected, Fact, Turn
from kit import stored_bytes

import quoth
from quoth.extractors import Candidate
from quoth.testing import ScriptedExtractor, ScriptedJudge

SEEDS = int(os.environ.get("QUOTH_TEST_SEEDS", "2"))
STEPS = 40
START = datetime(2025, 1, 1, tzinfo=UTC)
SESSIONS = {"kitchen": ["Ana", "Ben"], "porch": ["Ana", "Ben"], "study": ["Ana"]}
LISTENERS = (None, "Ben", TRUSTED)
NAMES = [start + end for start in ("Zor", "Quel", "Vash", "Brix", "Kelm") for end in ("vath", "dune", "mirk", "polt")]
TOLD = [
    *(Fact("Ana", "home", name) for name in NAMES[:3]),
    *(Fact("Ana", "employer", name) for name in NAMES[4:6]),
    *(Fact("Ben", "home", name) for name in NAMES[6:8]),
]
SPARE = NAMES[8:]  # for corrections
MOST_VALUES = 4  # of one home or employer: only so many memories are sure to go before the judge
INVENTED = "Yarrowby"
SMALL_TALK = ("Good morning.", "What a day.", "Right then.")


class Unreliable(ScriptedExtractor):
    """It also makes things up, and can be made to fail with an error that holds the text."""

    is_down = False

    def extract(self, window):
        found = super().extract(window)
        if self.is_down:
            raise RuntimeError(f"cannot read {[turn.content for turn in window.turns]}")
        made_up = Candidate(turn_index=0, quote=f"I own a flat in {INVENTED}.", content=f"Ana owns {INVENTED}.")
        return replace(found, memories=[*found.memories, made_up])


class Game:
    """Makes each call on the store, and notes in `expected` what it should do."""

    def __init__(self, location, seed):
        self.chance, self.expected, self.location = random.Random(seed), Expected(), location
        self.extractor, self.judge = Unreliable(), ScriptedJudge()
        for fact in TOLD:
            self.extractor.on(fact.said, fact.memory, key=fact.key, value=fact.value)
        for earlier, later in permutations(NAMES, 2):
            for _, verb in VERBS.values():
                self.judge.on(f"{verb} {earlier}", f"{verb} {later}", "replaces")
        self.store = quoth.open(location, extractor=self.extractor, judge=self.judge)
        self.space = self.store.space()
        self.space.trust(TRUSTED)
        self.facts, self.spare = list(TOLD), list(SPARE)
        self.hours = self.chance.sample(range(2000), STEPS)
        self.ids = (f"m{n}" for n in count())
        self.sent, self.credentials = [], []
        self.has_erased = False

    def play(self):
        """Returns a line that says what was done."""
        moves = {self.say: 10, self.redeliver: 2, self.edit: 3, self.correct: 2, self.mark: 3, self.unmark: 2}
        moves |= {self.forget: 2, self.forget_session: 0.4, self.work: 1.5, self.reextract: 0.5}
        while True:
            (move,) = self.chance.choices(list(moves), list(moves.values()))
            if done := move():
                return f"{move.__name__}: {done}"

    def say(self):
        session = self.chance.choice(list(SESSIONS))
        speaker, at = self.chance.choice(SESSIONS[session]), START + timedelta(hours=self.hours.pop())
        turn = Turn(next(self.ids), session, speaker, at, frozenset(SESSIONS[session]), [])
        for _ in range(self.chance.choice((0, 1, 1, 1, 2))):
            turn.facts += self._news_for(turn)
        self.expected.turns.append(turn)
        return self._send(turn)

    def edit(self):
        """Adds a sentence or takes one out. Its sender sends the rest again, with what has been forgotten of it."""
        if not (turn := self._pick(each for each in self.expected.turns if each.session in SESSIONS)):
            return None
        if dropped := self._pick(fact for fact in turn.facts if fact not in self.expected.private):
            turn.facts.remove(dropped)
            self.expected.tidy()
        turn.facts += [fact for fact in self._news_for(turn) if not turn.erased]
        return self._send(turn)

    def _news_for(self, turn):
        taken = {fact.key for fact in (*turn.facts, *turn.erased)}
        fact = self._pick(fact for fact in TOLD if fact.person == turn.speaker and fact.key not in taken)
        return [fact] if fact else []

    def _send(self, turn):
        lines = [fact.said for fact in (*turn.facts, *turn.erased)]
        lines.append(self.chance.choice(SMALL_TALK) + "!" * len(self.sent))  # no version is like an earlier one
        if self.chance.random() < 0.1:
            self.credentials.append("ghp_" + "".join(self.chance.choices(string.ascii_letters + string.digits, k=36)))
            lines.append(f"Use {self.credentials[-1]} for the build.")
        if self.chance.random() < 0.15:
            lines.insert(0, self.space.context("Where do Ana and Ben live and work?"))
        message = {"id": turn.id, "name": turn.speaker, "content": "\n".join(lines), "at": turn.at}
        self.sent.append((turn.session, message))
        self.expected.forgotten -= {*turn.facts}

        how = self.chance.choice(("ok", "ok", "ok", "ok", "queued", "dead"))
        self.extractor.is_down = how == "dead"
        receipt = self.space.add(message, session=turn.session, participants=turn.hearers, wait=how != "queued")
        self.extractor.is_down = False
        assert (receipt.status, receipt.stored) == (how, 1)
        for each in self.expected.turns:
            if each is turn or (each.session, each.job) == (turn.session, "queued"):  # a session's jobs run in order
                each.finish(how)
        return f"{turn.id} in {turn.session} at {turn.at:%m-%d %H}h, {how}: {[fact.memory for fact in turn.facts]}"

    def redeliver(self):
        if not (sent := self._pick(self.sent)):
            return None
        session, message = sent
        receipt = self.space.add(message, session=session, participants=SESSIONS[session], wait=False)
        assert (receipt.stored, receipt.known, receipt.added, receipt.reinforced) == (0, 1, 0, 0)
        return message["id"]

    def work(self):
        self.store.work()
        self.store.replay()
        for turn in self.expected.turns:
            turn.finish("ok")
        return "all"

    def reextract(self):
        self.work()
        assert self.space.reextract().added == 0
        return "all"

    def correct(self):
        expected = self.expected
        corrected = {turn.corrects for turn in expected.turns}
        roomy = (fact for fact in self._standing() if sum(map(fact.rivals, self.facts)) + 1 < MOST_VALUES)
        if not (old := self._pick(fact for fact in roomy if fact not in corrected)):
            return None
        new = old._replace(value=self.spare.pop())
        (cited,) = self.space.correct(self._id_of(old), new.memory).evidence
        expected.correct(old, new, cited.message_id)
        self.facts.append(new)
        return f"{old.memory} -> {new.value}"

    def mark(self):
        if not (fact := self._pick(fact for fact in self._standing() if fact not in self.expected.private)):
            return None
        self.space.update(self._id_of(fact), visibility="private")
        self.expected.mark(fact)
        return fact.memory

    def unmark(self):
        expected = self.expected
        behind_a_mark = {older for marked in expected.marked for older in expected.with_corrected(marked)[1:]}
        if not (fact := self._pick(fact for fact in self._standing() if fact in expected.marked - behind_a_mark)):
            return None
        self.space.update(self._id_of(fact), visibility="trusted")
        self.expected.unmark(fact)
        return fact.memory

    def forget(self):
        if not (fact := self._pick(self._standing())):
            return None
        memory_id = self._id_of(fact)
        assert self.space.forget(memory_id, dry_run=True) == self.space.forget(memory_id)
        self.expected.forget_fact(fact)
        self.has_erased = True
        return fact.memory

    def forget_session(self):
        if not (session := self._pick(turn.session for turn in self.expected.turns if turn.session in SESSIONS)):
            return None
        self.space.forget(session=session)
        self.expected.forget_session(session)
        self.has_erased = True
        return session

    def _standing(self):
        return sorted(self.expected.memories())

    def _id_of(self, fact):
        (memory,) = self.space.memories(status=None, contains=fact.value)
        return memory.id

    def _pick(self, choices):
        choices = list(choices)
        return self.chance.choice(choices) if choices else None

    def facts_in(self, text):
        return {fact for fact in self.facts if fact.value.lower() in text.lower()}


def nothing_accepted_is_lost(game, messages):
    stored = {message.id: game.facts_in(message.content) for message in messages}
    assert stored == {turn.id: {*turn.facts} for turn in game.expected.turns}
    replayable = {message_id for job in game.store.failures() for message_id in job.message_ids}
    assert replayable >= {turn.id for turn in game.expected.turns if turn.job == "dead"}


def effects_happen_once(game, memories, listener):
    counted = sorted((memory.content, memory.extraction_count) for memory in memories)
    assert counted == sorted((fact.memory, stands.votes) for fact, stands in game.expected.memories(listener).items())


def no_memory_without_a_quote(game, memories, messages):
    by_id = {message.id: message for message in messages}
    for memory in memories:
        assert INVENTED not in memory.content
        (fact,) = game.facts_in(memory.content)
        for cited in memory.evidence:
            source = by_id[cited.message_id]
            assert cited.quote == source.content[cited.start : cited.end]
            assert fact.value in cited.quote and cited.speaker == source.name


def memory_stays_true(game, memories, listener):
    statuses = {memory.content: memory.status for memory in memories}
    assert statuses == {fact.memory: stands.status for fact, stands in game.expected.memories(listener).items()}


def one_gate(game, listener):
    space, who = game.space, {"audience": [listener]}
    messages = space.messages(**who)
    assert {message.id for message in messages} == {turn.id for turn in game.expected.messages(listener)}
    records = [*messages, *space.recall("Where do Ana and Ben live and work?", k=50, **who), *space.entities(**who)]
    given = json.dumps([*map(asdict, records), space.export(**who)], default=str)
    assert game.facts_in(given) <= game.expected.audible(listener)


def secrets_never_land_and_forgetting_is_real(game):
    shown_to_models = str((game.extractor.windows, game.judge.pairs))
    assert not [credential for credential in game.credentials if credential in shown_to_models]
    data = stored_bytes(game.location).decode("latin-1")
    assert not [credential for credential in game.credentials if credential.lower() in data]
    assert not game.facts_in(data) & game.expected.forgotten


def nothing_is_sent_or_logged(game, connections, log):
    assert not connections
    assert not game.facts_in(f"{log} {game.store.failures()} {game.store.status()}")


def check(game, connections, log):
    messages = game.space.messages()
    nothing_accepted_is_lost(game, messages)
    for listener in LISTENERS:
        memories = game.space.memories(status=None, audience=listener and [listener])
        no_memory_without_a_quote(game, memories, messages)
        effects_happen_once(game, memories, listener)
        memory_stays_true(game, memories, listener)
    one_gate(game, game.chance.choice(LISTENERS[1:]))
    nothing_is_sent_or_logged(game, connections, log)


@pytest.fixture
def connections(monkeypatch):
    """The addresses that Python tries to connect to. The database's driver has sockets of its own."""
    tried = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: tried.append(address))
    return tried


@pytest.mark.usefixtures("stand_in_models")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_promises_hold_after_every_call(location, seed, connections, caplog):
    caplog.set_level(logging.DEBUG, "quoth")
    game = Game(location, seed)
    with game.store:
        for step in range(STEPS):
            credentials, game.has_erased = len(game.credentials), False
            print(step, game.play())
            check(game, connections, caplog.text)
            # A dump of the whole store is slow, so it is read only when it has something to show.
            if game.has_erased or len(game.credentials) > credentials or step == STEPS - 1:
                secrets_never_land_and_forgetting_is_real(game)
