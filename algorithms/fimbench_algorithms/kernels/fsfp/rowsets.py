"""Sets of rows as bits, padded to whole vectors so that no loop over them has a remainder."""

from typing import Any

import numpy as np

from fimbench.arrays import Ints
from fimbench.jit import inline
from fimbench.jit.pointers import Pointer
from fimbench_algorithms.kernels.vectors import LANES, load, popcounts, store, total

# An argument that is a literal or an int32 would compile another copy of the routine that takes it.
as_int: Any = np.int64


def aligned(words: int) -> Ints:
    """Room that starts on a cache line: a vector that straddles two costs two loads."""
    room = np.empty(words + LANES, np.int64)
    start = -(room.ctypes.data // 8) % LANES
    return room[start : start + words]


def words_for(rows: Any) -> Any:
    """The words in a set of this many rows."""
    return (rows + 64 * LANES - 1) // (64 * LANES) * LANES


@inline
def whole_vectors(words: int) -> int:
    return (words + LANES - 1) & -LANES


@inline
def count_common(first: Pointer, second: Pointer, words: int) -> int:
    """The number of rows in both sets."""
    sums = popcounts(load(first) & load(second))
    for at in range(LANES, words, LANES):
        sums = sums + popcounts(load(first + at) & load(second + at))
    return total(sums)


@inline
def narrow(rows: Pointer, other: Pointer, words: int, out: Pointer) -> None:
    """Writes the rows that are in both sets. `out` may be one of them."""
    for at in range(0, words, LANES):
        store(out + at, load(rows + at) & load(other + at))


@inline
def has(bits: Pointer, place: int) -> int:
    return bits[place >> 6] >> (place & 63) & 1


@inline
def add(bits: Pointer, place: int) -> None:
    bits[place >> 6] |= 1 << (place & 63)


@inline
def add_run(bits: Pointer, start: int, stop: int) -> None:
    """Adds the places from `start` up to `stop`."""
    while start < stop:
        run = min(64 - (start & 63), stop - start)
        bits[start >> 6] |= ~(-2 << (run - 1)) << (start & 63)
        start += run


@inline
def clear(bits: Pointer, words: int) -> None:
    for at in range(words):
        bits[at] = 0


@inline
def copy(source: Pointer, words: int, target: Pointer) -> None:
    for at in range(words):
        target[at] = source[at]
