"""Sebastian Raschka's miners in Python, from the package mlxtend."""

from collections.abc import Iterable
from typing import Any

import numpy as np

import fimbench
from fimbench_algorithms.peers.calling import (
    Timer,
    counts_of,
    fraction,
    imported,
    measured,
    sparse_matrix,
)


@fimbench.algorithm(tasks=["frequent", "maximal"])
def mlxtend(
    data: fimbench.Transactions, min_count: int, *, task: str, max_len: int | None, timed: Timer
) -> Iterable[Any]:
    """A peer: mlxtend's fpgrowth, or its fpmax."""
    import pandas as pd

    miners = imported("mlxtend.frequent_patterns", "mlxtend")
    frequent = np.flatnonzero(data.item_counts() >= min_count)
    if not len(frequent):
        return []
    # Its quickest input is a dense table, which the rare items would only make too large.
    table = pd.DataFrame(sparse_matrix(data)[:, frequent].toarray(), copy=False)
    support = fraction(min_count, len(data))
    with measured(timed):
        if task == "frequent":
            found = miners.fpgrowth(table, support, max_len=max_len)
        else:
            found = miners.fpmax(table, support)
    ids = frequent.tolist()
    sets = ([ids[column] for column in columns] for columns in found["itemsets"])
    return zip(sets, counts_of(found["support"], len(data)), strict=True)
