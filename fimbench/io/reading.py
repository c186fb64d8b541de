"""`read` and `read_table`: from whatever the user has to rows of items, or to a DataFrame."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.io import files, sources
from fimbench.io.assembling import concatenate
from fimbench.io.grids import Grid
from fimbench.io.hints import NO_HINTS, Hints
from fimbench.io.labels import look_alikes
from fimbench.io.layouts.building import build
from fimbench.io.layouts.choosing import settle
from fimbench.io.rows import from_rows
from fimbench.io.tables import Table
from fimbench.io.weight_files import with_weights
from fimbench.io.weights import row_counts
from fimbench.phrases import listed
from fimbench.transactions import Transactions

if TYPE_CHECKING:
    import pandas as pd

ROWS_A_BATCH = 1 << 16  # of an iterator's, held as Python objects at one time


def read(
    source: Any,
    *,
    layout: str | None = None,
    id: Any = None,
    item: Any = None,
    quantity: Any = None,
    severity: Any = None,
    ignore: Any = None,
    sheet: str | int | None = None,
    sep: str | None = None,
    item_sep: str | None = None,
    header: bool | int | None = None,
    weights: Any = None,
    row_weights: Any = None,
) -> Transactions:
    """Reads a file, folder or glob, "-" for standard input, a table, a matrix, rows or chunks.

    The result's `repr` says what was understood. Where two readings are plausible, the error
    names the options that settle it. A column is given by its name, or by its place from 1.

    layout: "baskets", "orders", "onehot", "grades", "answers" or "lists".
    id: the column that names the order or the row; several as "Customer+Date".
    item: the column of items in order lines, or the column of lists.
    quantity: in order lines, a column in which 0 or less means that the item was not bought.
    severity: in order lines, the column of local weights for MaxFSFP.
    ignore: columns to leave out.
    sheet: a workbook's sheet.
    sep: what parts the cells of a text file: one character, "tab" or "space".
    item_sep: what parts the items within a cell.
    header: True, False, or the number of the header's line.
    weights: how harmful each item is, for MaxFSFP: a mapping or a file.
    row_weights: how many times each row counts: numbers, or a column's name.
    """
    counts = row_weights if isinstance(row_weights, str) else None
    options = (layout, id, item, quantity, severity, ignore, sheet, sep, item_sep, header, counts)
    hints = NO_HINTS if options.count(None) == len(options) else Hints(*options)
    if isinstance(source, Transactions):
        if hints is not NO_HINTS:
            raise FimbenchError("This data is read already: only weights and row_weights apply.")
        data = source
    elif hints is NO_HINTS and _are_plain_rows(source):
        data = from_rows(source)
    elif _is_file(source):
        data = _from_files(source, hints, weights is not None)
    else:
        data = _understood(_from_python(source, hints), hints, weights is not None)
    if weights is not None:
        data = with_weights(data, weights)
    if row_weights is not None and counts is None:
        data = replace(data, row_weights=row_counts(row_weights, len(data)))
    return data


def read_table(source: Any, *, sheet: str | int | None = None) -> "pd.DataFrame":
    """A table with a header, as a DataFrame. Text is stripped, and only blanks are missing."""
    import pandas as pd

    from fimbench.io.formats.frames import stripped, to_pandas

    if isinstance(source, pd.DataFrame):
        return stripped(source)
    hints = Hints(layout="answers", header=True, sheet=sheet)
    if _is_file(source):
        content = sources.read_parts(_parts(source)[0], hints)
    elif sources.is_frame(source):
        content = sources.read_frame(source, hints)
    elif isinstance(source, Mapping | list):
        return stripped(pd.DataFrame(source))
    else:
        raise FimbenchError(
            f"A {type(source).__name__} is not a table. Pass a file or a DataFrame."
        )
    if not isinstance(content, Table):
        raise FimbenchError("This is not a table with a name above each column.")
    return stripped(to_pandas(content))


def _are_plain_rows(source: Any) -> bool:
    """The commonest input from Python, often so short that each further test would show."""
    first: Any = source[0] if type(source) is list and source else None
    return type(first) in (list, tuple) and bool(first) and type(first[0]) in (int, str)


def _is_file(source: Any) -> bool:
    if isinstance(source, list):
        return bool(source) and isinstance(source[0], PathLike)
    return isinstance(source, str | PathLike) or (
        hasattr(source, "read") and hasattr(source, "seek")
    )


def _parts(source: Any) -> tuple[Iterable[files.Part], list[Path]]:
    if hasattr(source, "read") or str(source) == files.STANDARD_INPUT:
        name = getattr(source, "name", None)
        stream = source if hasattr(source, "read") else files.STANDARD_INPUT
        return files.open_stream(stream), [Path(name)] if isinstance(name, str) else []
    paths = [
        x for path in (source if isinstance(source, list) else [source]) for x in files.find(path)
    ]
    return files.open_parts(paths), paths


def _from_files(source: Any, hints: Hints, has_weights: bool) -> Transactions:
    parts, paths = _parts(source)
    content = sources.read_parts(parts, hints)
    is_fimi = isinstance(content, Grid) and content.is_fimi
    with sources.blamed(listed(paths) if len(paths) > 1 else paths[0] if paths else "Input"):
        data = _understood(content, hints, has_weights)
    if len(paths) > 1:
        data.notes = (f"{len(paths):,} files", *data.notes)
    if twins := [] if is_fimi else look_alikes(data.items):
        data.notes += (f"spelled nearly alike, and kept apart: {listed(twins)}",)
    data.files = tuple(path.absolute() for path in paths)
    return data


def _understood(content: sources.Content, hints: Hints, has_weights: bool) -> Transactions:
    if not isinstance(content, Transactions):
        return build(content, settle(content, hints, has_weights))
    if hints.columns:
        raise FimbenchError(f"These rows have no columns, so none is {hints.columns[0]!r}.")
    return content


def _from_python(source: Any, hints: Hints) -> sources.Content:
    if type(source) is not list and sources.is_frame(source):
        return sources.read_frame(source, hints)
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        raise FimbenchError(
            f"A {type(source).__name__} cannot be mined. Pass a path, a DataFrame, or a list of "
            'rows such as [["milk", "bread"], ["milk"]].'
        )
    rest = iter(source)
    rows = source if type(source) is list else list(islice(rest, 1))
    if rows and type(rows[0]) is not list and sources.is_frame(rows[0]):
        chunks = source if rows is source else chain(rows, rest)
        return sources.joined([_from_python(chunk, hints) for chunk in chunks])
    if rows is not source:
        rows += islice(rest, ROWS_A_BATCH)
    if _are_chunks(rows):
        return _from_python(
            chain.from_iterable(rows if rows is source else chain(rows, rest)), hints
        )
    if hints.columns or hints.layout not in (None, "baskets"):
        return sources.read_frame(rows if rows is source else [*rows, *rest], hints)
    parts = [from_rows(rows)]
    while rows is not source and (rows := list(islice(rest, ROWS_A_BATCH))):
        parts.append(from_rows(rows))
    return concatenate(parts)


def _are_chunks(rows: list[Any]) -> bool:
    """A list cannot be an item, so what holds lists is not a row."""
    first = next((row for row in rows if not isinstance(row, list | tuple) or row), None)
    return isinstance(first, list | tuple) and all(
        isinstance(row, list | set | dict | np.ndarray) for row in first
    )
