"""One-hot frames, read as strictly as mlxtend reads them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fimbench.arrays import Array, Bools, Floats
from fimbench.errors import FimbenchError
from fimbench.io.assembling import from_pairs
from fimbench.transactions import Transactions

PLAIN = ({"b"}, {"i"}, {"u"}, {"f"})  # columns that make one array without Python objects


class Cells(NamedTuple):
    """The cells that are true or blank."""

    shape: tuple[int, int]
    rows: Array
    columns: Array
    blank: Bools

    def transactions(self) -> Transactions:
        """These cells, in rows whose items are column numbers."""
        return from_pairs(self.shape[0], self.rows, self.columns, range(self.shape[1]), "one-hot")


def read_cells(frame: pd.DataFrame, null_values: bool = False) -> Cells:
    if not isinstance(frame, pd.DataFrame):
        raise FimbenchError(
            f"Expected a one-hot pandas DataFrame, not {type(frame).__name__}: make one with "
            "TransactionEncoder, or use fimbench.mine, which takes rows and files."
        )
    # The public ways to a column build a Series, which on a wide frame costs more than the mining.
    arrays = list(frame._iter_column_arrays())
    kinds = set(map(type, arrays))
    if kinds == {pd.arrays.SparseArray} and {array.fill_value for array in arrays} == {0}:
        rows, columns, values = _stored(arrays)
    elif kinds == {np.ndarray} and {array.dtype.kind for array in arrays} in PLAIN:
        rows, columns, values = _nonzero(frame.to_numpy())
    else:
        rows, columns, values = _nonzero(_as_floats(frame))
    blank = values != values
    if not null_values and blank.any():
        raise FimbenchError("The DataFrame has NaN values: fill them, or pass null_values=True.")
    for at in np.flatnonzero((values != 1) & ~blank)[:1]:
        raise FimbenchError(
            "The allowed values for a DataFrame are True, False, 0, 1. "
            f"Column {frame.columns[columns[at]]!r} has {values[at]}."
        )
    return Cells(frame.shape, rows, columns, blank)


def _stored(arrays: list[pd.arrays.SparseArray]) -> tuple[Array, Array, Array]:
    rows = [array.sp_index.to_int_index().indices for array in arrays]
    columns = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    values = np.concatenate([array.sp_values for array in arrays])
    held = values != 0
    return np.concatenate(rows)[held], columns[held], values[held]


def _as_floats(frame: pd.DataFrame) -> Floats:
    try:
        return frame.to_numpy(object, na_value=np.nan).astype(np.float64)
    except (TypeError, ValueError) as error:
        raise FimbenchError(
            f"The allowed values for a DataFrame are True, False, 0, 1: {error}."
        ) from None


def _nonzero(table: Array) -> tuple[Array, Array, Array]:
    if table.flags.f_contiguous and not table.flags.c_contiguous:  # scan in the order of memory
        columns, rows, values = _nonzero(table.T)
        return rows, columns, values
    (height, width), flat = table.shape, table.ravel()
    places = np.flatnonzero(flat if flat.dtype == np.bool_ else flat != 0)
    values, starts = flat[places], width * np.arange(height + 1)
    lengths = np.diff(np.searchsorted(places, starts))
    places -= np.repeat(starts[:-1], lengths)
    return np.repeat(np.arange(height, dtype=np.int32), lengths), places, values
