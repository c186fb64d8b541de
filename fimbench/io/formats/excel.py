"""Excel and OpenDocument workbooks."""

import datetime
from itertools import chain, islice
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fimbench.errors import FimbenchError, unknown
from fimbench.io.files import Part, seekable
from fimbench.io.grids import Grid, merge_equal, tidied
from fimbench.io.hints import ambiguous, spelled
from fimbench.io.labels import encode
from fimbench.itemsets import offsets_of


def read_excel(part: Part, sheet: str | int | None) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(seekable(part.file))
        name = _only_table(part, book) if sheet is None else _named(book, sheet)
        rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
    except CalamineError as error:
        raise FimbenchError(f"Cannot read {part.name} as a workbook: {error}.") from None
    # Booleans become text first, or they would be taken for the numbers that they equal.
    codes, cells = encode(str(x) if type(x) is bool else x for x in chain.from_iterable(rows))
    offsets = offsets_of(np.fromiter(map(len, rows), np.int64, len(rows)))
    grid = Grid(offsets, codes, merge_equal(codes, list(map(_text, cells))))
    return grid.noting(f"sheet {name}") if len(book.sheet_names) > 1 else grid


def _named(book: CalamineWorkbook, sheet: str | int) -> str:
    names = {str(at): name for at, name in enumerate(book.sheet_names, 1)}
    names |= {name.strip().casefold(): name for name in book.sheet_names}
    if (wanted := str(sheet).strip().casefold()) not in names:
        raise unknown("sheet", sheet, book.sheet_names)
    return names[wanted]


def _only_table(part: Part, book: CalamineWorkbook) -> str:
    """The one visible sheet that holds more than a column of notes."""
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ] or book.sheet_names
    for least in (2, 1) if len(names) > 1 else ():
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        tables = list(islice((s.name for s in sheets if min(s.width, s.height) >= least), 2))
        if len(tables) == 2:
            raise ambiguous(f"{part.name} has several sheets.", (spelled(sheet=x) for x in names))
        if tables:
            return tables[0]
    return names[0]


def _text(cell: Any) -> str:
    """A cell as a CSV file would have it. Every number in a workbook is a float."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return tidied(
        str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.date) else str(cell)
    )
