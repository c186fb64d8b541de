"""The search below a node whose candidates are columns of bits: single words, or bitmaps.

No result is stored. A set is not closed if an excluded item is in all of its rows, and it is not
maximal if an excluded item is frequent in them.
"""

from fimbench.jit import inline
from fimbench.jit.bits import popcount
from fimbench.jit.pointers import Pointer, address_of
from fimbench_algorithms.auto import bitmaps, words
from fimbench_algorithms.auto.lattice import LATTICE_ROOM, lattice_size, report_subsets
from fimbench_algorithms.auto.nodes import (
    CLOSED,
    DESCEND,
    DONE,
    FREQUENT,
    MAXIMAL,
    NO_ROOM,
    Candidates,
    Node,
    Search,
    candidates_of,
    lacks_room,
    list_room,
    longs_at,
    new_list,
    open_node,
    put,
    report,
    skip,
)
from fimbench_algorithms.auto.redraw import redraw, redraw_room, worth_redrawing
from fimbench_algorithms.auto.words import Layout
from fimbench_algorithms.kernels.vectors import LANES, first_lanes, load

NARROW_FROM = 5  # a shorter tail has too few closed sets to pay for counting the excluded items
REDRAW_FROM = 8  # a shorter tail never has enough sets below it


@inline
def visit_columns(search: Search, node: Node, below: Node, child: int, small: bool) -> int:
    """Reports a child's set, and builds its node in `below` if it has children of its own.

    `small` says that the columns are words. It is a constant wherever this is compiled in.
    """
    old, layout = candidates_of(search, node), Layout(longs_at(search, node.weights), node.words)
    column, count = old.columns[child], old.counts[child]
    excluded, n_excluded = skip(old, child + 1), node.size - child - 1
    if search.task == FREQUENT:
        n_excluded = 0
    elif _covered(search, layout, excluded, n_excluded, column, count, small):
        return DONE
    most, width = child + n_excluded, 0 if small else node.words
    room = 2 * list_room(most) + (child + 2) * width + LATTICE_ROOM
    if width > LANES and child >= REDRAW_FROM:
        room += redraw_room(most, width)
    if lacks_room(search, node, room):
        return NO_ROOM
    search.state.work -= most * (width >> 3) + (most >> 2)

    new = new_list(search.block + node.top, most)
    free = search.block + node.top + 2 * list_room(most)
    if small:
        tail, perfect = words.narrow(search, layout, old, child, column, new, node.perfect)
    else:
        tail, perfect = bitmaps.narrow(search, layout, old, child, new, node.perfect, free)
    free += tail * width
    chosen = node.chosen + 1

    first = 0
    if search.task == FREQUENT:
        first = lattice_size(search, layout, tail, node.chosen)
        if tail > max(first, 2):
            new = _sorted(new, tail, new_list(new.columns + list_room(most), most))
        if first:
            report_subsets(search, layout, column, new, first, chosen, perfect, free, small)
        else:
            report(search, chosen, perfect, count)
        if first == tail:
            return DONE
    elif search.task == CLOSED:
        report(search, chosen, perfect, count)
        if tail == 1:
            column, count, search.chosen[chosen] = new.columns[0], new.counts[0], new.items[0]
            if not _covered(search, layout, excluded, n_excluded, column, count, small):
                report(search, chosen + 1, perfect, count)
        if tail <= 1:
            return DONE
    elif tail <= 1:
        if tail:
            column, count, search.chosen[chosen] = new.columns[0], new.counts[0], new.items[0]
        if not _extended(search, layout, excluded, n_excluded, column, free, small):
            report(search, chosen + tail, perfect, count)
        return DONE

    if tail > 2 and search.task != FREQUENT:
        new = _sorted(new, tail, new_list(new.columns + list_room(most), most))
    rest = skip(new, tail)
    if small:
        kept = words.narrow_excluded(search, layout, excluded, n_excluded, column, rest)
    elif search.task == CLOSED and tail < NARROW_FROM:
        kept = bitmaps.keep_excluded(excluded, n_excluded, rest)
    else:
        kept = bitmaps.narrow_excluded(search, layout, excluded, n_excluded, column, rest, free)
    open_node(below, new, first, tail, tail + kept)
    below.form, below.chosen, below.perfect = node.form, chosen, perfect
    below.weights, below.words, below.drawn = node.weights, node.words, node.drawn
    below.top = free - search.block
    if search.task == MAXIMAL:
        _probe(search, layout, below, new, free, small)
    if width > LANES and tail >= REDRAW_FROM and below.next < tail:  # noqa: SIM102
        if worth_redrawing(search, below, new.counts, tail, count):
            redraw(search, below, tail, 0, width)
            below.drawn = tail * float(count)
    return DESCEND


@inline
def _probe(
    search: Search, layout: Layout, node: Node, these: Candidates, free: Pointer, small: bool
) -> None:
    """Grows one long frequent set greedily, and moves its items to the front of the tail.

    They need no branches: every set below them lies within this one (the idea of PADS).
    """
    tail, column, count, grown = node.stop, these.columns[0], these.counts[0], 1
    spare = free + layout.words
    for at in range(1, tail):
        both, both_count = _meet(search, layout, column, these.columns[at], free, small)
        if both_count >= search.min_count:
            column, count, free, spare = both, both_count, spare, free
            moved = these.columns[at], these.counts[at], these.items[at]
            for to in range(at, grown, -1):
                put(these, to, these.columns[to - 1], these.counts[to - 1], these.items[to - 1])
            put(these, grown, moved[0], moved[1], moved[2])
            grown += 1
    if not _extended(search, layout, skip(these, tail), node.size - tail, column, free, small):
        for at in range(grown):
            search.perfect[node.perfect + at] = these.items[at]
        report(search, node.chosen, node.perfect + grown, count)
    node.next = node.first = grown


@inline
def _sorted(old: Candidates, n: int, new: Candidates) -> Candidates:
    """The candidates, most frequent first. Each goes after all that beat it, unbranched."""
    for at in range(n):
        count, place, first = old.counts[at], 0, 0
        while first < n:
            rivals = load(old.counts + first)
            ahead = (rivals > count) | (rivals == count) & first_lanes(max(at - first, 0))
            place += popcount(ahead & first_lanes(n - first))
            first += LANES
        put(new, place, old.columns[at], count, old.items[at])
    return new


@inline
def _meet(
    search: Search, layout: Layout, one: int, other: int, free: Pointer, small: bool
) -> tuple[int, int]:
    """The column of the rows that two columns share, and its count."""
    if small:
        return one & other, words.weigh(layout, one & other)
    return address_of(free), bitmaps.intersect(search, layout, one, other, free)


@inline
def _covered(
    search: Search, layout: Layout, others: Candidates, n: int, column: int, count: int, small: bool
) -> bool:
    if small:
        return words.covered(others, n, column)
    return bitmaps.covered(search, layout, others, n, column, count)


@inline
def _extended(
    search: Search,
    layout: Layout,
    others: Candidates,
    n: int,
    column: int,
    free: Pointer,
    small: bool,
) -> bool:
    if small:
        return words.extended(search, layout, others, n, column)
    return bitmaps.extended(search, layout, others, n, column, free)
