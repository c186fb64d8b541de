"""The data to be mined."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fimbench import ragged
from fimbench.arrays import Array, Bools, Floats, Ints
from fimbench.itemsets import Itemsets, offsets_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Grades(NamedTuple):
    """Local weights: occurrence `k` of the data weighs `triangles[codes[k]]`."""

    codes: Array  # int32, one for each entry of `ids`
    triangles: Floats  # (low, middle, high) for each distinct grade


@dataclass(eq=False, repr=False)
class Transactions(Itemsets):
    """Rows of items. Make them with `fimbench.read`, and do not change their arrays.

    A row's ids are int32, distinct and rising. `items` is sorted where its labels can be compared,
    so that no result depends on the order of the rows.
    """

    row_weights: Ints | None = None  # how many times each row counts
    grades: Grades | None = None  # how severe each item is in its row, for MaxFSFP
    item_weights: Floats | None = None  # how harmful each item is, as (low, middle, high)
    layout: str = "rows"  # how the input was understood
    notes: tuple[str, ...] = ()  # what was left out, and whom to credit
    files: tuple[Path, ...] = ()  # where it came from: results never overwrite these

    def __repr__(self) -> str:
        return f"<Transactions: {self.describe()}>"

    def describe(self) -> str:
        """One line that says what was understood."""
        size = f"{self.layout}, {self.total:,} rows, {len(self.items):,} items"
        return "; ".join([size, *self.notes])

    @cached_property
    def total(self) -> int:
        """The number of rows, each counted as often as its weight says."""
        return len(self) if self.row_weights is None else int(self.row_weights.sum())

    def item_counts(self) -> Ints:
        """How many rows hold each item."""
        counts = np.zeros(len(self.items), np.int64)
        if self.row_weights is None:
            ragged.count_items(self.ids, counts)
        else:
            np.add.at(counts, self.ids, np.repeat(self.row_weights, self.lengths))
        return counts

    def take(self, chosen: Ints) -> "Transactions":
        """The rows at these places."""
        rows, grades = super().take(chosen), self.grades
        if grades is not None:
            grades = grades._replace(
                codes=Itemsets(self.offsets, grades.codes, ()).take(chosen).ids
            )
        weights = None if self.row_weights is None else self.row_weights[chosen]
        return replace(self, offsets=rows.offsets, ids=rows.ids, grades=grades, row_weights=weights)

    def without(self, ids: list[int]) -> "Transactions":
        """The same rows with these items taken out. The other items keep their ids."""
        kept: Bools = ~np.isin(self.ids, ids)
        offsets = offsets_of(self.lengths - self.count_among(ids))
        grades = self.grades and self.grades._replace(codes=self.grades.codes[kept])
        return replace(self, offsets=offsets, ids=self.ids[kept], grades=grades)

    def unweighted(self) -> "Transactions":
        """Each row repeated as often as its weight says."""
        if self.row_weights is None:
            return self
        return replace(
            self.take(np.repeat(np.arange(len(self)), self.row_weights)), row_weights=None
        )

    def plot(self) -> "Figure":
        """A bar chart of the most frequent items."""
        from fimbench.report.pictures import plot

        return plot(self)
