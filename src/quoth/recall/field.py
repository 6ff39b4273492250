"""The turns that are scored in full, with all that can be known of them before the question.

A small view is one field, which is kept. A large one gets a field for each question, from its shortlist.
"""

from typing import NamedTuple

import numpy as np

from quoth.models.bearing import Need
from quoth.models.encoder.vectors import unit
from quoth.recall.arrays import Array
from quoth.recall.index import NONE
from quoth.recall.keywords import damping_of
from quoth.recall.view import View

REACH = 3  # turns on either side that count as a turn's surroundings


class Windows(NamedTuple):
    """For each turn, the first turn of a window around it and the one after the last."""

    low: Array
    high: Array


class Likeness(NamedTuple):
    """Cosines with a question. All but `plain` are taken after subtracting the view's mean vector."""

    plain: Array  # by passage
    centred: Array  # by passage
    pooled: Array  # by turn
    around: Array  # by turn, together with the two before it and the one after


class Field:
    """Its arrays are by slot, a turn's place in the field. The slot after the last stands for "no such turn"."""

    def __init__(self, view: View, positions: Array) -> None:
        self.view, self.positions = view, positions
        self.turns = view.turns[positions]
        self.traits = view.index.traits(view.rows[positions])
        self.sittings = view.sittings[positions]
        self.slot_of = np.full(len(view) + 1, NONE, np.int32)
        self.slot_of[positions] = np.arange(len(positions))
        self.lengths = view.lengths[positions] / view.mean_length
        self._lay_out()
        self._near, self._wide = self._window(2, 1), self._window(REACH, REACH)
        self._frame_words()
        self.texts, self.slot_of_text = self._gather(view.texts, view.position_of_text)[1:]
        rows, self.passages, self.slot_of_passage = self._gather(view.passages, view.position_of_passage)
        self.nos: list[int] = self.turns["no"].tolist()
        self.asks = self.passages["asks"].copy()
        self._first_text = self.slot_of_text.searchsorted(np.arange(len(self) + 1))
        self.first_passage = self.slot_of_passage.searchsorted(np.arange(len(self) + 1))
        self.encoded = np.diff(self.first_passage) > 0
        self.stating = np.bincount(self.slot_of_text, self.texts["memory"] != NONE, len(self)) > 0
        self.coherence = 0.0  # how much closer a turn is to the one before it than to any other
        if len(rows):
            self._centre(unit(view.vectors.take(rows, axis=0).astype(np.float32)))

    def __len__(self) -> int:
        return len(self.positions)

    def memory_ids(self, slot: int) -> list[str | None]:
        """For each audible text of a turn, its memory, or None for the message itself."""
        codes = self.texts["memory"][self._first_text[slot] : self._first_text[slot + 1]].tolist()
        return [None if code == NONE else self.view.index.memories.values[code] for code in codes]

    def passages_of(self, slot: int) -> list[tuple[bool, tuple[int, int]]]:
        """For each passage of a turn, whether it is a statement, and its span."""
        passages = self.passages[self.first_passage[slot] : self.first_passage[slot + 1]].tolist()
        memories = self.view.texts["memory"]
        return [(memories.item(text) != NONE, (start, end)) for text, start, end, _ in passages]

    def likeness(self, vector: Array | None, muted: Array) -> Likeness | None:
        """None where there is nothing to compare. The passages of muted turns are like nothing."""
        if vector is None or not len(self.passages) or len(vector) != self._vectors.shape[1]:
            return None
        mean = self.view.mean_vector
        # A matrix product would wake the BLAS threads, which costs a hundred times more when the cores are busy.
        plain = np.vecdot(self._vectors, vector)
        dots = (plain - (self._with_mean + float(mean @ (vector - mean)))) / max(np.linalg.norm(vector - mean), 1e-3)
        if muted.any():
            plain[muted[self.slot_of_passage]] = dots[muted[self.slot_of_passage]] = 0
        pooled = np.bincount(self.slot_of_passage, dots * self._weights, len(self)) / self._pooled_norms
        return Likeness(plain, dots / self._norms, pooled, summed(pooled, self._near) / self._near_norms)

    def bearing(self, need: Need, muted: Array) -> Array:
        """For each passage, how far it bears on a prompt: like a cosine, and never below 0."""
        bearing = np.maximum(np.vecdot(self._vectors, need.vector) + need.offset, 0)
        return np.asarray(bearing * ~muted[self.slot_of_passage] if muted.any() else bearing)

    def marked(self, positions: Array) -> Array:
        """The slots of those of these turns that are in the field."""
        marks = np.zeros(len(self) + 1, np.bool_)
        marks[self.slot_of[positions]] = True
        return marks[:-1]

    def best(self, by_passage: Array) -> Array:
        """Each turn's highest value, or 0."""
        highest = np.zeros(len(self), by_passage.dtype)
        np.maximum.at(highest, self.slot_of_passage, by_passage)
        return highest

    def beside(self, marked: Array) -> Array:
        """The turns within reach of a marked one."""
        return summed(marked, self._wide) > 0

    def _lay_out(self) -> None:
        """Finds the unbroken stretch that each turn is in, and the other speaker's turn that it follows."""
        slots = np.arange(len(self))
        opens = np.concatenate([[True], (np.diff(self.positions) != 1) | (np.diff(self.sittings) != 0)])
        self._stretch_start = np.maximum.accumulate(slots * opens)
        self._stretch_end = np.append(slots[opens][1:], len(self))[np.cumsum(opens) - 1]
        takes_over = opens | np.concatenate([[True], np.diff(self.turns["speaker"]) != 0])
        run_start = np.maximum.accumulate(slots * takes_over)
        answers = (run_start > self._stretch_start) & (slots - run_start < REACH)
        self.prompt = np.where(answers, run_start - 1, len(self))
        self.prompt_pull = 1 / (1 + (slots - run_start) / 2)  # people answer in bursts, most often in the first line
        self.place = self.positions - self.view.sittings.searchsorted(self.sittings)

    def _window(self, before: int, after: int) -> Windows:
        slots = np.arange(len(self))
        return Windows(
            np.maximum(slots - before, self._stretch_start), np.minimum(slots + after + 1, self._stretch_end)
        )

    def _frame_words(self) -> None:
        """Words are counted in a turn, in it with the two before, in its surroundings, and earlier in its sitting."""
        earlier = Windows(self.sittings.searchsorted(self.sittings), np.arange(len(self)))
        frames = [self._window(0, 0), self._window(2, 0), self._wide, earlier]
        self.word_frames = Windows(*map(np.array, zip(*frames, strict=True)))
        self.word_damping = damping_of(summed(self.lengths, self.word_frames)[:3] / [[1], [3], [2 * REACH + 1]])

    def _gather(self, table: Array, positions: Array) -> tuple[Array, Array, Array]:
        """The table's rows that belong to these turns, by slot: their numbers, their records and their slots."""
        slots = self.slot_of.take(positions)
        rows = np.flatnonzero(slots != NONE)
        rows = rows[np.lexsort((table["end"][rows], table["start"][rows], slots[rows]))]
        return rows, table[rows], slots[rows].astype(np.intp)

    def _centre(self, vectors: Array) -> None:
        self._vectors = vectors
        self._with_mean = np.vecdot(vectors, self.view.mean_vector)
        self._weights = np.sqrt(np.maximum(self.passages["end"] - self.passages["start"], 1), dtype=np.float32)
        centred = vectors - self.view.mean_vector
        self._norms = _norms(centred)
        centred *= self._weights[:, None]
        pooled = np.zeros((len(self), vectors.shape[1]), np.float32)
        _add_rows(pooled, centred, self.first_passage[:-1], self.first_passage[1:])
        self._pooled_norms = _norms(pooled)
        pooled /= self._pooled_norms[:, None]
        around = np.zeros_like(pooled)
        _add_rows(around, pooled, self._near.low, self._near.high)
        self._near_norms = _norms(around)
        if len(follows := np.flatnonzero(self._stretch_start < np.arange(len(self)))):
            typical = pooled.mean(axis=0)
            in_a_row = np.vecdot(pooled[1:], pooled[:-1])[follows - 1].mean()
            self.coherence = float(in_a_row - typical @ typical)


def summed(values: Array, window: Windows) -> Array:
    """Totals over each turn's window, along the last axis."""
    running = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    np.add.accumulate(values, axis=-1, dtype=np.float64, out=running[..., 1:])
    return np.asarray(running.take(window.high, axis=-1) - running.take(window.low, axis=-1))


def _add_rows(totals: Array, rows: Array, low: Array, high: Array) -> None:
    """Adds `rows[low:high]` to each total. For short ranges this is several times faster than `np.add.reduceat`."""
    for step in range(int((high - low).max())):
        open_ranges = np.flatnonzero(low + step < high)
        totals[open_ranges] += rows[low[open_ranges] + step]


def _norms(rows: Array) -> Array:
    return np.asarray(np.maximum(np.sqrt(np.vecdot(rows, rows)), 1e-3))
