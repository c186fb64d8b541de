"""The search for maximal sets that FPMax* and PADS share.

The papers insert a new set into the MFI-tree of every ancestor at once. Here it goes into a log,
which a tree reads when the search comes back to it: so only the top of the arena ever grows.
"""

from typing import Any, NamedTuple

import numpy as np

from fimbench.arrays import Array, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.kernels import mfitree, output, probing
from fimbench_algorithms.kernels.fptree import conditional
from fimbench_algorithms.kernels.fptree.conditional import Base, Desk
from fimbench_algorithms.kernels.fptree.layout import (
    COUNT,
    FRAME_FIELDS,
    ITEM,
    Tree,
    entry_of,
    tree_of,
)
from fimbench_algorithms.kernels.lanes import LANES
from fimbench_algorithms.kernels.steps import USED, WORK_A_STEP, Arena, Sink, emit, is_full, lacks
from fimbench_algorithms.kernels.vectors import SLACK

_OWN_FIELDS = (
    "first",  # the ranks below this are the key pattern's, and are not searched
    "n_head",  # the length of the tree's head
    "stored",  # the size of its MFI-tree; 0 in the first frame until that tree is made
    "read",  # the words of the log that its MFI-tree knows
)
FRAME = np.dtype([(name, np.int64) for name in FRAME_FIELDS + _OWN_FIELDS], align=True)


class Maximal(NamedTuple):
    min_count: int
    pattern_aware: bool  # PADS, or else FPMax*
    frames: Array
    depth: Ints
    head: Ids
    desk: Ids


class Outlet(NamedTuple):
    sink: Sink
    log: Arena  # of cubes, like the sink's
    head: Pointer


@kernel
def search_maximal(search: Maximal, sink: Sink, trees: Arena, scratch: Arena, log: Arena) -> bool:
    """One step. Returns whether the search is over."""
    frames, words, logged = pointer(search.frames), pointer(trees.words), pointer(log.request)
    desk, outlet = conditional.desk_in(search.desk), Outlet(sink, log, pointer(search.head))
    depth, work, n_items, longest = search.depth[0], 0, frames[0].width, len(search.frames)
    if not frames[0].stored:
        if lacks(trees, frames[0].end, (1 + mfitree.ENTRY) * n_items + 2 * mfitree.NODE):
            return False
        first = frames[0]
        mfitree.start(mfitree.store_of(words, first, n_items), first, tree_of(words, first))
    while depth >= 0 and work < WORK_A_STEP and not is_full(sink, 1, longest):
        frame = frames[depth]
        if frame.rank <= frame.first:
            depth -= 1
            continue
        tree, store = tree_of(words, frame), mfitree.store_of(words, frame, n_items)
        top, rank, work = mfitree.top_of(store, frame, words), frame.rank - 1, work + 4 * LANES
        if frame.read < logged[USED]:
            if lacks(trees, top, mfitree.NODE * (longest + 1)):
                break
            cube = pointer(log.words) + frame.read
            beyond, size = cube + output.HEADER + frame.n_head, cube[output.FIXED] - frame.n_head
            mfitree.add_set(store, frame, tree, beyond, size, desk)
            frame.read += output.HEADER + cube[output.FIXED]
            continue
        if depth == 0:
            frame.read = logged[USED] = 0
        tree_room, scratch_room = conditional.room_needed(tree, rank)
        store_room = mfitree.room_needed(store, frame, rank, n_items)
        if (
            lacks(trees, top, tree_room + store_room)
            | lacks(scratch, 0, scratch_room)
            | lacks(log, logged[USED], output.HEADER + longest + SLACK)
        ):
            break
        work += scratch_room + store_room - n_items
        frames[depth + 1].at, frames[depth + 1].read = top, logged[USED]
        depth += _branch(search, frames + depth, words, desk, pointer(scratch.words), outlet)
    search.depth[0] = depth
    return depth < 0


@inline
def _branch(
    search: Maximal, frames: Pointer, words: Pointer, desk: Desk, scratch: Pointer, outlet: Outlet
) -> bool:
    """Takes the next rank of `frames[0]`. Returns whether `frames[1]` has a tree to search."""
    frame, child, least, n_items = frames[0], frames[1], search.min_count, search.frames[0].width
    tree, store = tree_of(words, frame), mfitree.store_of(words, frame, n_items)
    frame.rank = rank = frame.rank - 1
    outlet.head[frame.n_head] = entry_of(tree, rank)[ITEM]
    base = conditional.survey(tree, rank, least, desk, scratch, outlet.head + (frame.n_head + 1))
    width, key = base.width, desk.spare
    child.n_head, child.first = frame.n_head + 1 + base.n_perfect, 0
    held, branch = mfitree.overlap(store, frame, rank, desk.tail, width, desk.marks)
    if held == width:
        return _settle(frame, base)
    if search.pattern_aware and width > 1:
        conditional.mark_tail(desk, width)
        conditional.gather(tree, base, desk, scratch)
        conditional.unmark_tail(desk, width)
        size, count = probing.probe(base, least, desk, scratch, key)
        if size > held or mfitree.overlap(store, frame, rank, key, size, desk.marks)[0] < size:
            _report(outlet, child.n_head, tree, key, size, count)
        if size == width:
            return _settle(frame, base)
        size = size if size >= held else mfitree.list_ranks(store, branch, key)
        child.first = probing.put_first(key, size, desk, width)
    if width > 1:
        conditional.mark_tail(desk, width)
        conditional.gather(tree, base, desk, scratch)
        conditional.build(tree, base, child.first, desk, scratch, words, child)
        if not child.single:
            into = mfitree.store_of(words, child, n_items)
            mfitree.start(into, child, tree_of(words, child))
            mfitree.project(store, frame, rank, into, child, desk)
        conditional.unmark_tail(desk, width)
        if not child.single:
            return True
    count = base.counts[desk.tail[width - 1]] if width else entry_of(tree, rank)[COUNT]
    _report(outlet, child.n_head, tree, desk.tail, width, count)
    return _settle(frame, base)


@inline
def _settle(frame: Any, base: Base) -> bool:
    """Ends a branch whose whole tail is frequent. If that has all ranks left, the tree is done."""
    if base.width + base.n_perfect == base.rank:
        frame.rank = 0
    return False


@inline
def _report(outlet: Outlet, n_head: int, tree: Tree, ranks: Pointer, size: int, count: int) -> None:
    sink, log, head = outlet
    for at in range(size):
        head[n_head + at] = entry_of(tree, ranks[at])[ITEM]
    emit(sink, head, n_head + size, head, 0, count)
    end = pointer(log.words) + log.request[USED]
    log.request[USED] += output.write_cube(end, head, n_head + size, head, 0, count)
