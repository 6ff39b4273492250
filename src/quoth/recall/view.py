"""The part of a space that one caller may search, in the order it was said.

Every statistic that ranking uses is taken from a view, so what a listener may not hear moves no score.
"""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from quoth.models.encoder.vectors import unit
from quoth.recall.arrays import Array
from quoth.recall.index import NONE, SpaceIndex
from quoth.recall.metadata import pairs
from quoth.recall.request import Query
from quoth.recall.speakers import Speakers
from quoth.records import TEAM
from quoth.records.gate import Gate
from quoth.records.times import DAY

LONGEST_PAUSE = DAY // 2  # after a longer one, a session goes on in a new sitting
STATEMENT_WEIGHT = 0.5  # a statement's terms are its content and its quote, so most of them come twice
MEAN_SAMPLE = 2000
MEAN_CAUTION = 50  # the mean of a few vectors is mostly their topics, which must not be subtracted


def view_key(gate: Gate, query: Query) -> Hashable:
    return gate.default, frozenset(gate.cleared.items()), query.as_of, pairs(query.where or {}), query.agent


class View:
    """A turn's position is its place here. Arrays named for texts or passages are by their rows in the index."""

    def __init__(self, index: SpaceIndex, gate: Gate, query: Query) -> None:
        self.index = index
        self.texts, self.passages = index.texts.rows, index.passages.rows
        self.vectors, self.signs, self.postings = index.vectors.rows, index.signs.rows, index.postings
        self._memory_of_text = self.texts["memory"].copy()
        turn_of_text = self.texts["turn"].astype(np.intp)
        audible = _admitted(gate, self.texts) & _wanted(index, query, turn_of_text)
        if query.where:
            whole = _heard_whole(index, gate, turn_of_text)
            index.metadata.refuse_unknown_operators(query.where, index.turns.rows["metadata"][turn_of_text[whole]])
            audible &= whole
        self.rows = _in_order(index.turns.rows, turn_of_text[audible])
        self.turns = index.turns.rows.take(self.rows)
        position_of_turn = np.full(len(index.turns), NONE, np.int32)
        position_of_turn[self.rows] = np.arange(len(self.rows))
        self.position_of_text = np.where(audible, position_of_turn[turn_of_text], NONE)
        self.position_of_passage = self.position_of_text.take(self.passages["text"])
        self.weight_of_text = np.where(self._memory_of_text == NONE, 1.0, STATEMENT_WEIGHT)
        lengths = (self.texts["length"] * self.weight_of_text)[audible]
        self.lengths = np.bincount(self.position_of_text[audible], lengths, len(self))
        self.mean_length = max(float(self.lengths.sum()) / max(len(self), 1), 1.0)
        self.passage_count = int(np.count_nonzero(self.position_of_passage != NONE))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def sittings(self) -> Array:
        """Each turn's sitting, numbered from 0: a stretch of a session with no long pause."""
        breaks = (np.diff(self.turns["session"]) != 0) | (np.diff(self.turns["said_at"]) > LONGEST_PAUSE)
        return np.concatenate([[0], np.cumsum(breaks)])

    @cached_property
    def heard_whole(self) -> Array:
        """For each turn, whether its message is audible, and not just statements made in it."""
        whole = np.zeros(len(self) + 1, np.bool_)
        whole[self.position_of_text[self._memory_of_text == NONE]] = True
        return whole[:-1]

    @cached_property
    def speakers(self) -> Speakers:
        """By their names on messages, and by those that they have introduced themselves with."""
        named = {(code, code) for code in np.flatnonzero(np.bincount(self.turns["speaker"])).tolist()}
        introductions = self.texts[(self.texts["alias"] != NONE) & (self.position_of_text != NONE)]
        named |= {
            (code, alias) for code, alias in introductions[["subject", "alias"]].tolist() if (code, code) in named
        }
        return Speakers([(code, self.index.names.values[name]) for code, name in sorted(named)])

    @cached_property
    def mean_vector(self) -> Array:
        """What all of this talk has in common, from evenly spaced turns."""
        sampled = np.zeros(len(self) + 1, np.bool_)
        sampled[: len(self) : 1 + self.passage_count // MEAN_SAMPLE] = True
        vectors = unit(self.vectors[sampled[self.position_of_passage]].astype(np.float32))
        return np.asarray(vectors.sum(axis=0, dtype=np.float64) / (len(vectors) + MEAN_CAUTION), np.float32)

    def positions_stating(self, memory_id: str) -> Array:
        code = self.index.memories.find(memory_id)
        positions = self.position_of_text[np.flatnonzero(self._memory_of_text == code)]
        return np.sort(positions[positions != NONE])


def _admitted(gate: Gate, texts: Array) -> Array:
    limits = np.full(len(texts), gate.default)
    for limit in set(gate.cleared.values()):
        limits[np.isin(texts["circle"], [circle for circle, rank in gate.cleared.items() if rank == limit])] = limit
    return np.asarray(texts["visibility"] <= limits)


def _heard_whole(index: SpaceIndex, gate: Gate, turn_of_text: Array) -> Array:
    """The texts whose whole message is audible. A filter on any other's metadata would confirm a guess at it."""
    texts = index.texts.rows
    whole = np.zeros(len(index.turns), np.bool_)
    whole[turn_of_text[_admitted(gate, texts) & (texts["memory"] == NONE)]] = True
    return np.asarray(whole[turn_of_text])


def _wanted(index: SpaceIndex, query: Query, turn_of_text: Array) -> Array:
    turns = index.turns.rows
    kept = turns["live"].copy()
    if query.as_of_micros is not None:
        kept &= turns["said_at"] <= query.as_of_micros
    if query.where:
        kept &= index.metadata.matching(query.where)[turns["metadata"]]
    wanted: Array = kept[turn_of_text]
    return wanted if query.agent is None else wanted & _of_agent(index, query.agent, turn_of_text)


def _of_agent(index: SpaceIndex, agent: str, turn_of_text: Array) -> Array:
    """The agent's own messages, and the statements about it or about the team."""
    names = [name.casefold() for name in index.names.values]
    is_agent = np.array([name == agent.casefold() for name in names], np.bool_)
    is_team = np.array([name == TEAM for name in names], np.bool_)
    turns, texts = index.turns.rows, index.texts.rows
    by_id = is_agent[turns["speaker_id"]]
    spoken = (is_agent[turns["speaker"]] | by_id)[turn_of_text]
    # An agent given by its id goes by its name in its own statements.
    of_itself = by_id[turn_of_text] & (texts["subject"] == turns["speaker"][turn_of_text])
    return np.asarray(np.where(texts["memory"] == NONE, spoken, (is_agent | is_team)[texts["subject"]] | of_itself))


def _in_order(turns: Array, wanted: Array) -> Array:
    rows = np.flatnonzero(np.bincount(wanted, minlength=len(turns)))
    return np.asarray(rows[np.lexsort((turns["no"][rows], turns["said_at"][rows], turns["session"][rows]))])
