"""Kernels over lists of sets that are held as (offsets, ids)."""

import ctypes

import numpy as np

from fimbench.arrays import Array, Bools, Ids, Ints
from fimbench.jit import inline, kernel, routine
from fimbench.jit import objects as python
from fimbench.jit.pointers import Pointer, pointer

SHORT = 48  # up to this length, comparing all pairs without a branch is the quickest sort


@kernel
def gather(offsets: Ints, ids: Array, chosen: Ints, out: Array) -> None:
    """Copies the chosen sets to `out`, one after another."""
    source, target = pointer(ids), pointer(out)
    for row in chosen:
        for at in range(offsets[row], offsets[row + 1]):
            target[0] = source[at]
            target += 1


@kernel
def count_marked(offsets: Ints, ids: Array, marked: Bools, out: Ints) -> None:
    """How many marked items each set holds."""
    for row in range(len(out)):
        out[row] = 0
        for at in range(offsets[row], offsets[row + 1]):
            out[row] += marked[ids[at]]


@kernel
def count_items(ids: Array, counts: Ints) -> None:
    source, tally = pointer(ids), pointer(counts)
    for at in range(len(ids)):
        tally[source[at]] += 1


@routine
def _heapsort(values: Pointer, size: int) -> None:
    unheaped = size // 2
    while size > 1:
        if unheaped:
            unheaped -= 1
        else:
            size -= 1
            values[0], values[size] = values[size], values[0]
        parent = unheaped
        while 2 * parent + 1 < size:
            child = 2 * parent + 1
            child += child + 1 < size and values[child] < values[child + 1]
            if values[parent] >= values[child]:
                break
            values[parent], values[child] = values[child], values[parent]
            parent = child


@inline
def sort_distinct(source: Pointer, size: int, target: Pointer) -> None:
    """Writes distinct values to another place, in rising order."""
    for at in range(size):
        value, place = source[at], at
        if size <= SHORT:
            place = 0
            for other in range(size):
                place += source[other] < value
        target[place] = value
    if size > SHORT:
        _heapsort(target, size)


@kernel
def sort_sets(offsets: Ints, ids: Array, out: Array) -> None:
    for row in range(len(offsets) - 1):
        start = offsets[row]
        sort_distinct(pointer(ids) + start, offsets[row + 1] - start, pointer(out) + start)


def addresses(objects: Array) -> Ints:
    """The memory of an array of Python objects, as integers. Keep `objects` alive meanwhile."""
    return np.asarray((ctypes.c_int64 * len(objects)).from_address(objects.ctypes.data))


@kernel
def fill_tuples(offsets: Ints, ids: Array, labels: Ints, scratch: Ids, slots: Ints) -> bool:
    """Puts a tuple of each set's labels, in the order of their ids, in an array of objects."""
    ordered = pointer(scratch)
    gil = python.take_gil()
    for row in range(len(slots)):
        size = offsets[row + 1] - offsets[row]
        sort_distinct(pointer(ids) + offsets[row], size, ordered)
        made = python.new_tuple(size)
        if not made:
            python.drop_gil(gil)
            return False
        for at in range(size):
            label = pointer(labels)[ordered[at]]
            python.add_reference(label)
            python.set_tuple_item(made, at, label)
        if size:
            # Labels form no cycles, and scanning millions of tuples would take longer than this.
            python.hide_from_collector(made)
        python.drop_reference(slots[row])
        slots[row] = made
    python.drop_gil(gil)
    return True
