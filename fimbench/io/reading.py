"""`read`: lists of rows and FIMI files."""

import lzma
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.itemsets import offsets_of
from fimbench.transactions import Transactions


def read(source: Any, *, weights: Any = None, row_weights: Any = None) -> Transactions:
    if weights is not None or row_weights is not None:
        raise FimbenchError("Weights cannot be read yet.")
    if isinstance(source, Transactions):
        return source
    if isinstance(source, str | PathLike):
        with (lzma.open if Path(source).suffix == ".xz" else open)(source, "rt") as file:
            source = [list(map(int, line.split())) for line in file]
    items = sorted({item for row in source for item in row})
    index = {item: at for at, item in enumerate(items)}
    rows = [sorted({index[item] for item in row}) for row in source]
    ids = np.array([item for row in rows for item in row], np.int32)
    return Transactions(offsets_of(np.array([len(row) for row in rows], np.int64)), ids, items)
