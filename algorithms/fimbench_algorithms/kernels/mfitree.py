"""The MFI-tree (Grahne and Zhu, 2003): the maximal sets found so far that hold an FP-tree's head,
cut down to that tree's ranks.

It lies after its FP-tree, at the top of the arena, where it can grow. It takes its tree's form:
narrow, as a mask for each branch; or wide, as nodes that point to their parents.
"""

from typing import Any, NamedTuple

import numpy as np

from fimbench.jit import inline, routine
from fimbench.jit.bits import lowest_bit, popcount
from fimbench.jit.pointers import Pointer, recast
from fimbench.ragged import sort_distinct
from fimbench_algorithms.kernels.fptree.conditional import Desk
from fimbench_algorithms.kernels.fptree.layout import ITEM, Tree, entry_of
from fimbench_algorithms.kernels.fptree.narrow import MASK, slot_of
from fimbench_algorithms.kernels.lanes import translate

FIRST, VOLUME, ENTRY = 0, 1, 2  # of a rank: its node link, and the summed depths of its nodes
PARENT, RANK, LINK, NODE = 0, 1, 2, 3


class Store(NamedTuple):
    ranks: Pointer  # the rank of each of the tree's items; other items' cells hold anything
    header: Pointer  # wide only
    nodes: Pointer  # `frame.stored` masks, or as many nodes, of which node 0 is the root
    narrow: bool


@inline
def store_of(words: Pointer, frame: Any, n_items: int) -> Store:
    header = words + (frame.end + n_items)
    nodes = header + ENTRY * frame.width * (1 - frame.narrow)
    return Store(words + frame.end, header, nodes, frame.narrow != 0)


@inline
def top_of(store: Store, frame: Any, words: Pointer) -> int:
    """The first free word of the arena that is even."""
    return (store.nodes - words + frame.stored * (1 if store.narrow else NODE) + 1) & ~1


@inline
def room_needed(store: Store, frame: Any, rank: int, n_items: int) -> int:
    """A bound on the words of a rank's conditional MFI-tree."""
    volume = frame.stored if store.narrow else store.header[ENTRY * rank + VOLUME]
    return n_items + ENTRY * rank + NODE * (volume + 2)


@inline
def start(store: Store, frame: Any, tree: Tree) -> None:
    """Makes an empty MFI-tree."""
    for rank in range(frame.width):
        store.ranks[entry_of(tree, rank)[ITEM]] = rank
    frame.stored = 1 - frame.narrow
    for at in range(store.nodes - store.header):
        store.header[at] = 0


@inline
def _add_mask(store: Store, frame: Any, mask: int, expected: int, slots: Pointer) -> None:
    masks, slot = recast(store.nodes, np.uint32), slots + slot_of(mask, expected)
    masks[frame.stored] = mask
    twin = min(slot[0], frame.stored)
    slot[0] = twin = twin if masks[twin] == mask else frame.stored
    frame.stored += (twin == frame.stored) & (mask != 0)


@routine
def _add_path(store: Store, frame: Any, size: int, desk: Desk) -> None:
    """Inserts the ranks in `desk.keys`. As in a narrow FP-tree, a slot is a hint at a child."""
    sort_distinct(desk.keys, size, desk.ordered)
    parent = 0
    for depth in range(size):
        rank, spare = desk.ordered[depth], store.nodes + NODE * frame.stored
        entry = store.header + ENTRY * rank
        slot = desk.slots + slot_of(parent * 0x2545F491 + rank, 4 * frame.width)
        spare[PARENT], spare[RANK], spare[LINK] = parent, rank, entry[FIRST]
        child = min(max(slot[0], 1), frame.stored)
        node = store.nodes + NODE * child
        if (child == frame.stored) | (node[PARENT] != parent) | (node[RANK] != rank):
            child = entry[FIRST] = frame.stored
            entry[VOLUME] += depth + 1
            frame.stored += 1
        slot[0] = parent = child


@inline
def add_set(store: Store, frame: Any, tree: Tree, items: Pointer, size: int, desk: Desk) -> None:
    """Inserts a maximal set, as far as it bears on the ranks that are still to be searched."""
    kept = mask = 0
    for at in range(size):
        rank = min(store.ranks[items[at]] & MASK, frame.rank - 1)
        is_kept = entry_of(tree, rank)[ITEM] == items[at]
        desk.keys[kept] = rank
        kept, mask = kept + is_kept, mask | np.int64(is_kept) << (rank & 31)
    if store.narrow:
        _add_mask(store, frame, mask, frame.stored, desk.slots)
    else:
        _add_path(store, frame, kept, desk)


@inline
def overlap(
    store: Store, frame: Any, rank: int, ranks: Pointer, size: int, marks: Pointer
) -> tuple[int, int]:
    """Of the sets with this rank, one that holds most of `ranks`: (how many, its mask or node).

    It is the subset test: all are held if the number is `size`. With no set at all, it is -1.
    """
    if store.narrow:
        masks, wanted, best = recast(store.nodes, np.uint32), 0, 0
        for at in range(size):
            wanted |= 1 << ranks[at]
        for at in range(frame.stored):
            held = masks[at] & wanted
            best = max(best, ((popcount(held) + 1) << 32 | held) & -(masks[at] >> rank & 1))
        return (best >> 32) - 1, best & MASK
    for at in range(size):
        marks[ranks[at]] = 1
    most, best, leaf = -1, 0, store.header[ENTRY * rank + FIRST]
    while leaf and most < size:
        held, node = 0, store.nodes[NODE * leaf + PARENT]
        while node:
            held += marks[store.nodes[NODE * node + RANK]]
            node = store.nodes[NODE * node + PARENT]
        if held > most:
            most, best = held, leaf
        leaf = store.nodes[NODE * leaf + LINK]
    for at in range(size):
        marks[ranks[at]] = 0
    return most, best


@inline
def list_ranks(store: Store, branch: int, ranks: Pointer) -> int:
    """Lists the ranks of a mask or node that `overlap` gave, and returns their number."""
    size = 0
    while branch:
        if store.narrow:
            ranks[size], branch = lowest_bit(branch), branch & branch - 1
        else:
            node = store.nodes + NODE * branch
            ranks[size], branch = node[RANK], node[PARENT]
        size += 1
    return size


@inline
def project(store: Store, frame: Any, rank: int, into: Store, child: Any, desk: Desk) -> None:
    """Fills a rank's conditional MFI-tree: the sets with that rank, cut down to the marked tail."""
    if store.narrow:
        masks, found = recast(store.nodes, np.uint32), 0
        holders = recast(into.nodes, np.uint32) + 1  # one ahead of where they end up
        for at in range(frame.stored):
            holders[found] = masks[at]
            found += masks[at] >> rank & 1
        for at in range(found):
            _add_mask(into, child, translate(holders[at], desk.marks), found, desk.slots)
        return
    leaf = store.header[ENTRY * rank + FIRST]
    while leaf:
        size, mask, node = 0, 0, store.nodes[NODE * leaf + PARENT]
        while node:
            mark = desk.marks[store.nodes[NODE * node + RANK]]
            desk.keys[size] = mark - 1
            size, mask, node = size + (mark != 0), mask | mark, store.nodes[NODE * node + PARENT]
        if into.narrow:
            _add_mask(into, child, mask, store.header[ENTRY * rank + VOLUME], desk.slots)
        else:
            _add_path(into, child, size, desk)
        leaf = store.nodes[NODE * leaf + LINK]
