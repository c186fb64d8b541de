"""From rows to columns of bits.

A child that changes form builds a *stand-in* for its parent, in the new form, with only the child's
rows and only that one child. The search then visits it like any other node of that form.
"""

from fimbench.jit import inline
from fimbench.jit.bits import bit_length, popcount
from fimbench.jit.pointers import Pointer, address_of
from fimbench_algorithms.auto.chunks import Census, Selection, harvest, renamed, tally, weight_of
from fimbench_algorithms.auto.nodes import (
    BITMAPS,
    DESCEND,
    NO_ROOM,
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
    skip,
    whole_vectors,
)
from fimbench_algorithms.auto.redraw import PLANES, redraw, redraw_room

NEVER_DRAWN = 1 << 62


@inline
def to_words(search: Search, node: Node, below: Node, selection: Selection) -> int:
    if lacks_room(search, node, PLANES + list_room(2 * selection.limit + 1)):
        return NO_ROOM
    old, child, planes = candidates_of(search, node), selection.child, search.block + node.top
    everyone = _first_bits(selection.n)
    planes[0], below.words, least_rows = everyone, 1, search.min_count
    if selection.weighted:
        heaviest = _draw_planes(selection, planes)
        below.words, least_rows = bit_length(heaviest), (search.min_count - 1) // heaviest + 1
    entries = tally(search.scratch, selection, True)
    size = harvest(search.scratch, selection.limit, entries, least_rows, True)
    search.state.work -= 2 * entries + 4 * selection.n
    # The tail grows down from the child's place, and the excluded candidates grow up from it.
    new, low, high = new_list(planes + PLANES, 2 * size + 1), size, size
    put(new, size, everyone, old.counts[child], old.items[child])
    for at in range(size):
        rank = search.scratch.found[at]
        low, high = low - (rank < child), high + (rank > child)
        place = low if rank < child else high
        new.columns[place], new.items[place] = search.scratch.values[at], old.items[rank]
    _stand_in(node, below, WORDS, skip(new, low), size - low, size)
    below.perfect, below.weights = node.perfect, address_of(planes)
    below.top = node.top + PLANES + list_room(2 * size + 1)
    return DESCEND


@inline
def _draw_planes(selection: Selection, planes: Pointer) -> int:
    """Marks the rows whose weight has each bit. Returns the greatest weight."""
    heaviest = 1
    for row in range(selection.n):
        heaviest = max(heaviest, weight_of(selection, row))
    for plane in range(bit_length(heaviest)):
        planes[plane] = 0
        for row in range(selection.n):
            planes[plane] |= (weight_of(selection, row) >> plane & 1) << row
    return heaviest


@inline
def to_bitmaps(
    search: Search, node: Node, below: Node, selection: Selection, census: Census
) -> int:
    """Leaves the candidates named in the table."""
    n, size, tail, child = selection.n, census.size, census.tail, selection.child
    words = most_words = whole_vectors((n + 63) >> 6)
    room = list_room(size + 1) + (size + 2) * words
    if selection.weighted:
        weight_bits = 0
        for row in range(n):
            weight_bits += popcount(weight_of(selection, row))
        most_words = max(words, (weight_bits + 63) >> 6)
        room += 64 * words + redraw_room(size + 1, most_words)
    if lacks_room(search, node, room):
        return NO_ROOM
    table, found, values, ranks, tags = search.scratch[:5]
    old, new = candidates_of(search, node), new_list(search.block + node.top, size + 1)
    shifts = new.columns + list_room(size + 1)
    bitmaps = shifts + words
    for word in range((size + 2) * words):
        shifts[word] = 0
    low, high = -1, tail
    for at in range(size):
        rank = found[at]
        low, high = low + (rank < child), high + (rank > child)
        place = low if rank < child else high
        put(new, place, address_of(bitmaps + place * words), values[at], old.items[rank])
        table[rank] = place + 1
    everyone = bitmaps + tail * words
    put(new, tail, address_of(everyone), old.counts[child], old.items[child])
    for word in range((n + 63) >> 6):
        everyone[word] = _first_bits(min(n - 64 * word, 64))
    row = 0
    while row < n:
        row, kept = renamed(search.scratch, selection, row, census.entries, ranks)
        for at in range(kept):
            bitmaps[ranks[at] * words + (tags[at] >> 6)] |= 1 << (tags[at] & 63)
    _stand_in(node, below, BITMAPS, new, tail, size)
    below.perfect, below.weights, below.words = census.perfect, address_of(shifts), words
    below.top = bitmaps + (size + 1) * words - search.block
    if selection.weighted:
        weights = search.block + below.top
        for row in range(n):
            weights[row] = weight_of(selection, row)
        below.top += 64 * words
        redraw(search, below, tail + 1, address_of(weights), most_words)
    return DESCEND


@inline
def _stand_in(node: Node, below: Node, form: int, these: Candidates, tail: int, size: int) -> None:
    open_node(below, these, tail, tail + 1, size + 1)
    below.form, below.chosen, below.drawn = form, node.chosen, NEVER_DRAWN


@inline
def _first_bits(n: int) -> int:
    """A word with its first n bits set, for n from 1 to 64."""
    return (2 << n - 1) - 1
