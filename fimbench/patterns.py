"""Mined itemsets and their counts."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from fimbench.arrays import Array, Floats, Ints
from fimbench.itemsets import Itemsets, offsets_of
from fimbench.result import Column, Result
from fimbench.transactions import Transactions


@dataclass(eq=False, repr=False)
class Patterns(Result):
    """Itemsets, each with the number of rows that hold it."""

    noun = "itemsets"

    sets: Itemsets
    counts: Ints
    rows: int  # in the data, weights included
    source: Transactions | None = None
    task: str = "frequent"
    min_count: int = 1

    @classmethod
    def from_arrays(
        cls, data: Transactions, offsets: ArrayLike, ids: ArrayLike, counts: ArrayLike
    ) -> "Patterns":
        """Set `i` is `ids[offsets[i]:offsets[i + 1]]`, in the ids of `data` and in any order."""
        sets = Itemsets(np.asarray(offsets, np.int64), np.asarray(ids, np.int32), data.items)
        return cls(sets, np.asarray(counts, np.int64), data.total, data)

    @classmethod
    def from_pairs(
        cls, data: Transactions, pairs: Sequence[tuple[Sequence[int], int]]
    ) -> "Patterns":
        """From (item ids, count) pairs."""
        sets, counts = zip(*pairs, strict=True) if pairs else ((), ())
        offsets = offsets_of(np.fromiter(map(len, sets), np.int64, len(sets)))
        return cls.from_arrays(data, offsets, np.fromiter(chain(*sets), np.int32), counts)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def offsets(self) -> Ints:
        return self.sets.offsets

    @property
    def ids(self) -> Array:
        return self.sets.ids

    @property
    def items(self) -> Sequence[Hashable]:
        return self.sets.items

    @property
    def supports(self) -> Floats:
        return self.counts / max(self.rows, 1)

    def columns(self) -> dict[str, Column]:
        return {"itemset": self.sets, "count": self.counts, "support": self.supports}

    def holding(self, items: Iterable[Hashable] | Hashable) -> "Patterns":
        """The sets that hold all of these items."""
        return self[self.sets.holds(self.sets.ids_of(items))]

    def top(self, k: int) -> "Patterns":
        """The k most frequent sets. Of equal counts the shorter wins, then the first by label."""
        lengths, rivals = self.sets.lengths, self
        if len(self) > k > 0:
            last = np.lexsort((lengths, -self.counts))[k - 1]
            tied = (self.counts == self.counts[last]) & (lengths <= lengths[last])
            rivals = self[(self.counts > self.counts[last]) | tied]
        sets, lengths = rivals.sets.sorted(), rivals.sets.lengths
        by_label = np.empty(len(sets), np.int64)  # each set's place among those of its length
        for length in np.unique(lengths).tolist():
            alike = np.flatnonzero(lengths == length)
            # Big-endian ids compare as bytes in the order that they do as numbers.
            spelled = sets.take(alike).ids.astype(">u4").view(f"S{4 * length}")
            by_label[alike[spelled.argsort()]] = np.arange(len(alike))
        return rivals[np.lexsort((by_label, lengths, -rivals.counts))[:k]]
