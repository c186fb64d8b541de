"""How severe each item is, and the total that fuzzy supports are shares of (Eq. 2.1 to 2.5)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fimbench.arrays import Floats, Ids, Ints
from fimbench.jit import kernel
from fimbench.jit.pointers import pointer
from fimbench.transactions import Transactions

ROWS_A_SUM = 1 << 16  # adding in parts keeps the rounding error far below the tolerance for ties


@dataclass(frozen=True, eq=False)
class Severity:
    """All that MaxFSFP needs to know of the data as a whole. Those of its parts add up."""

    counts: Ints  # of each item
    item_sums: Floats  # each item's local times global weight, over its rows: (low, middle, high)
    row_sum: float  # the centroid of SL(T), over all rows
    filled_rows: int  # those that are not empty
    rows: int

    def __add__(self, other: "Severity") -> "Severity":
        return Severity(*(getattr(self, f) + getattr(other, f) for f in self.__dataclass_fields__))

    @cached_property
    def shares(self) -> Floats:
        """Each item's severity over D, so that a set's support is its count times their mean."""
        total = self.rows * (self.row_sum / self.filled_rows) if self.row_sum else 1
        return self.item_sums / np.maximum(self.counts, 1)[:, None] / total

    @cached_property
    def lower_supports(self) -> Floats:
        return self.counts * self.shares[:, 0]


@dataclass(eq=False, repr=False, kw_only=True)
class Weighed(Transactions):
    """Rows that were weighed beforehand, and may since have lost items that cannot matter."""

    severity: Severity


def weigh(data: Transactions) -> Severity:
    if isinstance(data, Weighed):
        return data.severity
    data = data.unweighted()
    counts, filled = data.item_counts(), int(np.count_nonzero(data.lengths))
    harm = np.ones((len(counts), 3)) if data.item_weights is None else data.item_weights
    if data.grades is None and data.item_weights is None:
        return Severity(counts, harm * counts[:, None], filled, filled, len(data))
    codes, grades = data.grades or (np.empty(0, np.int32), np.ones((1, 3)))
    local, row_sum = np.zeros_like(harm), 0.0
    for first in range(0, len(data), ROWS_A_SUM):
        offsets, part = data.offsets[first : first + ROWS_A_SUM + 1], np.zeros_like(harm)
        row_sum += _add_weights(offsets, data.ids, codes, grades, harm, part)
        local += part
    return Severity(counts, local * harm, row_sum, filled, len(data))


@kernel
def _add_weights(
    offsets: Ints, ids: Ids, codes: Ids, grades: Floats, harm: Floats, sums: Floats
) -> float:
    """Adds each occurrence's local weight to its item's sum, and returns the rows' `row_sum`."""
    total = 0.0
    for row in range(len(offsets) - 1):
        weight = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            item, grade = pointer(ids)[at], pointer(codes)[at] if len(codes) else 0
            for corner in range(3):
                local = pointer(grades)[3 * grade + corner]
                pointer(sums)[3 * item + corner] += local
                weight += local * pointer(harm)[3 * item + corner]
        total += weight / max(3 * (offsets[row + 1] - offsets[row]), 1)
    return total
