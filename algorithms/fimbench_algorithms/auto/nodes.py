"""The search's stack of nodes, its memory and its output: what the three forms share.

A node is a set of items and the rows that hold it. Its *candidates* are the other items that are
frequent in those rows, most frequent first. The first `tail` of them may still be added: child j
adds candidate j and has those before j as its own tail. The rest are *excluded*, since another
branch adds them, and serve only to show that a set is not closed or not maximal. Items that are
in all of a node's rows are *perfect*: they leave the search and rejoin each set that is written.

A node's memory never changes once it is built, so threads can share their ancestors.
"""

from typing import Any, NamedTuple

import numpy as np

from fimbench.jit import inline
from fimbench.jit.pointers import CHECKED, Pointer, address_of, from_address, recast
from fimbench_algorithms.kernels.output import FIXED, OPTIONAL, write_cube
from fimbench_algorithms.kernels.vectors import LANES

FREQUENT, CLOSED, MAXIMAL = range(3)  # tasks
ROWS, BITMAPS, WORDS = range(3)  # the forms that a node's rows take
NO_ROOM, DONE, DESCEND = -1, 0, 1  # how a visit to a child ends


def _record(*fields: str) -> np.dtype[np.void]:
    return np.dtype([(field, np.int64) for field in fields], align=True)


Node = Any
NODE = _record(
    "form",
    "next",  # the child to visit next
    "stop",  # the child at which this search leaves off
    "first",  # its children, in all searches, are those from here
    "tail",  # to here
    "size",  # the number of candidates
    "chosen",  # how many of `Search.chosen` are this node's
    "perfect",  # how many of `Search.perfect` are
    "top",  # the first free word of the block above this node
    "columns",  # these three are the addresses of its Candidates
    "counts",
    "items",
    "weights",  # an address. ROWS: each row's weight, or 0 if none; otherwise see Layout
    "words",  # see Layout
    "drawn",  # BITMAPS: the node's area when its columns were last drawn
    "starts",  # ROWS: these three are the addresses of its Table
    "ranks",
    "buckets",
)

State = Any
STATE = _record(
    "task",
    "min_count",
    "min_len",
    "max_len",
    "tie_len",  # the longest set that is wanted at exactly `min_count`
    "counting",
    "minimal",  # perfect items are dropped: no generator has one
    "depth",  # of the node that is being searched; -1 at the end
    "work",  # what is left of this step's allowance, in units of about a nanosecond
    "written",  # words of output
    "wanted",  # words of memory, after NO_ROOM
)


class Scratch(NamedTuple):
    """Working arrays of the row form."""

    table: Pointer  # a cell for each candidate, all zero between visits
    found: Pointer  # the candidates that stay frequent
    values: Pointer  # what their cells held
    ranks: Pointer  # a chunk of rows, end to end
    tags: Pointer  # which row each entry of `ranks` is from
    places: Pointer  # the entries that are kept
    chunk: int  # entries


class Search(NamedTuple):
    task: int
    min_count: int
    state: State
    chosen: Pointer  # the items that were branched on; the first stands for the empty set
    perfect: Pointer
    cubes: Pointer
    tallies: Pointer  # when counting: the number of cubes with each number of optional items
    block: Pointer  # where new nodes go
    capacity: int
    limits: Pointer  # when bounds are checked: the first and last address of each array in use
    scratch: Scratch


class Candidates(NamedTuple):
    columns: Pointer  # each one's rows. WORDS: a word; BITMAPS: an address; ROWS: a bucket's start
    counts: Pointer
    items: Pointer


@inline
def longs_at(search: Search, address: int) -> Pointer:
    limits = search.limits
    if CHECKED:
        while not limits[0] <= address <= limits[1]:
            limits += 2
        return from_address(address, limits[0], limits[1])
    return from_address(address, address, address)


@inline
def ints_at(search: Search, address: int) -> Pointer:
    return recast(longs_at(search, address), np.int32)


@inline
def whole_vectors(words: int) -> int:
    return (words + LANES - 1) & -LANES


@inline
def lacks_room(search: Search, node: Node, words: int) -> bool:
    """Whether a child of this size would overflow the block. If so, asks for a larger one."""
    search.state.wanted = words
    return node.top + words > search.capacity


@inline
def list_room(size: int) -> int:
    """The words that Candidates of this size take, with slack for whole vectors."""
    return 3 * whole_vectors(size + LANES)


@inline
def new_list(free: Pointer, size: int) -> Candidates:
    stride = whole_vectors(size + LANES)
    return Candidates(free, free + stride, free + 2 * stride)


@inline
def skip(these: Candidates, n: int) -> Candidates:
    return Candidates(these.columns + n, these.counts + n, these.items + n)


@inline
def put(these: Candidates, at: int, column: int, count: int, item: int) -> None:
    these.columns[at], these.counts[at], these.items[at] = column, count, item


@inline
def candidates_of(search: Search, node: Node) -> Candidates:
    columns, counts = longs_at(search, node.columns), longs_at(search, node.counts)
    return Candidates(columns, counts, longs_at(search, node.items))


@inline
def open_node(node: Node, these: Candidates, first: int, tail: int, size: int) -> None:
    """Gives a node its candidates. Its children are those from `first` to the tail's end."""
    node.columns, node.counts = address_of(these.columns), address_of(these.counts)
    node.items, node.size = address_of(these.items), size
    node.next, node.stop, node.first, node.tail = first, tail, first, tail


@inline
def report(search: Search, chosen: int, perfect: int, count: int) -> None:
    """Writes the set of so many of the chosen and the perfect items, or just counts it."""
    state = search.state
    perfect = 0 if state.minimal else perfect
    length = chosen - 1 + perfect
    optional = perfect if search.task == FREQUENT else 0
    if state.counting and state.min_len <= length - optional and length <= state.max_len:
        search.tallies[optional] += 1
    else:
        cube = search.cubes + state.written
        size = write_cube(cube, search.chosen + 1, chosen - 1, search.perfect, perfect, count)
        cube[FIXED], cube[OPTIONAL] = length - optional, optional
        state.written += size
