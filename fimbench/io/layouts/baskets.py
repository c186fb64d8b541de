"""A basket a row, ragged or padded."""

from dataclasses import replace

import numpy as np

from fimbench.io.assembling import from_codes, stacked
from fimbench.io.grids import Grid, Renumbering, merge_equal
from fimbench.io.hints import ambiguous, as_layout
from fimbench.io.labels import FILLERS, from_text, is_date, number
from fimbench.io.tables import Column
from fimbench.itemsets import offsets_of
from fimbench.phrases import listed
from fimbench.transactions import Transactions

FEW = 5  # rows that can look like anything by chance
SAMPLE = 1000
_ORDER_LINES = "id=1 item=2 if each row is one item of an order"


def as_grid(columns: list[Column], size: int) -> Grid:
    """The cells of some columns that are not blank, row by row."""
    rows, codes = zip(*(column.cells() for column in columns), strict=True)
    owners = np.concatenate(rows)
    ids = stacked(codes, [len(c.values) for c in columns])[np.argsort(owners, kind="stable")]
    cells = merge_equal(ids, [value for column in columns for value in column.values])
    offsets = offsets_of(np.bincount(owners, minlength=size))
    return Grid(offsets, ids, cells, is_text=all(column.is_text for column in columns))


def read_baskets(grid: Grid) -> Transactions:
    """The grid's arrays are used up."""
    cells = grid.items
    if not grid.is_fimi:
        grid = _without_padding(grid)
        cells = Renumbering(grid.items).apply(grid.ids)
    data = from_codes(
        grid.offsets, grid.ids, from_text(cells) if grid.is_text else cells, "baskets"
    )
    data.notes = grid.notes
    return data


def _without_padding(grid: Grid) -> Grid:
    """Programs pad with NA or -1. It is padding if all rows are as long and no item follows it."""
    if not len(grid) or np.ptp(grid.lengths) or len(grid.ids) < 2 * len(grid):
        return grid
    cells = grid.ids.reshape(len(grid), -1)
    for code in np.unique(cells[:, -1]).tolist():
        if code >= 0 and str(word := grid.items[code]).casefold() in FILLERS | {"-1"}:
            is_word = cells == code
            if not (is_word[:, :-1] & ~is_word[:, 1:] & (cells[:, 1:] >= 0)).any():
                cells[is_word] = -1
                grid = grid.noting(f"{word} taken as padding")
    return grid


def repeats_within_rows(grid: Grid) -> bool:
    """Whether many rows have a cell twice, as answers and counts do and baskets do not."""
    rows = [grid.row(at) for at in range(min(len(grid), 200))]
    cells = [[x for x in row if x != "" and str(x).casefold() not in FILLERS] for row in rows]
    return sum(len(set(row)) < len(row) for row in cells) > max(0.3 * len(rows), 1)


def without_first(grid: Grid) -> Grid:
    """Blanks the first cell of each row, in place."""
    starts = grid.offsets[:-1][grid.lengths > 0]
    examples = [grid.items[code] for code in grid.ids[starts[:3]].tolist() if code >= 0]
    grid.ids[starts] = -1
    return replace(grid, is_fimi=False).noting(f"first column left out ({listed(examples)}, ...)")


def has_row_labels(grid: Grid) -> bool:
    """Whether rows with no header start with their own name, or with their number of items.

    Refuses rows that may as well be order lines.
    """
    if len(grid) < 3 or not grid.lengths.all() or (firsts := grid.ids[grid.offsets[:-1]]).min() < 0:
        return False
    sample = [grid.items[code] for code in firsts[:SAMPLE].tolist()]
    filled, numbers = grid.filled(), list(map(number, sample))
    is_first = np.zeros(len(grid.items) + 1, np.bool_)
    is_first[firsts] = True
    distinct, is_apart = int(is_first.sum()), np.count_nonzero(is_first[grid.ids]) == len(grid)
    is_serial = numbers == [(numbers[0] or 0) + at for at in range(len(sample))]
    is_count = numbers == (filled[:SAMPLE] - 1).tolist() and distinct > 1
    has_digits = all(any(map(str.isdigit, str(cell))) for cell in sample)
    is_name = is_apart and distinct == len(grid) and (has_digits or len(grid) >= 4 * FEW)
    is_name |= is_apart and all(map(is_date, sample))
    shown = listed(sample[:4])
    if filled.max() > 1 and (is_serial or is_count or is_name):
        others = np.unique(
            np.delete(grid.ids[:SAMPLE], grid.offsets[grid.offsets < min(SAMPLE, len(grid.ids))])
        )
        if None in numbers or any(number(grid.items[code]) is None for code in others if code >= 0):
            return True
        if len(grid) >= FEW:
            doubt = f"The first column ({shown}) could be items, or the rows' own numbers."
            raise ambiguous(
                doubt, ['layout="baskets" if items', 'layout="baskets" ignore=1 if not']
            )
    runs = 1 + np.count_nonzero(firsts[1:] != firsts[:-1])
    is_grouped = 1 < runs == distinct < len(grid) and (is_apart or (has_digits and distinct >= FEW))
    is_narrow = filled[0] <= 3 or (is_grouped and distinct >= 4 * FEW and filled[0] <= 12)
    is_like_ids = is_grouped or (is_apart and has_digits and FEW <= distinct < len(grid))
    is_like_ids |= filled[0] == 2 and None not in numbers and 4 * FEW < distinct < 0.8 * len(grid)
    if filled.min() == filled.max() > 1 and is_narrow and is_like_ids:
        doubt = f"There is no header, and the first column ({shown}) looks like ids."
        raise ambiguous(doubt, [_ORDER_LINES, as_layout("baskets")])
    return False
