"""Where every reader ends: codes and their labels become `Transactions`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fimbench import ragged
from fimbench.arrays import Array, Ids, Ints
from fimbench.io.kernels.rows import scatter, tidy
from fimbench.io.labels import in_order
from fimbench.itemsets import offsets_of
from fimbench.transactions import Grades, Transactions

ROWS_A_STEP = 1 << 20  # Ctrl-C is noticed between steps
_UNGRADED = np.empty(0, np.int32)


def from_codes(
    offsets: Ints, codes: Ids, labels: Sequence[Any], layout: str, grades: Grades | None = None
) -> Transactions:
    """Row `i` holds `labels[code]` for each of `codes[offsets[i]:offsets[i + 1]]`.

    Negative codes and labels that are None are left out; equal labels are one item. The arrays
    are overwritten and kept.
    """
    distinct = set(labels)
    distinct.discard(None)
    items = in_order(distinct)
    index: dict[Any, int] = dict(zip(items, range(len(items)), strict=True))
    index[None] = -1
    id_of = np.fromiter(map(index.__getitem__, labels), np.int32, len(labels))
    scratch, end = np.zeros(2 * len(items) + 2, np.int32), 0
    levels = _UNGRADED if grades is None else grades.codes
    for start in range(0, len(offsets) - 1, ROWS_A_STEP):
        end = tidy(offsets[start : start + ROWS_A_STEP + 1], codes, levels, id_of, scratch, end)
    offsets[-1] = end
    ids = codes[:end].copy() if 2 * end < len(codes) else codes[:end]
    grades = grades and grades._replace(codes=levels[:end])
    return Transactions(offsets, ids, items, grades=grades, layout=layout)


def from_pairs(
    size: int,
    rows: Array,
    codes: Array,
    labels: Sequence[Any],
    layout: str,
    grades: Grades | None = None,
) -> Transactions:
    """`size` rows, of which `rows[k]` holds `labels[codes[k]]`, in any order."""
    rows, lengths = np.require(rows, np.int32, "CW"), np.zeros(size, np.int64)
    ragged.count_items(rows, lengths)
    offsets = offsets_of(lengths)

    def by_row(values: Array) -> Ids:
        out = np.empty(len(values), np.int32)
        scatter(rows, np.require(values, np.int32, "CW"), offsets[:-1].copy(), out)
        return out

    grades = grades and grades._replace(codes=by_row(grades.codes))
    return from_codes(offsets, by_row(codes), labels, layout, grades)
