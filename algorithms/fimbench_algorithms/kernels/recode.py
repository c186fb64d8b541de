"""The first step of most searches: drop the rare items and number the rest by frequency."""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.jit import kernel
from fimbench.jit.pointers import pointer
from fimbench.ragged import sort_distinct

ROWS_A_STEP = 1 << 20  # Ctrl-C is noticed between steps


class Ranking(NamedTuple):
    """The frequent items. Rank 0 is the most frequent; ties go by id."""

    items: Ids  # the item id of each rank
    counts: Ints  # the count of each rank
    ranks: Ids  # the rank of each item id, or -1


def rank_items(counts: Ints, min_count: int) -> Ranking:
    frequent = np.flatnonzero(counts >= min_count)
    items = frequent[np.argsort(-counts[frequent], kind="stable")].astype(np.int32)
    ranks = np.full(len(counts), -1, np.int32)
    ranks[items] = np.arange(len(items), dtype=np.int32)
    return Ranking(items, counts[items], ranks)


def recode(offsets: Ints, ids: Ids, ranking: Ranking) -> tuple[Ints, Ids]:
    """The same rows as (offsets, ranks), each in rising order of rank. Empty rows stay."""
    new_offsets = np.zeros(len(offsets), np.int64)
    ranks = np.empty(min(len(ids), int(ranking.counts.sum())), np.int32)
    scratch = np.empty(len(ranking.items) + 1, np.int32)
    for first in range(0, len(offsets) - 1, ROWS_A_STEP):
        part = slice(first, first + ROWS_A_STEP + 1)
        _recode(offsets[part], ids, ranking.ranks, scratch, new_offsets[part], ranks)
    return new_offsets, ranks[: new_offsets[-1]]


@kernel
def _recode(offsets: Ints, ids: Ids, ranks: Ids, scratch: Ids, new_offsets: Ints, out: Ids) -> None:
    source, rank, kept = pointer(ids), pointer(ranks), pointer(scratch)
    for row in range(len(offsets) - 1):
        size = 0
        for at in range(offsets[row], offsets[row + 1]):
            kept[size] = rank[source[at]]
            size += kept[size] >= 0  # no branch: which items are rare is unpredictable
        sort_distinct(kept, size, pointer(out) + new_offsets[row])
        new_offsets[row + 1] = new_offsets[row] + size
