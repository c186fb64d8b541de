"""FP-growth's search. The set at depth d is `fixed[:d + 1]`; `optional` is a stack beside it."""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.bits import lowest_bit, popcount
from fimbench.jit.pointers import pointer
from fimbench_algorithms.kernels.fptree import conditional, narrow
from fimbench_algorithms.kernels.fptree.conditional import Desk, list_items
from fimbench_algorithms.kernels.fptree.layout import (
    COUNT,
    END,
    FRAME_FIELDS,
    ITEM,
    START,
    Tree,
    entry_of,
    tree_of,
)
from fimbench_algorithms.kernels.lanes import FEW, LANES, at_least, count_holders, list_subsets
from fimbench_algorithms.kernels.steps import WORK_A_STEP, Arena, Sink, emit, is_full, lacks

FRAME = np.dtype([(name, np.int64) for name in (*FRAME_FIELDS, "n_optional")], align=True)


class Growth(NamedTuple):
    min_count: int
    max_len: int
    frames: Array
    depth: Ints
    fixed: Ids
    optional: Ids
    desk: Ids


@kernel
def grow(search: Growth, sink: Sink, trees: Arena, scratch: Arena) -> bool:
    """One step. Returns whether the search is over."""
    frames, desk = pointer(search.frames), conditional.desk_in(search.desk)
    fixed, optional = pointer(search.fixed), pointer(search.optional)
    words, steps, least = pointer(trees.words), pointer(scratch.words), search.min_count
    depth, work = search.depth[0], 0
    while depth >= 0 and work < WORK_A_STEP and not is_full(sink, LANES, len(search.frames)):
        frame = frames[depth]
        tree, rank, n_optional = tree_of(words, frame), frame.rank - 1, frame.n_optional
        if rank < 0:
            depth -= 1
            continue
        fixed[depth], count = entry_of(tree, rank)[ITEM], entry_of(tree, rank)[COUNT]
        work += LANES
        if frame.single or depth + 1 == search.max_len:
            # On a single path, an item goes with any choice of those above it.
            emit(sink, fixed, depth + 1, optional, n_optional + rank * frame.single, count)
            frame.rank = rank
            continue
        if tree.narrow and _finish_few(tree, rank, search, desk, sink, depth + 1, n_optional):
            frame.rank = rank
            continue
        tree_room, scratch_room = conditional.room_needed(tree, rank)
        if lacks(trees, frame.end, tree_room) | lacks(scratch, 0, scratch_room):
            break
        frame.rank = rank
        base = conditional.survey(tree, rank, least, desk, steps, optional + n_optional)
        n_optional, work = n_optional + base.n_perfect, work + base.volume
        emit(sink, fixed, depth + 1, optional, n_optional, count)
        if base.width:
            depth += 1
            child = frames[depth]
            child.at, child.n_optional = frame.end, n_optional
            if depth + 1 == search.max_len:  # its items are all that is wanted of it
                conditional.write_header(tree, base, desk, words, child)
                continue
            conditional.mark_tail(desk, base.width)
            conditional.gather(tree, base, desk, steps)
            conditional.unmark_tail(desk, base.width)
            conditional.build(tree, base, 0, desk, steps, words, child)
            for place in range(base.width * child.single):
                optional[n_optional + place] = entry_of(tree, desk.tail[place])[ITEM]
    search.depth[0] = depth
    return depth < 0


@inline
def _finish_few(
    tree: Tree, rank: int, search: Growth, desk: Desk, sink: Sink, n_fixed: int, n_optional: int
) -> bool:
    """If a base has only a few items, counts all their subsets in one pass and needs no tree."""
    entry, row = entry_of(tree, rank), tree.pairs + LANES * rank
    everywhere = at_least(row, entry[COUNT])
    tail = at_least(row, search.min_count) ^ everywhere
    if popcount(tail) > FEW:
        return False
    subsets, counts = desk.spare, desk.counts
    list_subsets(tail, subsets)
    count_holders(narrow.nodes_of(tree, rank), entry[END] - entry[START], subsets, counts)
    frequent = at_least(counts, search.min_count) & (1 << (1 << popcount(tail))) - 1
    if len(sink.tallies):
        pointer(sink.tallies)[n_optional + popcount(everywhere)] += popcount(frequent)
        return True
    fixed, optional = pointer(search.fixed), pointer(search.optional)
    n_optional += list_items(tree, everywhere, optional + n_optional)
    while frequent:
        lane = lowest_bit(frequent)
        size = n_fixed + list_items(tree, subsets[lane] & narrow.MASK, fixed + n_fixed)
        emit(sink, fixed, size, optional, n_optional, counts[lane])
        frequent &= frequent - 1
    return True
