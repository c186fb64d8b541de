"""Minimal generators: the sets whose subsets are all in more rows.

The frequent search finds them, and a few more, when it drops its perfect items. Every subset of a
generator is one too, so a set is a generator just if those sets include each of its subsets of one
item fewer, with a higher count.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

import numpy as np

import fimbench
from fimbench.arrays import Bools
from fimbench.associations.family import SETS_A_STEP, Family
from fimbench.associations.kernels.lookup import ABSENT, Table, find, key_of, toggled
from fimbench.jit import kernel

ADVICE = "Generators are held in memory even to be counted. Try max_len=3 or a higher threshold."


def generators_among(
    batches: Callable[[], Iterator[Any]], data: fimbench.Transactions
) -> fimbench.Patterns:
    nothing = fimbench.Patterns.from_pairs(data, [])
    candidates = fimbench.Stream(lambda: chain([nothing], batches()), ADVICE).collect()
    table, minimal = Family(candidates).table, np.empty(len(candidates), np.bool_)
    for start in range(0, len(candidates), SETS_A_STEP):
        _mark_minimal(table, start, minimal[start : start + SETS_A_STEP])
    return candidates[minimal]


@kernel
def _mark_minimal(table: Table, start: int, minimal: Bools) -> None:
    for place in range(start, start + len(minimal)):
        key, at, end = key_of(table, place), table.offsets[place], table.offsets[place + 1]
        if end - at == 1:  # the search has dropped the items that are in every row
            at = end
        while at < end:
            subset = find(table, toggled(table, key, table.ids[at]))
            if subset == ABSENT or table.counts[subset] == table.counts[place]:
                break
            at += 1
        minimal[place - start] = at == end
