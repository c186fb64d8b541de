"""Where a search writes its sets.

A search writes *cubes*: some fixed items, some optional ones and a count. A cube stands for the
fixed items with each subset of the optional ones, so a search that meets k items in all of its
rows writes one cube and not 2^k sets. A cube with no optional item is just a set.

A cube is a run of int32 words: HEADER, the fixed items, the optional items. Items are ranks.
"""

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


@kernel
def expand(
    cubes: Ids,
    labels: Ids,
    limits: tuple[int, int, int, int],
    cursor: Ints,
    scratch: Ids,
    offsets: Ints,
    ids: Ids,
    counts: Ints,
) -> int:
    """Spells cubes out as sets of item ids, until the last three arrays are full.

    `limits` has the least and the greatest length, then a count and a length as in `fimbench.Bar`.
    `cursor` has the next cube's place, and how many optional items are picked (-1: not begun).
    `scratch` has two rows that keep those picks between calls. Returns the number of sets.
    """
    shortest, max_len, bar_count, bar_length = limits
    picks, current, label = pointer(scratch), pointer(scratch) + scratch.shape[1], pointer(labels)
    at, picked = cursor[0], cursor[1]
    sets = end = offsets[0] = 0
    while at < len(cubes):
        cube = pointer(cubes) + at
        fixed, optional, count = cube[FIXED], cube[OPTIONAL], cube_count(cube)
        longest = max_len if count > bar_count else min(max_len, bar_length) * (count == bar_count)
        choices = cube + HEADER + fixed
        if picked < 0:
            picked = 0
            for k in range(fixed):
                current[k] = label[cube[HEADER + k]]
        while True:
            size = fixed + picked
            if shortest <= size <= longest:
                if sets == len(counts) or end + size + SLACK > len(ids):
                    cursor[0], cursor[1] = at, picked
                    return sets
                copy_ids(current, size, pointer(ids) + end)
                end += size
                pointer(counts)[sets], pointer(offsets)[sets + 1] = count, end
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
    cursor[0] = at
    return sets
