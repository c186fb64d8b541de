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
        items, occurrences = len(counts) + 1, len(index.ranks)
        last_kept, n_kept, places, tally, array, header = np.zeros((6, items), np.int64)
        members, picked, planted, n_links, touched = np.empty((5, items), np.int32)
        self.search = Search(
            np.zeros(1, STATE)[0],
            np.zeros(longest + 2, NODE),
            *(aligned(FIRST_ROOM) for _ in GROWING),
            *(last_kept, n_kept, members, places, picked),
            blank=np.zeros(index.words, np.int64),
            spare=aligned(max(index.words, int(counts[index.n_columns :].max(initial=0)))),
        )
        # These are sized for the worst case; only the pages that get used cost memory.
        self.tree = Tree(
            *(aligned(index.words), array[:-1], planted, header, n_links),
            links=np.empty(occurrences, np.int32),
            leaves=np.empty(2 * len(index.offsets), np.int64),
            nodes=np.empty(occurrences + 1, TREE_NODE),
            children=np.empty(2 << len(index.offsets).bit_length(), np.int32),
            tally=tally,
            touched=touched,
            gathered=np.empty(occurrences + SLACK, np.int32),
            owners=np.empty(occurrences + SLACK, np.int32),
            columns=aligned(
                int((np.arange(1, items) * words_for(counts)).max(initial=occurrences))
            ),
        )

    @property
    def candidates(self) -> int:
        return int(self.search.state["candidates"])

    def mine(self, branches: Branches) -> Iterator[tuple[Found, float]]:
        """Batches of maximal sets, each with the share of the work that is done."""
        state, status, done = self.search.state, PAUSED, 0.0
        state["branch"] = state["depth"] = -1
        while status != DONE:
            out, state["found"], state["work"] = self._room(), 0, 0
            while (status := self._advance(branches, out)) < PAUSED:
                self._grow(GROWING[status])
            found = int(state["found"])
            offsets = out.offsets[: found + 1]
            reached = (state["branch"] + self._share()) / max(len(branches.counts), 1)
            done = 1.0 if status == DONE else max(done, float(reached))
            yield (
                Found(offsets, out.ranks[: offsets[-1]], *(part[:found] for part in out[2:])),
                done,
            )

    def _advance(self, branches: Branches, out: Found) -> int:
        return advance(self.index, self.goal, branches, self.search, self.tree, COSTS, out)

    def _room(self) -> Found:
        offsets, *numbers = np.empty((4, SETS_A_BATCH + 1), np.int64)
        offsets[0] = 0
        ranks = np.empty(8 * SETS_A_BATCH + self.longest, np.int32)
        return Found(offsets, ranks, *numbers, np.empty((SETS_A_BATCH, 3)))  # type: ignore[call-arg]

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
