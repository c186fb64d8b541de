"""Dense nodes. A column is the address of a bitmap of whole vectors."""

from fimbench.jit import inline
from fimbench.jit.pointers import Pointer, address_of
from fimbench_algorithms.auto.nodes import Candidates, Search, longs_at, put
from fimbench_algorithms.auto.words import Layout
from fimbench_algorithms.kernels.vectors import LANES, load, popcounts, store, total


@inline
def intersect(search: Search, layout: Layout, one: int, other: int, out: Pointer) -> int:
    """Writes the rows that two columns share, and returns their weight."""
    left, right = longs_at(search, one), longs_at(search, other)
    both = load(left) & load(right)
    store(out, both)
    counts = popcounts(both) << load(layout.weights)
    at = LANES
    while at < layout.words:
        both = load(left + at) & load(right + at)
        store(out + at, both)
        counts = counts + (popcounts(both) << load(layout.weights + at))
        at += LANES
    return total(counts)


@inline
def covered(
    search: Search, layout: Layout, others: Candidates, n: int, column: int, count: int
) -> bool:
    """Whether one of n others is in every row of the column."""
    rows = longs_at(search, column)
    for other in range(n):
        if others.counts[other] >= count:
            cover, at = longs_at(search, others.columns[other]), 0
            while not _escapes(rows + at, cover + at):
                at += LANES
                if at == layout.words:
                    return True
    return False


@inline
def _escapes(rows: Pointer, cover: Pointer) -> int:
    """The lanes of a vector of rows that have a row which the cover lacks."""
    return (load(rows) & load(cover)) != load(rows)


@inline
def extended(
    search: Search, layout: Layout, others: Candidates, n: int, column: int, free: Pointer
) -> bool:
    """Whether one of n others is frequent in the rows of the column."""
    other = 0
    while other < n:
        if intersect(search, layout, column, others.columns[other], free) >= search.min_count:
            return True
        other += 1
    return False


@inline
def narrow(
    search: Search,
    layout: Layout,
    old: Candidates,
    child: int,
    new: Candidates,
    perfect: int,
    free: Pointer,
) -> tuple[int, int]:
    """Cuts a child's tail down to its rows. Returns how many stay, and the new `perfect`."""
    column, count, kept = old.columns[child], old.counts[child], 0
    for other in range(child):
        both = intersect(search, layout, column, old.columns[other], free)
        if both >= search.min_count:
            search.perfect[perfect] = old.items[other]
            put(new, kept, address_of(free), both, old.items[other])
            stays = both < count
            perfect, kept, free = perfect + 1 - stays, kept + stays, free + stays * layout.words
    return kept, perfect


@inline
def narrow_excluded(
    search: Search,
    layout: Layout,
    old: Candidates,
    n: int,
    column: int,
    new: Candidates,
    free: Pointer,
) -> int:
    """Keeps the excluded candidates that stay frequent. They share their ancestor's bitmaps."""
    kept = 0
    for other in range(n):
        both = intersect(search, layout, column, old.columns[other], free)
        new.columns[kept], new.counts[kept] = old.columns[other], both
        kept += both >= search.min_count
    return kept


@inline
def keep_excluded(old: Candidates, n: int, new: Candidates) -> int:
    """Keeps them all. Their counts are then too high, which only lets `covered` look at more."""
    for at in range(0, n, LANES):
        store(new.columns + at, load(old.columns + at))
        store(new.counts + at, load(old.counts + at))
    return n
