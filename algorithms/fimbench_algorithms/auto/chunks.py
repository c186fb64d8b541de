"""Passes over the rows of one child of a sparse node.

The rows are copied end to end, a chunk at a time, and then worked on in one flat loop. A loop for
each row would end at an unpredictable moment, which costs more than the work of a short row.
"""

from typing import NamedTuple

from fimbench.jit import inline, routine
from fimbench.jit.bits import popcount
from fimbench.jit.pointers import Pointer
from fimbench_algorithms.auto.nodes import FREQUENT, Node, Scratch, Search, ints_at, longs_at
from fimbench_algorithms.kernels.vectors import (
    LANES,
    SLACK,
    first_lanes,
    load,
    load_first,
    pack,
    popcounts,
    prefetch,
    store,
    where,
)

AHEAD = 16  # rows: memory answers in about the time that these take
CELLS_AN_ENTRY = 4  # so many cells of the table are scanned in the time of one look-up


class Selection(NamedTuple):
    """The rows that hold a node's candidate `child`."""

    starts: Pointer  # row r of the node is ranks[starts[r]:starts[r + 1]], in no order
    ranks: Pointer  # places in the node's candidates
    weights: Pointer  # by row of the node, if it is `weighted`
    weighted: bool
    rows: Pointer  # the child's bucket
    n: int
    readable: int  # entries of `rows`, those of later buckets included
    child: int
    limit: int  # candidates from here on do not matter to the child


class Census(NamedTuple):
    """What a count of those rows found. The candidates and their counts are in the scratch."""

    size: int
    tail: int
    perfect: int
    entries: int  # see `tally`
    length: float  # the mean number of candidates in a row
    tail_length: float
    covered: bool  # an excluded item is in all the rows


@inline
def select(search: Search, node: Node, child: int) -> Selection:
    bucket = longs_at(search, node.columns) + child
    return Selection(
        longs_at(search, node.starts),
        ints_at(search, node.ranks),
        longs_at(search, node.weights or node.starts),
        node.weights != 0,
        ints_at(search, node.buckets) + bucket[0],
        bucket[1] - bucket[0],
        bucket[node.stop - child] - bucket[0],
        child,
        child if search.task == FREQUENT else node.size,
    )


@inline
def weight_of(selection: Selection, row: int) -> int:
    return selection.weights[selection.rows[row]]


@inline
def _gather(scratch: Scratch, selection: Selection, row: int) -> tuple[int, int]:
    """Copies a chunk of rows, from this one on. Returns the next row, and the chunk's size."""
    starts, rows, last, size = selection.starts, selection.rows, selection.readable - 1, 0
    while row < selection.n and size < scratch.chunk:
        prefetch(starts + rows[min(row + 2 * AHEAD, last)])
        soon = selection.ranks + starts[rows[min(row + AHEAD, last)]]
        prefetch(soon)
        prefetch(soon + SLACK)
        at, end = starts[rows[row]], starts[rows[row] + 1]
        while True:
            ranks = load_first(selection.ranks + at, end - at)
            store(scratch.tags + size, row)
            if selection.limit > selection.child:  # all but the child matter, and it may stay
                store(scratch.ranks + size, ranks)
                size += min(end - at, SLACK)
            else:
                wanted = (ranks < selection.limit) & first_lanes(end - at)
                pack(scratch.ranks + size, ranks, wanted)
                size += popcount(wanted)
            at += SLACK
            if at >= end:
                break
        row += 1
    return row, size


@routine
def tally(scratch: Scratch, selection: Selection, as_bits: bool) -> int:
    """Adds up each candidate's count in the table or, `as_bits`, its column of up to 64 rows.

    Returns the number of entries. If that is less than a chunk, all are still in the scratch.
    """
    table, ranks, tags = scratch.table, scratch.ranks, scratch.tags
    row = entries = 0
    while row < selection.n:
        row, size = _gather(scratch, selection, row)
        entries += size
        if as_bits:
            for at in range(size):
                table[ranks[at]] |= 1 << tags[at]
        elif selection.weighted:
            for at in range(size):
                table[ranks[at]] += weight_of(selection, tags[at])
        else:
            for at in range(size):
                table[ranks[at]] += 1
    table[selection.child] = 0
    return entries


@inline
def harvest(scratch: Scratch, limit: int, entries: int, least: int, as_bits: bool) -> int:
    """Clears the table, and lists those of its cells that reach `least`. Returns how many do."""
    table, found, values, n = scratch.table, scratch.found, scratch.values, 0
    if entries < scratch.chunk and entries * CELLS_AN_ENTRY < limit:
        for at in range(entries):
            rank = scratch.ranks[at]
            value, table[rank] = table[rank], 0
            found[n], values[n] = rank, value
            n += (popcount(value) if as_bits else value) >= least
        return n
    lanes, at = where(0b10101010, 1, 0) | where(0b11001100, 2, 0) | where(0b11110000, 4, 0), 0
    while at < limit:
        cells = load(table + at)
        store(table + at, 0)
        enough = (popcounts(cells) if as_bits else cells) >= least
        if enough:
            pack(found + n, lanes + at, enough)
            pack(values + n, cells, enough)
        n, at = n + popcount(enough), at + LANES
    return n


@routine
def renamed(
    scratch: Scratch, selection: Selection, row: int, entries: int, out: Pointer
) -> tuple[int, int]:
    """Writes the next chunk to `out` under the names in the table, less one; 0 drops an entry.

    `entries` is what `tally` returned. Returns the next row, and the number of entries kept.
    """
    is_held = entries < scratch.chunk
    row, size = (selection.n, entries) if is_held else _gather(scratch, selection, row)
    table, ranks, tags, kept = scratch.table, scratch.ranks, scratch.tags, 0
    for at in range(size):  # places first: most entries are dropped, and cost only this loop
        scratch.places[kept] = at
        kept += table[ranks[at]] != 0
    for to in range(kept):
        at = scratch.places[to]
        out[to], tags[to] = table[ranks[at]] - 1, tags[at]
    return row, kept
