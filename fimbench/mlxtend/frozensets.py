"""Makes frozensets, which is most of what a call in mlxtend's form costs."""

import numpy as np
from numba import types

from fimbench.arrays import Array, Ids, Ints
from fimbench.associations.family import fits
from fimbench.errors import TooManyResults
from fimbench.itemsets import TUPLES_A_STEP, Itemsets
from fimbench.jit import kernel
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
    ids = sets.ids.astype(np.int32, copy=False)
    for start in range(0, len(sets), TUPLES_A_STEP):
        slots = addresses(made[start : start + TUPLES_A_STEP])
        if not _fill(sets.offsets[start:], ids, addresses(labels), slots):
            raise MemoryError
    return made


@kernel
def _fill(offsets: Ints, ids: Ids, labels: Ints, slots: Ints) -> bool:
    gil, failed = python.take_gil(), False
    for row in range(len(slots)):
        made = _new_frozenset(0)
        if not made:
            failed = True
            break
        # Labels form no cycles, and scanning millions of sets would take longer than making them.
        python.hide_from_collector(made)
        for at in range(offsets[row], offsets[row + 1]):
            failed |= _add_to_new_set(made, labels[ids[at]]) != 0
        python.drop_reference(slots[row])
        slots[row] = made
    python.drop_gil(gil)
    return not failed
