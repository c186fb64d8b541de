"""Redraws a node's bitmaps over its distinct rows: an FP-tree's merging, without its pointers.

A merged row of weight w is drawn once for each set bit of w, in a word that carries that bit's
shift. A weighted count is then still a population count.
"""

from typing import NamedTuple

import numpy as np

from fimbench.jit import inline, routine
from fimbench.jit.bits import bit_length, lowest_bit
from fimbench.jit.pointers import Pointer, address_of, recast
from fimbench_algorithms.auto.nodes import (
    CLOSED,
    Node,
    Search,
    candidates_of,
    longs_at,
    whole_vectors,
)
from fimbench_algorithms.kernels.vectors import transpose

PLANES = 64  # bits in a weight; each may leave a word part empty
SCATTER = -0x61C8864680B583EB  # 2^64 over the golden ratio, for multiplicative hashing
SHRINK = 0.6  # redraw only once a node's area is this share of what was last drawn,
WORTH = (4000.0, 8000.0, 40000.0)  # and this many sets are expected below it, by task


class Distinct(NamedTuple):
    """A hash set of rows. A row is its weight and then `width` words, a bit for each candidate."""

    rows: Pointer
    width: int
    key: Pointer  # the bits that must agree for rows to merge
    slots: Pointer  # row numbers from 1
    slot_bits: int


@inline
def redraw_room(size: int, words: int) -> int:
    """The most memory that `redraw` takes, if the bits of all the weights fill `words`."""
    width = (size + 63) >> 6
    return (size + 1) * whole_vectors(words + PLANES) + 64 * (words + 2) * (width + 4)


@inline
def worth_redrawing(search: Search, node: Node, counts: Pointer, tail: int, count: int) -> bool:
    """Whether enough sets lie below the node, were its items independent."""
    if tail * float(count) > SHRINK * node.drawn:
        return False
    share = 0.0
    for at in range(tail):
        share += counts[at]
    share /= tail * float(count)
    needed = WORTH[search.task] * ((node.size + 63) >> 6)
    sets, expected = 1.0, float(count)
    for length in range(tail):
        sets *= (tail - length) / (length + 1)
        needed, expected = needed - sets, expected * share
        if needed < 0 or expected < search.min_count:
            break
    return needed < 0


@routine
def redraw(search: Search, node: Node, tail: int, row_weights: int, most_words: int) -> None:
    """Redraws a node. If `row_weights` is an address, that is where its bits' weights are."""
    size, free = node.size, search.block + node.top
    width = (size + 63) >> 6
    # Rows of a closed search merge when their tails agree; they keep the excluded items in common.
    compared = tail if search.task == CLOSED else size
    slot_bits = min(bit_length(96 * node.words), compared + 2)
    tile = free + (size + 1) * whole_vectors(most_words + PLANES)
    key = tile + 64 * width
    slots = key + width
    distinct = Distinct(
        slots + (1 << slot_bits - 1), width, key, recast(slots, np.int32), slot_bits
    )
    for word in range(width):
        key[word] = -1 if compared >= 64 * word + 64 else (1 << max(compared - 64 * word, 0)) - 1
    for slot in range(1 << slot_bits - 1):
        slots[slot] = 0
    found = _merge(search, node, tail, row_weights, tile, distinct)
    _draw(search, node, distinct, found, tile)
    search.state.work -= 300 * most_words * width


@inline
def _merge(
    search: Search, node: Node, tail: int, row_weights: int, tile: Pointer, distinct: Distinct
) -> int:
    """Fills the set with the rows that hold a tail item. Returns how many are distinct."""
    columns, found = candidates_of(search, node).columns, 0
    for word in range(node.words):
        live = 0
        for at in range(node.size):
            tile[at] = longs_at(search, columns[at])[word]
            live |= tile[at] if at < tail else 0
        if not live:
            continue
        for at in range(node.size, 64 * distinct.width):
            tile[at] = 0
        for part in range(distinct.width):
            transpose(tile + 64 * part)
        weight = 1 << longs_at(search, node.weights)[word]
        while live:
            row = lowest_bit(live)
            live &= live - 1
            if row_weights:
                weight = longs_at(search, row_weights)[64 * word + row]
            found = _add(distinct, found, tile + row, weight)
    return found


@inline
def _add(distinct: Distinct, found: int, row: Pointer, weight: int) -> int:
    """Adds a row whose words are 64 apart. Returns the new number of distinct rows."""
    width, key, slots = distinct.width, distinct.key, distinct.slots
    slot = (row[0] & key[0]) * SCATTER
    part = 1
    while part < width:
        slot = (slot ^ slot >> 32 ^ row[64 * part] & key[part]) * SCATTER
        part += 1
    slot >>= 64 - distinct.slot_bits
    while True:
        slot &= (1 << distinct.slot_bits) - 1
        if not slots[slot]:
            stored = distinct.rows + found * (width + 1)
            stored[0], stored[1] = weight, row[0]
            for part in range(1, width):
                stored[1 + part] = row[64 * part]
            slots[slot] = found + 1
            return found + 1
        stored = distinct.rows + (slots[slot] - 1) * (width + 1)
        part = 0
        while not (stored[1 + part] ^ row[64 * part]) & key[part]:
            part += 1
            if part == width:
                stored[0] += weight
                for part in range(width):
                    stored[1 + part] &= row[64 * part]
                return found
        slot += 1


@inline
def _draw(search: Search, node: Node, distinct: Distinct, found: int, tile: Pointer) -> None:
    """Draws the distinct rows at the top of the block, one bit of their weights at a time."""
    rows, stride, size = distinct.rows, distinct.width + 1, node.size
    picked = rows + found * stride
    planes = words = 0
    for row in range(found):
        planes |= rows[row * stride]
    for plane in range(bit_length(planes)):
        drawn = 0
        for row in range(found):
            drawn += rows[row * stride] >> plane & 1
        words += (drawn + 63) >> 6
    words = whole_vectors(words)
    shifts = search.block + node.top
    bitmaps, word = shifts + words, 0
    for plane in range(bit_length(planes)):
        drawn = 0
        for row in range(found):
            picked[drawn] = row * stride
            drawn += rows[row * stride] >> plane & 1
        for first in range(0, drawn, 64):
            for part in range(distinct.width):
                for row in range(64):
                    tile[row] = 0
                for row in range(min(64, drawn - first)):
                    tile[row] = rows[picked[first + row] + 1 + part]
                transpose(tile)
                for at in range(min(64, size - 64 * part)):
                    bitmaps[(64 * part + at) * words + word] = tile[at]
            shifts[word] = plane
            word += 1
    for padding in range(word, words):
        for at in range(size + 1):
            shifts[at * words + padding] = 0
    columns = candidates_of(search, node).columns
    for at in range(size):
        columns[at] = address_of(bitmaps + at * words)
    node.weights, node.words, node.top = address_of(shifts), words, node.top + (size + 1) * words
