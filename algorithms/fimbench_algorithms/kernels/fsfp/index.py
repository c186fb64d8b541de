"""Which rows hold each item: a column of bits for a common item, a list for a rare one."""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.jit import inline, kernel, routine
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.kernels.fsfp.rowsets import (
    add,
    add_run,
    aligned,
    as_int,
    clear,
    count_common,
    has,
    narrow,
    words_for,
)
from fimbench_algorithms.kernels.recode import ROWS_A_STEP
from fimbench_algorithms.kernels.vectors import LANES, load, store

RARE = 128  # an item in fewer than one of this many rows gets a list: memory follows occurrences
FREE_WORDS = 1 << 16  # but this much is spent on columns in any case


class Index(NamedTuple):
    """Items are ranks, the most frequent first, so the items with columns come first."""

    offsets: Ints  # the rows
    ranks: Ids
    columns: Ints  # `words` for each of `n_columns` items
    list_ends: Ints  # item r's rows are lists[list_ends[r]:list_ends[r + 1]]
    lists: Ids
    words: int
    n_columns: int


def index_rows(offsets: Ints, ranks: Ids, counts: Ints) -> Index:
    rows = len(offsets) - 1
    words = words_for(max(rows, 1))
    common = counts * RARE >= rows
    common[: FREE_WORDS // words] = True
    n_columns, listed = int(np.count_nonzero(common)), np.where(common, 0, counts)
    # Each end starts at the beginning of its list, and moves as the list is filled.
    ends = np.concatenate(([0], np.cumsum(listed) - listed))
    columns, lists = aligned(n_columns * words), np.empty(listed.sum(), np.int32)
    columns[:] = 0
    index = Index(offsets, ranks, columns, ends, lists, words, n_columns)
    for first in range(0, rows, ROWS_A_STEP):
        _enter_rows(index, first, min(first + ROWS_A_STEP, rows))
    return index


@kernel
def _enter_rows(index: Index, first: int, last: int) -> None:
    ranks, ends = pointer(index.ranks), pointer(index.list_ends) + 1
    for row in range(first, last):
        for at in range(index.offsets[row], index.offsets[row + 1]):
            item = ranks[at]
            if item < index.n_columns:
                add(pointer(index.columns) + item * index.words, row)
            else:
                pointer(index.lists)[ends[item]] = row
                ends[item] += 1


@inline
def all_rows(index: Index, out: Pointer) -> None:
    clear(out, index.words)
    add_run(out, as_int(0), len(index.offsets) - 1)


@inline
def _toggle_list(index: Index, item: int, bits: Pointer) -> None:
    for at in range(index.list_ends[item], index.list_ends[item + 1]):
        row = pointer(index.lists)[at]
        bits[row >> 6] ^= 1 << (row & 63)


@routine
def split(index: Index, rows: Pointer, item: int, held: bool, blank: Pointer, out: Pointer) -> None:
    """Writes the rows that hold the item, or those that lack it. `blank` is all 0, and stays so."""
    _toggle_list(index, item, blank)
    column = pointer(index.columns) + item * index.words if item < index.n_columns else blank
    for at in range(0, index.words, LANES):
        store(out + at, load(rows + at) & (load(column + at) ^ (0 if held else -1)))
    _toggle_list(index, item, blank)


@routine
def count_holders(index: Index, items: Pointer, size: int, blank: Pointer, spare: Pointer) -> int:
    """The number of rows that hold all of some items, which are in rising order."""
    columns, words, rarest = pointer(index.columns), index.words, items[size - 1]
    if rarest < index.n_columns:
        rows = columns + items[0] * words
        for at in range(1, size - 1):
            narrow(rows, columns + items[at] * words, words, spare)
            rows = spare
        return count_common(rows, columns + rarest * words, words)
    start = index.list_ends[rarest]
    count = index.list_ends[rarest + 1] - start
    for at in range(count if size > 1 else 0):
        spare[at] = pointer(index.lists)[start + at]
    for at in range(size - 2, -1, -1):
        item, kept = items[at], 0
        _toggle_list(index, item, blank)
        column = columns + item * words if item < index.n_columns else blank
        for other in range(count):
            spare[kept] = spare[other]
            kept += has(column, spare[kept])
        _toggle_list(index, item, blank)
        count = kept
    return count
