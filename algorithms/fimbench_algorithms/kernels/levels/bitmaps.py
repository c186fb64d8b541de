"""Counts candidates against the records of one rank, 64 records to a word.

A record of weight w is drawn once for each set bit of w, in a word that is worth that bit.
"""

from fimbench.jit import inline, routine
from fimbench.jit.bits import lowest_bit, popcount
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.kernels.levels.table import Table, holder_at

PLANES = 32  # the bits of a weight
VECTOR = 8  # words


@inline
def _weight_for(table: Table, record: int, rank: int, level: int) -> int:
    """A record's weight, or 0 if it is too short for a set of this level that ends in `rank`."""
    last = pointer(table.offsets)[record] + level - 1
    if last >= pointer(table.offsets)[record + 1] or pointer(table.ranks)[last] > rank:
        return 0
    return pointer(table.weights)[record]


@routine
def lay_out(table: Table, rank: int, level: int, planes: Pointer) -> int:
    """Finds the first place for each bit of the weights. Returns the words in a bitmap."""
    for plane in range(PLANES):
        planes[plane] = 0
    for at in range(table.starts[rank], table.starts[rank + 1]):
        weight = _weight_for(table, holder_at(table, at), rank, level)
        while weight:
            planes[lowest_bit(weight)] += 1
            weight &= weight - 1
    words = 0
    for plane in range(PLANES):
        planes[plane], words = 64 * words, words + (planes[plane] + 63) // 64
    return words if words < VECTOR // 2 else -(-words // VECTOR) * VECTOR


@routine
def draw(
    table: Table,
    rank: int,
    level: int,
    planes: Pointer,
    places: Pointer,
    shifts: Pointer,
    first: Pointer,
) -> None:
    """Writes the worth of each word as a shift, and rank r's bits at `first + places[r]`."""
    for at in range(table.starts[rank], table.starts[rank + 1]):
        record = holder_at(table, at)
        weight = _weight_for(table, record, rank, level)
        while weight:
            plane = lowest_bit(weight)
            word, bit = planes[plane] >> 6, 1 << (planes[plane] & 63)
            shifts[word] = plane
            planes[plane] += 1
            ranks = pointer(table.ranks) + pointer(table.offsets)[record]
            while ranks[0] != rank:
                first[places[ranks[0]] + word] |= bit
                ranks += 1
            weight &= weight - 1


@inline
def intersect(left: Pointer, right: Pointer, size: int, out: Pointer) -> None:
    for word in range(size):
        out[word] = left[word] & right[word]


@inline
def count_common(left: Pointer, right: Pointer, size: int, shifts: Pointer) -> int:
    count = 0
    for word in range(size):
        count += popcount(left[word] & right[word]) << shifts[word]
    return count
