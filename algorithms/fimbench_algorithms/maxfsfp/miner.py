"""The Python side of a search: its memory, and its batches."""

from collections.abc import Iterator

import numpy as np

from fimbench.arrays import Ints
from fimbench_algorithms.kernels.fsfp.branches import Branches
from fimbench_algorithms.kernels.fsfp.index import Index
from fimbench_algorithms.kernels.fsfp.mining import DONE, PAUSED, Costs, advance
from fimbench_algorithms.kernels.fsfp.rowsets import aligned, words_for
from fimbench_algorithms.kernels.fsfp.state import NODE, STATE, TREE_NODE, Found, Goal, Search, Tree
from fimbench_algorithms.kernels.vectors import SLACK

COSTS = Costs(reading=16.0, climbing=40.0)
SETS_A_BATCH = 1 << 14
FIRST_ROOM = 1 << 12
GROWING = ("arena", "masks", "kept")  # in the order of the statuses that ask for more of them


class Miner:
    """The memory for one search at a time. `counts` are the items', and `longest` a row's most."""

    def __init__(self, index: Index, counts: Ints, longest: int, goal: Goal) -> None:
        self.index, self.goal, self.longest = index, goal, longest
        self.search, self.tree = _new_search(index, counts, longest), _new_tree(index, counts)

    @property
    def candidates(self) -> int:
        return int(self.search.state["candidates"])

    def mine(self, branches: Branches) -> Iterator[tuple[Found, float]]:
        """Batches of maximal sets, each with the share of the work that is done."""
        state, status, done = self.search.state, PAUSED, 0.0
        state["branch"] = state["depth"] = -1
        while status != DONE:
            out, state["found"], state["work"] = _new_batch(self.longest), 0, 0
            while (status := self._advance(branches, out)) < PAUSED:
                self._grow(GROWING[status])
            reached = (state["branch"] + self._share()) / max(len(branches.counts), 1)
            done = 1.0 if status == DONE else max(done, float(reached))
            yield _filled(out, int(state["found"])), done

    def _advance(self, branches: Branches, out: Found) -> int:
        return advance(self.index, self.goal, branches, self.search, self.tree, COSTS, out)

    def _grow(self, name: str) -> None:
        old = getattr(self.search, name)
        new = aligned(4 * len(old))
        new[: len(old)] = old
        self.search = self.search._replace(**{name: new})  # type: ignore[arg-type]

    def _share(self) -> float:
        """How far the current branch has come, as if siblings took equally long."""
        state, share = self.search.state, 0.0
        for node in self.search.nodes[: max(state["depth"], 0)][::-1]:
            share = (node["next_child"] - 1 + share) / node["n_children"]
        if state["in_tree"]:
            share = max(state["planted"] - state["waiting"] - 1 + share, 0) / state["planted"]
        return float(share)


def _new_search(index: Index, counts: Ints, longest: int) -> Search:
    items, longest_list = len(counts), int(counts[index.n_columns :].max(initial=0))
    return Search(
        state=np.zeros(1, STATE)[0],
        nodes=np.zeros(longest + 2, NODE),
        arena=aligned(FIRST_ROOM),
        masks=aligned(FIRST_ROOM),
        kept=aligned(FIRST_ROOM),
        last_kept=np.empty(items, np.int64),
        n_kept=np.empty(items, np.int64),
        members=np.empty(items, np.int32),
        places=np.empty(items, np.int64),
        picked=np.empty(items, np.int32),
        blank=np.zeros(index.words, np.int64),
        spare=aligned(max(index.words, longest_list)),
    )


def _new_tree(index: Index, counts: Ints) -> Tree:
    """Room for the largest branch that there could be. Only the pages that get used cost memory."""
    items, rows, occurrences = len(counts), len(index.offsets), len(index.ranks)
    conditional_tables = np.arange(1, items + 1) * words_for(counts)
    return Tree(
        rows=aligned(index.words),
        array=np.empty(items, np.int64),
        planted=np.empty(items, np.int32),
        header=np.empty(items, np.int64),
        n_links=np.empty(items, np.int32),
        links=np.empty(occurrences, np.int32),
        leaves=np.empty(2 * rows, np.int64),
        nodes=np.empty(occurrences + 1, TREE_NODE),
        children=np.empty(2 << rows.bit_length(), np.int32),
        tally=np.zeros(items, np.int64),
        touched=np.empty(items + 1, np.int32),
        gathered=np.empty(occurrences + SLACK, np.int32),
        owners=np.empty(occurrences + SLACK, np.int32),
        columns=aligned(int(conditional_tables.max(initial=occurrences))),
    )


def _new_batch(longest: int) -> Found:
    branches, counts, overall_counts = np.empty((3, SETS_A_BATCH), np.int64)
    offsets = np.empty(SETS_A_BATCH + 1, np.int64)
    offsets[0] = 0
    ranks = np.empty(8 * SETS_A_BATCH + longest, np.int32)
    return Found(offsets, ranks, branches, counts, overall_counts, np.empty((SETS_A_BATCH, 3)))


def _filled(batch: Found, found: int) -> Found:
    offsets = batch.offsets[: found + 1]
    return Found._make([offsets, batch.ranks[: offsets[-1]], *(part[:found] for part in batch[2:])])
