"""A part of the search tree with the memory to search it: what one thread works on."""

from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

import fimbench
from fimbench.arrays import Array, Ids, Ints
from fimbench.jit.pointers import CHECKED
from fimbench_algorithms.auto.lattice import MOST_CANDIDATES
from fimbench_algorithms.auto.nodes import NODE, STATE
from fimbench_algorithms.auto.walk import plant, walk
from fimbench_algorithms.kernels.output import cube_room
from fimbench_algorithms.kernels.vectors import LANES, SLACK

WORK_A_STEP = 10_000_000  # about ten milliseconds
FIRST_OUTPUT, MOST_OUTPUT = 1 << 12, 1 << 18  # words of cubes in a step
FIRST_BLOCK = 1 << 14  # words
LEAST_CHUNK = 1 << 15  # entries, which stay in the second-level cache
_NO_LIMITS = np.zeros(2, np.int64)


class Goal(NamedTuple):
    """The first fields of `nodes.STATE`."""

    task: int
    min_count: int
    min_len: int
    max_len: int
    tie_len: int
    counting: bool
    minimal: bool


class Found(NamedTuple):
    cubes: Ids
    counted: int  # sets that were counted and not written


class Branch:
    def __init__(self, rows: fimbench.Transactions) -> None:
        """The whole tree."""
        n, k = len(rows), len(rows.items)
        self.items, self.depth, self.output, self.entries = k, 0, FIRST_OUTPUT, len(rows.ids)
        self.chosen, self.perfect = np.empty((2, k + 2 * SLACK), np.int32)
        arrays = (
            np.ascontiguousarray(rows.offsets, np.int64),
            np.ascontiguousarray(rows.ids, np.int32),
            np.ascontiguousarray(() if rows.row_weights is None else rows.row_weights, np.int64),
            np.arange(n, dtype=np.int32),
            np.empty(3 * (k + 2), np.int64),
        )
        self.nodes = np.zeros(1, NODE)
        self.longest = plant(self.nodes, *arrays, k, rows.total)
        self.nodes.resize(min(self.longest, n) + 4, refcheck=False)
        self.shared: list[Array] = [*arrays]  # all that the nodes on the stack may point into
        self._equip(FIRST_BLOCK + self.entries + 2 * n + 8 * k)

    def _equip(self, block_words: int) -> None:
        k = self.items
        self.tallies, table, values = np.zeros((3, k + 2 * LANES), np.int64)
        # Rows that fit in one chunk are fetched once, which tells when they lie far apart.
        chunk = max(LEAST_CHUNK, self.entries // 32)
        found, *chunks = np.empty((4, k + min(chunk, self.entries) + SLACK), np.int32)
        self.scratch: tuple[Any, ...] = table, found, values, *chunks, chunk
        self.state = np.empty(1, STATE)
        self._new_block(block_words)

    def _new_block(self, words: int) -> None:
        """Goes on in fresh memory. Nodes on the stack stay where they are."""
        self.block = np.empty(words + LANES, np.int64)
        self.shared = [*self.shared, self.block]
        self.nodes["top"][: self.depth + 1] = 0

    @property
    def finished(self) -> bool:
        return self.depth < 0

    def step(self, goal: Goal) -> Found:
        """Searches for a moment."""
        cubes = np.empty(self.output + (cube_room(self.longest) << MOST_CANDIDATES), np.int32)
        self.state[0] = *goal, self.depth, WORK_A_STEP, 0, 0
        while True:
            stack = self.state, self.nodes, self.chosen, self.perfect
            memory: tuple[Any, ...] = self.block, self._limits(), *self.scratch
            had_room = walk(*stack, cubes, self.output, self.tallies, *memory)
            *_, self.depth, _, written, wanted = self.state.item()
            if had_room:
                break
            self._new_block(2 * max(wanted, len(self.block) if len(self.block) < 1 << 22 else 0))
        # Output starts small: a small job needs no more, and a bar gets to rise early.
        self.output = min(4 * self.output, MOST_OUTPUT)
        return Found(cubes[:written], self._take_tallies() if goal.counting else 0)

    def _take_tallies(self) -> int:
        used = self.tallies.nonzero()[0].tolist()
        sets = sum(self.tallies.item(optional) << optional for optional in used)
        self.tallies[used] = 0
        return sets

    def _limits(self) -> Ints:
        if not CHECKED:
            return _NO_LIMITS
        return np.array([(a.ctypes.data, a.ctypes.data + a.nbytes) for a in self.shared]).ravel()

    def split(self) -> Self | None:
        """Gives away the later half of the children that wait nearest the root, if any do."""
        stack = self.nodes[: self.depth + 1]
        waiting = stack["stop"] - stack["next"]
        if waiting.sum() < 2:
            return None
        later = copy(self)
        later.depth = depth = int(np.flatnonzero(waiting)[0])
        later.nodes = np.empty_like(self.nodes)
        later.nodes[: depth + 1] = stack[: depth + 1]
        later.nodes["next"][depth] = stack["stop"][depth] = (
            stack["next"][depth] + waiting[depth] // 2
        )
        later.chosen, later.perfect = self.chosen.copy(), self.perfect.copy()
        later._equip(FIRST_BLOCK)
        return later

    def share_left(self) -> float:
        """The share of the whole tree that this has yet to start.

        A child is taken to cost as much as its tail is long.
        """
        stack = self.nodes[: self.depth + 1]
        first, tail, next_, stop = (stack[at] ** 2.0 for at in ("first", "tail", "next", "stop"))
        whole = np.maximum(tail - first, 1)
        current = (next_ - (stack["next"] - 1) ** 2) / whole
        return float(np.cumprod([1, *current])[:-1] @ ((stop - next_) / whole))
