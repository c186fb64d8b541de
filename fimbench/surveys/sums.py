"""Recognises a column that is the sum of others, as a scale's total is of its items."""

from collections.abc import Sequence

import numpy as np

from fimbench.surveys.cells import Cells

SAMPLE = 1000  # rows
SLIPS = 0.02  # the share of the rows, in each of two rounds, that may have been added up wrongly
EXACT = 1e-6  # in standard deviations


def summands(total: Cells, columns: Sequence[Cells]) -> set[str]:
    """The columns of which `total` is a weighted sum, if there are any."""
    if len(total.numbers) <= 2:
        return set()
    values = total.row_numbers()
    rows = np.flatnonzero(~np.isnan(values))
    rows = rows[:: max(len(rows) // SAMPLE, 1)]
    terms = {
        cells.column: cells.numbers[codes]
        for cells in columns
        if cells is not total
        and (codes := cells.codes[rows]).min() >= 0
        and codes.max() < len(cells.numbers)
    }
    matrix = np.column_stack([*terms.values(), values[rows]])
    matrix = (matrix - matrix.mean(axis=0)) / matrix.std(axis=0).clip(EXACT)
    for _ in range(3):
        if len(matrix) < len(terms) + 10:  # so few rows would fit by chance
            break
        matrix -= matrix.mean(axis=0)
        weights = np.linalg.lstsq(matrix[:, :-1], matrix[:, -1])[0]
        errors = np.abs(matrix[:, :-1] @ weights - matrix[:, -1])
        if errors.max() < EXACT:
            return {name for name, used in zip(terms, np.abs(weights) > EXACT, strict=True) if used}
        matrix = matrix[np.argsort(errors)[: int(len(matrix) * (1 - SLIPS))]]
    return set()
