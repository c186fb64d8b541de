"""Excel workbooks."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter

from fimbench.errors import FimbenchError, TooManyResults
from fimbench.io.writers.spelling import CLOSE, OPEN, PARTING, members
from fimbench.itemsets import Itemsets
from fimbench.result import Column, Result

MOST_ROWS = 1_048_575  # under the header
LONGEST_CELL = 32_767
WIDTH_OF_TEXT, WIDTH_OF_NUMBERS = 45, 14


@contextmanager
def open_excel(path: Path, like: Result) -> Iterator[Callable[[Result], None]]:
    # Cells are slow to write, so they wait until it is known that all of them fit a sheet.
    batches: list[Result] = []

    def add(batch: Result) -> None:
        batches.append(batch)
        if sum(map(len, batches)) > MOST_ROWS:
            raise TooManyResults(
                f"A sheet holds at most {MOST_ROWS:,} {like.noun}. "
                "Write a .csv or .parquet file, or try top=1000."
            )

    yield add
    with TemporaryDirectory() as scratch, path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        _fill(book, like, batches)
        book.close()


def _fill(book: Any, like: Result, batches: list[Result]) -> None:
    sheet, bold, row = book.add_worksheet(like.noun), book.add_format({"bold": True}), 0
    columns = like.columns()
    for at, (name, column) in enumerate(columns.items()):
        is_text = isinstance(column, Itemsets) or column.dtype.kind in "OUT"
        sheet.set_column(at, at, WIDTH_OF_TEXT if is_text else max(WIDTH_OF_NUMBERS, len(name) + 3))
        sheet.write_string(0, at, name, bold)
    for batch in batches:
        for cells in zip(*map(_cells, batch.columns().values()), strict=True):
            row += 1
            for at, cell in enumerate(cells):
                _write_cell(sheet, row, at, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, row, len(columns) - 1)


def _cells(column: Column) -> list[Any]:
    if not isinstance(column, Itemsets):
        return column.tolist()
    spelled = Itemsets(column.offsets, column.ids, members(column.items))
    return [OPEN + PARTING.join(labels) + CLOSE for labels in spelled]


def _write_cell(sheet: Any, row: int, at: int, cell: Any) -> None:
    if isinstance(cell, int | float) and math.isfinite(cell):
        sheet.write(row, at, cell)
    elif cell is not None and cell == cell:
        if len(text := str(cell)) > LONGEST_CELL:
            raise FimbenchError(f"Row {row} is too long for a cell. Write a .csv file instead.")
        sheet.write_string(row, at, text)  # `write` would make formulas and links
