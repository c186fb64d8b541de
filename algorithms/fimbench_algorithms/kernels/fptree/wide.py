"""The FP-tree of any number of items, in which a node points to its parent. Node 0 is the root."""

from fimbench.jit import inline, routine
from fimbench.jit.pointers import Pointer
from fimbench_algorithms.kernels.fptree.layout import END, START, VOLUME, Tree, entry_of
from fimbench_algorithms.kernels.vectors import prefetch

PARENT, RANK, WEIGHT, NODE = 0, 1, 2, 3
TIP, LENGTH, PATH = 0, 1, 3  # a path being inserted: its last node, its length and its WEIGHT
HOLDER = 1 << 32  # a tally counts paths in its high half and their weight in its low half
AHEAD = 16  # places in a list from asking for memory to using it


@routine
def climb(tree: Tree, rank: int, steps: Pointer, tally: Pointer, met: Pointer) -> int:
    """Reads a rank's conditional pattern base as (rank, path) steps, and tallies its ranks.

    Returns how many ranks it has `met`. All paths climb together, by way of a queue, so that their
    cache misses overlap and no branch waits for the end of a path.
    """
    entry = entry_of(tree, rank)
    own = tree.nodes + NODE * entry[START]
    at = end = n_met = 0
    for path in range(entry[END] - entry[START]):
        parent = own[NODE * path + PARENT]
        steps[end], steps[end + 1] = parent, path
        end += 2 * (parent != 0)
    while at < end:
        prefetch(tree.nodes + NODE * steps[min(at + 4 * AHEAD, end - 2)])
        node, path = tree.nodes + NODE * steps[at], steps[at + 1]
        parent, other = node[PARENT], node[RANK]
        steps[at], steps[end], steps[end + 1] = other, parent, path
        at, end = at + 2, end + 2 * (parent != 0)
        met[n_met] = other
        n_met += tally[other] == 0
        tally[other] += HOLDER + own[NODE * path + WEIGHT]
    return n_met


@routine
def link(
    tree: Tree, rank: int, holders: Pointer, n_holders: int, paths: Pointer, children: Pointer
) -> None:
    """Extends by one rank each path that holds it. The ranks before it must be linked already.

    Inserting all paths a rank at a time needs no sorted paths and no search among children: only
    a node's newest child, `children[node]`, can be of this rank.
    """
    nodes, entry = tree.nodes, entry_of(tree, rank)
    start = end = entry_of(tree, rank - 1)[END] if rank else 1
    volume = 0
    for holder in range(n_holders):
        if holder + 2 * AHEAD < n_holders:
            prefetch(paths + PATH * holders[holder + 2 * AHEAD])
            prefetch(children + paths[PATH * holders[holder + AHEAD] + TIP])
        path = paths + PATH * holders[holder]
        parent, spare = path[TIP], nodes + NODE * end
        # The next free node is always prepared, and kept only if it is needed: no branch.
        spare[PARENT], spare[RANK], spare[WEIGHT], children[end] = parent, rank, 0, 0
        is_new = children[parent] < start
        child = end if is_new else children[parent]
        children[parent] = path[TIP] = child
        nodes[NODE * child + WEIGHT] += path[WEIGHT]
        end, volume = end + is_new, volume + is_new * path[LENGTH]
        path[LENGTH] += 1
    entry[START], entry[END], entry[VOLUME] = start, end, volume


@inline
def is_single_path(tree: Tree, width: int) -> bool:
    last = entry_of(tree, width - 1)
    return last[END] == width + 1 and last[VOLUME] == width - 1
