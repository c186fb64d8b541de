"""Makes frozensets, which is most of what a call in mlxtend's form costs."""

import numpy as np
from numba import types

from fimbench.arrays import Array, Ids, Ints
from fimbench.associations.family import fits
from fimbench.errors import TooManyResults
from fimbench.itemsets import TUPLES_A_STEP, Itemsets
from fimbench.jit import inline, kernel
from fimbench.jit import objects as python
from fimbench.ragged import addresses

BYTES_A_SET, BYTES_AN_ITEM = 216, 64  # in CPython, roughly

_new_frozenset = python.c_api("PyFrozenSet_New", types.int64, 1)
_add_to_new_set = python.c_api("PySet_Add", types.int32, 2)


def to_frozensets(sets: Itemsets) -> Array:
    if not fits(BYTES_A_SET * len(sets) + BYTES_AN_ITEM * len(sets.ids)):
        raise TooManyResults(
            f"{len(sets):,} frozensets would not fit in memory. Try max_len=3 or a higher "
            "min_support, or fimbench.mine, whose results take a twentieth of the room."
        )
    labels, made = np.fromiter(sets.items, object, len(sets.items)), np.empty(len(sets), object)
    ids, slots = sets.ids.astype(np.int32, copy=False), addresses(made)
    parent = np.zeros(1, np.int64)
    for start in range(0, len(sets), TUPLES_A_STEP):
        done = slots[: start + TUPLES_A_STEP]
        if not _fill(sets.offsets, ids, addresses(labels), start, parent, done):
            raise MemoryError
    return made


@inline
def _compare(offsets: Ints, ids: Ids, other: int, row: int) -> int:
    """Below, at or above 0 as `other` is before, equal to or after `row` less its last item."""
    size = offsets[other + 1] - offsets[other]
    difference, at = size - (offsets[row + 1] - offsets[row] - 1), 0
    while not difference and at < size:
        difference, at = ids[offsets[other] + at] - ids[offsets[row] + at], at + 1
    return difference


@kernel
def _fill(offsets: Ints, ids: Ids, labels: Ints, start: int, parent: Ints, slots: Ints) -> bool:
    """Where sets are in Apriori's order, each is a copy of an earlier one with an item added.

    A copy hashes nothing, and gets a smaller table than a set that has grown.
    """
    gil, failed = python.take_gil(), False
    for row in range(start, len(slots)):
        order = -1
        while parent[0] < row and order < 0:
            order = _compare(offsets, ids, parent[0], row)
            parent[0] += order < 0
        made = _new_frozenset(0 if order else slots[parent[0]])
        if not made:
            failed = True
            break
        # Labels form no cycles, and scanning millions of sets would take longer than making them.
        python.hide_from_collector(made)
        for at in range(offsets[row] if order else offsets[row + 1] - 1, offsets[row + 1]):
            failed |= _add_to_new_set(made, labels[ids[at]]) != 0
        python.drop_reference(slots[row])
        slots[row] = made
    python.drop_gil(gil)
    return not failed
