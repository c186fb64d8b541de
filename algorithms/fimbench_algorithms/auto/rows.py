"""Sparse nodes: lists of rows, with a bucket of rows for each child (LCM's occurrence deliver).

A child takes whichever form is the cheapest. To change form it builds a *stand-in* for its parent,
in the new form, that has only the child's rows and only that one child.
"""

from typing import NamedTuple

import numpy as np

from fimbench.jit import inline, routine
from fimbench.jit.bits import bit_length, popcount
from fimbench.jit.pointers import Pointer, address_of, recast
from fimbench_algorithms.auto.chunks import Selection, renamed, select, tally
from fimbench_algorithms.auto.nodes import (
    BITMAPS,
    DESCEND,
    DONE,
    FREQUENT,
    MAXIMAL,
    NO_ROOM,
    ROWS,
    WORDS,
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
    skip,
    whole_vectors,
)
from fimbench_algorithms.auto.redraw import PLANES, redraw, redraw_room

MAGNITUDES = 256  # classes of counts, four for each power of two
NEVER_DRAWN = 1 << 62
ROW_COST = 1.0  # of an entry of a row, in vector operations


class Census(NamedTuple):
    """What the count of a child's rows found."""

    size: int  # candidates, listed in `touched`; their counts are in the table
    tail: int
    perfect: int
    entries: int  # of all candidates in all rows
    tail_entries: int
    held: int  # see `tally`
    covered: bool  # an excluded item is in all the rows


@routine
def visit_rows(search: Search, node: Node, below: Node, child: int) -> int:
    """Builds a child's node, or a stand-in, in `below`."""
    selection = select(search, node, child)
    if search.task != FREQUENT and _same_as_next(search, node, selection):
        return DONE
    if selection.n <= 64:
        return _to_words(search, node, below, selection)
    count = candidates_of(search, node).counts[child]
    census = _take_census(search, node, selection, count)
    if census.covered:
        outcome = DONE
    elif census.tail and _prefers_bitmaps(census, selection.n):
        outcome = _to_bitmaps(search, node, below, selection, census)
    else:
        outcome = _to_rows(search, node, below, selection, census) if census.tail else DONE
        if outcome != NO_ROOM and (search.task != MAXIMAL or census.size == 0):
            report(search, node.chosen + 1, census.perfect, count)
    for at in range(census.size):
        rank = search.scratch.touched[at]
        search.scratch.table[rank] = search.scratch.occurrences[rank] = 0
    return outcome


@inline
def _same_as_next(search: Search, node: Node, selection: Selection) -> bool:
    """Whether the next child has the very same rows, as the items of one long row all do."""
    child, n = selection.child, selection.n
    buckets = candidates_of(search, node).columns
    if child + 1 >= node.children or buckets[child + 2] - buckets[child + 1] != n:
        return False
    same = 0
    while same < n and selection.rows[same] == selection.rows[n + same]:
        same += 1
    return same == n


@inline
def _take_census(search: Search, node: Node, selection: Selection, count: int) -> Census:
    table, occurrences, touched = search.scratch[:3]
    items = candidates_of(search, node).items
    found, held = tally(search, selection, np.bool_(False))
    size = tail = entries = tail_entries = 0
    perfect, covered = node.perfect, False
    for at in range(found):
        rank = touched[at]
        both, in_tail = table[rank], rank < selection.child
        if both == count:
            search.perfect[perfect] = items[rank]
            perfect, covered = perfect + 1, covered or not in_tail
        stays = (both >= search.min_count) & (both < count)
        rows = stays * (occurrences[rank] if selection.weighted else both)
        touched[size], table[rank], occurrences[rank] = rank, stays * both, rows
        size, tail = size + stays, tail + (stays & in_tail)
        entries, tail_entries = entries + rows, tail_entries + in_tail * rows
    return Census(size, tail, perfect, entries, tail_entries, held, covered)


@inline
def _prefers_bitmaps(census: Census, n: int) -> bool:
    """Compares what counting all of the children's candidates would cost in each form."""
    vectors, pairs = (n + 511) >> 9, census.tail * (census.size - census.tail / 2)
    by_columns = pairs * (vectors + 2) + 4 * census.size * vectors
    return by_columns < ROW_COST * census.tail_entries * (census.entries / n + 4)


@inline
def _stand_in(node: Node, below: Node, form: int, these: Candidates, tail: int, size: int) -> None:
    open_node(below, these, tail, tail + 1, size + 1)
    below.form, below.chosen, below.drawn = form, node.chosen, NEVER_DRAWN


@inline
def _to_words(search: Search, node: Node, below: Node, selection: Selection) -> int:
    if lacks_room(search, node, PLANES + list_room(2 * selection.limit + 2)):
        return NO_ROOM
    old, child, planes = candidates_of(search, node), selection.child, search.block + node.top
    everyone = ((1 << selection.n - 1) << 1) - 1
    planes[0], below.words, least_rows = everyone, 1, search.min_count
    if selection.weighted:
        heaviest = _draw_planes(selection, planes)
        below.words, least_rows = bit_length(heaviest), (search.min_count - 1) // heaviest + 1
    table, touched = search.scratch.table, search.scratch.touched
    size = 0
    for at in range(tally(search, selection, np.bool_(True))[0]):
        rank = touched[at]
        stays = popcount(table[rank]) >= least_rows
        touched[size], table[rank] = rank, table[rank] * stays
        size += stays
    # The tail grows down from the child's place, and the excluded candidates grow up from it.
    new, low, high = new_list(planes + PLANES, 2 * size + 1), size, size
    put(new, size, everyone, old.counts[child], old.items[child])
    for at in range(size):
        rank = touched[at]
        low, high = low - (rank < child), high + (rank > child)
        place = low if rank < child else high
        new.columns[place], new.items[place], table[rank] = table[rank], old.items[rank], 0
    _stand_in(node, below, WORDS, skip(new, low), size - low, size)
    below.perfect, below.weights = node.perfect, address_of(planes)
    below.top = node.top + PLANES + list_room(2 * size + 1)
    return DESCEND


@inline
def _draw_planes(selection: Selection, planes: Pointer) -> int:
    """Marks the rows whose weight has each bit. Returns the greatest weight."""
    heaviest = 1
    for row in range(selection.n):
        heaviest = max(heaviest, selection.weights[selection.rows[row]])
    for plane in range(bit_length(heaviest)):
        planes[plane] = 0
        for row in range(selection.n):
            planes[plane] |= (selection.weights[selection.rows[row]] >> plane & 1) << row
    return heaviest


@inline
def _to_bitmaps(
    search: Search, node: Node, below: Node, selection: Selection, census: Census
) -> int:
    n, size, tail, child = selection.n, census.size, census.tail, selection.child
    words, weight_bits = whole_vectors((n + 63) >> 6), 0
    room = list_room(size + 1) + (size + 2) * words
    if selection.weighted:
        for row in range(n):
            weight_bits += popcount(selection.weights[selection.rows[row]])
        room += 64 * words + redraw_room(size + 1, max(words, (weight_bits + 63) >> 6))
    if lacks_room(search, node, room):
        return NO_ROOM
    table, _, touched, ranks, tags = search.scratch
    old, new = candidates_of(search, node), new_list(search.block + node.top, size + 1)
    shifts = new.columns + list_room(size + 1)
    bitmaps = shifts + words
    for word in range((size + 2) * words):
        shifts[word] = 0
    low = high = tail
    for at in range(size):
        rank = touched[at]
        low, high = low - (rank < child), high + (rank > child)
        place = low if rank < child else high
        put(new, place, address_of(bitmaps + place * words), table[rank], old.items[rank])
        table[rank] = place + 1
    everyone = bitmaps + tail * words
    put(new, tail, address_of(everyone), old.counts[child], old.items[child])
    for word in range((n + 63) >> 6):
        everyone[word] = ((1 << min(n - 64 * word, 64) - 1) << 1) - 1
    row = 0
    while row < n:
        row, kept = renamed(search.scratch, selection, row, census.held, ranks)
        for at in range(kept):
            bitmaps[ranks[at] * words + (tags[at] >> 6)] |= 1 << (tags[at] & 63)
    _stand_in(node, below, BITMAPS, new, tail, size)
    below.perfect, below.weights, below.words = census.perfect, address_of(shifts), words
    below.top = bitmaps + (size + 1) * words - search.block
    if selection.weighted:
        weights = search.block + below.top
        for row in range(n):
            weights[row] = selection.weights[selection.rows[row]]
        below.top += 64 * words
        redraw(search, below, tail + 1, address_of(weights), max(words, (weight_bits + 63) >> 6))
    return DESCEND


@inline
def _to_rows(search: Search, node: Node, below: Node, selection: Selection, census: Census) -> int:
    n, size, tail = selection.n, census.size, census.tail
    lists, row_words = list_room(size + 1), (n + 1) * (1 + selection.weighted)
    room = whole_vectors(lists + row_words + (census.entries + census.tail_entries) // 2 + 2)
    if lacks_room(search, node, room + size + MAGNITUDES):
        return NO_ROOM
    new = new_list(search.block + node.top, size + 1)
    starts = new.columns + lists
    weights = starts + n + 1
    ranks = recast(starts + row_words, np.int32)
    buckets = ranks + census.entries + 1
    cursors = new.columns + room
    _order_candidates(search, node, selection, census, new, cursors)
    for at in range(size):  # excluded candidates get no bucket: they all write to one spare cell
        cursors[at] = new.columns[min(at, tail)]
    tags = search.scratch.tags
    row = end = starts[0] = 0
    new_row = last_tag = -1
    while row < n:
        row, kept = renamed(search.scratch, selection, row, census.held, ranks + end)
        for at in range(kept):
            rank, tag = ranks[end + at], tags[at]
            new_row, last_tag = new_row + (tag != last_tag), tag  # rows left empty get no number
            starts[new_row + 1], buckets[cursors[rank]] = end + at + 1, new_row
            cursors[rank] += rank < tail
            if selection.weighted:
                weights[new_row] = selection.weights[selection.rows[tag]]
        end += kept
    open_node(below, new, 0, tail, size)
    below.form, below.chosen, below.perfect = ROWS, node.chosen + 1, census.perfect
    below.starts, below.ranks, below.buckets = (
        address_of(starts),
        address_of(ranks),
        address_of(buckets),
    )
    below.weights, below.top = address_of(weights) * selection.weighted, node.top + room
    return DESCEND


@inline
def _order_candidates(
    search: Search,
    node: Node,
    selection: Selection,
    census: Census,
    new: Candidates,
    places: Pointer,
) -> None:
    """Lists the tail by falling count, near enough, and then the rest. Renames them in the table."""
    table, occurrences, touched = search.scratch[:3]
    for magnitude in range(MAGNITUDES):
        places[magnitude] = 0
    for at in range(census.size):
        places[_magnitude(table[touched[at]]) * (touched[at] < selection.child)] += 1
    start = 0
    for magnitude in range(MAGNITUDES - 1, -1, -1):
        places[magnitude], start = start, start + places[magnitude]
    items = candidates_of(search, node).items
    for at in range(census.size):
        rank = touched[at]
        magnitude = _magnitude(table[rank]) * (rank < selection.child)
        place = places[magnitude]
        put(new, place, occurrences[rank], table[rank], items[rank])
        places[magnitude] = table[rank] = place + 1
    start = new.columns[census.size] = 0
    for at in range(census.tail + 1):  # from each bucket's size to its start
        new.columns[at], start = start, start + new.columns[at]


@inline
def _magnitude(count: int) -> int:
    """A number from 1 that rises with the count: its length in bits, and its next two bits."""
    dropped = max(bit_length(count) - 3, 0)
    return 4 * dropped + (count >> dropped)
