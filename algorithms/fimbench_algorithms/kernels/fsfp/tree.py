"""The FSFP-array (Section 3.3), and the FSFP-tree below a core node (Section 3.2).

The array has a row for each branch and a cell for each item outside the base; only the row of the
current branch is held. The items that pass are planted as a prefix tree, the most frequent first.
An item's node-links then give its conditional database, which becomes a table for the search.
"""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Ids, Ints
from fimbench.jit import inline, routine
from fimbench.jit.bits import bit_length, lowest_bit
from fimbench.jit.pointers import Pointer, pointer
from fimbench.ragged import sort_distinct
from fimbench_algorithms.kernels.fsfp.index import Index
from fimbench_algorithms.kernels.fsfp.rowsets import (
    add,
    add_run,
    clear,
    count_common,
    whole_vectors,
)
from fimbench_algorithms.kernels.fsfp.state import ITEM, Search

TREE_NODE = np.dtype([(name, np.int32) for name in ("item", "parent", "count")])
CORE = 0  # the node above all paths
SCATTER = -0x61C8864680B583EB  # 2^64 / the golden ratio, for hashing
WORDS_AN_OCCURRENCE = 8  # words of bits that are counted in the time that reading one item takes


class Tree(NamedTuple):
    rows: Ints  # the branch's rows, as bits
    array: Ints  # the branch's row of the FSFP-array; 0 for an item that is left out
    planted: Ids  # the items that are not
    header: Ints  # where each item's node-links start
    n_links: Ids
    links: Ids
    leaves: Ints  # `count << 32 | parent` for each node of one item
    nodes: Array
    children: Ids  # a hash table of the nodes, by parent and item
    tally: Ints  # for each item, 0 between uses
    touched: Ids
    columns: Ints  # of the current table


@routine
def fill_array(index: Index, tree: Tree, count: int) -> None:
    """Counts every item in the branch: by columns or by rows, whichever reads less."""
    array, rows, n_items = pointer(tree.array), pointer(tree.rows), len(tree.array)
    occurrences = count * len(index.ranks) / (len(index.offsets) - 1)
    if index.n_columns == n_items and len(index.columns) <= WORDS_AN_OCCURRENCE * occurrences:
        for item in range(n_items):
            column = pointer(index.columns) + item * index.words
            array[item] = count_common(rows, column, index.words)
        return
    clear(array, n_items)
    offsets, ranks = pointer(index.offsets), pointer(index.ranks)
    for word in range(index.words):
        bits = rows[word]
        while bits:
            row, bits = 64 * word + lowest_bit(bits), bits & (bits - 1)
            for at in range(offsets[row], offsets[row + 1]):
                array[ranks[at]] += 1


@routine
def tabulate(index: Index, tree: Tree, search: Search, n: int) -> None:
    """Copies the branch's rows to a table: a column of all of them, then the members' columns."""
    offsets, ranks, places = pointer(index.offsets), pointer(index.ranks), pointer(tree.tally)
    columns, count = pointer(tree.columns), 0
    clear(columns, (n + 1) * search.state.words)
    for member in range(n):
        places[search.members[member]] = search.places[member]
    for word in range(index.words):
        bits = tree.rows[word]
        while bits:
            row, bits = 64 * word + lowest_bit(bits), bits & (bits - 1)
            for at in range(offsets[row], offsets[row + 1]):
                add(columns + places[ranks[at]], count)  # other items land in the first column
            count += 1
    add_run(columns, np.int64(0), count)
    for member in range(n):
        places[search.members[member]] = 0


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
    children, last_slot, parent = pointer(tree.children), (1 << size_bits) - 1, np.int64(CORE)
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
    add_run(pointer(tree.columns) + last * state.words, np.int64(0), tree.array[item])
    if last:
        _draw_paths(tree, n_leaves, state.words)
    _recall(search, item, tally)
    for member in range(last + 1):
        tally[members[member]] = 0
    return last


@inline
def _follow_links(tree: Tree, item: int) -> int:
    """Lists an item's nodes in `leaves`. In a loop of their own, the cache misses overlap."""
    links, n = pointer(tree.links) + tree.header[item], tree.n_links[item]
    for at in range(n):
        leaf = tree.nodes[np.uint32(links[at])]
        pointer(tree.leaves)[at] = np.int64(leaf.count) << 32 | leaf.parent
    return n


@inline
def _frequent_ancestors(tree: Tree, search: Search, n_leaves: int) -> int:
    """Lists the items that are often enough above the leaves as the first members."""
    tally, touched = pointer(tree.tally), pointer(tree.touched)
    n_touched = climbed = 0
    for at in range(n_leaves):
        leaf = pointer(tree.leaves)[at]
        above, count = leaf & ITEM, leaf >> 32
        while above != CORE:
            node = tree.nodes[np.uint32(above)]
            item, above = node.item, node.parent
            touched[n_touched], before = item, tally[item]
            tally[item] = before + count
            n_touched, climbed = n_touched + (before == 0), climbed + 1
    search.state.work += 64 * climbed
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


@inline
def _recall(search: Search, item: int, places: Pointer) -> None:
    """Makes a mask of each kept set that holds the item. `places` has each member's, plus 1."""
    state, kept, link = search.state, pointer(search.kept), search.last_kept[item]
    state.n_masks = search.n_kept[item]
    clear(pointer(search.masks), state.n_masks * state.width)
    for stored in range(state.n_masks):
        cells = kept + link
        for at in range(1, cells[0] + 1):
            other = cells[at] & ITEM
            link = cells[at] >> 32 if other == item else link
            if places[other]:
                add(pointer(search.masks) + stored * state.width, places[other] - 1)
