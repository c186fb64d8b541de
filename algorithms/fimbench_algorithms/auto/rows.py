"""Sparse nodes: lists of rows, with a bucket of rows for each child (LCM's occurrence deliver)."""

import numpy as np

from fimbench.jit import inline, routine
from fimbench.jit.bits import bit_length
from fimbench.jit.pointers import Pointer, address_of, recast
from fimbench_algorithms.auto.chunks import (
    Census,
    Selection,
    harvest,
    renamed,
    select,
    tally,
    weight_of,
)
from fimbench_algorithms.auto.nodes import (
    DESCEND,
    DONE,
    FREQUENT,
    MAXIMAL,
    NO_ROOM,
    ROWS,
    Candidates,
    Node,
    Search,
    candidates_of,
    lacks_room,
    list_room,
    new_list,
    open_node,
    put,
    report,
    whole_vectors,
)
from fimbench_algorithms.auto.stand_ins import to_bitmaps, to_words

MAGNITUDES = 256  # classes of counts, four for each power of two
ENTRY_COST, ROW_COST, NODE_COST = 0.4, 6, 100  # measured, in steps of a bitmap intersection


@routine
def visit_rows(search: Search, node: Node, below: Node, child: int) -> int:
    """Builds a child's node in `below`, in whichever form is the cheapest."""
    selection = select(search, node, child)
    if search.task != FREQUENT and _same_as_next(search, node, selection):
        return DONE
    if selection.n <= 64:
        return to_words(search, node, below, selection)
    count = candidates_of(search, node).counts[child]
    census = _take_census(search, node, selection, count)
    if census.covered:
        return DONE
    if census.tail and _prefers_bitmaps(search, census, selection.n, count):
        outcome = to_bitmaps(search, node, below, selection, census)
    else:
        outcome = _to_rows(search, node, below, selection, census) if census.tail else DONE
        if outcome != NO_ROOM and (search.task != MAXIMAL or census.size == 0):
            report(search, node.chosen + 1, census.perfect, count)
    for at in range(census.size):
        search.scratch.table[search.scratch.found[at]] = 0
    return outcome


@inline
def _same_as_next(search: Search, node: Node, selection: Selection) -> bool:
    """Whether the next child has the very same rows, as the items of one long row all do."""
    child, n = selection.child, selection.n
    buckets = candidates_of(search, node).columns
    if child + 1 >= node.tail or buckets[child + 2] - buckets[child + 1] != n:
        return False
    same = 0
    while same < n and selection.rows[same] == selection.rows[n + same]:
        same += 1
    return same == n


@inline
def _take_census(search: Search, node: Node, selection: Selection, count: int) -> Census:
    found, values = search.scratch.found, search.scratch.values
    items = candidates_of(search, node).items
    entries = tally(search.scratch, selection, False)
    search.state.work -= 2 * entries + 4 * selection.n
    size = tail = 0
    mass = tail_mass = 0.0
    perfect, covered = node.perfect, False
    for at in range(harvest(search.scratch, selection.limit, entries, search.min_count, False)):
        rank, both = found[at], values[at]
        in_tail = rank < selection.child
        if both == count:
            search.perfect[perfect] = items[rank]
            perfect, covered = perfect + 1, covered or not in_tail
        else:
            found[size], values[size] = rank, both
            size, tail = size + 1, tail + in_tail
            mass, tail_mass = mass + both, tail_mass + in_tail * both
    return Census(size, tail, perfect, entries, mass / count, tail_mass / count, covered)


@inline
def _prefers_bitmaps(search: Search, census: Census, n: int, count: int) -> bool:
    """Compares what counting all of the children's candidates would cost in each form."""
    size, tail, density = census.size, census.tail, census.length / census.size
    vectors, pairs = (n + 511) >> 9, tail * (size - tail / 2)
    # A child's rows shrink and its bitmaps do not, which tells if many of its candidates stay.
    staying = tail * min(count * density * density / search.min_count, 1.0) ** 2
    waste = staying / 6 * (vectors - 1) * (1 - density)
    by_columns = pairs * (vectors + 1 + waste) + 4 * size * vectors
    by_rows = n * census.tail_length * (ENTRY_COST * census.length + ROW_COST)
    return by_columns < by_rows + NODE_COST * tail


@inline
def _to_rows(search: Search, node: Node, below: Node, selection: Selection, census: Census) -> int:
    n, size, tail = selection.n, census.size, census.tail
    fixed_words = list_room(size + 1) + (n + 1) * (1 + selection.weighted)
    if lacks_room(search, node, fixed_words + census.entries + size + 2 * MAGNITUDES):
        return NO_ROOM
    new = new_list(search.block + node.top, size + 1)
    starts = new.columns + list_room(size + 1)
    weights = starts + n + 1
    ranks = recast(new.columns + fixed_words, np.int32)
    _order_candidates(search, node, selection.child, size, new, new.columns + fixed_words)
    entries = _place_buckets(search, selection, census, new)
    buckets = ranks + entries + 1
    cursors, tags = search.scratch.values, search.scratch.tags
    for at in range(size):  # excluded candidates get no bucket: they all write to one spare cell
        cursors[at] = new.columns[min(at, tail)]
    row = end = starts[0] = 0
    new_row = last_tag = -1
    held = search.scratch.chunk if selection.weighted else census.entries
    while row < n:
        row, kept = renamed(search.scratch, selection, row, held, ranks + end)
        for at in range(kept):
            rank, tag = ranks[end + at], tags[at]
            new_row, last_tag = new_row + (tag != last_tag), tag  # rows left empty get no number
            cursor = cursors[rank]
            cursors[rank] = cursor + (rank < tail)
            starts[new_row + 1], buckets[cursor] = end + at + 1, new_row
            if selection.weighted:
                weights[new_row] = weight_of(selection, tag)
        end += kept
    open_node(below, new, 0, tail, size)
    below.form, below.chosen, below.perfect = ROWS, node.chosen + 1, census.perfect
    below.starts, below.ranks = address_of(starts), address_of(ranks)
    below.buckets, below.weights = address_of(buckets), address_of(weights) * selection.weighted
    below.top = node.top + whole_vectors(fixed_words + (entries + new.columns[tail]) // 2 + 2)
    return DESCEND


@inline
def _order_candidates(
    search: Search, node: Node, child: int, size: int, new: Candidates, places: Pointer
) -> None:
    """Lists the tail by falling count, near enough, and then the rest. Names them in the table."""
    found, values = search.scratch.found, search.scratch.values
    for magnitude in range(MAGNITUDES):
        places[magnitude] = 0
    for at in range(size):
        places[_magnitude(values[at]) * (found[at] < child)] += 1
    start = 0
    for magnitude in range(MAGNITUDES - 1, -1, -1):
        places[magnitude], start = start, start + places[magnitude]
    items = candidates_of(search, node).items
    for at in range(size):
        magnitude = _magnitude(values[at]) * (found[at] < child)
        place = places[magnitude]
        put(new, place, 0, values[at], items[found[at]])
        places[magnitude] = search.scratch.table[found[at]] = place + 1


@inline
def _magnitude(count: int) -> int:
    """A number from 1 that rises with the count: its length in bits, and its next two bits."""
    dropped = max(bit_length(count) - 3, 0)
    return 4 * dropped + (count >> dropped)


@inline
def _place_buckets(search: Search, selection: Selection, census: Census, new: Candidates) -> int:
    """Sets where each candidate's bucket starts. Returns the number of entries in all the rows."""
    sizes, row = new.columns if selection.weighted else new.counts, 0
    while selection.weighted and row < selection.n:  # the counts do not say how many rows there are
        row, kept = renamed(search.scratch, selection, row, census.entries, search.scratch.ranks)
        for at in range(kept):
            sizes[search.scratch.ranks[at]] += 1
    start = 0
    for at in range(census.size):
        new.columns[at], start = start, start + sizes[at]
    new.columns[census.size] = start
    return start
