"""`mlxtend.frequent_patterns`. Options that only tune mlxtend's search are taken and ignored."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fimbench.arrays import Ints
from fimbench.errors import FimbenchError
from fimbench.itemsets import Itemsets
from fimbench.mining import stream
from fimbench.mlxtend.blanks import Blanks
from fimbench.mlxtend.frozensets import to_frozensets
from fimbench.mlxtend.onehot import read_cells
from fimbench.mlxtend.rules import association_rules

__all__ = ["apriori", "association_rules", "fpgrowth", "fpmax", "hmine"]


def apriori(
    df: pd.DataFrame,
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
    low_memory: bool = False,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """The frequent itemsets of a one-hot frame, as `support` and `itemsets` (frozensets)."""
    return _mine(df, min_support, False, use_colnames, max_len, "frequent")


def fpgrowth(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """As `apriori`. With `null_values`, support is among rows with no NaN in a set's columns."""
    return _mine(df, min_support, null_values, use_colnames, max_len, "frequent")


def fpmax(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """As `fpgrowth`, but only the sets with no frequent superset within `max_len`."""
    return _mine(df, min_support, null_values, use_colnames, max_len, "maximal")


def hmine(
    df: pd.DataFrame,
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The same as `apriori`."""
    return _mine(df, min_support, False, use_colnames, max_len, "frequent")


def _mine(
    df: pd.DataFrame,
    min_support: float,
    null_values: bool,
    use_colnames: bool,
    max_len: int | None,
    task: str,
) -> pd.DataFrame:
    if not 0 < min_support <= 1:
        raise FimbenchError(f"min_support={min_support} must be a share in the interval (0, 1].")
    cells = read_cells(df, null_values)
    data = cells.transactions()  # as in mlxtend, the search takes a blank for true
    blanks = Blanks(cells) if cells.blank.any() else None
    rare = blanks.rare_columns(min_support) if blanks else None
    search = stream(data, min_support, task=task, max_len=max_len or None, exclude=rare)
    found = replace(search, advice="Try max_len=3, fpmax or a higher min_support.").collect()
    supports = blanks.supports(found.sets) if blanks else found.supports
    sets = found.sets.sorted()
    order = _level_order(sets)
    order = order[supports[order] >= min_support]
    labels = df.columns.tolist() if use_colnames else data.items
    sets = replace(sets.take(order), items=labels)
    itemsets = pd.Series(to_frozensets(sets), dtype=object, copy=False)
    return pd.DataFrame({"support": supports[order], "itemsets": itemsets}, copy=False)


def _level_order(sets: Itemsets) -> Ints:
    """Apriori's order: by length, and then by column numbers."""
    lengths = sets.lengths
    order = np.argsort(lengths.astype(np.min_scalar_type(len(sets.items))), kind="stable")
    ids = sets.ids.astype(np.min_scalar_type(len(sets.items)))  # narrow keys get a radix sort
    for length, level in enumerate(np.split(order, np.cumsum(np.bincount(lengths))[:-1])):
        if len(level) > 1:
            starts = sets.offsets[level]
            level[:] = level[np.lexsort([ids[starts + at] for at in reversed(range(length))])]
    return order
