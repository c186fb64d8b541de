"""From a rank of an FP-tree to its conditional tree: `survey`, then `gather`, then `build`."""

from typing import Any, NamedTuple

import numpy as np

from fimbench.arrays import Ids
from fimbench.jit import inline
from fimbench.jit.bits import lowest_bit, popcount
from fimbench.jit.pointers import Pointer, pointer, recast
from fimbench.ragged import sort_distinct
from fimbench_algorithms.kernels.fptree import narrow, wide
from fimbench_algorithms.kernels.fptree.layout import (
    COUNT,
    END,
    ENTRY,
    ITEM,
    START,
    VOLUME,
    Tree,
    entry_of,
    tree_of,
)
from fimbench_algorithms.kernels.fptree.narrow import MASK, SLOT_BITS
from fimbench_algorithms.kernels.lanes import LANES, at_least, translate

DESK_ROWS = 13


class Desk(NamedTuple):
    """Working memory, with a cell for each rank."""

    tally: Pointer  # zero between uses
    keys: Pointer
    ordered: Pointer
    counts: Pointer
    holders: Pointer
    tail: Pointer  # the ranks that the conditional tree keeps, in its order
    spare: Pointer
    marks: Pointer  # zero between uses
    starts: Pointer
    ends: Pointer
    slots: Pointer  # see `narrow.slot_of`


class Base(NamedTuple):
    """A conditional pattern base."""

    rank: int
    n_paths: int
    volume: int
    width: int  # the length of `Desk.tail`
    n_perfect: int  # how many items are in every path; they are not in the tail
    counts: Pointer  # of each rank in the tail
    holders: Pointer  # a bound on the number of paths that hold it


def desk_memory(width: int) -> Ids:
    return np.zeros(DESK_ROWS * 2 * (width // 2 + LANES) + (1 << SLOT_BITS), np.int32)


@inline
def desk_in(memory: Ids) -> Desk:
    at, row = pointer(memory), (len(memory) - (1 << SLOT_BITS)) // DESK_ROWS
    longs, ints = recast(at, np.int64), at + 6 * row
    return Desk(
        longs, longs + row, longs + 2 * row, ints, ints + row, ints + 2 * row, ints + 3 * row,
        recast(ints + 4 * row, np.uint32), ints + 5 * row, ints + 6 * row, ints + 7 * row,
    )  # fmt: skip


@inline
def room_needed(tree: Tree, rank: int) -> tuple[int, int]:
    """Bounds on the words of a conditional tree, and of the scratch memory that builds it."""
    entry = entry_of(tree, rank)
    volume, n_paths = entry[VOLUME], entry[END] - entry[START]
    words = ENTRY * min(rank, volume) + LANES * LANES + wide.NODE * (volume + 2)
    return words, 4 * volume + 6 * n_paths + 8


@inline
def survey(
    tree: Tree, rank: int, least: int, desk: Desk, scratch: Pointer, perfect: Pointer
) -> Base:
    """Finds the frequent items of a rank's base: those in every path, and the rest by count."""
    entry = entry_of(tree, rank)
    count, n_paths = entry[COUNT], entry[END] - entry[START]
    if tree.narrow:
        row = tree.pairs + LANES * rank
        everywhere = at_least(row, count)
        width = _order_lanes(row, at_least(row, least) ^ everywhere, desk.tail)
        n_perfect = list_items(tree, everywhere, perfect)
        return Base(rank, n_paths, entry[VOLUME], width, n_perfect, row, row)
    width = n_perfect = 0
    for at in range(wide.climb(tree, rank, scratch, desk.tally, desk.spare)):
        other = desk.spare[at]
        desk.counts[other], desk.holders[other] = desk.tally[other], desk.tally[other] >> 32
        desk.tally[other] = 0
        if desk.counts[other] == count:
            perfect[n_perfect] = entry_of(tree, other)[ITEM]
            n_perfect += 1
        desk.keys[width] = -desk.counts[other] << 32 | other
        width += (least <= desk.counts[other]) & (desk.counts[other] < count)
    sort_distinct(desk.keys, width, desk.ordered)
    for place in range(width):
        desk.tail[place] = desk.ordered[place] & MASK
    return Base(rank, n_paths, entry[VOLUME], width, n_perfect, desk.counts, desk.holders)


@inline
def list_items(tree: Tree, ranks: int, items: Pointer) -> int:
    """Lists the items of a mask of ranks, and returns their number."""
    size = popcount(ranks)
    for at in range(size):
        items[at] = entry_of(tree, lowest_bit(ranks))[ITEM]
        ranks &= ranks - 1
    return size


@inline
def _order_lanes(counts: Pointer, ranks: int, tail: Pointer) -> int:
    rest = ranks
    while rest:
        rank = lowest_bit(rest)
        ahead = at_least(counts, counts[rank] + 1) | at_least(counts, counts[rank]) & ~rest
        tail[popcount(ahead & ranks)] = rank
        rest &= rest - 1
    return popcount(ranks)


@inline
def mark_tail(desk: Desk, width: int) -> None:
    """Marks each rank in the tail with its bit in a narrow tree, or else with its place plus 1."""
    for place in range(width):
        desk.marks[desk.tail[place]] = 1 << place if width <= LANES else place + 1


@inline
def unmark_tail(desk: Desk, width: int) -> None:
    for place in range(width):
        desk.marks[desk.tail[place]] = 0


@inline
def paths_in(scratch: Pointer, base: Base) -> Pointer:
    """Scratch memory holds the steps of a climb, the paths, and then a list for each rank."""
    return scratch + (2 * base.volume + 2)


@inline
def lists_in(scratch: Pointer, base: Base) -> Pointer:
    return paths_in(scratch, base) + 4 * base.n_paths


@inline
def gather(tree: Tree, base: Base, desk: Desk, scratch: Pointer) -> None:
    """Cuts the paths down to the marked tail: as masks, or if it is wide as lists of holders."""
    masks = recast(paths_in(scratch, base), np.int64)
    if tree.narrow:
        nodes = narrow.nodes_of(tree, base.rank)
        for path in range(base.n_paths):
            masks[path] = nodes[path] & ~MASK | translate(nodes[path], desk.marks)
        return
    own = tree.nodes + wide.NODE * entry_of(tree, base.rank)[START]
    if base.width <= LANES:
        for path in range(base.n_paths):
            masks[path] = own[wide.NODE * path + wide.WEIGHT] << 32
        for step in range(base.volume):
            masks[scratch[2 * step + 1]] |= desk.marks[scratch[2 * step]]
        return
    for path in range(base.n_paths):
        fresh = paths_in(scratch, base) + wide.PATH * path
        fresh[wide.TIP] = fresh[wide.LENGTH] = 0
        fresh[wide.WEIGHT] = own[wide.NODE * path + wide.WEIGHT]
    lists = lists_in(scratch, base)
    _lay_out_lists(base, desk, 1)
    for step in range(base.volume):
        mark = desk.marks[scratch[2 * step]]
        lists[desk.ends[mark]] = scratch[2 * step + 1]
        desk.ends[mark] += mark != 0


@inline
def _lay_out_lists(base: Base, desk: Desk, waste: int) -> None:
    """List `place + 1` is for that place in the tail; list 0 takes what is thrown away."""
    desk.ends[0], at = 0, waste
    for place in range(base.width):
        desk.starts[place + 1] = desk.ends[place + 1] = at
        at += min(base.holders[desk.tail[place]], base.n_paths)


@inline
def write_header(tree: Tree, base: Base, desk: Desk, words: Pointer, frame: Any) -> Tree:
    """Begins a tree at `frame.at` with the tail's items and counts."""
    frame.width = frame.rank = base.width
    frame.narrow, frame.single = base.width <= LANES, False
    child = tree_of(words, frame)
    for place in range(base.width):
        entry, rank = entry_of(child, place), desk.tail[place]
        entry[ITEM], entry[COUNT] = entry_of(tree, rank)[ITEM], base.counts[rank]
    return child


@inline
def build(
    tree: Tree, base: Base, first: int, desk: Desk, scratch: Pointer, words: Pointer, frame: Any
) -> None:
    """Builds a tree at `frame.at` from gathered paths. Ranks below `first` may get no nodes."""
    child, width = write_header(tree, base, desk, words, frame), base.width
    paths, lists = paths_in(scratch, base), lists_in(scratch, base)
    if child.narrow:
        masks, queues, gaps = recast(paths, np.int64), recast(lists, np.int64), 0
        _lay_out_lists(base, desk, base.n_paths)
        for path in range(base.n_paths):
            narrow.enqueue(masks[path], queues, desk.ends)
            gaps |= masks[path] & MASK & (masks[path] & MASK) + 1
        frame.single = gaps == 0
        ranks = width if frame.single else first, width
        size = 2 * narrow.plant(child, ranks, queues, desk.starts, desk.ends, desk.slots)
    else:
        children = lists + (base.volume + 1)
        children[0] = 0
        for place in range(width):
            start = desk.starts[place + 1]
            wide.link(child, place, lists + start, desk.ends[place + 1] - start, paths, children)
        frame.single = wide.is_single_path(child, width)
        size = wide.NODE * entry_of(child, width - 1)[END]
    frame.end = (child.nodes - words + size + 1) & ~1  # even, for the sake of 64-bit nodes
