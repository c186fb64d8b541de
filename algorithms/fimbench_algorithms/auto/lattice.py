"""The frequent subsets of a few candidates, found by counting every one of them.

Near the leaves a search spends its time on branches that the processor cannot predict. Here the
eight subsets of the first three candidates are a vector's lanes, and nothing depends on a count.
"""

from fimbench.jit import inline
from fimbench.jit.bits import bit_length, lowest_bit, popcount
from fimbench.jit.pointers import Pointer
from fimbench_algorithms.auto.nodes import Candidates, Search, longs_at, report
from fimbench_algorithms.auto.words import Layout
from fimbench_algorithms.kernels.vectors import LANES, first_lanes, load, popcounts, store, where

MOST_CANDIDATES = 8  # for columns of one vector; wider and narrower ones do better with fewer
MOST_WORDS = 32  # in a column; beyond that, counting costs more than branching
LATTICE_ROOM = LANES * (MOST_WORDS + 1) << MOST_CANDIDATES - 3


@inline
def lattice_size(search: Search, layout: Layout, tail: int, length: int) -> int:
    """How many candidates to take at once below a set of this length."""
    if layout.words > MOST_WORDS or search.state.minimal:
        return 0
    affordable = MOST_CANDIDATES - bit_length((layout.words - 1) // LANES) - (layout.words < LANES)
    return min(tail, affordable, max(search.state.tie_len - length, 0))


@inline
def report_subsets(
    search: Search,
    layout: Layout,
    column: int,
    these: Candidates,
    n: int,
    chosen: int,
    perfect: int,
    free: Pointer,
    small: bool,
) -> None:
    """Reports a column's set with each frequent subset of the first n candidates, for n from 1."""
    groups, state = 1 << max(n - 3, 0), search.state
    counts, rows = free, free + groups * LANES
    _count_subsets(search, layout, column, these.columns, n, counts, rows, small)
    length, lanes = chosen - 1, first_lanes(1 << min(n, 3))
    counts_all = (
        state.counting and state.min_len <= length and length + n + perfect <= state.max_len
    )
    for group in range(groups):
        frequent = (load(counts + group * LANES) >= search.min_count) & lanes
        if counts_all:
            search.tallies[perfect] += popcount(frequent)
            continue
        while frequent:
            subset = members = group * LANES + lowest_bit(frequent)
            frequent &= frequent - 1
            end = chosen
            for at in range(n):
                search.chosen[end] = these.items[at]
                end, members = end + (members & 1), members >> 1
            report(search, end, perfect, counts[subset])
    state.work -= groups * layout.words


@inline
def _count_subsets(
    search: Search,
    layout: Layout,
    column: int,
    columns: Pointer,
    n: int,
    counts: Pointer,
    rows: Pointer,
    small: bool,
) -> None:
    """Fills `counts[s]`, where bit i of s says whether the subset has candidate i."""
    first, second, third = columns[0], columns[min(1, n - 1)], columns[min(2, n - 1)]
    sums = where(0, 0, 0)
    for word in range(layout.words):
        bits = (
            where(0b10101010, _word(search, first, word, small), -1)
            & where(0b11001100, _word(search, second, word, small), -1)
            & where(0b11110000, _word(search, third, word, small), -1)
            & (column & layout.weights[word] if small else longs_at(search, column)[word])
        )
        store(rows + word * LANES, bits)
        sums = sums + (popcounts(bits) << (word if small else layout.weights[word]))
    store(counts, sums)
    for group in range(1, 1 << max(n - 3, 0)):  # each is an earlier group and one more candidate
        added, sums = columns[3 + lowest_bit(group)], where(0, 0, 0)
        earlier = rows + (group & group - 1) * layout.words * LANES
        for word in range(layout.words):
            bits = load(earlier + word * LANES) & _word(search, added, word, small)
            store(rows + (group * layout.words + word) * LANES, bits)
            sums = sums + (popcounts(bits) << (word if small else layout.weights[word]))
        store(counts + group * LANES, sums)


@inline
def _word(search: Search, column: int, word: int, small: bool) -> int:
    return column if small else longs_at(search, column)[word]
