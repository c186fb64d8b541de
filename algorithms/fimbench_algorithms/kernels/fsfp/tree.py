"""The FSFP-tree below a core node (Section 3.2).

The items that the FSFP-array kept are planted as a prefix tree, the most frequent first. An item's
node-links then give its conditional database, which becomes a table for the search.
"""

import numpy as np

from fimbench.jit import inline, routine
from fimbench.jit.bits import bit_length, lowest_bit
from fimbench.jit.pointers import Pointer, pointer
from fimbench.ragged import sort_distinct
from fimbench_algorithms.kernels.fsfp.index import Index
from fimbench_algorithms.kernels.fsfp.rowsets import add_run, as_int, clear, copy, whole_vectors
from fimbench_algorithms.kernels.fsfp.state import ITEM, Search, Tree
from fimbench_algorithms.kernels.fsfp.stored import recall

CORE = 0  # the node above all paths
SCATTER = -0x61C8864680B583EB  # 2^64 / the golden ratio, for hashing


@routine
def plant(index: Index, tree: Tree, count: int) -> None:
    """Inserts each row of the branch as a path of the items that the array kept."""
    offsets, ranks, path = pointer(index.offsets), pointer(index.ranks), pointer(tree.touched)
    # A path adds at most one node to the hash table: each later one lies next to its parent.
    size_bits, n_nodes = bit_length(count) + 1, 1
    for slot in range(1 << size_bits):
        pointer(tree.children)[slot] = CORE
    for word in range(index.words):
        bits = tree.rows[word]
        while bits:
            row, bits = 64 * word + lowest_bit(bits), bits & (bits - 1)
            length = 0
            for at in range(offsets[row], offsets[row + 1]):
                path[length] = ranks[at]
                length += pointer(tree.array)[ranks[at]] > 0
            n_nodes = _insert(tree, path, length, size_bits, n_nodes)


@inline
def _insert(tree: Tree, path: Pointer, length: int, size_bits: int, n_nodes: int) -> int:
    """Follows a path as far as the tree has it, and adds the rest. Returns the number of nodes."""
    children, last_slot, parent = pointer(tree.children), (1 << size_bits) - 1, as_int(CORE)
    for at in range(length):
        item, child = path[at], parent + 1
        if child == n_nodes or not _is_child(tree, child, parent, item):
            slot = (parent << 32 | item) * SCATTER >> (64 - size_bits) & last_slot
            while children[slot] != CORE and not _is_child(tree, children[slot], parent, item):
                slot = (slot + 1) & last_slot
            child = children[slot]
            if child == CORE:
                children[slot] = n_nodes
                return _add_chain(tree, parent, path + at, length - at, n_nodes)
        tree.nodes[np.uint32(child)].count += 1
        parent = child
    return n_nodes


@inline
def _is_child(tree: Tree, child: int, parent: int, item: int) -> bool:
    node = tree.nodes[np.uint32(child)]
    return (node.parent == parent) & (node.item == item)


@inline
def _add_chain(tree: Tree, parent: int, items: Pointer, length: int, n_nodes: int) -> int:
    header, n_links = pointer(tree.header), pointer(tree.n_links)
    for at in range(length):
        node, item = tree.nodes[np.uint32(n_nodes)], items[at]
        node.item, node.parent, node.count = item, parent, 1
        parent = pointer(tree.links)[header[item] + n_links[item]] = n_nodes
        n_links[item] += 1
        n_nodes += 1
    return n_nodes


@inline
def condition(tree: Tree, search: Search, item: int) -> int:
    """Makes the table of the paths that end in an item. Returns its place, which is the last."""
    state, tally, members = search.state, pointer(tree.tally), pointer(search.members)
    n_leaves = _follow_links(tree, item)
    last = _frequent_ancestors(tree, search, n_leaves)
    members[last] = item
    state.words, state.width = whole_vectors((tree.array[item] + 63) >> 6), (last >> 6) + 1
    for member in range(last + 1):
        search.places[member] = member * state.words
        tally[members[member]] = member + 1
    clear(pointer(tree.columns), (last + 1) * state.words)
    add_run(pointer(tree.columns) + last * state.words, as_int(0), tree.array[item])
    if last:
        _draw_paths(tree, n_leaves, state.words)
    recall(search, item, tally)
    for member in range(last + 1):
        tally[members[member]] = 0
    return last


@inline
def _follow_links(tree: Tree, item: int) -> int:
    """Lists those of an item's nodes that have an item above them in `leaves`."""
    links, n = pointer(tree.links) + tree.header[item], 0
    for at in range(tree.n_links[item]):
        leaf = tree.nodes[np.uint32(links[at])]
        pointer(tree.leaves)[n] = as_int(leaf.count) << 32 | leaf.parent
        n += leaf.parent != CORE
    return n


@inline
def _frequent_ancestors(tree: Tree, search: Search, n_leaves: int) -> int:
    """Lists the items that are often enough above the leaves as the first members."""
    tally, touched = pointer(tree.tally), pointer(tree.touched)
    climbers, n, n_touched = pointer(tree.leaves) + n_leaves, n_leaves, 0
    copy(pointer(tree.leaves), n_leaves, climbers)
    # All paths climb one level at a time: no load waits for another, and no branch is a guess.
    while n:
        search.state.work += 64 * n
        climbing, n = n, 0
        for at in range(climbing):
            climber = climbers[at]
            node = tree.nodes[climber & ITEM]
            item, above = node.item, node.parent
            touched[n_touched], before = item, tally[item]
            tally[item] = before + (climber >> 32)
            n_touched += before == 0
            climbers[n] = climber & ~ITEM | above
            n += above != CORE
    frequent = 0
    for at in range(n_touched):
        other = touched[frequent] = touched[at]
        frequent += tally[other] >= search.state.least
        tally[other] = 0
    sort_distinct(touched, frequent, pointer(search.members))
    return frequent


@inline
def _draw_paths(tree: Tree, n_leaves: int, words: int) -> None:
    """Gives each leaf as many bits as it has rows, in its ancestors' columns."""
    start = 0
    for at in range(n_leaves):
        leaf = pointer(tree.leaves)[at]
        above, stop = leaf & ITEM, start + (leaf >> 32)
        while above != CORE:
            node = tree.nodes[np.uint32(above)]
            member, above = pointer(tree.tally)[node.item] - 1, node.parent
            if member >= 0:
                add_run(pointer(tree.columns) + member * words, start, stop)
        start = stop
