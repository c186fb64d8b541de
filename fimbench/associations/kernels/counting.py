"""Counts the rows that hold a set, from the data turned on its side."""

from typing import NamedTuple

from fimbench.arrays import Ids, Ints
from fimbench.jit import inline, kernel, routine
from fimbench.jit.bits import lowest_bit, popcount
from fimbench.jit.pointers import Pointer, pointer


class Holders(NamedTuple):
    """The rows of each item: as a bitmap if it is common, and else as a rising list."""

    starts: Ints  # item i has the list `lists[starts[i]:starts[i + 1]]`
    lists: Ids
    bitmap_starts: Ints  # where each item's bitmap is in `bitmaps`, or -1
    bitmaps: Ints
    weights: Ints  # of the rows; empty if each counts once
    common_bits: Ints  # scratch, as long as a bitmap
    common_rows: Ids  # scratch, as long as the longest list


@kernel
def transpose(offsets: Ints, ids: Ids, holders: Holders, filled: Ints) -> None:
    """Fills the lists and bitmaps. `filled` is a copy of `holders.starts`."""
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            item = ids[at]
            if holders.bitmap_starts[item] >= 0:
                holders.bitmaps[holders.bitmap_starts[item] + (row >> 6)] |= 1 << (row & 63)
            else:
                holders.lists[filled[item]] = row
                filled[item] += 1


@routine
def count_rows(holders: Holders, items: Pointer, size: int) -> int:
    """The summed weight of the rows that hold all of one or more items."""
    rarest, fewest = -1, len(holders.common_rows) + 1
    for at in range(size):
        listed = holders.starts[items[at] + 1] - holders.starts[items[at]]
        if holders.bitmap_starts[items[at]] < 0 and listed < fewest:
            rarest, fewest = items[at], listed
    if rarest < 0:
        return _count_bits(holders, items, size)
    rows, kept = pointer(holders.lists) + holders.starts[rarest], pointer(holders.common_rows)
    for at in range(size):
        if items[at] != rarest:
            fewest, rows = _keep_holders(holders, items[at], rows, fewest, kept), kept
    if not len(holders.weights):
        return fewest
    total = 0
    for at in range(fewest):
        total += holders.weights[rows[at]]
    return total


@inline
def _keep_holders(holders: Holders, item: int, rows: Pointer, size: int, kept: Pointer) -> int:
    """Copies those of the rows that hold the item, and returns their number."""
    found = 0
    if holders.bitmap_starts[item] >= 0:
        bitmap = pointer(holders.bitmaps) + holders.bitmap_starts[item]
        for at in range(size):
            kept[found] = row = rows[at]
            found += bitmap[row >> 6] >> (row & 63) & 1
        return found
    lists, place, end = pointer(holders.lists), holders.starts[item], holders.starts[item + 1]
    for at in range(size):
        kept[found] = row = rows[at]
        while place < end and lists[place] < row:
            place += 1
        found += place < end and lists[place] == row
    return found


@inline
def _count_bits(holders: Holders, items: Pointer, size: int) -> int:
    words, common = len(holders.common_bits), pointer(holders.common_bits)
    bits = pointer(holders.bitmaps) + holders.bitmap_starts[items[0]]
    for at in range(1, size):
        other = pointer(holders.bitmaps) + holders.bitmap_starts[items[at]]
        for word in range(words):
            common[word] = bits[word] & other[word]
        bits = common
    total = 0
    if not len(holders.weights):
        for word in range(words):
            total += popcount(bits[word])
        return total
    for word in range(words):
        rest = bits[word]
        while rest:
            total += holders.weights[64 * word + lowest_bit(rest)]
            rest &= rest - 1
    return total


@kernel
def count_each(holders: Holders, offsets: Ints, ids: Ids, out: Ints) -> None:
    for at in range(len(out)):
        out[at] = count_rows(holders, pointer(ids) + offsets[at], offsets[at + 1] - offsets[at])
