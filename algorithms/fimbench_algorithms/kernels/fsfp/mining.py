"""Finds the maximal sets of each of some branches, in steps that return to Python."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ints
from fimbench.jit import inline, kernel, routine
from fimbench.jit.pointers import pointer
from fimbench_algorithms.kernels.fsfp.branches import Branches
from fimbench_algorithms.kernels.fsfp.index import Index, all_rows, split
from fimbench_algorithms.kernels.fsfp.judge import low_of, report
from fimbench_algorithms.kernels.fsfp.rowsets import add, aligned, whole_vectors, words_for
from fimbench_algorithms.kernels.fsfp.search import start, step
from fimbench_algorithms.kernels.fsfp.state import NODE, STATE, Found, Goal, Search
from fimbench_algorithms.kernels.fsfp.tree import (
    TREE_NODE,
    Tree,
    condition,
    fill_array,
    plant,
    tabulate,
)
from fimbench_algorithms.kernels.vectors import LANES

WORK_A_STEP = 1 << 28  # in words of bits counted, or the like: some hundredths of a second
SETS_A_BATCH = 1 << 14
FIRST_ROOM = 1 << 12
GROWING = ("arena", "masks", "kept")
ARENA_FULL, MASKS_FULL, KEPT_FULL, PAUSED, DONE = range(5)


class Costs(NamedTuple):
    """What an occurrence costs, in words of bits counted. They bear on the speed alone."""

    reading: float
    climbing: float  # past one node of a tree


COSTS = Costs(reading=16.0, climbing=80.0)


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
            leaves=np.empty(len(index.offsets), np.int64),
            nodes=np.empty(occurrences + 1, TREE_NODE),
            children=np.empty(2 << len(index.offsets).bit_length(), np.int32),
            tally=tally,
            touched=touched,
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
        return _advance(self.index, self.goal, branches, self.search, self.tree, COSTS, out)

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


@kernel
def _advance(
    index: Index,
    goal: Goal,
    branches: Branches,
    search: Search,
    tree: Tree,
    costs: Costs,
    out: Found,
) -> int:
    state = search.state
    while True:
        status = _lacking(index, search, tree, out)
        if status != DONE:
            return status
        if state.depth >= 0:
            step(index, goal, search, index.columns if state.on_index else tree.columns, out)
        elif state.waiting:
            state.waiting -= 1
            _search_item(goal, search, tree, np.int64(tree.planted[state.waiting]))
        elif state.bare:  # a whole base to which nothing attaches is a pattern by itself
            report(goal, search, np.int64(0), state.rows, len(index.offsets) - 1, out)
        elif state.branch + 1 < len(branches.counts):
            state.branch += 1
            _enter_branch(index, goal, branches, search, tree)
            _search_branch(index, goal, search, tree, costs)
        else:
            return DONE


@inline
def _lacking(index: Index, search: Search, tree: Tree, out: Found) -> int:
    """What must be seen to before the next step; DONE if nothing."""
    state, items, longest = search.state, len(tree.array), len(search.nodes) - 2
    used = search.nodes[state.depth].at if state.depth >= 0 else 0
    if used + 2 * (index.words + 2 * items + 2 * LANES) > len(search.arena):
        return ARENA_FULL
    masks = (state.n_masks + 1) * state.width
    if state.depth < 0 and state.waiting:
        masks = search.n_kept[tree.planted[state.waiting - 1]] * ((state.waiting >> 6) + 1)
    if masks > len(search.masks):
        return MASKS_FULL
    if state.kept_end + longest >= len(search.kept):
        return KEPT_FULL
    full = state.found == len(out.supports) or out.offsets[state.found] + longest > len(out.ranks)
    return PAUSED if full or state.work > WORK_A_STEP else DONE


@inline
def _enter_branch(index: Index, goal: Goal, branches: Branches, search: Search, tree: Tree) -> None:
    """Finds the branch's rows and thresholds, and its row of the FSFP-array."""
    state, rows, ends = search.state, pointer(tree.rows), pointer(branches.offsets)
    first, absent, last = (
        ends[2 * state.branch],
        ends[2 * state.branch + 1],
        ends[2 * state.branch + 2],
    )
    state.rows, state.present = branches.counts[state.branch], absent - first
    state.whole, state.bare = absent == last, first < absent == last
    state.floor = goal.whole_floor if state.whole else goal.part_floor
    state.least = max(goal.least_count, state.floor / goal.most_severe)
    state.crisp = goal.uniform and state.floor >= goal.own_floor
    state.low = state.middle = state.high = 0.0
    for at in range(first, absent):
        corners = pointer(goal.severity) + 3 * branches.ranks[at]
        state.low += corners[0]
        state.middle += corners[1]
        state.high += corners[2]
    all_rows(index, rows)
    for at in range(first, last):
        split(index, rows, np.int64(branches.ranks[at]), at < absent, pointer(search.blank), rows)
    fill_array(index, tree, state.rows)
    for at in range(first, last):
        tree.array[branches.ranks[at]] = 0
    state.work += (last - first + len(tree.array)) * (index.words + 16)


@routine
def _search_branch(index: Index, goal: Goal, search: Search, tree: Tree, costs: Costs) -> None:
    """Plants the branch's tree, or searches the branch as one table if that is cheaper.

    A table pays for each pair of its items and a tree for each node. With few items the paths are
    long and share little, and the table can even be the index's own columns.
    """
    state, n, occurrences = search.state, 0, 0
    for item in range(len(tree.array)):
        if tree.array[item] >= state.least and goal.eligible[item]:
            tree.planted[n], tree.header[item], tree.n_links[item] = item, occurrences, 0
            search.last_kept[item] = search.n_kept[item] = 0
            n, occurrences = n + 1, occurrences + tree.array[item]
        else:
            tree.array[item] = 0
    state.in_tree, state.n_masks, state.kept_end = False, 0, 1
    if n == 0:
        return
    words = whole_vectors((state.rows + 63) >> 6)
    reading = costs.reading * state.rows * len(index.ranks) / (len(index.offsets) - 1)
    by_index = n * n * index.words if tree.planted[n - 1] < index.n_columns else inf
    by_copy = n * n * words + reading if (n + 1) * words <= len(tree.columns) else inf
    by_tree = costs.climbing * occurrences * (5 + occurrences / state.rows) + reading
    state.on_index = by_index <= min(by_copy, by_tree)
    state.work += min(by_index, by_copy, by_tree)
    if by_tree < min(by_index, by_copy):
        plant(index, tree, state.rows)
        state.in_tree, state.planted, state.waiting = True, n, n
        return
    state.words, state.width = index.words if state.on_index else words, (n + 63) >> 6
    for member in range(n):
        item = search.members[member] = tree.planted[member]
        search.places[member] = (item if state.on_index else member + 1) * state.words
    if not state.on_index:
        tabulate(index, tree, search, n)
    start(search, pointer(tree.rows if state.on_index else tree.columns), state.rows, n)


@inline
def _search_item(goal: Goal, search: Search, tree: Tree, item: int) -> None:
    """Starts the search for the sets whose rarest item this is."""
    last = condition(tree, search, item)
    rows, root = pointer(tree.columns) + search.places[last], search.nodes[0]
    add(start(search, rows, tree.array[item], last), last)
    root.size, root.low = 1, low_of(goal, search, last)
