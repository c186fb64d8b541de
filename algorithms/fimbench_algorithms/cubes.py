"""Turns the cubes that searches write (see `kernels.output`) into `Patterns`, or counts them."""

from collections.abc import Iterator
from math import comb

import numpy as np

import fimbench
from fimbench.arrays import Ids
from fimbench_algorithms.kernels import output

SETS_A_BATCH = 1 << 16
IDS_A_BATCH = 1 << 19


def spell_out(
    data: fimbench.Transactions,
    cubes: Ids,
    items: Ids,
    min_len: int = 1,
    max_len: int | None = None,
    bar: fimbench.Bar | None = None,
) -> Iterator[fimbench.Patterns]:
    """The cubes' sets, in batches. `items[rank]` is the id of the item that a rank stands for."""
    room, longest = output.cube_room(min(len(items), len(cubes))), max_len or len(items)
    cursor, scratch = np.array([0, -1]), np.empty((2, room), np.int32)
    # The first batch is sized for a small result, so that it does not hold on to a large buffer.
    sets = min(len(cubes), SETS_A_BATCH)
    while cursor[0] < len(cubes):
        offsets, counts = np.empty(sets + 1, np.int64), np.empty(sets, np.int64)
        ids = np.empty(sets * IDS_A_BATCH // SETS_A_BATCH + room, np.int32)
        limits = (min_len, longest, bar.count, bar.length) if bar else (min_len, longest, 0, 0)
        found = output.expand(cubes, items, limits, cursor, scratch, offsets, ids, counts)
        spelled = fimbench.Itemsets(offsets[: found + 1], ids[: offsets[found]], data.items)
        yield fimbench.Patterns(spelled, counts[:found], data.total, data)
        sets = min(8 * sets, SETS_A_BATCH)


def count_sets(cubes: Ids, min_len: int = 1, max_len: int | None = None) -> int:
    """How many sets `spell_out` would give."""
    shapes = np.empty(len(cubes) // output.HEADER, np.int64)
    distinct, times = np.unique(shapes[: output.read_shapes(cubes, shapes)], return_counts=True)
    total = 0
    for shape, repeats in zip(distinct.tolist(), times.tolist(), strict=True):
        fixed, optional = divmod(shape, 1 << 32)
        if max_len is None:
            sets = 2**optional - sum(comb(optional, k) for k in range(min_len - fixed))
        else:
            picks = range(max(min_len - fixed, 0), min(max_len - fixed, optional) + 1)
            sets = sum(comb(optional, k) for k in picks)
        total += repeats * sets
    return total
