"""How severe each item is, and the total that supports are shares of (Eq. 2.1 to 2.5)."""

from typing import NamedTuple

import numpy as np

import fimbench
from fimbench.arrays import Floats, Ints
from fimbench_algorithms.kernels.fsfp.index import add_weights

ROWS_A_SUM = 1 << 16  # adding in parts keeps the rounding error far below the tolerance for ties


class Severity(NamedTuple):
    """All that MaxFSFP needs to know of the data as a whole."""

    counts: Ints  # of each item
    shares: (
        Floats  # each item's (low, middle, high) severity over D: what one row adds to a support
    )
    rows: int

    @property
    def lower_supports(self) -> Floats:
        return self.counts * self.shares[:, 0]


def weigh(data: fimbench.Transactions) -> Severity:
    """The severities of data that has no row weights."""
    counts, plain = data.item_counts(), np.ones((len(data.items), 3))
    if not len(data.ids) or (data.grades is None and data.item_weights is None):
        return Severity(counts, plain / max(len(data), 1), len(data))
    codes, grades = data.grades or (np.empty(0, np.int32), np.ones((1, 3)))
    harm = plain if data.item_weights is None else data.item_weights
    local, weight = np.zeros_like(plain), 0.0
    for first in range(0, len(data), ROWS_A_SUM):
        offsets, part = data.offsets[first : first + ROWS_A_SUM + 1], np.zeros_like(plain)
        weight += add_weights(offsets, data.ids, codes, grades, harm, part)
        local += part
    total = len(data) * weight / np.count_nonzero(data.lengths)
    severity = local / np.maximum(counts, 1)[:, None] * harm
    return Severity(counts, severity / (total or 1), len(data))
