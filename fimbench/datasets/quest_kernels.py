"""Fills synthetic rows with worn copies of patterns."""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Floats, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import pointer
from fimbench.ragged import sort_distinct


class Pool(NamedTuple):
    """The patterns that rows are made of."""

    offsets: Ints
    ids: Ids
    keep: Floats  # a copy loses one item after another for as long as a draw exceeds this
    lottery: Ids  # each pattern as often as its weight says


@inline
def _uniform(state: Ints) -> float:
    """The next number in [0, 1) of SplitMix64."""
    state[0] += -0x61C8864680B583EB
    mixed = np.uint64(state[0])
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed >> np.uint64(11)) * 2.0**-53


@kernel
def fill_rows(
    pool: Pool, targets: Ints, state: Ints, last_row: Ids, scratch: Ids, offsets: Ints, ids: Ids
) -> None:
    """Writes a row for each target length. `last_row[item]` starts at -1."""
    row_items, source, seen = pointer(scratch), pointer(pool.ids), pointer(last_row)
    pattern, wanted, offsets[0] = 0, 0, 0
    for row in range(len(targets)):
        size = drawn = 0
        while drawn < targets[row]:
            if wanted == 0:  # else the last row left its pattern to this one
                pattern = pool.lottery[int(_uniform(state) * len(pool.lottery))]
                wanted = pool.offsets[pattern + 1] - pool.offsets[pattern]
                while wanted and _uniform(state) > pool.keep[pattern]:
                    wanted -= 1
            if size and drawn + wanted > targets[row] and _uniform(state) < 0.5:
                break
            drawn += wanted
            end = pool.offsets[pattern + 1]
            for at in range(pool.offsets[pattern], end):
                # Selection sampling, with no branch: which items are chosen is unpredictable.
                chosen, item = _uniform(state) * (end - at) < wanted, source[at]
                row_items[size] = item
                size += chosen & (seen[item] != row)
                seen[item] += chosen * (row - seen[item])
                wanted -= chosen
        sort_distinct(row_items, size, pointer(ids) + offsets[row])
        offsets[row + 1] = offsets[row] + size
