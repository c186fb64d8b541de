"""Passes over the rows of one child of a sparse node.

The rows are copied end to end, a chunk at a time, and then worked on in one flat loop. A loop for
each row would end at an unpredictable moment, which costs more than the work of a short row.
"""

from typing import NamedTuple

from fimbench.jit import inline
from fimbench.jit.bits import popcount
from fimbench.jit.pointers import Pointer
from fimbench_algorithms.auto.nodes import FREQUENT, Node, Scratch, Search, ints_at, longs_at
from fimbench_algorithms.kernels.vectors import SLACK, first_lanes, load_lanes, pack, store

CHUNK = 1 << 12  # entries, which stay in the first-level cache


class Selection(NamedTuple):
    """The rows that hold a node's candidate `child`."""

    starts: Pointer  # row r of the node is ranks[starts[r]:starts[r + 1]], in no order
    ranks: Pointer  # places in the node's candidates
    weights: Pointer  # by row of the node, if it is `weighted`
    weighted: bool
    rows: Pointer  # the child's bucket
    n: int
    child: int
    limit: int  # candidates from here on do not matter to the child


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
        child,
        child if search.task == FREQUENT else node.size,
    )


@inline
def gather(scratch: Scratch, selection: Selection, row: int) -> tuple[int, int]:
    """Copies a chunk of rows, from this one on. Returns the next row, and the chunk's size."""
    size = 0
    while row < selection.n and size < CHUNK:
        span = selection.starts + selection.rows[row]
        at, end = span[0], span[1]
        while True:
            within = first_lanes(end - at)
            ranks = load_lanes(selection.ranks + at, within)
            wanted = within & (ranks < selection.limit) & (ranks != selection.child)
            pack(scratch.ranks + size, ranks, wanted)
            store(scratch.tags + size, row)
            size, at = size + popcount(wanted), at + SLACK
            if at >= end:
                break
        row += 1
    return row, size


@inline
def tally(search: Search, selection: Selection, as_bits: bool) -> tuple[int, int]:
    """Fills the table with each candidate's count or, `as_bits`, with its column of up to 64 rows.

    Returns the number of cells touched, and the chunk's size if one held all the rows, else -1.
    """
    table, occurrences, touched, ranks, tags = search.scratch
    row = found = chunks = size = 0
    while row < selection.n:
        row, size = gather(search.scratch, selection, row)
        chunks += 1
        search.state.work -= 2 * size
        for at in range(size):
            rank, amount = ranks[at], 1
            if as_bits:
                amount = 1 << tags[at]
            elif selection.weighted:
                amount = selection.weights[selection.rows[tags[at]]]
                occurrences[rank] += 1
            before = table[rank]
            table[rank], touched[found] = before + amount, rank
            found += before == 0
    return found, size if chunks == 1 else -1


@inline
def renamed(
    scratch: Scratch, selection: Selection, row: int, held: int, out: Pointer
) -> tuple[int, int]:
    """Writes the next chunk to `out` under the names in the table, less one; 0 drops an entry.

    `held` is the second result of `tally`. Returns the next row, and the number of entries kept.
    """
    row, size = gather(scratch, selection, row) if held < 0 else (selection.n, held)
    kept = 0
    for at in range(size):
        name = scratch.table[scratch.ranks[at]]
        out[kept], scratch.tags[kept] = name - 1, scratch.tags[at]
        kept += name > 0
    return row, kept
