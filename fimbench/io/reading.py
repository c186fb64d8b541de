"""`read` and `read_table`."""

import lzma
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from fimbench.io.rows import from_rows
from fimbench.io.weights import item_weights, row_counts
from fimbench.transactions import Transactions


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
    if isinstance(source, Transactions):
        data = source
    elif isinstance(source, str | PathLike):
        with (lzma.open if Path(source).suffix == ".xz" else open)(source, "rt") as file:
            data = from_rows([list(map(int, line.split())) for line in file], "FIMI")
        data.files = (Path(source),)
    else:
        data = from_rows(list(source))
    if weights is not None:
        data = replace(data, item_weights=item_weights(data.items, weights.items())[0])
    if row_weights is not None:
        data = replace(data, row_weights=row_counts(row_weights, len(data)))
    return data


def read_table(source: Any, *, sheet: str | int | None = None) -> Any:
    import pandas as pd

    if isinstance(source, pd.DataFrame):
        return source
    return pd.read_csv(
        source, sep=None, engine="python", dtype=str, keep_default_na=False, na_values=[""]
    )
