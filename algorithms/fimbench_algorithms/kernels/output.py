"""Where a search writes its sets.

A search writes *cubes*: some fixed items, some optional ones and a count. A cube stands for the
fixed items with each subset of the optional ones, so a search that meets k items in all of its
rows writes one cube and not 2^k sets. A cube with no optional item is just a set.

A cube is a run of int32 words: HEADER, the fixed items, the optional items. Items are ranks.
"""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer, recast
from fimbench_algorithms.kernels.vectors import SLACK, copy_ids

FIXED, OPTIONAL, COUNT, HEADER = 0, 1, 2, 4  # a count takes two words


def cube_room(items: int) -> int:
    """The words that `write_cube` may touch for a cube of this many items."""
    return HEADER + items + SLACK


@inline
def write_cube(
    at: Pointer, fixed: Pointer, n_fixed: int, optional: Pointer, n_optional: int, count: int
) -> int:
    """Writes a cube and returns its size. Both sources must be readable SLACK words further."""
    at[FIXED], at[OPTIONAL] = n_fixed, n_optional
    at[COUNT], at[COUNT + 1] = count, count >> 32
    copy_ids(fixed, n_fixed, at + HEADER)
    if n_optional:
        copy_ids(optional, n_optional, at + HEADER + n_fixed)
    return HEADER + n_fixed + n_optional


@inline
def cube_count(cube: Pointer) -> int:
    return recast(cube + COUNT, np.uint32)[0] + (cube[COUNT + 1] << 32)


@kernel
def read_shapes(cubes: Ids, shapes: Ints) -> int:
    """Lists each cube's numbers of fixed and optional items, as `fixed << 32 | optional`."""
    at = found = 0
    while at < len(cubes):
        shapes[found] = cubes[at + FIXED] << 32 | cubes[at + OPTIONAL]
        at, found = at + HEADER + cubes[at + FIXED] + cubes[at + OPTIONAL], found + 1
    return found


class Batch(NamedTuple):
    offsets: Ints
    ids: Ids
    counts: Ints


class Cursor(NamedTuple):
    """How far `expand` has come."""

    place: Ints  # [the cube's first word, how many optional items are picked, or -1 before it]
    picks: Ids  # their places among the optional items, rising
    current: Ids  # the set that they make, as item ids


@kernel
def expand(cubes: Ids, labels: Ids, lengths: tuple[int, int], cursor: Cursor, out: Batch) -> int:
    """Spells cubes out as sets of item ids within the lengths, until `out` is full.

    Returns the number of sets, and leaves `cursor` at the next one.
    """
    shortest, longest = lengths
    picks, current, label = pointer(cursor.picks), pointer(cursor.current), pointer(labels)
    offsets, ids, counts = pointer(out.offsets), pointer(out.ids), pointer(out.counts)
    at, picked = cursor.place[0], cursor.place[1]
    sets = end = offsets[0] = 0
    while at < len(cubes):
        cube = pointer(cubes) + at
        fixed, optional, count = cube[FIXED], cube[OPTIONAL], cube_count(cube)
        choices = cube + HEADER + fixed
        if picked < 0:
            picked = 0
            for k in range(fixed):
                current[k] = label[cube[HEADER + k]]
        while True:
            size = fixed + picked
            if shortest <= size <= longest:
                if sets == len(out.counts) or end + size + SLACK > len(out.ids):
                    cursor.place[0], cursor.place[1] = at, picked
                    return sets
                copy_ids(current, size, ids + end)
                end += size
                counts[sets], offsets[sets + 1] = count, end
                sets += 1
            # The next subset in dictionary order that can still reach the shortest length.
            pick = picks[picked - 1] + 1 if picked else 0
            if size >= longest:
                pick = optional
            while picked and pick + max(shortest - fixed - picked, 1) > optional:
                picked -= 1
                pick = picks[picked] + 1
            if pick + max(shortest - fixed - picked, 1) > optional:
                break
            picks[picked], current[fixed + picked] = pick, label[choices[pick]]
            picked += 1
        at, picked = at + HEADER + fixed + optional, -1
    cursor.place[0] = at
    return sets
