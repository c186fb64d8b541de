"""Joins batches of results without ever holding the whole twice."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from fimbench.arrays import Array
from fimbench.itemsets import Itemsets
from fimbench.result import Result

R = TypeVar("R", bound=Result)

RESERVE = 1 << 30  # bytes of address space; the system backs only the pages that are written
RESERVE_FROM = 1 << 20  # bytes


class GrowingArray:
    """An array that is appended to."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.array: Array = np.empty(0, dtype)
        self.size = 0

    def extend(self, more: int) -> Array:
        """Room for more values. The view is good until the next call."""
        start, self.size = self.size, self.size + more
        if self.size > len(self.array):
            self._grow(start)
        return self.array[start : self.size]

    def _grow(self, used: int) -> None:
        nbytes = self.size * self.array.itemsize
        if nbytes > RESERVE:  # `realloc` moves pages and does not copy them
            self.array.resize(self.size, refcheck=False)
        else:  # a new array gets huge pages, which are several times quicker to fill
            capacity = 4 * nbytes if nbytes < RESERVE_FROM else RESERVE
            old, self.array = (
                self.array,
                np.empty(capacity // self.array.itemsize, self.array.dtype),
            )
            self.array[:used] = old[:used]

    def add(self, values: Array) -> None:
        self.extend(len(values))[:] = values

    def finish(self) -> Array:
        self.array.resize(self.size, refcheck=False)
        return self.array


class GrowingItemsets:
    def __init__(self, like: Itemsets) -> None:
        self.items = like.items
        self.offsets = GrowingArray(np.int64)
        self.offsets.add(np.zeros(1, np.int64))
        self.ids = GrowingArray(np.min_scalar_type(-max(len(like.items), 1)))

    def add(self, sets: Itemsets) -> None:
        np.add(sets.offsets[1:], self.ids.size, out=self.offsets.extend(len(sets)))
        self.ids.add(sets.ids)

    def finish(self) -> Itemsets:
        return Itemsets(self.offsets.finish(), self.ids.finish(), self.items)


class GrowingResult(Generic[R]):
    """Batches of one kind of result, joined. What describes the whole comes from the last batch."""

    def __init__(self, first: R) -> None:
        self.columns = {
            name: GrowingItemsets(like) if isinstance(like, Itemsets) else GrowingArray(like.dtype)
            for name, like in first.stored().items()
        }
        self.add(first)

    def add(self, batch: R) -> None:
        self.last = batch
        for name, column in batch.stored().items():
            self.columns[name].add(column)  # type: ignore[arg-type]

    def finish(self) -> R:
        return replace(self.last, **{name: grown.finish() for name, grown in self.columns.items()})


def join(batches: Iterable[R]) -> R:
    """One result from one or more batches."""
    rest = iter(batches)
    first, whole = next(rest), None
    for batch in rest:
        whole = whole or GrowingResult(first)
        whole.add(batch)
    return whole.finish() if whole else first
