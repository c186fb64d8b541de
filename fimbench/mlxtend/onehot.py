"""One-hot frames, read as strictly as mlxtend reads them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from fimbench.arrays import Array, Bools, Floats
from fimbench.errors import FimbenchError
from fimbench.io.assembling import from_pairs
from fimbench.transactions import Transactions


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
    types = set(frame.dtypes)
    if types and all(isinstance(t, pd.SparseDtype) and t.fill_value == 0 for t in types):
        matrix = frame.sparse.to_coo()
        held = matrix.data != 0
        rows, columns, values = matrix.row[held], matrix.col[held], matrix.data[held]
    else:
        plain = len(types) == 1 and all(isinstance(t, np.dtype) and t.kind in "biuf" for t in types)
        rows, columns, values = _nonzero(frame.to_numpy() if plain else _as_floats(frame))
    blank = values != values
    if not null_values and blank.any():
        raise FimbenchError("The DataFrame has NaN values: fill them, or pass null_values=True.")
    for at in np.flatnonzero((values != 1) & ~blank)[:1]:
        raise FimbenchError(
            "The allowed values for a DataFrame are True, False, 0, 1. "
            f"Column {frame.columns[columns[at]]!r} has {values[at]}."
        )
    return Cells(frame.shape, rows, columns, blank)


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
    flat = table.ravel()
    places = np.flatnonzero(flat if flat.dtype == np.bool_ else flat != 0)
    rows = places // max(table.shape[1], 1)
    return rows, places - rows * table.shape[1], flat[places]
