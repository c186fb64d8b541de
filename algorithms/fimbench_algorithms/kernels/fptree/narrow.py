"""The FP-tree of at most 32 items, in which a node is one word: `weight << 32 | its ancestors`.

The ancestors are a mask of ranks. So a prefix path is read in one load, a node's parent is the
one named by its highest bit, and a row of FPMax*'s pair array costs one vector sum a node.
"""

import numpy as np

from fimbench.jit import inline, routine
from fimbench.jit.bits import bit_length
from fimbench.jit.pointers import Pointer, pointer, recast
from fimbench_algorithms.kernels.fptree.layout import END, START, VOLUME, Tree, entry_of
from fimbench_algorithms.kernels.lanes import LANES, count_holders

MASK = (1 << 32) - 1
SLOT_BITS = 18
EACH_RANK = 1 << np.arange(LANES, dtype=np.uint32)


@inline
def nodes_of(tree: Tree, rank: int) -> Pointer:
    return recast(tree.nodes, np.int64) + entry_of(tree, rank)[START]


@inline
def slot_of(key: int, keys: int) -> int:
    """A place in a table of 2^SLOT_BITS slots. Few keys keep to a part that stays in the cache."""
    return ((key & MASK) * 0x61C88647 & MASK) >> (32 - min(bit_length(keys) + 4, SLOT_BITS))


@inline
def enqueue(path: int, queues: Pointer, ends: Pointer) -> None:
    """Puts a path with those that end in the same rank. Queue 0 takes the empty ones."""
    end = ends + bit_length(path & MASK)
    queues[end[0]] = path
    end[0] += 1


@routine
def plant(
    tree: Tree, ranks: tuple[int, int], queues: Pointer, starts: Pointer, ends: Pointer,
    slots: Pointer,
) -> int:  # fmt: skip
    """Makes the nodes of a range of ranks from queued paths, leaves first. Returns their number."""
    nodes, end = recast(tree.nodes, np.int64), 0
    for rank in range(ranks[1] - 1, ranks[0] - 1, -1):
        start, queued = end, queues + starts[rank + 1]
        end = _merge(queued, ends[rank + 1] - starts[rank + 1], rank, nodes, start, slots)
        count_holders(nodes + start, end - start, pointer(EACH_RANK), tree.pairs + LANES * rank)
        for node in range(start, end):
            enqueue(nodes[node], queues, ends)
        entry = entry_of(tree, rank)
        entry[START], entry[END], entry[VOLUME] = start, end, rank * (end - start)
    return end


@inline
def _merge(paths: Pointer, size: int, rank: int, nodes: Pointer, start: int, slots: Pointer) -> int:
    """Gives equal paths one node. A slot is only a hint, so the table is never cleared.

    When two paths share a slot, one may get a second node, which changes no count.
    """
    end = start
    for at in range(size):
        ancestors = paths[at] & ((1 << rank) - 1)
        slot = slots + slot_of(ancestors, size)
        nodes[end] = ancestors
        twin = min(max(slot[0], start), end)
        twin = twin if nodes[twin] & MASK == ancestors else end
        nodes[twin] += paths[at] & ~MASK
        slot[0] = twin
        end += twin == end
    return end
