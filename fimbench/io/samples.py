"""The first rows of a grid, and the signs in them of what is data and what is not."""

import math
import re
from collections import Counter
from itertools import takewhile, zip_longest

import numpy as np

from fimbench.io.grids import Grid
from fimbench.io.labels import FILLERS, number

SAMPLE_ROWS, SAMPLE_CELLS = 200, 5000
DEEPEST = 30  # lines in which the header is looked for
_FOOTER = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt)\W*|```|\(\d+ rows?.*\)", re.I)
_GRADE = re.compile(r"'?\++")

Row = list[str]


class Sample:
    """The first rows that are not empty. What marks a header is that its cells never recur."""

    def __init__(self, grid: Grid, places: list[int]) -> None:
        enough = max(int(np.searchsorted(grid.offsets[places], SAMPLE_CELLS)), DEEPEST)
        self.places = places[:enough]
        if len(self.places) > 2 and footer_of(grid, self.places[-1]):
            self.places.pop()
        self.rows = [grid.row(place) for place in self.places]
        self.counts = Counter(cell for row in self.rows for cell in row if cell)
        self.top = list(takewhile(self.is_fresh, range(min(len(self.rows), DEEPEST))))

    def is_fresh(self, at: int) -> bool:
        row = self.rows[at]
        own, copies = Counter(filter(None, row)), self.rows.count(row)
        return 2 * sum(self.counts[cell] > copies * own[cell] for cell in own) < len(own)

    def is_before_gap(self, at: int) -> bool:
        return at + 1 < len(self.rows) and self.places[at + 1] > self.places[at] + 1

    def columns_below(self, at: int) -> list[list[str]]:
        body = [row for row in self.rows[at + 1 :] if row != self.rows[at]]
        return [list(filter(None, column)) for column in zip_longest(*body, fillvalue="")]

    def is_text_above_numbers(self, at: int) -> bool:
        return any(
            name and name.casefold() not in FILLERS and not is_value(name) and are_values(cells)
            for name, cells in zip(self.rows[at], self.columns_below(at), strict=False)
        )

    def chance_of_data(self, at: int) -> float:
        """How likely a row of data is to have only cells that no other has (Good and Turing)."""
        return math.prod(
            (sum(self.counts[cell] == 1 for cell in cells) + 1) / (len(cells) + 1)
            for name, cells in zip(self.rows[at], self.columns_below(at), strict=False)
            if name
        )

    def spans(self, at: int) -> bool:
        """Whether nearly all the rows below end within this one."""
        reach, body = reach_of(self.rows[at]), self.rows[at + 1 :]
        return sum(reach_of(row) > reach for row in body) <= len(body) // 10


def footer_of(grid: Grid, place: int) -> str | None:
    """The label of a row of totals."""
    cells = list(filter(None, grid.row(place)))
    if not _FOOTER.fullmatch(cells[0]) or not all(map(is_value, cells[1:])):
        return None
    return cells[0] if np.count_nonzero(grid.ids == grid.items.index(cells[0])) <= 2 else None


def reach_of(row: Row) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def is_value(cell: str) -> bool:
    return number(cell) is not None or bool(_GRADE.fullmatch(cell))


def are_values(cells: list[str]) -> bool:
    return bool(cells) and all(map(is_value, set(cells)))
