"""pandas DataFrames."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from fimbench.io.labels import is_blank
from fimbench.io.rows import column_of, typed_column
from fimbench.io.tables import Column, Table, distinct_names


def from_pandas(frame: pd.DataFrame) -> Table:
    """A named index is a column like the others; any other index is passed over."""
    has_header = not frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    named = [name for name in frame.index.names if name is not None]
    cells = [frame.index.get_level_values(name) for name in named]
    cells += [series for _, series in frame.items()]
    names = distinct_names([*named, *frame.columns.tolist()])
    columns = list(map(_column, names, cells))
    if len(named) == 1 and frame.index.is_unique:  # it only tells the rows apart
        columns[0].is_key = True
    return Table(columns, len(frame), has_header)


def _column(name: Any, series: Any) -> Column:
    rows, cells = None, series
    if series.dtype == np.bool_:
        return Column(name, series.to_numpy().view(np.int8), [False, True])
    if isinstance(series.dtype, pd.SparseDtype):
        sparse = series.array
        if is_blank(sparse.fill_value) or not sparse.fill_value:
            rows, cells = sparse.sp_index.indices, sparse.sp_values
    with suppress(TypeError, NotImplementedError):  # which lists raise
        codes, distinct = pd.factorize(cells)
        values = distinct.tolist()
        if {tuple, frozenset}.isdisjoint(map(type, values)):
            return typed_column(name, codes, values, rows)
    return column_of(name, cells.tolist(), rows)


def to_pandas(table: Table) -> pd.DataFrame:
    def cells(column: Column) -> Any:
        values = np.fromiter([*column.values, None], object)
        if not column.is_nested:
            return pd.Series(values[column.by_row(table.size)], dtype=object, copy=False)
        rows, codes = column.cells()
        return pd.Series(values[codes], dtype=object).groupby(rows).agg(list)

    return pd.DataFrame({c.name: cells(c) for c in table.columns}, pd.RangeIndex(table.size))


def stripped(frame: pd.DataFrame) -> pd.DataFrame:
    """The same table with distinct names, no outer spaces, and empty text as missing."""
    names = distinct_names([x.strip() if isinstance(x, str) else x for x in frame.columns])
    result = frame.set_axis(names, axis="columns")
    for name, series in list(result.items()):
        if series.dtype.kind == "O":
            try:
                texts = [x for x in series.unique() if isinstance(x, str)]
            except TypeError:  # lists
                continue
            if changes := {x: x.strip() or None for x in texts if x != x.strip() or not x}:
                result[name] = series.astype(object).replace(changes)
    return result
