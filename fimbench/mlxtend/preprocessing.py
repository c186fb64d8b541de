"""`mlxtend.preprocessing.TransactionEncoder`."""

from collections.abc import Collection, Hashable, Iterable
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd

from fimbench.arrays import Array
from fimbench.errors import FimbenchError, unknown
from fimbench.io.labels import in_order, is_blank
from fimbench.itemsets import offsets_of

Rows = Iterable[Collection[Hashable]]
OUTPUTS = ("default", "pandas")


class TransactionEncoder:
    """Turns rows of items into a one-hot array. The items are in `columns_` after `fit`."""

    _output = "default"

    def fit(self, X: Rows, y: object = None) -> Self:
        items = set(chain.from_iterable(_rows(X)))
        self.columns_ = in_order([item for item in items if not is_blank(item)])
        self.columns_mapping_ = {item: at for at, item in enumerate(self.columns_)}
        return self

    def transform(self, X: Rows, sparse: bool = False) -> Any:
        """A boolean array, or a SciPy CSR matrix. An item that `fit` did not see is a KeyError."""
        rows = _rows(X)
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        numbers = map(_Columns(self.columns_mapping_).__getitem__, chain.from_iterable(rows))
        columns = np.fromiter(numbers, np.int32, lengths.sum())
        held, shape = columns >= 0, (len(rows), len(self.columns_))
        cells = np.repeat(np.arange(len(rows)), lengths)[held], columns[held]
        if sparse:
            from scipy.sparse import csr_matrix

            return csr_matrix((held[held], cells), shape)
        table = np.zeros(shape, np.bool_)
        table[cells] = True
        return pd.DataFrame(table, columns=self.columns_) if self._output == "pandas" else table

    def fit_transform(self, X: Rows, sparse: bool = False) -> Any:
        rows = _rows(X)
        return self.fit(rows).transform(rows, sparse)

    def inverse_transform(self, array: Any) -> list[list[Any]]:
        table = array if hasattr(array, "nonzero") else np.asarray(array)
        rows, columns = table.nonzero()
        labels = self.get_feature_names_out()[columns[np.lexsort((columns, rows))]].tolist()
        ends = offsets_of(np.bincount(rows, minlength=table.shape[0])).tolist()
        return list(map(labels.__getitem__, map(slice, ends, ends[1:])))

    def get_feature_names_out(self) -> Array:
        return np.fromiter(self.columns_, object, len(self.columns_))

    def set_output(self, *, transform: str | None = None) -> Self:
        if transform not in (None, *OUTPUTS):
            raise unknown("output", transform, OUTPUTS)
        self._output = transform or self._output
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """There are none; scikit-learn's `clone` asks."""
        return {}


class _Columns(dict[Hashable, int]):
    def __missing__(self, item: Hashable) -> int:
        if not is_blank(item):
            raise KeyError(item)
        return -1


def _rows(given: Rows) -> list[Collection[Hashable]]:
    rows = list(given)
    if any(issubclass(kind, str) for kind in set(map(type, rows))):
        raise FimbenchError(
            "A row is a list of items, such as ['milk', 'bread'], and not text, whose letters "
            "would be mined. For a DataFrame of rows, pass df.to_numpy().tolist()."
        )
    return rows
