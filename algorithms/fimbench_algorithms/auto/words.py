"""Nodes of up to 64 rows. A column is one word, so each instruction serves eight candidates."""

from typing import NamedTuple

from fimbench.jit import inline
from fimbench.jit.bits import popcount
from fimbench.jit.pointers import Pointer
from fimbench_algorithms.auto.nodes import Candidates, Search
from fimbench_algorithms.kernels.vectors import LANES, Vector, first_lanes, load, pack, popcounts


class Layout(NamedTuple):
    """What the bits of a node's columns weigh.

    WORDS: `weights[p]`, for p below `words`, has the rows whose weight has bit p set.
    BITMAPS: a column has `words` words, and each bit of word w weighs `1 << weights[w]`.
    """

    weights: Pointer
    words: int


@inline
def weigh(layout: Layout, column: int) -> int:
    count = popcount(column & layout.weights[0])
    plane = 1
    while plane < layout.words:
        count += popcount(column & layout.weights[plane]) << plane
        plane += 1
    return count


@inline
def _weigh_lanes(layout: Layout, columns: Vector) -> Vector:
    counts = popcounts(columns & layout.weights[0])
    plane = 1
    while plane < layout.words:
        counts = counts + (popcounts(columns & layout.weights[plane]) << plane)
        plane += 1
    return counts


@inline
def _lanes_left(n: int) -> int:
    return first_lanes(min(n, LANES))


@inline
def covered(others: Candidates, n: int, column: int) -> bool:
    """Whether one of n others is in every row of the column."""
    at = 0
    while at < n:
        if ((load(others.columns + at) & column) == column) & _lanes_left(n - at):
            return True
        at += LANES
    return False


@inline
def extended(search: Search, layout: Layout, others: Candidates, n: int, column: int) -> bool:
    """Whether one of n others is frequent in the rows of the column."""
    at = 0
    while at < n:
        counts = _weigh_lanes(layout, load(others.columns + at) & column)
        if (counts >= search.min_count) & _lanes_left(n - at):
            return True
        at += LANES
    return False


@inline
def narrow(
    search: Search,
    layout: Layout,
    old: Candidates,
    n: int,
    column: int,
    new: Candidates,
    perfect: int,
) -> tuple[int, int]:
    """Cuts n candidates down to the column's rows. Returns how many stay, and the new `perfect`."""
    at = kept = 0
    while True:
        both, items = load(old.columns + at) & column, load(old.items + at)
        counts = _weigh_lanes(layout, both)
        frequent = (counts >= search.min_count) & _lanes_left(n - at)
        everywhere = (both == column) & frequent
        staying = frequent ^ everywhere
        pack(search.perfect + perfect, items, everywhere)
        pack(new.columns + kept, both, staying)
        pack(new.counts + kept, counts, staying)
        pack(new.items + kept, items, staying)
        perfect, kept = perfect + popcount(everywhere), kept + popcount(staying)
        at += LANES
        if at >= n:
            return kept, perfect


@inline
def narrow_excluded(
    search: Search, layout: Layout, old: Candidates, n: int, column: int, new: Candidates
) -> int:
    """Like `narrow`, for excluded candidates, of which only the columns are ever read."""
    at = kept = 0
    while at < n:
        both = load(old.columns + at) & column
        frequent = (_weigh_lanes(layout, both) >= search.min_count) & _lanes_left(n - at)
        pack(new.columns + kept, both, frequent)
        kept, at = kept + popcount(frequent), at + LANES
    return kept
