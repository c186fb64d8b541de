"""Finds the maximal sets of each of some branches, in steps that return to Python."""

from math import inf
from typing import NamedTuple

from fimbench.jit import inline, kernel, routine
from fimbench.jit.pointers import pointer
from fimbench_algorithms.kernels.fsfp.array import fill_array, tabulate
from fimbench_algorithms.kernels.fsfp.branches import Branches
from fimbench_algorithms.kernels.fsfp.index import Index, all_rows, split
from fimbench_algorithms.kernels.fsfp.judge import low_of, report
from fimbench_algorithms.kernels.fsfp.rowsets import add, as_int, whole_vectors
from fimbench_algorithms.kernels.fsfp.search import start, step
from fimbench_algorithms.kernels.fsfp.state import Found, Goal, Search, Tree
from fimbench_algorithms.kernels.fsfp.tree import condition, plant
from fimbench_algorithms.kernels.vectors import LANES

WORK_A_STEP = 1 << 28  # in words of bits counted, or the like: some hundredths of a second
ARENA_FULL, MASKS_FULL, KEPT_FULL, PAUSED, DONE, NOTHING = range(6)


class Costs(NamedTuple):
    """What an occurrence costs, in words of bits counted. They bear on the speed alone."""

    reading: float
    climbing: float  # past one node of a tree


@kernel
def advance(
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
        if status != NOTHING:
            return status
        if state.depth >= 0:
            step(index, goal, search, index.columns if state.on_index else tree.columns, out)
        elif state.waiting:
            state.waiting -= 1
            _search_item(goal, search, tree, as_int(tree.planted[state.waiting]))
        elif state.bare:  # a whole base to which nothing attaches is a pattern by itself
            report(goal, search, as_int(0), state.rows, len(index.offsets) - 1, out)
        elif state.branch + 1 < len(branches.counts):
            state.branch += 1
            _enter_branch(index, goal, branches, search, tree)
            _search_branch(index, goal, search, tree, costs)
        else:
            return DONE


@inline
def _lacking(index: Index, search: Search, tree: Tree, out: Found) -> int:
    """What must be seen to before the next step."""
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
    return PAUSED if full or state.work > WORK_A_STEP else NOTHING


@inline
def _enter_branch(index: Index, goal: Goal, branches: Branches, search: Search, tree: Tree) -> None:
    """Finds the branch's rows and thresholds, and its row of the FSFP-array."""
    state, rows = search.state, pointer(tree.rows)
    ends = pointer(branches.offsets) + 2 * state.branch
    first, absent, last = ends[0], ends[1], ends[2]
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
        split(index, rows, as_int(branches.ranks[at]), at < absent, pointer(search.blank), rows)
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
    state.on_index = by_index < min(by_copy, by_tree)
    state.work += min(by_index, by_copy, by_tree)
    if by_tree <= min(by_index, by_copy):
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
