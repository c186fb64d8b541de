"""Merges equal rows into weighted ones before the search, where a sample says that it pays."""

import numpy as np

import fimbench
from fimbench.arrays import Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.auto.redraw import SCATTER

FEWEST_ROWS = 1 << 14  # fewer are searched in the time that it takes to look
SAMPLE_BITS = 5  # the sample is one kind of row in 2^5, with all of its copies
PAYS_BELOW = 0.4  # the share of the entries that merging must get down to
ROWS_A_STEP = 1 << 21  # Ctrl-C is noticed between steps


def merge_equal_rows(data: fimbench.Transactions) -> fimbench.Transactions:
    if data.row_weights is not None or len(data) < FEWEST_ROWS:
        return data
    sample = np.empty(len(data), np.int64)
    sample = sample[: _sample(data.offsets, data.ids, sample)]
    firsts, _ = _distinct(data, sample)
    entries, left = (
        (data.offsets[rows + 1] - data.offsets[rows]).sum() for rows in (sample, firsts)
    )
    if left >= PAYS_BELOW * entries:
        return data
    firsts, weights = _distinct(data, np.arange(len(data)))
    rows = fimbench.Itemsets.take(data, firsts)
    return fimbench.Transactions(rows.offsets, rows.ids, data.items, row_weights=weights)


def _distinct(data: fimbench.Transactions, rows: Ints) -> tuple[Ints, Ints]:
    """The first of each kind among these rows, and how many there are of it."""
    slots = np.zeros(1 << (len(rows) * 3 // 2 + 1).bit_length(), np.int32)
    firsts, weights, kinds = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64), 0
    for start in range(0, len(rows), ROWS_A_STEP):
        step = rows[start : start + ROWS_A_STEP]
        kinds = _add_rows(data.offsets, data.ids, step, slots, firsts, weights, kinds)
    return firsts[:kinds], weights[:kinds]


@kernel
def _sample(offsets: Ints, ids: Ids, sample: Ints) -> int:
    """Lists the rows whose ends and length hash to a certain value."""
    found, item = 0, pointer(ids)
    for row in range(len(offsets) - 1):
        start, end = offsets[row], offsets[row + 1]
        if start < end:
            mixed = ((item[start] + 1) * SCATTER + item[end - 1]) * SCATTER + end - start
            sample[found] = row
            found += mixed * SCATTER >> 64 - SAMPLE_BITS == 0
    return found


@kernel
def _add_rows(
    offsets: Ints, ids: Ids, rows: Ints, slots: Ids, firsts: Ints, weights: Ints, kinds: int
) -> int:
    for row in rows:
        items, length, slot = pointer(ids) + offsets[row], offsets[row + 1] - offsets[row], 0
        for at in range(length):
            slot = (slot + items[at] + 1) * SCATTER
        slot >>= 32
        while True:
            slot &= len(slots) - 1
            kind = slots[slot] - 1
            if kind < 0:
                firsts[kinds], weights[kinds], slots[slot] = row, 1, kinds + 1
                kinds += 1
                break
            start, end = offsets[firsts[kind]], offsets[firsts[kind] + 1]
            if end - start == length and _equal(pointer(ids) + start, items, length):
                weights[kind] += 1
                break
            slot += 1
    return kinds


@inline
def _equal(one: Pointer, other: Pointer, length: int) -> bool:
    different = 0
    for at in range(length):
        different |= one[at] ^ other[at]
    return different == 0
